// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { Environment } from "@marcbachmann/cel-js";
import * as fc from "fast-check";
import { Conformer } from "../../core/policy/conform.ts";
import { compileExpression, expressionField, VARIABLES } from "../../core/policy/expression/mod.ts";
import { AWKWARD, damaged, fuzz } from "./fuzz.ts";

const shapes = (...templates) =>
  fc.oneof(
    ...templates.map(([template, ...parts]) =>
      fc.tuple(...parts).map((texts) => `(${template.replace(/\$(\d)/g, (_, index) => texts[index])})`)
    ),
  );
const any = (...texts) => fc.constantFrom(...texts);

/** Well-typed expressions, in which every number is a double, so that the CEL library reads them as we do. */
const { bool: conditions } = fc.letrec((of) => {
  const kind = (leaves, ...templates) =>
    fc.oneof({ maxDepth: 3, depthIdentifier: "cel" }, leaves, shapes(...templates), shapes(...templates));
  const [bool, number, text, list] = ["bool", "number", "text", "list"].map(of);
  return {
    bool: kind(
      any("true", "false", "args.flag", "has(args.gone)", "has(args.n)", "args.gone"),
      ["$0 $1 $2", bool, any("&&", "||"), bool],
      ["!$0", bool],
      ["$0 $1 $2", number, any("<", "<=", ">", ">=", "==", "!="), number],
      ["$0 $1 $2", text, any("<", "==", "!="), text],
      ["$0.$1($2)", text, any("contains", "startsWith", "endsWith"), text],
      ["$0 in $1", number, list],
      ["$0.$1(x, x > $2)", list, any("all", "exists", "exists_one"), number],
    ),
    number: kind(
      any("0.0", "1.0", "2.5", "args.n", "args.m", "args.list[0]"),
      ["$0 $1 $2", number, any("+", "-", "*"), number],
      ["$0 ? $1 : $2", bool, number, number],
      ["double(size($0))", fc.oneof(text, list)],
    ),
    text: kind(any("''", "'a'", "'b😀'", "args.text", "tool"), ["$0 + $1", text, text], ["$0.trim()", text]),
    list: kind(
      any("args.list", "[1.0, 2.5]"),
      ["$0.filter(x, x < $1)", list, number],
      ["$0.map(x, x * $1)", list, number],
      ["$0 + $1", list, list],
    ),
  };
});

const small = fc.integer({ min: -8, max: 8 }).map((count) => count / 2);
const calls = fc.record({
  flag: fc.boolean(),
  n: small,
  m: small,
  text: any("", "a", " ab ", "b😀a"),
  list: fc.array(small, { maxLength: 3 }),
}, { noNullPrototype: true });

const scopeOf = (args) => ({ tool: "ab", agent: "a", session: "s", now: 0, args });

Deno.test("an expression gives what the CEL library's own evaluator gives", async () => {
  const reference = new Environment({ unlistedVariablesAreDyn: true, homogeneousAggregateLiterals: false });
  await fuzz(
    fc.tuple(conditions, calls),
    { runs: 4000, outcomes: ["true", "false", "undefined"] },
    ([source, args]) => {
      let expected;
      try {
        expected = reference.evaluate(source, scopeOf(args));
      } catch { /* It cannot be evaluated. */ }
      assert.equal(compileExpression(source)(scopeOf(args)), expected);
      return String(expected);
    },
  );
});

Deno.test("any text is refused with a place inside it, or runs on any arguments without throwing", async () => {
  const field = expressionField("", { gives: "values", sees: Object.keys(VARIABLES) });
  const tokens = [..."()[]{}.,?:'\"\\-u", ".?", "now", "1e999", "b''", ".matches(", "cel.bind(", "has(", ...AWKWARD];
  const anything = fc.anything({ withBigInt: true, withDate: true, withMap: true, withSparseArray: true });
  const args = fc.oneof(anything, fc.dictionary(any("flag", "n", "m", "text", "list"), anything));
  const inputs = fc.tuple(fc.oneof(conditions, damaged(conditions, tokens)), args);
  await fuzz(inputs, { runs: 4000, outcomes: ["refused", "evaluated", "unevaluated"] }, ([source, args]) => {
    const conformer = new Conformer();
    conformer.conform(field, source, []);
    const [fault] = conformer.diagnostics.filter(({ code }) => code !== "empty-value");
    const value = compileExpression(source)(scopeOf(args));
    if (!fault) return value === undefined ? "unevaluated" : "evaluated";
    const [start, end] = fault.span;
    assert.ok(0 <= start && start <= end && end <= source.length, `${fault.span} in ${source.length}`);
    return "refused";
  });
});
