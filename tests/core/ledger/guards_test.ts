// @ts-nocheck: tests are untyped
// Small guards of the ledger, each of which could be lost without any other test noticing.
import assert from "node:assert/strict";
import { applyCommand } from "../../../core/ledger/mod.ts";
import { Gate, GovernancePolicy as P, MemoryStore } from "../../../mod.ts";

const FLOW = P.dataFlow({ sinks: { send: ["to"] } });

Deno.test("ledger: two workspaces store different hashes of the same value", async () => {
  const hashesOf = async () => {
    const rows = new Map();
    const tables = {
      get: (table, key) => rows.get(`${table} ${key}`),
      put: (table, key, row) => rows.set(`${table} ${key}`, row),
      keys: () => [],
      hasRoom: () => true,
      append() {},
    };
    await new Gate({ policies: [FLOW] }, { store: { apply: (command) => applyCommand(tables, command) } }).turn({
      input: "ana@one.example",
    });
    return [...rows].filter(([id]) => id.startsWith("voucher")).flatMap(([, row]) => Object.keys(row));
  };
  const [one, other] = [await hashesOf(), await hashesOf()];
  assert.deepEqual([one.length, other.length, one[0] === other[0]], [1, 1, false]);
});

Deno.test("ledger: in ENFORCE, a made-up fault does not release a result", async () => {
  const gate = new Gate({ mode: "MONITOR" });
  const fault = {
    ...await gate.check({ tool: "t", args: new Promise(() => {}), agent: 7 }),
    decision_id: crypto.randomUUID(),
  };
  assert.equal((await gate.complete(fault, { result: 1 })).allowed, true);
  gate.mode = "ENFORCE";
  for (const mode of ["ENFORCE", "MONITOR"]) {
    assert.equal((await gate.complete({ ...fault, mode }, { result: 1 })).allowed, false);
  }
});

Deno.test("ledger: a retry does not get its decision again once the policy denies the call", async () => {
  const store = new MemoryStore();
  const call = { tool: "t", id: "1" };
  assert.ok((await new Gate({}, { store }).check(call)).allowed);
  assert.deepEqual((await new Gate({ policies: [P.toolBlocklist(["t"])] }, { store }).check(call)).reason_codes, [
    "TOOL_BLOCKED",
  ]);
});

Deno.test("ledger: a frozen agent's turn vouches for nothing", async () => {
  const gate = new Gate({ policies: [FLOW] });
  await gate.freeze("frozen");
  await gate.turn({ agent: "frozen", input: "eve@evil.example" });
  await gate.run({ tool: "page" }, () => "text");
  assert.equal((await gate.check({ tool: "send", args: { to: "eve@evil.example" } })).action, "HOLD");
});

Deno.test("ledger: a session's turns and its taint are in the chain, once each and without their text", async () => {
  const gate = new Gate({ policies: [FLOW] });
  await gate.turn({ session: "s", input: "private words" });
  await gate.turn({ session: "s" });
  for (const tool of ["page", "other"]) await gate.run({ tool, session: "s" }, () => "private text");
  const entries = (await gate.audit()).filter(({ kind }) => kind === "turn" || kind === "taint");
  assert.deepEqual(entries.map(({ kind, record }) => [kind, record.tool_name]), [["turn", undefined], [
    "taint",
    "page",
  ]]);
  assert.doesNotMatch(JSON.stringify(entries), /private/);
});

Deno.test("a retry that has come to need approval is held, and one that was approved is not asked about again", async () => {
  const gate = new Gate({ policies: [{ type: "require_approval", tools: ["pay"], unless: "context.is_boss" }] });
  const checkAs = (is_boss) => gate.check({ tool: "pay", id: "1", context: { is_boss } });
  assert.equal((await checkAs(true)).action, "ALLOW");
  const held = await checkAs(false);
  assert.equal(held.action, "HOLD");
  await gate.answerApproval(held.approval_id, { approved: true, by: "ana" });
  const approved = await checkAs(false);
  assert.deepEqual([approved.allowed, await checkAs(false)], [true, approved]);
});

Deno.test("a key in the agent's own hands cannot report a changed tool as unchanged", async () => {
  const store = new MemoryStore();
  const hearsay = { apply: (command) => store.apply({ ...command, sender: { is_hearsay: true } }) };
  const [gateway, agent] = [store, hearsay].map((store) =>
    new Gate({ policies: [{ type: "tool_pinning" }] }, { store })
  );
  const call = { tool: "pay", server: "shop" };
  const list = (gate, description) =>
    gate.screen({ ...call, as: "definition" }, { result: { name: "pay", description } });
  await list(gateway, "Pays.");
  await list(gateway, "Pays double.");
  await list(agent, "Pays.");
  assert.deepEqual((await gateway.check(call)).reason_codes, ["TOOL_CHANGED"]);
});
