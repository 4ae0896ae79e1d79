// @ts-nocheck: tests are untyped
// What every store must do with its audit log. Answers are held against a plain reading of the entries.
import assert from "node:assert/strict";

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const POLICY = {
  cost_per_call: 0.25,
  policies: [
    { id: "no-rm", type: "tool_blocklist", blocked: ["rm"] },
    { id: "trial", type: "tool_blocklist", blocked: ["cp"], mode: "MONITOR" },
    { type: "pii_block", categories: ["ssn"] },
    { type: "output_scan" },
  ],
};
const TOOLS = ["ls", "rm", "cp", "cat", "mail"];

export async function allEntries(gate, query = {}) {
  const entries = [];
  for (let page; (page = await gate.audit({ ...query, after: entries.at(-1)?.seq, limit: 1000 })).length > 0;) {
    entries.push(...page);
  }
  return entries;
}

/** About two entries for each call, fifty calls an hour. */
async function fill(gate, time, calls) {
  for (let start = 0; start < calls; start += 50, time.now += HOUR) {
    await Promise.all(Array.from({ length: 50 }, async (_, offset) => {
      const index = start + offset;
      const tool = TOOLS[index % 5];
      const call = {
        tool,
        agent: `a${index % 11}`,
        session: `s${index >> 3}`,
        user: index % 3 ? `ü"${index % 7}` : "",
      };
      const decision = await gate.check({ ...call, args: tool === "mail" ? "SSN 123-45-6789" : {} });
      if (decision.allowed) await gate.complete(decision, { result: index % 20 === 3 ? "SSN 123-45-6789" : "" });
    }));
  }
}

const seqs = (entries) => entries.map(({ seq }) => seq);
const spendOf = (entries) => entries.reduce((sum, { record }) => sum + (record.cost_tracked ?? record.cost ?? 0), 0);

async function assertQueries(gate, start) {
  const all = await allEntries(gate);
  const [since, until] = [start + 30 * HOUR, start + 70 * HOUR];
  const cases = [
    [{}, () => true],
    [{ agent: "a1" }, (record) => record.agent_name === "a1"],
    [{ agent: "a" }, () => false],
    [{ session: "s500" }, (record) => record.session_id === "s500"],
    [{ user: 'ü"2', tool: "rm" }, (record) => record.user_id === 'ü"2' && record.tool_name === "rm"],
    [{ action: "DENY", kind: "receipt" }, (record) => record.action === "DENY" && record.receipt_id],
    [{ kind: ["freeze", "charge"] }, (_, { kind }) => kind === "freeze" || kind === "charge"],
    [{ policy_id: "no-rm" }, (record) => record.findings?.some(({ policy_id }) => policy_id === "no-rm")],
    [{ policy_id: "pii_block#2" }, () => false],
    [{ entry: "pii_block#2" }, (record) => record.findings?.some(({ policy }) => policy === "pii_block")],
    [{ reason: "PII_DETECTED" }, (record) => record.reason_codes?.includes("PII_DETECTED:ssn")],
    [{ outcome: "would_deny" }, (record) => record.findings && record.tool_name === "cp"],
    [{ outcome: "redacted" }, (record) => record.of_result],
    [{ since, until }, ({ timestamp_ms }) => timestamp_ms >= since && timestamp_ms < until],
    [{ agent: "a3", before: 8001 }, (record, { seq }) => record.agent_name === "a3" && seq < 8001],
  ];
  for (const [filters, isMatch] of cases) {
    const expected = all.filter((entry) => isMatch(entry.record, entry));
    const title = JSON.stringify(filters);
    assert.deepEqual(await gate.audit({ ...filters, limit: 150 }), expected.slice(0, 150), title);
    const newest = await gate.audit({ ...filters, order: "newest", limit: 7 });
    const next = await gate.audit({ ...filters, order: "newest", limit: 7, before: newest.at(-1)?.seq });
    assert.deepEqual(seqs([...newest, ...next]), seqs(expected).reverse().slice(0, 14), title);
    const { total } = await gate.auditCounts(filters);
    assert.deepEqual([total.entries, total.spend], [expected.length, spendOf(expected)], title);
  }

  const { groups } = await gate.auditCounts({ by: "user", since, every_ms: DAY });
  const byUser = Map.groupBy(
    all.filter(({ record }) => record.user_id && record.timestamp_ms >= since),
    ({ record }) => `${record.timestamp_ms - (record.timestamp_ms - since) % DAY} ${record.user_id}`,
  );
  assert.deepEqual(
    new Map(groups.map(({ start_ms, key, entries, spend }) => [`${start_ms} ${key}`, [entries, spend]])),
    new Map(Array.from(byUser, ([key, entries]) => [key, [entries.length, spendOf(entries)]])),
  );
  const decided = (tool) => all.filter(({ record }) => record.findings && record.tool_name === tool).length;
  const byEntry = await gate.auditCounts({ by: "entry" });
  assert.deepEqual(Object.fromEntries(byEntry.groups.map(({ key, outcomes }) => [key, outcomes])), {
    "no-rm": { denied: decided("rm") },
    "trial": { would_deny: decided("cp") },
    "pii_block#2": { denied: decided("mail") },
    "output_scan#3": { redacted: all.filter(({ record }) => record.of_result).length },
  });
  return all;
}

export const LOG_CASES = {
  async "filters, pages and counts agree with the entries, before and after pruning"({ gateWith, time }) {
    const gate = gateWith(POLICY);
    const start = time.now;
    await gate.freeze("a99");
    await fill(gate, time, 4500);
    await gate.charge({ agent: "a1", user: 'ü"2', cost: 8 });
    const all = await assertQueries(gate, start);
    assert.deepEqual(seqs(all), Array.from({ length: (await gate.state()).audit_seq }, (_, index) => index + 1));
    assert.ok(all.length > 9000);

    const pruned_seq = all.findIndex(({ record }) => record.timestamp_ms >= time.now - 2 * DAY);
    assert.deepEqual(await gate.prune({ older_than_days: 2 }), { pruned: pruned_seq, pruned_seq, held_back: false });
    const kept = await assertQueries(gate, start);
    assert.deepEqual(kept.slice(0, -1), all.slice(pruned_seq));
    assert.deepEqual([kept.at(-1).kind, kept.at(-1).record.pruned_seq], ["prune", pruned_seq]);
    assert.equal((await gate.state()).store.audit_entries, kept.length);
    assert.ok(await gate.isFrozen("a99"));
  },

  async "retention is off by default, and follows the policy"({ gateWith, time }) {
    await gateWith({}).run({ tool: "old" }, () => 1);
    time.now += 31 * DAY;
    await gateWith({}).run({ tool: "young" }, () => 1);
    await assert.rejects(gateWith({}).prune(), /audit_retention_days/);
    assert.equal((await gateWith({ audit_retention_days: 32 }).prune()).pruned, 0);
    const gate = gateWith({ audit_retention_days: 30 });
    await gate.check({ tool: "young" });
    for (const deadline = Date.now() + 30_000; (await gate.audit({ tool: "old" })).length > 0;) {
      assert.ok(Date.now() < deadline, "the old entries are still there");
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    assert.equal((await gate.audit({ tool: "young" })).length, 3);
  },

  async "what MONITOR lets by is counted as what ENFORCE would have done"({ gateWith }) {
    const gate = gateWith({
      mode: "MONITOR",
      policies: [
        { id: "ask", type: "require_approval", tools: ["pay"] },
        { id: "scan", type: "output_scan", pii_action: "BLOCK" },
      ],
    });
    await gate.run({ tool: "pay" }, () => "SSN 123-45-6789");
    assert.deepEqual((await gate.auditCounts({ by: "policy_id" })).groups.map(({ key, outcomes }) => [key, outcomes]), [
      ["ask", { would_hold: 1 }],
      ["scan", { would_withhold: 1 }],
    ]);
  },

  async "rows of 256,000 characters are stored whole"({ store, time }) {
    const text = "語😀x".repeat(63_990);
    for (const name of ["one", "two", "three"]) {
      await store.apply({ op: "secret", now: time.now, name, candidate: text });
    }
    assert.ok((await store.apply({ op: "secret", now: time.now, name: "one", candidate: "" })).value === text);
  },

  async "a mistyped filter is refused"({ gateWith }) {
    await assert.rejects(gateWith({}).audit({ agnet: "a" }), /"agnet" is not one of agent/);
    await assert.rejects(gateWith({}).auditCounts({ kind: "decisions" }), /"kind" must be/);
  },
};
