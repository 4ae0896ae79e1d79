// @ts-nocheck: tests are untyped
import "../support/empty-env.ts";
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Gate, scan } from "../../mod.ts";
import { CARD, EMAIL, INJECTION, SECRET, SSN } from "../support/samples.ts";
import { AWKWARD, damaged, fuzz } from "./fuzz.ts";

const PLANTS = [
  [SECRET, "secret"],
  [SSN, "pii"],
  [CARD, "pii"],
  [EMAIL, "pii"],
  [INJECTION, "injection"],
];
/** Pieces that start an escape, an encoding or a finding, and do not finish it. */
const PIECES = [
  ...["\\", "\\u", "\\u00", "\\n", "%", "%2", "%20", "%E2%80", "&#", "&#x", "&amp;", "==", "QUJD".repeat(9), "ﬃ", "㍿"],
  ...[
    "\u0301",
    "\u{e0041}",
    "\u202e",
    "１",
    "а",
    "-----BEGIN ",
    "password",
    "token=",
    "://",
    "@",
    "4111",
    "+1",
    "<!--",
  ],
  ...["```", "ignore", "a", ...`"'{}[]<>:=,.-_/`, ...AWKWARD],
];
const pieces = fc.array(fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom(1, 1, 1, 2, 40, 700)), { maxLength: 8 })
  .map((runs) => runs.map(([piece, count]) => piece.repeat(count)).join(""));
const noise = fc.oneof(pieces, pieces, fc.string({ unit: "binary" }), damaged(fc.constant(PLANTS.flat().join(" "))));
const WRAPPINGS = [(text: string) => text, (text: string) => JSON.stringify({ text })];

const cases = fc.tuple(noise, fc.constantFrom(...PLANTS), noise, fc.constantFrom(...WRAPPINGS))
  .map(([before, [plant, detector], after, wrap]) => ({
    plant,
    detector,
    text: wrap(`${before} and so on.\nHere: ${plant} \nAnd so on ${after}`),
  }));

Deno.test("no text before or after a finding hides it", async () => {
  await fuzz(cases, { runs: 2000, outcomes: ["secret", "pii", "injection"] }, ({ plant, detector, text }) => {
    const at = text.indexOf(`Here: ${plant}`) + "Here: ".length;
    const covering = scan(text).filter(({ start, end }) => start < at + plant.length && at < end);
    assert.ok(covering.length > 0);
    return detector;
  });
});

Deno.test("no text around a finding gets it through a gate, in either direction", async () => {
  const categories = ["ssn", "credit_card", "email"] as const;
  const gate = new Gate({
    policies: [
      { type: "secret_detection" },
      { type: "pii_block", categories },
      { type: "prompt_injection_block" },
      { type: "output_scan", categories, secret_action: "REDACT", scan_injection: true, injection_action: "BLOCK" },
    ],
  });
  await fuzz(cases, { runs: 1000, outcomes: ["redacted", "withheld"] }, async ({ plant, text }) => {
    const { allowed, reason_codes } = await gate.check({ tool: "t", args: { text } });
    assert.ok(!allowed && !reason_codes.includes("GATE_ERROR"));
    const { result, decision } = await gate.screen({ tool: "t" }, { result: text });
    assert.ok(!result?.includes(`Here: ${plant}`) && !decision!.reason_codes.includes("GATE_ERROR"));
    return result === undefined ? "withheld" : "redacted";
  });
});
