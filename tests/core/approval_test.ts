// @ts-nocheck: tests are untyped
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
  assert.deepEqual((await gate.check({ tool: "pay", args: { list: Array(100_000).fill(1) } })).reason_codes, [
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

Deno.test("onApproval: a call gets one receipt, and an approval does not cover arguments changed meanwhile", async () => {
  const args = { amount: 1 };
  const gate = new Gate({ policies }, { onApproval: () => args.amount === 1 || (args.amount = 99, true) });
  await gate.run({ tool: "pay", args }, () => "paid");
  args.amount = 2;
  await assert.rejects(gate.run({ tool: "pay", args }, () => "paid"), /APPROVAL_REQUIRED/);
  assert.deepEqual((await gate.receipts()).map((receipt) => receipt.execution_outcome), ["executed", "blocked"]);
});

Deno.test("one approval runs the tool once, even for runs that share an id", async () => {
  const gate = new Gate({ policies });
  const call = { tool: "pay", id: "1" };
  await gate.answerApproval((await gate.check(call)).approval_id!, { approved: true, by: "operator" });
  let runs = 0;
  await Promise.allSettled([1, 2, 3].map(() => gate.run(call, () => runs++)));
  assert.equal(runs, 1);
});

Deno.test("only calls that still wait count against the cap on approvals", async () => {
  const gate = new Gate({ policies });
  const hold = (n: number) => gate.check({ tool: "pay", args: { n } });
  for (let n = 0; n < 500; n++) await hold(n);
  assert.match((await hold(500)).message!, /GATE_ERROR.*too many of this agent's/);
  await gate.answerApproval((await hold(0)).approval_id!, { approved: false, by: "operator" });
  assert.equal((await hold(500)).action, "HOLD");
});
