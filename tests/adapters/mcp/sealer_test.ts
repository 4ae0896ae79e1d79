// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { Sealer } from "../../../adapters/mcp/sealer.ts";

Deno.test("text that was cut short is not decrypted, and leaves no cipher open", { sanitizeResources: true }, () => {
  const sealer = new Sealer("a secret");
  const text = sealer.encrypt("a session");
  assert.equal(sealer.decrypt(text), "a session");
  for (let length = 0; length < text.length; length++) assert.equal(sealer.decrypt(text.slice(0, length)), undefined);
});
