import assert from "node:assert/strict";
import { type Approval, Gate, GovernancePolicy as P } from "../../mod.ts";
import { SECRET } from "../support/samples.ts";

const policies = [P.requireApproval(["pay"]), P.argValidation("pay", { amount: { max: 100 } })];

Deno.test("a hold tells the model to retry, and shows a person masked arguments", async () => {
  const gate = new Gate({ policies });
  const held = await gate.check({ tool: "pay", args: { amount: 1, note: `use ${SECRET}` } });
  assert.match(held.message!, new RegExp(`approval ${held.approval_id}.*Retry with the same arguments`));
  assert.deepEqual((await gate.approvals())[0].args, { amount: 1, note: "use [REDACTED:secret]" });
  assert.equal(await gate.denyCount(), 0);
});

Deno.test("nobody is asked to approve what a later policy denies", async () => {
  const gate = new Gate({ policies });
  assert.deepEqual((await gate.check({ tool: "pay", args: { amount: 101 } })).reason_codes, [
    "ARG_VALIDATION:amount:max",
  ]);
  assert.deepEqual(await gate.approvals(), []);
});

Deno.test("an approved retry still faces the other checks, and keeps its approval until it passes", async () => {
  const gate = new Gate({ policies });
  await gate.answerApproval((await gate.check({ tool: "pay" })).approval_id!, { approved: true, by: "operator" });
  await gate.freeze("unknown");
  assert.deepEqual((await gate.check({ tool: "pay" })).reason_codes, ["AGENT_FROZEN"]);
  await gate.unfreeze("unknown");
  assert.ok((await gate.check({ tool: "pay" })).allowed);
});

Deno.test("onApproval decides while the call waits", async () => {
  const answers = { 1: true, 2: false, 3: undefined, 4: { approved: true, by: "operator" } };
  const onApproval = ({ args }: Approval) =>
    answers[(args as { amount: 1 }).amount] ??
      ((args as { amount: number }).amount === 5 ? Promise.reject() : undefined);
  const gate = new Gate({ policies }, { onApproval, onError() {} });
  const codes = [];
  for (const amount of [1, 2, 3, 4, 5]) {
    codes.push((await gate.check({ tool: "pay", args: { amount } })).reason_codes[0]);
  }
  assert.deepEqual(codes, [
    "POLICY_ALLOW",
    "APPROVAL_REJECTED",
    "APPROVAL_REQUIRED",
    "POLICY_ALLOW",
    "APPROVAL_REQUIRED",
  ]);
});

Deno.test("long strings are shortened for show, and what cannot be shown is denied", async () => {
  const gate = new Gate({ policies });
  await gate.check({ tool: "pay", args: { body: "word ".repeat(20_000), to: "last" } });
  const [{ args, shortened }] = await gate.approvals();
  assert.deepEqual([shortened, (args as { to: string }).to], [true, "last"]);
  assert.deepEqual((await gate.check({ tool: "pay", args: { list: Array(20_000).fill(1) } })).reason_codes, [
    "INPUT_TOO_LARGE",
  ]);
});

Deno.test("witness: a call that ran after a hold is charged and scanned, and its approval goes", async () => {
  const gate = new Gate({ cost_per_call: 1, policies: [...policies, P.outputScan()] });
  const held = await gate.check({ tool: "pay" });
  const { allowed, receipt } = await gate.witness({ tool: "pay" }, { result: SECRET });
  assert.deepEqual([allowed, receipt!.reason_codes[0], await gate.totalCost(), await gate.approvals()], [
    false,
    "APPROVAL_REQUIRED",
    1,
    [],
  ]);
  assert.equal((await gate.decisions())[1].approval_id, held.approval_id);
});
