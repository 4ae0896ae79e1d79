// @ts-nocheck: tests are untyped
// What an edit of a policy in use does to the calls that follow it.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Gate, MemoryStore } from "../../../mod.ts";

const HOUR_MS = 3_600_000;

const one = fc.constantFrom;
const maybe = (...values) => one(undefined, undefined, ...values);
const per = maybe("agent", "user", "session");

const SHARED = {
  id: maybe("one"),
  agents: maybe(["a"], ["a", "b"]),
  when: maybe("args.n > 1", "args.to == 'x'"),
  message: maybe("Why."),
};
const OPTIONS = {
  rate_limit: { max_calls: one(1, 2, 4), window_seconds: one(60, 600), tool: maybe("pay", "p*", "*t"), per },
  budget: {
    limit: one(2, 3, 6),
    tools: maybe(["pay"], ["pay", "get"], ["pay", "post"]),
    amount: maybe("args.n", "3 - args.n"),
    period: maybe("hour", "day"),
    per,
  },
  cost_limit: { max_per_session: one(2, 4) },
  prerequisite: {
    tools: one(["pay"], ["pay", "post"]),
    after: one(["get"], ["get", "page"]),
    provided: maybe("result.n > 1"),
    once: maybe(true),
    within_seconds: maybe(60),
  },
  data_flow: {
    trusted: one({}, { get: ["*"] }, { get: ["to"], page: ["*"] }),
    sinks: one({ pay: ["to"] }, { "p*": ["to"] }),
  },
  require_approval: { tools: one(["pay"], ["pay", "post"]) },
};

const entryOf = (type) => fc.record({ type: one(type), ...OPTIONS[type], ...SHARED });
const entries = fc.uniqueArray(fc.oneof(...Object.keys(OPTIONS).map(entryOf)), {
  minLength: 1,
  maxLength: 2,
  selector: (entry) => entry.id ?? entry,
});

/** One option of an entry changed, or all of them; or the entries reversed, or one added or removed. */
const edited = entries.chain((before) =>
  fc.tuple(
    one(before),
    fc.oneof(
      {
        weight: 8,
        arbitrary: fc.tuple(entryOf(before[0].type), fc.nat()).map(([other, pick]) => {
          const differing = Object.keys(other).filter((key) =>
            JSON.stringify(other[key]) !== JSON.stringify(before[0][key])
          );
          const key = differing[pick % differing.length] ?? "type";
          return [{ ...before[0], [key]: key === "id" ? other.id && "renamed" : other[key] }, ...before.slice(1)];
        }),
      },
      {
        weight: 8,
        arbitrary: entryOf(before[0].type).map((
          other,
        ) => [{ ...other, id: other.id && before[0].id }, ...before.slice(1)]),
      },
      one(before.toReversed(), before.slice(1)),
      entries.map(([added]) => [{ ...added, id: undefined }, ...before]),
    ),
  )
);

const events = fc.array(
  fc.record({
    tool: one("pay", "pay", "pay", "post", "get", "page"),
    agent: one("a", "a", "b"),
    user: one("ana", "bo"),
    session: one("s", "s", "t"),
    n: one(1, 2, 2),
    to: one("x", "y"),
    pause_ms: one(...Array(20).fill(0), ...Array(6).fill(1000), ...Array(6).fill(45_000), HOUR_MS, 20 * HOUR_MS),
  }),
  { minLength: 4, maxLength: 12 },
);

const callOf = ({ n, to, pause_ms: _, at: __, ...names }) => ({ ...names, args: { n, to } });
const outcomeOf = ({ n }) => ({ result: { n, to: n > 1 ? "x" : "z" } });
const documentOf = (policies) => ({ cost_per_call: 1, policies });
// No session goes idle here, since a refused call would keep one alive and `wouldAdmit` plays none.
const patient = (policies) => ({ ...documentOf(policies), session_idle_seconds: 30 * 86_400 });

/** Whether a policy that had been in force all along, and had seen the same calls run, would admit this one. */
async function wouldAdmit(policies, ran, event) {
  let now;
  const gate = new Gate(patient(policies), { clock: () => now });
  for (const each of ran) {
    now = each.at;
    await gate.witness(callOf(each), outcomeOf(each));
  }
  now = event.at;
  return (await gate.check(callOf(event))).allowed;
}

/** Plays random calls before and after random edits. It counts the later ones on which both policies say `verdict`. */
async function expectAgreement(edits, verdict, numRuns) {
  let agreed = 0;
  await fc.assert(
    fc.asyncProperty(edits, events, events, async (versions, earlier, later) => {
      let now = Date.UTC(2027, 0, 4, 9);
      const store = new MemoryStore();
      const ran = [];
      for (const [index, policies] of versions.entries()) {
        const gate = new Gate(patient(policies), { store, clock: () => now });
        for (const each of [earlier, later][index]) {
          const event = { ...each, at: now += each.pause_ms };
          const decision = await gate.check(callOf(event));
          const says = async (version) => await wouldAdmit(version, ran, event) === verdict;
          if (index === 1 && await says(versions[0]) && await says(policies)) {
            assert.equal(decision.allowed, verdict, JSON.stringify(event));
            agreed++;
          }
          if (!decision.allowed) continue;
          await gate.complete(decision, outcomeOf(event));
          ran.push(event);
        }
      }
    }),
    { seed: 12, numRuns },
  );
  assert.ok(agreed > numRuns / 2, `the policies agreed on only ${agreed} calls`);
}

Deno.test("no edit admits a call that both the old and the new policy would refuse", async () => {
  await expectAgreement(edited, false, 1500);
});

const ratesOrBudgets = one(["rate_limit"], ["budget", "cost_limit"])
  .chain((types) => fc.array(fc.oneof(...types.map(entryOf)).map((entry) => [entry]), { minLength: 2, maxLength: 2 }));

Deno.test("a limit that is rewritten in any way admits nothing that both versions would refuse", async () => {
  await expectAgreement(ratesOrBudgets, false, 1500);
});

Deno.test("a limit that is rewritten refuses nothing that both versions would admit, unless its id carries a count", async () => {
  await expectAgreement(ratesOrBudgets.filter(([[old], [next]]) => !old.id || !next.id), true, 700);
});

/** A ledger that goes through policies. `admits` says how many of so many calls run. */
function inUse() {
  const store = new MemoryStore();
  const ledger = {
    now: Date.UTC(2027, 0, 4, 9),
    edit(...policies) {
      ledger.gate = new Gate(documentOf(policies), { store, clock: () => ledger.now });
    },
    async admits(count, call = {}) {
      const decisions = await Promise.all(
        Array.from({ length: count }, () => ledger.gate.check({ tool: "pay", ...call })),
      );
      return decisions.filter(({ allowed }) => allowed).length;
    },
  };
  return ledger;
}

Deno.test("a limit that an edit makes share another's counter keeps its own count", async () => {
  const ledger = inUse();
  const [long, short] = [[1, 600], [2, 60]].map(([max_calls, window_seconds]) => (
    { type: "rate_limit", max_calls, window_seconds }
  ));
  ledger.edit({ ...long, tool: "pay" }, short);
  assert.equal(await ledger.admits(2), 1);
  ledger.now += 100_000;
  ledger.edit(long, short);
  assert.equal(await ledger.admits(1), 0);
});

Deno.test("a spent budget that is given a period renews whole with the next one", async () => {
  const ledger = inUse();
  ledger.edit({ type: "budget", limit: 3 });
  assert.equal(await ledger.admits(4), 3);
  ledger.edit({ type: "budget", limit: 3, period: "day" });
  assert.equal(await ledger.admits(1), 0);
  ledger.now += 16 * HOUR_MS;
  assert.equal(await ledger.admits(4), 3);
});

const WAYS_ON = {
  "after a day": (ledger) => ledger.now += 24 * HOUR_MS,
  "after a reset of spend": (ledger) => ledger.gate.reset({ only: ["spend"] }),
  "after a reset": (ledger) => ledger.gate.reset(),
};
for (const [name, goOn] of Object.entries(WAYS_ON)) {
  Deno.test(`a workspace's budget that became each session's no longer stops new sessions ${name}`, async () => {
    const ledger = inUse();
    ledger.edit({ type: "budget", limit: 3 });
    assert.equal(await ledger.admits(4, { session: "old" }), 3);
    ledger.edit({ type: "cost_limit", max_per_session: 2 });
    assert.equal(await ledger.admits(1, { session: "old" }), 0);
    await goOn(ledger);
    for (const session of ["a", "b", "c"]) assert.equal(await ledger.admits(3, { session }), 2);
  });
}

Deno.test("a spent budget that becomes each agent's is not forgotten, however long it takes", async () => {
  const ledger = inUse();
  ledger.edit({ type: "budget", limit: 3 });
  assert.equal(await ledger.admits(4, { agent: "a" }), 3);
  ledger.edit({ type: "budget", limit: 3, per: "agent" });
  assert.equal(await ledger.admits(1, { agent: "a" }), 0);
  ledger.now += 400 * 24 * HOUR_MS;
  const { message, retry_after_ms } = await ledger.gate.check({ tool: "pay", agent: "a" });
  assert.match(message, /has replaced one that is used up, and which applies too until spend is reset/);
  assert.equal(retry_after_ms, undefined);
  await ledger.gate.reset({ only: ["spend"] });
  assert.deepEqual([await ledger.admits(4, { agent: "a" }), await ledger.admits(4, { agent: "b" })], [3, 3]);
});

Deno.test("a session that outlasts an edit by days keeps its count, and a new one has the new limit", async () => {
  const ledger = inUse();
  ledger.edit({ type: "budget", limit: 2, per: "session", tools: ["pay"] });
  assert.deepEqual([await ledger.admits(3, { session: "old" }), await ledger.admits(3, { tool: "get" })], [2, 3]);
  ledger.edit({ type: "budget", limit: 4, per: "session", tools: ["pay", "get"] });
  for (let day = 0; day < 3; day++) {
    assert.equal(await ledger.admits(1, { session: "old" }), 0);
    ledger.now += 20 * HOUR_MS;
    assert.equal(await ledger.admits(5, { session: `new ${day}` }), 4);
  }
});

Deno.test("a session's count stays alive after its budget has become each agent's", async () => {
  const ledger = inUse();
  ledger.edit({ type: "budget", limit: 2, per: "session", tools: ["pay"] });
  assert.equal(await ledger.admits(3), 2);
  ledger.edit({ type: "budget", limit: 2, per: "agent", tools: ["pay"] });
  for (let day = 0; day < 3; day++) {
    ledger.now += 20 * HOUR_MS;
    assert.equal(await ledger.admits(1, { tool: "get" }), 1);
  }
  assert.equal(await ledger.admits(1), 0);
});

const LOOSENINGS = {
  "a raise": [{ limit: 10, tools: ["pay", "get"] }, 5],
  "a raise for fewer tools": [{ limit: 10, tools: ["pay"] }, 5],
  "a raise for every tool": [{ limit: 30 }, 5],
  "a raise for more tools, to more than was ever spent": [{ limit: 30, tools: ["p*", "get"] }, 5],
};
for (const [name, [options, admitted]] of Object.entries(LOOSENINGS)) {
  Deno.test(`${name} applies at once`, async () => {
    const ledger = inUse();
    ledger.edit({ type: "budget", limit: 5, tools: ["pay", "get"] });
    assert.deepEqual([await ledger.admits(20, { tool: "post" }), await ledger.admits(6)], [20, 5]);
    ledger.edit({ type: "budget", ...options });
    assert.equal(await ledger.admits(20), admitted);
  });
}

Deno.test("a limit that is only added starts from nothing, beside one that is raised", async () => {
  const ledger = inUse();
  ledger.edit({ type: "budget", limit: 3 });
  assert.equal(await ledger.admits(4), 3);
  ledger.edit({ type: "budget", limit: 30 }, { type: "cost_limit", max_per_session: 2 });
  assert.equal(await ledger.admits(4), 2);
});

Deno.test("an edit that is taken back leaves the count as if it had never been made", async () => {
  const ledger = inUse();
  const meant = { type: "budget", limit: 10, tools: ["pay", "get"] };
  ledger.edit(meant);
  assert.equal(await ledger.admits(2), 2);
  ledger.edit({ type: "budget", limit: 1, tools: ["pay", "post"] });
  assert.deepEqual([await ledger.admits(3), await ledger.admits(3, { tool: "get" })], [1, 3]);
  ledger.edit(meant);
  assert.equal(await ledger.admits(10), 4);
});

Deno.test("a count survives one rewrite after another", async () => {
  const ledger = inUse();
  ledger.edit({ type: "rate_limit", max_calls: 3, window_seconds: 60, tool: "pay" });
  assert.equal(await ledger.admits(1), 1);
  for (const [options, admitted] of [[{ tool: "pay", id: "one" }, 1], [{ tool: "p*" }, 1], [{ per: "agent" }, 0]]) {
    ledger.edit({ type: "rate_limit", max_calls: 3, window_seconds: 60, ...options });
    assert.equal(await ledger.admits(1), admitted);
  }
  ledger.now += 60_000;
  assert.equal(await ledger.admits(4), 3);
});
