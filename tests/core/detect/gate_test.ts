// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { Gate } from "../../../mod.ts";
import { random } from "./support.ts";

Deno.test("a field called number or value takes its context from the key above it", async () => {
  const gate = new Gate({ policies: [{ type: "output_scan", secret_action: "REDACT" }] });
  const result = { phone: { number: "4155550132" }, api_key: { value: random(32) }, invoice: { number: "4155550132" } };
  assert.deepEqual(await gate.run({ tool: "read", args: {} }, () => result), {
    phone: { number: "[REDACTED:phone]" },
    api_key: { value: "[REDACTED:secret]" },
    invoice: { number: "4155550132" },
  });
});
