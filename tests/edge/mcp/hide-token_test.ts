// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { hideToken } from "../../../edge/mcp/hide-token.ts";

Deno.test("hideToken finds a token as each writer of JSON or URLs spells it", () => {
  const token = "tide/pier+noon.low==";
  const spellings = [
    token,
    token.replace("/", "\\/"),
    token.replace("+", "\\u002B").replaceAll("=", "\\u003d"),
    token.replace("/", "\\\\\\/"),
    encodeURIComponent(token),
  ];
  for (const each of spellings) assert.equal(JSON.parse(hideToken(`"a ${each} b"`, token)), "a [REDACTED:secret] b");
  assert.equal(hideToken("tide/pier+noonXlow==", token), "tide/pier+noonXlow==");
});
