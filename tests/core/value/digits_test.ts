// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { DEFAULT_LIMITS, parseJson, stringifyJson } from "../../../core/mod.ts";
import { MAIL, MASKED, read, redact } from "./fixtures.ts";

Deno.test("a long decimal is a number to the rules, and is written again with its digits, also beside a redaction", () => {
  const text =
    `{"total":12345678901234567890.55,"rows":[-0.12345678901234567891e3,"${MAIL}"],"__proto__":1.0000000000000000001}`;
  const value = parseJson(text, DEFAULT_LIMITS);
  assert.equal(value.total, 12345678901234567000);
  assert.equal(stringifyJson(value), text);
  assert.equal(stringifyJson({ result: redact(value).value }), `{"result":${text.replace(MAIL, MASKED)}}`);
  value.total = 1;
  assert.match(stringifyJson(value), /"total":1,/);
});

Deno.test("a finding's path keeps only keys that are like identifiers", () => {
  const keys = ["Ana Lima, Rua Nova, born in March", "ana_lima_1984_03_02", "张伟北京市", "owner_mail", "x-id"];
  const paths = keys.map((key) => read({ rows: { [key]: MAIL } }).hits[0].path);
  assert.deepEqual(paths, [...Array(3).fill("rows[masked]"), "rows.owner_mail", "rows.x-id"]);
});
