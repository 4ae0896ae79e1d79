// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { Gate, type GovernanceMode, GovernancePolicy as P, OutputAction, type Policy } from "../../mod.ts";
import { EMAIL, INJECTION, SECRET, SSN } from "../support/samples.ts";

async function completed(policies: Policy[], result: unknown, mode?: GovernanceMode) {
  const gate = new Gate({ mode, policies });
  return gate.complete(await gate.check({ tool: "t" }), { result });
}

const BOTH = `${SSN} ${SECRET}`;
const FOUND_BOTH = "OUTPUT_PII_DETECTED:ssn OUTPUT_SECRET_DETECTED";
const FOUND_INJECTION = "OUTPUT_INJECTION_DETECTED:instruction_override/ignore_previous";

const CASES: [Policy[], given: unknown, passed: unknown, decision: string | undefined, GovernanceMode?][] = [
  [[P.outputScan()], { a: ["clean"] }, { a: ["clean"] }, undefined],
  [
    [P.outputScan()],
    { a: [`x ${SSN}`] },
    { a: ["x [REDACTED:ssn]"] },
    "ALLOW 60 OUTPUT_PII_DETECTED:ssn OUTPUT_REDACTED",
  ],
  [[P.outputScan()], BOTH, undefined, `DENY 90 ${FOUND_BOTH} OUTPUT_BLOCKED`],
  [[P.outputScan()], BOTH, "[REDACTED:ssn] [REDACTED:secret]", `ALLOW 90 ${FOUND_BOTH} OUTPUT_REDACTED`, "MONITOR"],
  [[P.outputScan()], BOTH, BOTH, undefined, "OBSERVE"],
  [
    [P.outputScan({ pii_action: OutputAction.FLAG, secret_action: "REDACT" })],
    BOTH,
    `${SSN} [REDACTED:secret]`,
    `ALLOW 90 ${FOUND_BOTH} OUTPUT_REDACTED`,
  ],
  [[P.outputScan({ pii_action: "FLAG" })], SSN, SSN, "ALLOW 60 OUTPUT_PII_DETECTED:ssn"],
  [
    [P.outputScan({ pii_action: "FLAG" }), P.outputScan({ pii_action: "BLOCK" }), P.outputScan()],
    SSN,
    undefined,
    "DENY 60 OUTPUT_PII_DETECTED:ssn OUTPUT_BLOCKED",
  ],
  [
    [P.outputScan({ pii_action: "BLOCK", categories: ["ssn"] }), P.outputScan()],
    EMAIL,
    "[REDACTED:email]",
    "ALLOW 60 OUTPUT_PII_DETECTED:email OUTPUT_REDACTED",
  ],
  [[P.outputScan({ scan_pii: false })], SSN, SSN, undefined],
  [[P.outputScan()], INJECTION, INJECTION, undefined],
  [[P.outputScan({ scan_injection: true })], INJECTION, undefined, `DENY 95 ${FOUND_INJECTION} OUTPUT_BLOCKED`],
  [[P.outputScan({ except: [{ tool: "t", fields: ["to"] }] })], { to: EMAIL, cc: EMAIL }, {
    to: EMAIL,
    cc: "[REDACTED:email]",
  }, "ALLOW 60 OUTPUT_PII_DETECTED:email OUTPUT_REDACTED"],
  [[P.outputScan()], { later: Promise.resolve(SSN) }, undefined, "DENY 100 GATE_ERROR"],
  [[P.outputScan()], { later: Promise.resolve(SSN) }, "[REDACTED:unredactable]", "DENY 100 GATE_ERROR", "MONITOR"],
];

Deno.test("output_scan: redacts, withholds or flags", async () => {
  for (const [policies, given, passed, expected, mode] of CASES) {
    const { allowed, result, decision, receipt } = await completed(policies, given, mode);
    const summary = decision && [decision.action, decision.risk_score, ...decision.reason_codes].join(" ");
    assert.deepEqual([result, summary, allowed], [passed, expected, passed !== undefined]);
    assert.equal(receipt!.execution_outcome, allowed ? "executed" : "blocked");
  }
});

Deno.test("output_scan: a value takes its meaning from the name beside it", async () => {
  const token = SECRET.slice(3);
  const pairs = (secret: string, phone: string) => ({
    env: [{ name: "API_TOKEN", value: secret }, { value: secret, name: "DB_PASSWORD" }, {
      name: "BUILD_ID",
      value: [...token].reverse().join(""),
    }],
    Tags: [{ Key: "api_key", Value: secret }, { Key: "order_id", Value: "4155550132" }],
    phone: { name: "work", value: phone },
  });
  const { result } = await completed([P.outputScan({ secret_action: "REDACT" })], pairs(token, "4155550132"));
  assert.deepEqual(result, pairs("[REDACTED:secret]", "[REDACTED:phone]"));
});

Deno.test("output_scan: what cannot be removed is withheld", async () => {
  const bytes = Uint8Array.from([0xff, 0xfe, 0, ...new TextEncoder().encode(` ${SSN} `), 0xff]);
  const { allowed, decision } = await completed([P.outputScan()], bytes);
  assert.deepEqual([allowed, decision!.reason_codes.at(-1)], [false, "OUTPUT_REDACTION_INCOMPLETE"]);
  assert.equal((await completed([P.outputScan()], bytes, "MONITOR")).result, "[REDACTED:unredactable]");
});

Deno.test("output_scan: an error is redacted, stays an error, and is not changed in place", async () => {
  const gate = new Gate({ policies: [P.outputScan()] });
  const thrown = new TypeError(`no row for ${SSN}`, { cause: EMAIL });
  const caught = await gate.run({ tool: "t" }, () => Promise.reject(thrown)).catch((error) => error);
  assert.ok(caught instanceof TypeError && !caught.stack!.includes(SSN));
  assert.deepEqual([caught.message, caught.cause, thrown.cause], [
    "no row for [REDACTED:ssn]",
    "[REDACTED:email]",
    EMAIL,
  ]);
  await assert.rejects(
    gate.run({ tool: "t" }, () => Promise.reject(new Error(SECRET))),
    /was withheld: OUTPUT_SECRET_DETECTED/,
  );
});

Deno.test("output_scan: a call keeps the mode that admitted it", async () => {
  const gate = new Gate({ policies: [P.outputScan()] });
  const decision = await gate.check({ tool: "t" });
  gate.mode = "OBSERVE";
  assert.equal((await gate.complete(decision, { result: SECRET })).allowed, false);
});

Deno.test("output_scan: a result dense with findings leaves a small record", async () => {
  const { decision } = await completed([P.outputScan()], [...Array(5000).fill(EMAIL), SSN]);
  assert.deepEqual([decision!.findings.length, decision!.findings[1].kind], [20, "ssn"]);
});

Deno.test("screen: scans without a call, and only a tool's data taints", async () => {
  const gate = new Gate({ policies: [P.outputScan(), P.secretDetection(), P.dataFlow({ sinks: { send: [] } })] });
  const isTainted = async () => !(await gate.check({ tool: "send" })).allowed;
  assert.equal((await gate.screen({ tool: "t", as: "plumbing" }, { result: SSN })).result, "[REDACTED:ssn]");
  assert.match(
    (await gate.screen({ tool: "t", as: "description" }, { result: INJECTION })).error as string,
    /OUTPUT_INJECTION/,
  );
  assert.deepEqual((await gate.screen({ tool: "t", as: "answer" }, { result: SECRET })).decision!.reason_codes, [
    "SECRET_DETECTED",
  ]);
  assert.equal(await isTainted(), false);
  assert.deepEqual(await gate.screen({ tool: "t" }, { result: "text" }), { allowed: true, result: "text" });
  assert.equal(await isTainted(), true);
});
