// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { eachLeaf } from "../../../core/value/leaves.ts";

Deno.test("eachLeaf() visits every key and primitive with its field, and a cycle once", () => {
  const value = { a: [1, null], b: new Map([["c", new Set(["d"])]]) };
  value.b.set("self", value);
  const seen = [];
  assert.equal(eachLeaf(value, (...leaf) => void seen.push(leaf)), false);
  assert.deepEqual(seen, [
    ["a", ["a"], true],
    [1, ["a", 0], false],
    [null, ["a", 1], false],
    ["b", ["b"], true],
    ["c", ["b", "c"], true],
    ["d", ["b", "c", 0], false],
    ["self", ["b", "self"], true],
  ]);
});

Deno.test("eachLeaf() stops at the first leaf that is accepted", () => {
  const order = ["a", 1, 2, "b", "c", 3, "d", 4];
  for (const [index, last] of order.entries()) {
    const seen = [];
    assert.ok(eachLeaf({ a: [1, 2], b: new Map([["c", 3]]), d: 4 }, (leaf) => seen.push(leaf) && leaf === last));
    assert.deepEqual(seen, order.slice(0, index + 1));
  }
});
