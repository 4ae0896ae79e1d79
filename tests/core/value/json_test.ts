// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import * as fc from "fast-check";
import { canonicalJson } from "../../../core/value/canonical-json.ts";
import { parseJson } from "../../../core/value/parse-json.ts";
import { stringifyJson } from "../../../core/value/stringify-json.ts";
import { DEFAULT_LIMITS, InputTooLarge, UnreadableInput } from "../../../core/value/limits.ts";
import { clique } from "./fixtures.ts";

const parse = (text, limits = {}) => parseJson(text, { ...DEFAULT_LIMITS, ...limits });
const SEEDED = { seed: 20270102, numRuns: 1000 };

Deno.test("parseJson() and stringifyJson() keep the digits of large integers", () => {
  const text = '{"__proto__":9007199254740993,"a":[-18446744073709551616,9007199254740991,"9007199254740993",1e+21]}';
  assert.deepEqual(Object.entries(parse(text)), [
    ["__proto__", 9007199254740993n],
    ["a", [-18446744073709551616n, 9007199254740991, "9007199254740993", 1e21]],
  ]);
  assert.equal(stringifyJson(parse(text)), text);
  assert.equal(stringifyJson(parse(" 9007199254740993 ")), "9007199254740993");
});

Deno.test("parseJson() names the fault and its position, and quotes nothing", () => {
  const rows = [
    ["", "an unexpected end at position 0"],
    ['{"a":[1,', "an unexpected end at position 8"],
    ['{"a":hunter2}', "an unexpected character at position 5"],
    ['{"a":1,}', "an unexpected character at position 7"],
    ["[NaN]", "NaN, which JSON does not allow, at position 1"],
    ["[1}", "an unexpected character at position 2"],
    ["1 2", "an unexpected character at position 2"],
    ["{9007199254740993:1}", "an unexpected character at position 1"],
    ["[09007199254740993]", "an unexpected character at position 2"],
    ['["a\\x"]', "a string with a bad escape, a raw line break or no end at position 1"],
    ['{"a":"hidden","\\u0061":1}', "a duplicate key at position 14"],
    ['[{"a":1},{"a":{"b":1,"b":1}}]', "a duplicate key at position 21"],
    ["[1e999]", "a number out of range at position 1"],
    ["[-0.1e-999]", "a number out of range at position 1"],
  ];
  for (const [text, fault] of rows) {
    assert.throws(() => parse(text), { name: "UnreadableInput", message: `The JSON has ${fault}` });
  }
});

Deno.test("parseJson() refuses text past a limit, and takes text at it", () => {
  const rows = [
    ["max_bytes", 11, '"日本語"'],
    ["max_values", 7, '{"a":[{},true,null,-1.5e3],"b":"[,:\\""}'],
    ["max_depth", 3, '[{"a":["[[[["]},[]]'],
  ];
  for (const [limit, size, text] of rows) {
    assert.deepEqual(parse(text, { [limit]: size }), JSON.parse(text));
    assert.throws(() => parse(text, { [limit]: size - 1 }), { name: "InputTooLarge", message: new RegExp(limit) });
  }
  assert.throws(() => parse(`[${"{},".repeat(1_000_000)} not even JSON`), InputTooLarge);
  assert.throws(() => parse(`[${"{},".repeat(11)}${":".repeat(20)}`, { max_values: 10 }), InputTooLarge);
  assert.throws(() => parse("1".repeat(5000)), InputTooLarge);
});

Deno.test("parseJson() agrees with JSON.parse on JSON, and on JSON with a character changed", () => {
  const damage = fc.constantFrom("", ...'{}[]:,"\\ 0-.et\n');
  const property = fc.property(fc.json(), fc.nat(), damage, (json, position, char) => {
    const at = position % json.length;
    for (const text of [json, json.slice(0, at) + char + json.slice(at + 1)]) {
      let expected, actual;
      try {
        expected = JSON.stringify(JSON.parse(text));
      } catch { /* Stays undefined. */ }
      try {
        actual = JSON.stringify(parse(text), (_, value) => typeof value === "bigint" ? Number(value) : value);
      } catch (error) {
        assert.ok(error instanceof UnreadableInput);
        if (text !== json && /duplicate|range/.test(error.message)) continue;
      }
      assert.equal(actual, expected);
    }
  });
  fc.assert(property, SEEDED);
});

Deno.test("canonicalJson() is JSON with sorted keys, whatever their order", () => {
  assert.equal(
    canonicalJson({ b: [1n, '"\ud800'], a: { d: null, c: true }, e: undefined }),
    '{"a":{"c":true,"d":null},"b":[1,"\\"\\ud800"]}',
  );
  assert.equal(canonicalJson(new Map([[1, 2], [3, 4]])), canonicalJson(new Map([[3, 4], [1, 2]])));
  const property = fc.property(fc.dictionary(fc.string(), fc.jsonValue(), { maxKeys: 20 }), (value) => {
    const text = canonicalJson(value);
    assert.equal(text, canonicalJson(Object.fromEntries(Object.entries(value).reverse())));
    assert.ok(isDeepStrictEqual(JSON.parse(text), JSON.parse(JSON.stringify(value))));
  });
  fc.assert(property, { ...SEEDED, numRuns: 200 });
});

Deno.test("canonicalJson() tells apart values that JSON.stringify confuses", () => {
  const values = [
    ...[null, NaN, Infinity, undefined, "null", {}, [], [null], [undefined], new Array(1), { a: 1 }, [["a", 1]]],
    ...[new Map(), new Map([["a", 1]]), new Map([["a", 2]]), new Set(), new Set([1]), new Set(["1"]), /a/, /b/],
    ...[
      new Uint8Array([0xfe]),
      new Uint8Array([0xff]),
      new Date(0),
      new Date(0).toJSON(),
      new Error("a"),
      new Error("b"),
    ],
  ];
  assert.equal(new Set(values.map(canonicalJson)).size, values.length);
});

Deno.test("stringifyJson() and canonicalJson() refuse a cycle", () => {
  for (const write of [stringifyJson, canonicalJson]) {
    assert.throws(() => write(clique(30)), { name: "UnreadableInput", message: /cycle/ });
  }
});
