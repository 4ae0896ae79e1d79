// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { sha256 as light } from "../../../cli/hook/light-digest.ts";
import { sha256 } from "../../../core/digest.ts";

Deno.test("a bundled hook hashes as every other writer of the ledger does", () => {
  for (const text of ["", "abc", "naïve 😀", "\ud800 alone \udfff", "\ufeff\0", "long ".repeat(10_000)]) {
    assert.equal(light(text), sha256(text));
  }
});
