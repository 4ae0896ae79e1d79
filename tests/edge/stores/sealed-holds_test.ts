// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { seal, unseal } from "../../../edge/stores/sealed-holds.ts";

Deno.test("sealing and unsealing a hold leaves no cipher open", { sanitizeResources: true }, () => {
  const hold = { expires_ms: 1, approval: { args: { to: "ana" }, unvouched: [] } };
  const stored = seal(hold, undefined);
  assert.equal(stored.approval.args, null);
  assert.deepEqual(unseal(stored, undefined), hold);
});
