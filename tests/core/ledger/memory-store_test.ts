// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { OpenCalls } from "../../../core/ledger/open-calls.ts";
import { hashOf } from "../../../core/audit/chain.ts";
import { Gate, MemoryStore } from "../../../mod.ts";
import { storeConformance } from "../../support/store-conformance.ts";

storeConformance("memory store", () => ({ store: new MemoryStore() }));

Deno.test("memory store: keeps the newest entries, with exact totals and every record heard", async () => {
  let heard = 0;
  const store = new MemoryStore({ max_audit_entries: 100 });
  const gate = new Gate({}, { store, onDecision: () => heard++, onReceipt: () => heard++ });
  for (let call = 0; call < 100_000; call++) await gate.run({ tool: "t" }, () => call);
  const kept = await gate.audit({ limit: 1000 });
  assert.deepEqual([heard, await gate.totalCost(), kept.length, kept.at(-1)!.seq], [200_000, 200, 100, 200_001]);
  assert.ok(
    kept.every((entry, index) => entry.hash === hashOf(entry) && (index === 0 || entry.prev === kept[index - 1].hash)),
  );
  assert.equal((await gate.decisions()).length, 50);
});

Deno.test("memory store: when full it refuses new sessions, and evicts none", async () => {
  let now = 0;
  const gate = new Gate({ session_idle_seconds: 10, policies: [{ type: "cost_limit", max_per_session: 1 }] }, {
    store: new MemoryStore({ max_sessions: 2 }),
    clock: () => now,
  });
  const mayRun = (session: string) => gate.run({ tool: "t", session }, () => true).catch((error) => error.message);
  assert.deepEqual([await mayRun("a"), await mayRun("b")], [true, true]);
  assert.match(await mayRun("c"), /GATE_ERROR.*full of sessions/);
  assert.equal(await mayRun("a"), true);
  now += 10_000;
  assert.deepEqual([await mayRun("c"), await mayRun("d")], [true, true]);
  await gate.reset();
  assert.equal(await mayRun("e"), true);
});

Deno.test("memory store: when full it refuses new calls until one is completed", async () => {
  const gate = new Gate({}, { store: new MemoryStore({ max_open_calls: 1 }) });
  const first = await gate.check({ tool: "t" });
  assert.match((await gate.check({ tool: "t" })).message!, /GATE_ERROR.*full of open calls/);
  await gate.complete(first, { result: 1 });
  assert.deepEqual([(await gate.check({ tool: "t" })).allowed, await gate.totalCost()], [true, 0.004]);
});

Deno.test("memory store: refuses a size that is not a positive whole number", () => {
  assert.throws(() => new MemoryStore({ max_audit_entries: 0 }), /max_audit_entries/);
});

Deno.test("memory store: a long rate window does not keep lapsed sessions in their places", async () => {
  let now = 0;
  const policies = [{ type: "rate_limit", max_calls: 99, window_seconds: 3600 }, {
    type: "cost_limit",
    max_per_session: 1,
  }];
  const gate = new Gate({ session_idle_seconds: 10, policies }, {
    store: new MemoryStore({ max_sessions: 2 }),
    clock: () => now,
  });
  for (; now < 600_000; now += 60_000) assert.ok((await gate.check({ tool: "t", session: `s${now}` })).allowed);
});

Deno.test("open calls whose ids end alike are kept apart, in the order that they came", () => {
  const calls = new OpenCalls();
  const [first, second, third] = ["a", "b", "c"].map((start) => `${start}-0123456789`);
  const open = (decision_id, more) => calls.set(decision_id, { decision: { decision_id }, ...more });
  [first, second].forEach((id) => open(id));
  assert.equal(calls.get(third), undefined);
  calls.delete(third);
  calls.delete(first);
  open(second, { is_repeated: true });
  open(third);
  assert.deepEqual([[...calls.keys()], calls.size], [[second, third], 2]);
  assert.deepEqual([first, second, third].map((id) => calls.get(id)?.is_repeated), [undefined, true, undefined]);
  calls.delete(second);
  assert.deepEqual([...calls.keys()], [third]);
});
