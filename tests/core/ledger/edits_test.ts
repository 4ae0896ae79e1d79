// @ts-nocheck: tests are untyped
// What an edit of a policy in use does to the calls that follow it.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { applyCommand } from "../../../core/ledger/rules.ts";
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

/** Plays random calls under each version of a policy in turn. Where all versions so far say `verdict`, so must it. */
async function expectAgreement(edits, verdict, numRuns) {
  let agreed = 0;
  await fc.assert(
    fc.asyncProperty(edits, fc.array(events, { minLength: 4, maxLength: 4 }), async (versions, calls) => {
      let now = Date.UTC(2027, 0, 4, 9);
      const store = new MemoryStore();
      const ran = [];
      for (const [index, policies] of versions.entries()) {
        const gate = new Gate(patient(policies), { store, clock: () => now });
        for (const each of calls[index]) {
          const event = { ...each, at: now += each.pause_ms };
          const decision = await gate.check(callOf(event));
          let isAgreed = index > 0;
          for (const version of versions.slice(0, index + 1)) {
            isAgreed &&= await wouldAdmit(version, ran, event) === verdict;
          }
          if (isAgreed) {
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

/** Two to four versions, each of so many rate limits or so many budgets. The last may go back to the first. */
const rewrites = (size) =>
  one(["rate_limit"], ["budget", "cost_limit"]).chain((types) => {
    const selector = (entry) => entry.id ?? entry;
    const version = fc.uniqueArray(fc.oneof(...types.map(entryOf)), { minLength: size, maxLength: size, selector });
    return fc.tuple(fc.array(version, { minLength: 2, maxLength: 3 }), fc.boolean())
      .map(([versions, goesBack]) => goesBack ? [...versions, versions[0]] : versions);
  });

Deno.test("rewriting a limit, again and again, admits nothing that every version would refuse", async () => {
  await expectAgreement(rewrites(1), false, 700);
});

/** What a limit counts, and over what time. An edit that leaves this as it is only gives the limit new numbers. */
const shapeOf = ({ limit: _, max_calls: __, max_per_session: ___, message: ____, ...shape }) => JSON.stringify(shape);

/** Versions of two limits, in each of which either or both are rewritten. */
const rewritesOfTwo = fc.tuple(rewrites(2), fc.array(fc.boolean(), { minLength: 4, maxLength: 4 }))
  .map(([versions, keeps]) => {
    const chain = [];
    for (const [index, [first, second]] of versions.entries()) {
      chain.push([index > 0 && keeps[index] ? chain.at(-1)[1] : second, first]);
    }
    return chain;
  })
  .filter((chain) => chain.every(([a, b]) => !a.id || !b.id));

Deno.test("rewriting two limits, together or in turn, admits nothing that every version would refuse", async () => {
  // New numbers apply at once, whatever an earlier edit has left to wait for.
  const renumbers = (before, after) => after.some((a) => before.some((b) => a !== b && shapeOf(a) === shapeOf(b)));
  const chains = rewritesOfTwo.filter((chain) => !chain.slice(2).some((next, at) => renumbers(chain[at + 1], next)));
  await expectAgreement(chains, false, 1500);
});

Deno.test("rewriting a limit refuses nothing that every version would admit, unless its id carries a count", async () => {
  await expectAgreement(rewrites(1).filter((versions) => versions.filter(([{ id }]) => id).length < 2), true, 400);
});

/** A ledger that goes through policies. `admits` says how many of so many calls run. */
function inUse() {
  const store = new MemoryStore();
  const ledger = {
    store,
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
  assert.match(message, /The limit that this one replaced has no room, and applies too until spend is reset/);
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

Deno.test("a limit to which an edit goes back keeps what it had inherited, and can then be raised", async () => {
  const ledger = inUse();
  const each = { type: "budget", limit: 3, tools: ["pay"], amount: "1", per: "agent" };
  const wider = { ...each, limit: 100, tools: ["pay", "get"] };
  for (const [entry, admitted] of [[{ ...each, per: undefined }, 3], [each, 0], [wider, 0], [each, 0]]) {
    ledger.edit(entry);
    assert.equal(await ledger.admits(4), admitted);
  }
  await ledger.gate.reset();
  for (const [entry, admitted] of [[each, 3], [wider, 0], [{ ...each, limit: 100 }, 4], [wider, 4]]) {
    ledger.edit(entry);
    assert.equal(await ledger.admits(4), admitted);
  }
});

Deno.test("a budget that is given an id lists what each owner had spent", async () => {
  const ledger = inUse();
  ledger.edit({ type: "budget", limit: 5, per: "agent" });
  await ledger.admits(2, { agent: "a" });
  ledger.edit({ type: "budget", limit: 5, per: "agent", id: "each" });
  await ledger.admits(1, { agent: "b" });
  const [{ counts }] = await ledger.gate.budgets();
  assert.deepEqual(counts, [{ owner: "a", spent: 2, left: 3 }, { owner: "b", spent: 1, left: 4 }]);
});

Deno.test("mending a slip in an amount lets calls run", async () => {
  const ledger = inUse();
  for (const [amount, admitted] of [["args.amout", 0], ["args.amount", 2]]) {
    ledger.edit({ type: "budget", limit: 10, amount });
    assert.equal(await ledger.admits(3, { args: { amount: 5 } }), admitted);
  }
});

Deno.test("5,000 limits that are rewritten at once all keep their counts", async () => {
  const ledger = inUse();
  const tools = Array.from({ length: 5000 }, (_, index) => `tool_${index}`);
  for (const [per, admitted] of [["workspace", 1], ["agent", 0]]) {
    ledger.edit(...tools.map((tool) => ({ type: "budget", limit: 1, tools: [tool], per })));
    for (const tool of [tools[0], tools[2500], tools.at(-1)]) assert.equal(await ledger.admits(1, { tool }), admitted);
  }
});

const TOTAL = { type: "budget", limit: 3 };
const WIDENED = { type: "budget", limit: 3, tools: ["pay", "get"] };

/** A ledger in which `TOTAL` is spent, on calls that `WIDENED` has missed. */
async function widenedBesideTotal() {
  const ledger = inUse();
  ledger.edit(TOTAL, { ...WIDENED, tools: ["pay"] });
  assert.equal(await ledger.admits(4, { tool: "get" }), 3);
  ledger.edit(TOTAL, WIDENED);
  assert.equal(await ledger.admits(1), 0);
  return ledger;
}

Deno.test("a limit that a later edit removes stands in for one that had missed its calls", async () => {
  const ledger = await widenedBesideTotal();
  ledger.edit(WIDENED);
  assert.deepEqual([await ledger.admits(1), await ledger.admits(5, { tool: "post" })], [0, 5]);
});

Deno.test("a later raise applies at once, and holds when the raised limit is removed", async () => {
  const ledger = await widenedBesideTotal();
  for (const policies of [[{ ...TOTAL, limit: 50 }, WIDENED], [WIDENED]]) {
    ledger.edit(...policies);
    assert.equal(await ledger.admits(1), 1);
  }
});

Deno.test("a limit that came after an edit and went again leaves nothing behind", async () => {
  const ledger = await widenedBesideTotal();
  const lasting = [{ ...TOTAL, limit: 50 }, WIDENED];
  ledger.edit(...lasting);
  assert.equal(await ledger.admits(1, { tool: "post" }), 1);
  ledger.edit(...lasting, { type: "budget", limit: 1, per: "agent" });
  assert.equal(await ledger.admits(2), 1);
  ledger.edit(...lasting);
  assert.equal(await ledger.admits(3), 2);
});

Deno.test("a session that keeps trying does not outwait the budget that became each session's", async () => {
  const ledger = inUse();
  ledger.edit({ type: "budget", limit: 3 });
  assert.equal(await ledger.admits(4), 3);
  ledger.edit({ type: "cost_limit", max_per_session: 2 });
  for (let hour = 0; hour < 50; hour++, ledger.now += HOUR_MS) assert.equal(await ledger.admits(1), 0);
});

Deno.test("after a reset, a limit that was replaced keeps no sessions", async () => {
  const store = new MemoryStore({ max_sessions: 3 });
  await new Gate(documentOf([{ type: "cost_limit", max_per_session: 2 }]), { store }).check({ tool: "pay" });
  const gate = new Gate(documentOf([{ type: "budget", limit: 500, per: "agent" }]), { store });
  await gate.check({ tool: "pay" });
  await gate.reset();
  for (const session of "abcde") assert.ok((await gate.check({ tool: "pay", session })).allowed);
});

Deno.test("a budget with an id keeps its count when it is given a period, and another limit can still lean on it", async () => {
  const ledger = inUse();
  ledger.edit({ type: "budget", limit: 4, per: "agent", id: "one" });
  assert.equal(await ledger.admits(3), 3);
  ledger.edit({ type: "budget", limit: 3, per: "agent", id: "one", period: "hour" }, {
    type: "budget",
    limit: 4,
    per: "user",
  });
  assert.equal(await ledger.admits(1), 0);
  ledger.now += HOUR_MS;
  assert.equal(await ledger.admits(3), 1);
});

Deno.test("edits back and forth do not pile up what stands in for their limits", async () => {
  const rate = (max_calls, window_seconds, more) => ({ type: "rate_limit", max_calls, window_seconds, ...more });
  const rows = new Map();
  const tables = {
    get: (table, key) => rows.get(table + key),
    put: (table, key, row) => rows.set(table + key, row),
    keys: () => [],
    hasRoom: () => true,
    append() {},
  };
  const store = { apply: (command) => applyCommand(tables, command) };
  const versions = [[rate(1, 60), rate(400, 60), rate(400, 60, { per: "agent", id: "each" })], [rate(2, 600)]];
  for (let call = 0; call < 100; call++) {
    await new Gate({ policies: versions[call % 2] }, { store, clock: () => 1e12 }).check({ tool: "pay" });
  }
  assert.ok(rows.get("predecessors").length <= 4);
  assert.ok(rows.get("gaps").every(({ missed }) => missed.length <= 2));
});

Deno.test("the workspace's total is handed down as it stood, and of a period only what the period saw", async () => {
  const total = { type: "budget", id: "spend", limit: 20 };
  for (const options of [{ unless: "user == 'boss'" }, { tools: ["pay"] }, { agents: ["*"] }, { period: "day" }]) {
    const ledger = inUse();
    ledger.edit(total);
    await ledger.admits(2);
    ledger.edit({ ...total, ...options });
    assert.equal(await ledger.admits(30), 18, JSON.stringify(options));
    assert.deepEqual((await ledger.gate.budgets())[0].counts, [{ owner: "", spent: 20, left: 0 }]);
  }
  const ledger = inUse();
  ledger.edit({ ...total, limit: 1000 });
  await ledger.admits(30);
  ledger.now += 40 * 24 * HOUR_MS;
  await ledger.admits(3);
  ledger.edit({ ...total, period: "month" });
  assert.equal(await ledger.admits(30), 17);
});

Deno.test("a total that was spent days ago does not stand in for a daily budget", async () => {
  const ledger = inUse();
  ledger.edit({ type: "budget", limit: 30 });
  assert.equal(await ledger.admits(31), 30);
  ledger.now += 72 * HOUR_MS;
  ledger.edit({ type: "budget", limit: 20, period: "day" });
  assert.equal(await ledger.admits(30), 20);
});

/** Says how many of so many calls run through a new gate with a name and these entries. */
const named = (ledger, name, ...policies) => (count, call) => {
  ledger.gate = new Gate(documentOf(policies), { name, store: ledger.store, clock: () => ledger.now });
  return ledger.admits(count, call);
};

Deno.test("two named gates that share a ledger each keep to their own limits", async () => {
  const cases = [
    [{ type: "rate_limit", max_calls: 5, window_seconds: 60 }, { max_calls: 40, window_seconds: 3600, per: "agent" }],
    [{ type: "budget", limit: 5, period: "hour" }, { limit: 40, per: "user" }],
  ];
  for (const [strict, wider] of cases) {
    const ledger = inUse();
    await named(ledger, "bot")(400);
    const [bot, coder] = [named(ledger, "bot", strict), named(ledger, "coder", { ...strict, ...wider })];
    assert.equal(await bot(6), 5);
    // For its first window, the newcomer may be the first gate by another name.
    await coder(1);
    for (let hour = 0; hour < 10; hour++) {
      ledger.now += HOUR_MS;
      assert.deepEqual([await bot(3), await coder(20), await bot(3)], [3, 20, 2]);
    }
  }
});

const ON_PAY = { type: "budget", limit: 10, tools: ["pay"] }, ON_MORE = { ...ON_PAY, tools: ["pay", "refund"] };

Deno.test("other gates neither undo a gate's edit nor use up what it carried over", async () => {
  for (const others of [[], [{ type: "budget", limit: 100, period: "day", per: "user" }]]) {
    const ledger = inUse();
    assert.equal(await named(ledger, "server", ON_PAY)(2), 2);
    await named(ledger, "old", ...others)(1, { tool: "get" });
    ledger.now += 24 * HOUR_MS;
    const server = named(ledger, "server", ON_MORE);
    assert.equal(await server(1), 1);
    for (const name of ["old", "new"]) assert.equal(await named(ledger, name, ...others)(20), 20);
    assert.equal(await server(20), 7);
  }
});

Deno.test("a gate that sat out a version of a shared policy does not lose that version's count", async () => {
  for (const last of [[ON_MORE], [{ ...ON_PAY, per: "agent" }]]) {
    const ledger = inUse();
    for (const name of ["hook", "server"]) await named(ledger, name, { ...ON_PAY, per: "agent" })(1, { tool: "get" });
    assert.equal(await named(ledger, "server", ON_PAY)(12), 10);
    assert.deepEqual([await named(ledger, "hook", ...last)(1), await named(ledger, "server", ...last)(1)], [0, 0]);
  }
});

Deno.test("a call that an old gate completes long after an edit does not undo it", async () => {
  const ledger = inUse();
  ledger.edit(ON_PAY);
  const old = ledger.gate, slow = await old.check({ tool: "get" });
  assert.equal(await ledger.admits(12), 10);
  ledger.edit(ON_MORE);
  assert.equal(await ledger.admits(1), 0);
  ledger.now += HOUR_MS;
  await old.complete(slow, { result: 1 });
  assert.equal(await ledger.admits(1), 0);
});
