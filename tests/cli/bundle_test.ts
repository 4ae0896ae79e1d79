// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { bundle } from "../../cli/bundle.ts";
import { compileRegex } from "../../core/policy/arguments/regex.ts";
import { parse } from "../../core/policy/expression/syntax.ts";
import { validatePolicy } from "../../mod.ts";

/** What the compiler reads of a tree. */
const plain = (node) =>
  Array.isArray(node)
    ? node.map(plain)
    : node?.op
    ? [node.op, node.start, node.pos, node.end, plain(node.args)]
    : String(node);

function outcome(read, source) {
  try {
    return plain(read(source));
  } catch ({ message, range }) {
    return { message, range };
  }
}

Deno.test("bundle() leaves out the CEL library's built-ins, and parses as the sources do", async () => {
  const code = await bundle('export { parse } from "./core/policy/expression/syntax.ts";');
  assert.doesNotMatch(code, /division by zero|getDayOfYear/);
  const bundled = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  for (
    const source of [
      "args.?a[?0].or(optional.none()).orValue(1u) > -2.5 ? b'x' : null",
      "has(args.a) && args.list.all(x, x in [1, 2]) || !{'a': 1}.exists_one(k, k.matches(r'\\d'))",
      "cel.bind(n, size(tool), args.list.map(x, x > n, x % 2).filter(x, x != 0))",
      "timestamp('2027-01-01T00:00:00Z') + duration('1h') < now",
      "a[0] * 2 / 3 - 1 <= 4 || a.b == 1 && a >= 2",
      "0xffu + 18446744073709551615u",
      "18446744073709551616u",
      "has(a.?b)",
      "has(1)",
      "args.list.all(1, true)",
      "a and b",
      "'open",
    ]
  ) assert.deepEqual(outcome(bundled.parse, source), outcome(parse, source), source);
});

Deno.test("bundle() leaves out what RE2 needs only for captures and sets, and matches as the sources do", async () => {
  const code = await bundle('export { compileRegex } from "./core/policy/arguments/regex.ts";');
  assert.doesNotMatch(code, /appendReplacement|RE2Set/);
  const bundled = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const answers = (compile) =>
    ["rm -rf", "^(?P<n>a+)(b|c)*$", "(?i)\\bdrop\\s+table\\b", "\\p{Greek}+", "(x|xy){1,40}z"].map(compile).map((
      regex,
    ) => [
      regex.programSize(),
      ["", "rm -rf /", "aabc", "a; DROP  table", "αβ", `${"xy".repeat(9000)}z`].map((
        text,
      ) => [regex.test(text), regex.testExact(text)]),
    ]);
  assert.deepEqual(answers(bundled.compileRegex), answers(compileRegex));
});

Deno.test("bundle() leaves out what only the OpenAPI file says of a route", async () => {
  const code = await bundle('export * from "./edge/cloudflare.ts";');
  assert.match(code, /This workspace has no key with that id/);
  assert.doesNotMatch(code, /The only copy of the key|Pins an agent key to one session/);
});

Deno.test("bundle() keeps the choices that stand beside a field's help", async () => {
  const code = await bundle('export * from "./core/audit/query-fields.ts";');
  assert.doesNotMatch(code, /What to group by/);
  const bundled = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  for (const action of ["ALLOW", "DENY", "HOLD"]) {
    assert.doesNotThrow(() => bundled.checkQuery({ action }, bundled.FILTER_FIELDS));
  }
});

Deno.test("bundle() leaves out the help for editors, and checks a policy as the sources do", async () => {
  const code = await bundle('export { validatePolicy } from "./mod.ts";');
  assert.doesNotMatch(code, /The kind of policy|Tells the model to drop|The root folder/);
  const bundled = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const policy = {
    extends: ["tollgate:starter", "tollgate:coding-agent"],
    mode: "enforced",
    policies: [{ type: "rate_limt" }, { type: "budget", max_cots: 1 }, { type: "tool_blocklist", when: "size(1)" }],
  };
  assert.ok(validatePolicy(policy).length >= 4);
  assert.deepEqual(bundled.validatePolicy(policy), validatePolicy(policy));
});
