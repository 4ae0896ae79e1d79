// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { DEFAULT_LIMITS, UnreadableInput } from "../../../core/value/limits.ts";
import { toJsonData, toPlainData } from "../../../core/value/plain-data.ts";

Deno.test("toJsonData() turns each container into a list or a record, and keeps names as keys", () => {
  const rows = [
    [{ big: 1n, gone: undefined, run() {}, list: [undefined, NaN] }, { big: 1n, list: [null, "NaN"] }],
    [new Map([["a", new Set([1])]]), { a: [1] }],
    [new Map([["a", 1], [2, 3]]), [{ a: 1 }, [2, 3]]],
    [new URLSearchParams("a=1&a=2"), [{ a: "1" }, { a: "2" }]],
    [Object.assign(new TypeError("no"), { stack: "here" }), { name: "TypeError", message: "no", stack: "here" }],
  ];
  for (const [value, expected] of rows) assert.deepEqual(toJsonData(value, DEFAULT_LIMITS), expected);
});

Deno.test("toJsonData() refuses what cannot be seen, and toPlainData() marks it", () => {
  const value = [1n, Promise.resolve()];
  assert.throws(() => toJsonData(value, DEFAULT_LIMITS), UnreadableInput);
  assert.deepEqual(toPlainData(value, DEFAULT_LIMITS), ["1", "[unreadable]"]);
});
