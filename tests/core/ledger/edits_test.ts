// @ts-nocheck: tests are untyped
// No edit of a policy in use admits a call that both the old and the new policy would refuse.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Gate, MemoryStore } from "../../../mod.ts";

const one = fc.constantFrom;
const maybe = (...values) => one(undefined, undefined, ...values);
const per = maybe("agent", "user", "session");

const SHARED = {
  id: maybe("one"),
  agents: maybe(["a"], ["a", "b"]),
  when: maybe("args.n > 1"),
  message: maybe("Why."),
};
const OPTIONS = {
  rate_limit: { max_calls: one(1, 2, 4), window_seconds: one(60, 600), tool: maybe("pay", "p*"), per },
  budget: { limit: one(2, 3, 6), tools: maybe(["pay"], ["pay", "get"]), period: maybe("hour", "day"), per },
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

/** One change to one entry's option, or the entries reversed, or one added or removed. */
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
    pause_ms: one(0, 0, 0, 1000, 45_000),
  }),
  { minLength: 4, maxLength: 12 },
);

const callOf = ({ n, to, pause_ms: _, at: __, ...names }) => ({ ...names, args: { n, to } });
const outcomeOf = ({ n }) => ({ result: { n, to: n > 1 ? "x" : "z" } });
const documentOf = (policies) => ({ cost_per_call: 1, policies });

/** Whether a policy that had been in force all along, and had seen the same calls run, would admit this one. */
async function wouldAdmit(policies, ran, event) {
  let now;
  const gate = new Gate(documentOf(policies), { clock: () => now });
  for (const each of ran) {
    now = each.at;
    await gate.witness(callOf(each), outcomeOf(each));
  }
  now = event.at;
  return (await gate.check(callOf(event))).allowed;
}

Deno.test("no edit admits a call that both the old and the new policy would refuse", async () => {
  let refusedByBoth = 0;
  await fc.assert(
    fc.asyncProperty(edited, events, events, async (versions, earlier, later) => {
      let now = Date.UTC(2027, 0, 4, 9);
      const store = new MemoryStore();
      const ran = [];
      for (const [index, policies] of versions.entries()) {
        const gate = new Gate(documentOf(policies), { store, clock: () => now });
        for (const each of [earlier, later][index]) {
          const event = { ...each, at: now += each.pause_ms };
          const decision = await gate.check(callOf(event));
          if (index === 1 && !await wouldAdmit(versions[0], ran, event) && !await wouldAdmit(policies, ran, event)) {
            assert.equal(decision.allowed, false, JSON.stringify(event));
            refusedByBoth++;
          }
          if (!decision.allowed) continue;
          await gate.complete(decision, outcomeOf(event));
          ran.push(event);
        }
      }
    }),
    { seed: 12, numRuns: 1500 },
  );
  assert.ok(refusedByBoth > 1000, `only ${refusedByBoth} calls were refused by both`);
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

const HOUR_MS = 3_600_000;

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
