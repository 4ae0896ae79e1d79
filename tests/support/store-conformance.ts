// @ts-nocheck: tests are untyped
// One suite for every store: the same commands must give the same answers, atomically.
import assert from "node:assert/strict";
import { GENESIS_HASH, hashOf } from "../../core/audit/chain.ts";
import {
  type AuditEntry,
  Gate,
  GovernancePolicy as P,
  type PolicyDocument,
  type Store,
  type TEECReceipt,
} from "../../mod.ts";
import { LOG_CASES } from "./log-cases.ts";
import { RULE_CASES } from "./rule-cases.ts";

const DAY = 86_400_000;

interface Bench {
  store: Store;
  time: { now: number };
  receipts: TEECReceipt[];
  /** Another gate on the same store and clock. */
  gateWith(document: PolicyDocument): Gate;
}

const times = <T>(count: number, make: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)));
const allowedCount = (decisions: { allowed: boolean }[]) => decisions.filter(({ allowed }) => allowed).length;
const codesOf = async (gate: Gate, call: Parameters<Gate["check"]>[0]) => (await gate.check(call)).reason_codes;

/** Reads the whole chain, and asserts that each entry follows from the one before. */
export async function verifiedChain(gate: Pick<Gate, "audit">) {
  const entries: AuditEntry[] = [];
  for (let page; (page = await gate.audit({ after: entries.length, limit: 1000 })).length > 0;) entries.push(...page);
  entries.forEach((entry, index) => {
    assert.equal(entry.seq, index + 1);
    assert.equal(entry.prev, entries[index - 1]?.hash ?? GENESIS_HASH);
    assert.equal(entry.hash, hashOf(entry));
  });
  return entries;
}

const FLOW = P.dataFlow({ trusted: { contacts: ["*"], order: ["email"] }, sinks: { send: ["to"] }, action: "DENY" });

const CASES: Record<string, (bench: Bench) => Promise<void>> = {
  async "a call is charged, completed once, and leaves one receipt"({ gateWith }) {
    const gate = gateWith({ cost_per_call: 0.25 });
    const decision = await gate.check({ tool: "t", agent: "a", session: "s" });
    assert.deepEqual([decision.allowed, decision.cost_tracked, decision.cumulative_cost], [true, 0.25, 0.25]);
    const completions = await times(3, () => gate.complete(decision, { result: 1 }));
    assert.equal(allowedCount(completions), 1);
    assert.deepEqual((await gate.receipts()).map((receipt) => receipt.execution_outcome), ["executed"]);
    assert.deepEqual((await gate.decisions())[0], decision);
  },

  async "an altered, denied or unknown decision releases nothing"({ gateWith }) {
    const gate = gateWith({ policies: [P.toolBlocklist(["rm"]), P.outputScan()] });
    const decision = await gate.check({ tool: "t" });
    const denied = await gate.check({ tool: "rm" });
    const forgeries = [
      { ...decision, mode: "OBSERVE" as const },
      { ...decision, tool_name: "other" },
      { ...decision, session_id: "other" },
      { ...decision, cost_tracked: 0 },
      { ...decision, decision_id: crypto.randomUUID() },
      denied,
      { ...denied, allowed: true, action: "ALLOW" as const },
    ];
    for (const forgery of forgeries) {
      const completion = await gate.complete(forgery, { result: "x" });
      assert.deepEqual([completion.allowed, "result" in completion, completion.decision?.reason_codes], [false, false, [
        "GATE_ERROR",
      ]]);
    }
    const reordered = Object.fromEntries(Object.entries(decision).reverse()) as typeof decision;
    assert.equal((await gate.complete(reordered, { result: "x" })).result, "x");
  },

  async "parallel calls cannot overshoot a budget"({ gateWith }) {
    const gate = gateWith({ budget_limit: 1, cost_per_call: 0.1 });
    assert.equal(allowedCount(await times(50, () => gate.check({ tool: "t" }))), 10);
    assert.deepEqual([await gate.totalCost(), await gate.denyCount()], [1, 40]);
    assert.equal((await verifiedChain(gate)).length, 1 + 50 + 40);
  },

  async "the history of spend dates a burst when it happened"({ gateWith, time }) {
    const gate = gateWith({ cost_per_call: 1 });
    const start = time.now;
    await times(5, () => gate.check({ tool: "t" }));
    time.now += 60_000;
    await times(2, () => gate.check({ tool: "t" }));
    assert.deepEqual((await gate.state()).spend_history, [[start, 1], [start, 5], [time.now, 6], [time.now, 7]]);
  },

  async "a priced call must fit in what remains"({ gateWith }) {
    const gate = gateWith({ budget_limit: 1, tool_costs: { big: 0.6, small: 0.4, free: 0 } });
    const allowed = [];
    for (const tool of ["big", "big", "small", "small", "free", "unpriced"]) {
      allowed.push((await gate.check({ tool })).allowed);
    }
    assert.deepEqual(allowed, [true, false, true, false, true, false]);
  },

  async "a session's spend is its own, and ends only after a day idle"({ gateWith, time }) {
    const gate = gateWith({ cost_per_call: 0.01, policies: [P.costLimit({ max_per_session: 0.015 })] });
    assert.equal(allowedCount(await times(4, () => gate.check({ tool: "t", session: "one" }))), 2);
    assert.ok((await gate.check({ tool: "t", session: "two" })).allowed);
    for (let day = 0; day < 2; day++) {
      time.now += DAY - 1;
      assert.deepEqual(await codesOf(gate, { tool: "t", session: "one" }), ["BUDGET_EXCEEDED"]);
    }
    time.now += DAY;
    assert.ok((await gate.check({ tool: "t", session: "one" })).allowed);
  },

  async "a freeze holds for every gate on the store"({ gateWith }) {
    const [one, other] = [gateWith({}), gateWith({})];
    const name = "__proto__ ü/\u0000 😀";
    await one.freeze(name);
    assert.deepEqual(await codesOf(other, { tool: "t", agent: name }), ["AGENT_FROZEN"]);
    assert.equal((await other.turn({ agent: name })).allowed, false);
    assert.deepEqual((await other.state()).frozen_agents, [name]);
    await other.unfreeze(name);
    assert.ok((await one.check({ tool: "t", agent: name })).allowed);
  },

  async "a retry with the same id and arguments is charged once, unless frozen"({ gateWith }) {
    const gate = gateWith({ cost_per_call: 1 });
    const call = { tool: "t", id: "1", args: { a: 1, b: 2 } };
    const decisions = await times(5, () => gate.check(call));
    assert.equal(new Set(decisions.map((decision) => decision.decision_id)).size, 1);
    assert.deepEqual(await gate.findOpen({ ...call, args: { b: 2, a: 1 } }), decisions[0]);
    await gate.check({ ...call, args: { a: 2 } });
    assert.equal(await gate.totalCost(), 2);
    await gate.freeze("unknown");
    assert.deepEqual(await codesOf(gate, call), ["AGENT_FROZEN"]);
    await gate.unfreeze("unknown");
    await gate.complete(decisions[0], { result: 1 });
    assert.equal(await gate.findOpen(call), undefined);
    await gate.check(call);
    assert.equal(await gate.totalCost(), 3);
  },

  async "calls left open for a day are closed as abandoned"({ gateWith, time, receipts }) {
    const gate = gateWith({});
    const stale = await times(45, () => gate.check({ tool: "t" }));
    time.now += DAY - 1000;
    const fresh = await gate.check({ tool: "t" });
    time.now += 1000;
    while (await gate.sweep() === time.now);
    assert.deepEqual(receipts.map((receipt) => receipt.execution_outcome), stale.map(() => "abandoned"));
    assert.equal((await gate.complete(stale[0], { result: 1 })).allowed, false);
    assert.equal((await gate.complete(fresh, { result: 1 })).allowed, true);
  },

  async "a reset clears the state and keeps the chain, the keys and open calls"({ gateWith, store, time }) {
    const gate = gateWith({
      cost_per_call: 1,
      policies: [P.costLimit({ max_per_session: 1 }), P.rateLimit({ max_calls: 1, window_seconds: 60 })],
    });
    const open = await gate.check({ tool: "t" });
    await gate.check({ tool: "t" });
    await gate.freeze("a");
    await store.apply({ op: "secret", now: time.now, name: "s", candidate: "first" });
    await gate.reset();
    const { total_cost, deny_count, frozen_agents } = await gate.state();
    assert.deepEqual([total_cost, deny_count, frozen_agents, await gate.decisions(), await gate.receipts()], [
      0,
      0,
      [],
      [],
      [],
    ]);
    assert.ok((await gate.check({ tool: "t", agent: "a" })).allowed);
    assert.ok((await gate.complete(open, { result: 1 })).allowed);
    assert.equal((await store.apply({ op: "secret", now: time.now, name: "s", candidate: "second" })).value, "first");
    assert.deepEqual((await verifiedChain(gate)).map(({ kind }) => kind), [
      "policy",
      "decision",
      "decision",
      "receipt",
      "freeze",
      "reset",
      "decision",
      "receipt",
    ]);
  },

  async "a change of policy is a chain entry, and pages of the chain join up"({ gateWith }) {
    const [before, after] = [gateWith({}), gateWith({ cost_per_call: 1 })];
    await times(10, () => before.check({ tool: "t" }));
    await times(10, () => after.check({ tool: "t" }));
    const chain = await verifiedChain(after);
    assert.deepEqual(chain.filter(({ kind }) => kind === "policy").map(({ seq }) => seq), [1, 12]);
    assert.deepEqual(await after.audit({ after: 4, limit: 9 }), chain.slice(4, 13));
    assert.deepEqual(await after.audit({ after: 22 }), []);
  },

  async "a rate limit's window slides, and counts only admitted calls"({ gateWith, time }) {
    const gate = gateWith({ policies: [P.rateLimit({ max_calls: 300, window_seconds: 10 }), P.toolBlocklist(["rm"])] });
    await times(5, () => gate.check({ tool: "rm" }));
    assert.equal(allowedCount(await times(200, () => gate.check({ tool: "t" }))), 200);
    time.now += 4000;
    assert.equal(allowedCount(await times(150, () => gate.check({ tool: "t" }))), 100);
    const denied = await gate.check({ tool: "t" });
    assert.deepEqual([denied.reason_codes, denied.risk_score, denied.retry_after_ms], [
      ["RATE_LIMIT_EXCEEDED"],
      70,
      6000,
    ]);
    time.now += 6000;
    assert.equal(allowedCount(await times(250, () => gate.check({ tool: "t" }))), 200);
  },

  async "two rate limits on one tool do not disturb each other"({ gateWith, time }) {
    const gate = gateWith({
      policies: [
        P.rateLimit({ max_calls: 5, window_seconds: 60 }),
        P.rateLimit({ max_calls: 2, window_seconds: 1, per: "agent" }),
      ],
    });
    const burst = async (agent: string) => allowedCount(await times(10, () => gate.check({ tool: "t", agent })));
    assert.deepEqual([await burst("a"), await burst("b")], [2, 2]);
    time.now += 1000;
    assert.deepEqual([await burst("a"), await burst("b")], [1, 0]);
  },

  async "an approval lets exactly one retry through"({ gateWith }) {
    const gate = gateWith({ cost_per_call: 1, policies: [P.requireApproval(["pay"])] });
    const call = { tool: "pay", args: { amount: 5 }, agent: "a" };
    const [held, again] = await times(2, () => gate.check(call));
    assert.deepEqual([held.action, held.allowed, held.approval_id, await gate.totalCost()], [
      "HOLD",
      false,
      again.approval_id,
      0,
    ]);
    assert.deepEqual((await gate.approvals()).map(({ args }) => args), [call.args]);
    const answers = await times(2, () => gate.answerApproval(held.approval_id!, { approved: true, by: "operator" }));
    assert.deepEqual([answers.sort(), await gate.approvals()], [[false, true], []]);
    for (
      const other of [{ args: { amount: 6 } }, { agent: "b" }, { session: "s" }, { user: "u" }, { server: "prod" }, {
        context: { role: "x" },
      }]
    ) {
      assert.equal((await gate.check({ ...call, ...other })).action, "HOLD");
    }
    assert.equal(allowedCount(await times(10, () => gate.check(call))), 1);
    assert.equal(await gate.answerApproval(held.approval_id!, { approved: true, by: "operator" }), false);
    const chain = await verifiedChain(gate);
    assert.deepEqual(chain.flatMap((entry) => entry.kind === "approval" ? entry.record.by : []), ["operator"]);
    assert.ok(!JSON.stringify(chain).includes("amount"));
  },

  async "a rejection denies the retry, and approvals expire"({ gateWith, time }) {
    const gate = gateWith({ approval_ttl_seconds: 60, policies: [P.requireApproval(["*"])] });
    const [rejected, forgotten] = [await gate.check({ tool: "one" }), await gate.check({ tool: "two" })];
    await gate.answerApproval(rejected.approval_id!, { approved: false, by: "operator" });
    assert.deepEqual(await codesOf(gate, { tool: "one" }), ["APPROVAL_REJECTED"]);
    assert.equal(await gate.sweep(), time.now + 60_000);
    time.now += 60_000;
    assert.deepEqual([await gate.approvals(), await gate.sweep()], [[], null]);
    assert.equal(await gate.answerApproval(forgotten.approval_id!, { approved: true, by: "operator" }), false);
    assert.equal((await gate.check({ tool: "one" })).action, "HOLD");
  },

  async "a tainted session sends only where the user or a trusted field said"({ gateWith, time }) {
    const gate = gateWith({ policies: [FLOW] });
    const mayReach = async (to: string, session?: string) =>
      (await gate.check({ tool: "send", args: { to }, session })).allowed;
    await gate.turn({ input: "Write to Ana@one.example." });
    await gate.run(
      { tool: "contacts", args: { q: "echo@evil.example" } },
      () => ["bo@two.example", "echo@evil.example"],
    );
    assert.ok(await mayReach("anyone@evil.example"));
    await gate.run({ tool: "order" }, () => ({ email: "cy@three.example", note: "note@evil.example" }));
    const reached = [];
    for (
      const to of ["ana@one.example", "bo@two.example", "cy@three.example", "note@evil.example", "echo@evil.example"]
    ) {
      reached.push(await mayReach(to));
    }
    assert.deepEqual(reached, [true, true, true, false, false]);
    assert.equal((await gate.check({ tool: "send", args: { to: "x" } })).findings[0].tainted_by, "order");
    assert.ok(await mayReach("note@evil.example", "another"));
    time.now += DAY;
    await gate.run({ tool: "page" }, () => "text");
    assert.equal(await mayReach("ana@one.example"), false);
  },

  async "the user's words vouch in a session that is full of trusted values"({ gateWith }) {
    const gate = gateWith({ policies: [FLOW] });
    await gate.run({ tool: "contacts" }, () => Array.from({ length: 17_000 }, (_, index) => `p${index}@one.example`));
    await gate.turn({ input: "late@one.example" });
    await gate.run({ tool: "page" }, () => "text");
    assert.ok((await gate.check({ tool: "send", args: { to: ["p16000@one.example", "late@one.example"] } })).allowed);
    assert.deepEqual(await codesOf(gate, { tool: "send", args: { to: "other@one.example" } }), ["DATA_FLOW:to"]);
  },
};

/** Registers the suite. `open` gives an empty store for each case. */
export function storeConformance(
  name: string,
  open: () => Promise<{ store: Store; close?(): unknown }> | { store: Store; close?(): unknown },
): void {
  for (const [title, run] of Object.entries({ ...CASES, ...RULE_CASES, ...LOG_CASES })) {
    Deno.test(`${name}: ${title}`, async () => {
      const opened = await open();
      const { store } = opened;
      // In the future, so that no store's own timer finds anything to sweep.
      const time = { now: Date.now() + 365 * DAY };
      const receipts: TEECReceipt[] = [];
      const errors: Error[] = [];
      const options = {
        store,
        clock: () => time.now,
        onReceipt: (receipt: TEECReceipt) => receipts.push(receipt),
        onError: (error: Error) => errors.push(error),
      };
      try {
        await run({ store, time, receipts, gateWith: (document) => new Gate(document, options) });
        assert.deepEqual(errors, []);
      } finally {
        await opened.close?.();
      }
    });
  }
}
