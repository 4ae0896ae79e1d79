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

Deno.test("a field called mobile is a count in a record of devices, and a phone in a person's", async () => {
  const gate = new Gate({ policies: [{ type: "output_scan" }] });
  const counts = [{ year: 2021, mobile: 4155550123, desktop: 3155550123 }, { mobile: { 2021: 4155550123 } }];
  const people = [{ owner: "Ana", desktop: 12, mobile: 4155550123 }, { desktop: "12", mobile: "4155550123" }];
  assert.deepEqual(await gate.run({ tool: "read", args: {} }, () => [...counts, ...people]), [
    ...counts,
    ...people.map((person) => ({ ...person, mobile: "[REDACTED:phone]" })),
  ]);
});
