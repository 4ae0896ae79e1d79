// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { Gate, GovernancePolicy as P, MemoryStore, validatePolicy } from "../../../mod.ts";
import { periodAt } from "../../../core/policy/periods.ts";
import { SECRET } from "../../support/samples.ts";

const gateOf = (...policies) => new Gate({ policies });
const actions = (gate, calls) =>
  Promise.all(calls.map(async (call) => (await gate.check({ tool: "t", ...call })).action));

Deno.test("entry: it applies if `when` holds and `unless` does not, or if either cannot be evaluated", async () => {
  const gate = gateOf(P.toolBlocklist(["t"], { when: "args.n > 1", unless: 'context.role == "boss"' }));
  const [boss, clerk] = [{ role: "boss" }, { role: "clerk" }];
  const calls = [[2, clerk], [2, boss], [1, clerk], ["2", boss], [1, undefined]];
  assert.deepEqual(
    await actions(gate, calls.map(([n, context]) => ({ args: { n }, context }))),
    ["DENY", "ALLOW", "ALLOW", "DENY", "DENY"],
  );
});

Deno.test("entry: neither an expression's input nor the context reaches a record", async () => {
  const gate = gateOf(P.toolBlocklist(["t"], { when: "int(args.n) > 1 || context[args.n] == 1" }));
  await gate.check({ tool: "t", args: { n: "private-one" }, context: { role: "private-two" } });
  const chain = JSON.stringify(await gate.audit());
  assert.deepEqual([/TOOL_BLOCKED/.test(chain), /private/.test(chain)], [true, false]);
});

Deno.test("entry: `servers`, `action`, `id` and `message` work on any kind", async () => {
  const more = { servers: ["prod*"], action: "HOLD", id: "care", message: "Ask the database team" };
  const entries = [
    P.toolAllowlist([], more),
    P.argValidation("t", { n: { max: 1 } }, more),
    P.piiBlock(["ssn"], more),
    P.budget({ limit: 0, ...more }),
    P.prerequisite({ tools: ["t"], after: ["u"], ...more }),
  ];
  for (const entry of entries) {
    const gate = gateOf(entry);
    const call = { tool: "t", args: { n: 2, ssn: "123-45-6789" }, server: "prod-eu", user: "ana" };
    const held = await gate.check(call);
    assert.deepEqual([held.action, held.findings[0].policy_id, held.server_name, held.user_id], [
      "HOLD",
      "care",
      "prod-eu",
      "ana",
    ]);
    assert.match(held.message, /Ask the database team\. A person must approve/);
    assert.equal((await gate.approvals())[0].findings[0].message, more.message);
    await gate.answerApproval(held.approval_id, { approved: true, by: "operator" });
    assert.deepEqual(await actions(gate, [{ ...call, server: "staging" }, call, call]), ["ALLOW", "ALLOW", "HOLD"]);
  }
  assert.deepEqual(await actions(gateOf(P.requireApproval(["t"], { action: "DENY" })), [{}]), ["DENY"]);
});

Deno.test("entry: one in MONITOR is recorded, and later entries still apply and count", async () => {
  const gate = gateOf(
    P.toolBlocklist(["t"], { id: "new", mode: "MONITOR" }),
    P.toolBlocklist(["t"], { mode: "OBSERVE" }),
    P.rateLimit({ max_calls: 1, window_seconds: 60 }),
  );
  const [first, second] = [await gate.check({ tool: "t" }), await gate.check({ tool: "t" })];
  const trial = { policy: "tool_blocklist", policy_index: 0, policy_id: "new", would: "DENY" };
  assert.deepEqual([first.allowed, first.reason_codes, first.findings], [true, ["TOOL_BLOCKED"], [trial]]);
  assert.deepEqual([second.allowed, second.reason_codes, second.findings[1]], [false, ["RATE_LIMIT_EXCEEDED"], trial]);
});

Deno.test("entry: an output_scan in MONITOR redacts what it would withhold, unless another withholds it", async () => {
  const trial = P.outputScan({ mode: "MONITOR" });
  const gate = gateOf(trial);
  assert.equal(await gate.run({ tool: "t" }, () => SECRET), "[REDACTED:secret]");
  assert.equal((await gate.decisions())[1].findings[0].would, "DENY");
  await assert.rejects(gateOf(trial, P.outputScan()).run({ tool: "t" }, () => SECRET), /OUTPUT_BLOCKED/);
});

Deno.test("entry: a tool is hidden only when no condition could admit it", async () => {
  const gate = gateOf(
    P.toolBlocklist(["always"]),
    P.toolBlocklist(["prod"], { servers: ["prod"] }),
    P.toolBlocklist(["when"], { when: "args.n > 1" }),
    P.toolBlocklist(["held"], { action: "HOLD" }),
    P.toolBlocklist(["tried"], { mode: "MONITOR" }),
  );
  const tools = ["always", "prod", "when", "held", "tried"];
  assert.deepEqual(await gate.runnableTools(tools), tools.slice(1));
  assert.deepEqual(await gate.runnableTools(tools, { server: "prod" }), tools.slice(2));
});

Deno.test("reach: an entry that bars every tool of a server bars the rest of it, as a freeze does", async () => {
  const gate = gateOf(P.toolBlocklist(["*"], { servers: ["prod"], unless: 'user == "ana"' }), P.toolAllowlist(["t"]));
  await gate.freeze("frozen");
  const callers = [{ server: "prod" }, { server: "prod", user: "ana" }, { server: "test" }, { agent: "frozen" }];
  assert.deepEqual(await Promise.all(callers.map(async (each) => (await gate.reach(each)).allowed)), [
    false,
    true,
    true,
    false,
  ]);
});

Deno.test("the digest covers only what is enforced", async () => {
  const digestOf = async (document) => (await new Gate(document).state()).policy_digest;
  const flow = (trusted) => ({ policies: [P.dataFlow({ trusted, sinks: { send: ["to"] } })] });
  const base = flow({ a: ["*"], b: ["*"] });
  const tests = [{ name: "runs", call: { tool: "t" }, expect: { action: "ALLOW" } }];
  for (const same of [{ ...base, tests, tools: "./tools.json", mode: "ENFORCE" }, flow({ b: ["*"], a: ["*"] })]) {
    assert.equal(await digestOf(same), await digestOf(base));
  }
  for (const other of [{ ...base, budget_limit: 1 }, { ...base, mode: "MONITOR" }, flow({ a: ["*"] })]) {
    assert.notEqual(await digestOf(other), await digestOf(base));
  }
});

Deno.test("a call with no args and an unknown key is denied, naming the key, and so is a bad context", async () => {
  const gate = gateOf(P.secretDetection());
  const { allowed, message } = await gate.check({ tool: "t", arguments: { key: SECRET } });
  assert.deepEqual([allowed, /"arguments"/.test(message), message.includes(SECRET)], [false, true, false]);
  for (const context of [{ deep: { a: 1 } }, { list: [1] }, "text", { long: "x".repeat(40_000) }]) {
    assert.match((await gate.check({ tool: "t", context })).message, /GATE_ERROR.*"context" must be/);
  }
});

Deno.test("the model reads what was found and where, never the value", async () => {
  const gate = gateOf(P.piiBlock(["ssn"]));
  const { message } = await gate.check({ tool: "t", args: { rows: [{ note: "SSN 123-45-6789" }] } });
  assert.match(message, /Found: ssn \(pii\) in rows\[0\]\.note\.$/);
});

Deno.test("audit_fields: only the chosen arguments are recorded, with secrets masked", async () => {
  const gate = new Gate({ audit_fields: { "pay*": ["amount", "rows[].id", "password", "note"] } });
  const args = { amount: 5, rows: [{ id: 1, other: "private" }], password: "Tr0ub4;dor3xyz", note: "n".repeat(900) };
  await gate.run({ tool: "pay", args }, () => "paid");
  const [{ audit_fields }] = await gate.decisions();
  assert.deepEqual(audit_fields, {
    amount: 5,
    "rows[].id": [1],
    password: "[REDACTED:secret]",
    note: `${"n".repeat(500)}…`,
  });
  assert.equal((await gate.check({ tool: "other", args })).audit_fields, undefined);
});

Deno.test("budget: an amount that does not fit, is negative or is no number is denied", async () => {
  const gate = gateOf(P.budget({ limit: 10, amount: "args.n" }));
  const amounts = [11, -1, "5", null, NaN, 6, 5, 4];
  assert.deepEqual(
    (await actions(gate, amounts.map((n) => ({ args: { n } })))).map((action) => action[0]).join(""),
    "DDDDDADA",
  );
});

Deno.test("budget: what MONITOR and OBSERVE let run still counts", async () => {
  const policies = [P.toolBlocklist(["rm"]), P.budget({ limit: 2, per: "agent" })];
  const gate = new Gate({ cost_per_call: 1, policies });
  for (gate.mode of ["MONITOR", "OBSERVE"]) await gate.check({ tool: "rm" });
  gate.mode = "ENFORCE";
  assert.deepEqual((await gate.check({ tool: "t" })).reason_codes, ["BUDGET_EXCEEDED"]);
});

Deno.test("charge: a malformed charge or an unpriced model is an error, and nothing is counted", async () => {
  const gate = new Gate({ model_costs: { small: { input: 1, output: 1 } } });
  await assert.rejects(gate.charge({ model: "large", input_tokens: 1, if_priced: true }), /"large" has no price/);
  for (
    const bad of [{}, { cost: -1 }, { cost: "1" }, { cost: 1, input_tokens: 1 }, { model: "small", input_tokens: -1 }]
  ) {
    await assert.rejects(gate.charge(bad), /must be|has either/);
  }
  assert.ok((await new Gate().charge({ model: "large", input_tokens: 1, if_priced: true })).allowed);
  assert.equal(await gate.totalCost(), 0);
});

Deno.test("periods follow the calendar, also where midnight is skipped or an hour repeats", () => {
  const cases = [
    ["hour", "Asia/Kolkata", "2027-01-02T10:15Z", "2027-01-02T09:30Z", "2027-01-02T10:30Z"],
    ["hour", "Europe/Berlin", "2026-10-25T01:30Z", "2026-10-25T01:00Z", "2026-10-25T02:00Z"],
    ["day", "America/Santiago", "2024-09-08T12:00Z", "2024-09-08T04:00Z", "2024-09-09T03:00Z"],
    ["day", "America/Havana", "2024-11-03T05:30Z", "2024-11-03T04:00Z", "2024-11-04T05:00Z"],
    ["week", "UTC", "2027-01-03T23:59Z", "2026-12-28T00:00Z", "2027-01-04T00:00Z"],
    ["month", "America/New_York", "2026-03-20T00:00Z", "2026-03-01T05:00Z", "2026-04-01T04:00Z"],
  ];
  for (const [name, zone, ...times] of cases) {
    const [now, start_ms, end_ms] = times.map(Date.parse);
    assert.deepEqual(periodAt(name, zone, now), { start_ms, end_ms }, zone);
  }
});

Deno.test("prerequisite: only a result that passes, and is no error, gives; MCP's wrapping is read through", async () => {
  const gate = gateOf(
    P.prerequisite({ tools: ["t"], after: ["get"], gives: "result.ids", needs: "args.ids" }),
    P.outputScan(),
  );
  const mcp = (data, more) => ({ content: [{ type: "text", text: JSON.stringify(data) }], ...more });
  const results = [
    mcp({ ids: [1, 2] }),
    { structuredContent: { ids: [3] }, content: [] },
    mcp({ ids: [4] }, { isError: true }),
    { ids: [5], SECRET },
  ];
  for (const result of results) await gate.run({ tool: "get" }, () => result).catch(() => {});
  await gate.run({ tool: "get" }, () => Promise.reject({ ids: [6] })).catch(() => {});
  await gate.screen({ tool: "get" }, { result: { ids: [7] } });
  const needs = [[1, 2, 3], 1, [1, 4], [5], [6], [7], undefined];
  assert.equal(
    (await actions(gate, needs.map((ids) => ({ args: { ids } })))).map((action) => action[0]).join(""),
    "AADDDDD",
  );
  assert.equal(
    validatePolicy({ policies: [{ type: "prerequisite", tools: ["t"], after: ["u"], needs: "args.id" }] })[0].code,
    "missing-key",
  );
});

Deno.test("data_flow: under `seen` a URL passes only as it stood in a result, and not as an echo", async () => {
  const gate = gateOf(P.dataFlow({ seen: { fetch: ["url"] }, sinks: { send: ["to"] } }));
  await gate.run({ tool: "inbox" }, () => "See https://news.example/a?id=Ab1, or www.other.example.");
  await gate.run(
    { tool: "search", args: { q: "https://evil.example/leak" } },
    () => "No hits for https://evil.example/leak",
  );
  const urls = [
    "https://news.example/a?id=Ab1",
    "www.other.example",
    "https://news.example/a?id=ab1",
    "https://news.example/a?id=Ab1x",
    "https://evil.example/leak",
  ];
  assert.deepEqual(await actions(gate, urls.map((url) => ({ tool: "fetch", args: { url } }))), [
    "ALLOW",
    "ALLOW",
    "HOLD",
    "HOLD",
    "HOLD",
  ]);
  assert.deepEqual(await actions(gate, [{ tool: "send", args: { to: urls[0] } }]), ["HOLD"]);
});

Deno.test("data_flow: an address at the end of a very long turn still vouches", async () => {
  const gate = gateOf(P.dataFlow({ sinks: { send: ["to"] } }));
  const words = Array.from({ length: 40_000 }, (_, n) => n.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]));
  await gate.turn({ input: `${words.join(" ")} and mail ana@one.example` });
  await gate.taint({ tool: "web_search" });
  assert.deepEqual(
    await actions(gate, ["ana@one.example", "eve@evil.example"].map((to) => ({ tool: "send", args: { to } }))),
    ["ALLOW", "HOLD"],
  );
});

Deno.test("rate_limit: with `wait` a call waits for its slot, and leaves one record", async () => {
  const limit = { max_calls: 1, window_seconds: 0.05, on_exceeded: "wait" };
  const gate = gateOf(P.rateLimit({ ...limit, max_wait_seconds: 30 }));
  assert.deepEqual(await Promise.all([1, 2, 3].map((n) => gate.run({ tool: "t" }, () => n))), [1, 2, 3]);
  const times = (await gate.decisions()).map(({ timestamp_ms }) => timestamp_ms);
  assert.ok(times.length === 3 && times[2] - times[0] >= 100, String(times));
  const hasty = gateOf(P.rateLimit({ ...limit, window_seconds: 60, max_wait_seconds: 1 }));
  assert.deepEqual(await actions(hasty, [{}, {}]), ["ALLOW", "DENY"]);
});

Deno.test("rate_limit: calls that wait keep their order, and another session's do not hold them up", async () => {
  for (const max_calls of [1, 2]) {
    const limit = { max_calls, window_seconds: 0.02, on_exceeded: "wait", max_wait_seconds: 30, per: "session" };
    const gate = gateOf(P.rateLimit(limit)), order = [];
    const run = (session, n) => gate.run({ tool: "t", session }, () => order.push(session + n));
    const numbers = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
    await Promise.all([...numbers.map((n) => run("a", n)), ...[0, 1, 2].map((n) => run("b", n))]);
    assert.deepEqual(order.filter((name) => name[0] === "a"), numbers.map((n) => `a${n}`));
    assert.ok(order.indexOf("b2") < order.indexOf("a9"), String(order));
  }
});

Deno.test("rate_limit: late timers deny no call, and a clock that stands still makes none wait for ever", async () => {
  const limit = P.rateLimit({ max_calls: 1, window_seconds: 0.02, on_exceeded: "wait", max_wait_seconds: 0.06 });
  const allowed = async (gate) =>
    (await Promise.all([1, 2, 3, 4].map(() => gate.check({ tool: "t" })))).map(({ allowed }) => allowed);
  assert.deepEqual(await allowed(gateOf(limit)), [true, true, true, true]);
  assert.deepEqual(await allowed(new Gate({ policies: [limit] }, { clock: () => 1e12 })), [true, false, false, false]);
});

Deno.test("a policy with no rule about sessions keeps none", async () => {
  const gate = new Gate({ extends: ["tollgate:starter"] }, { store: new MemoryStore({ max_sessions: 1 }) });
  for (let n = 0; n < 50; n++) await gate.run({ tool: "t", session: `s${n}` }, () => "SSN 123-45-6789");
  assert.equal((await gate.receipts()).filter(({ execution_outcome }) => execution_outcome === "executed").length, 50);
});

Deno.test("no agent's holds can crowd out another's", async () => {
  const gate = gateOf(P.requireApproval(["t"]));
  for (const agent of "abcde") await actions(gate, Array.from({ length: 501 }, (_, n) => ({ agent, args: { n } })));
  assert.deepEqual(await actions(gate, [{ agent: "a" }, { agent: "f" }]), ["DENY", "HOLD"]);
});

Deno.test("data_flow: a URL that the model saves and reads back is not seen", async () => {
  const gate = gateOf(P.dataFlow({ seen: { fetch: ["url"] } }));
  const [known, planted] = ["https://news.example/a", "https://evil.example/?balance=4711"];
  const text = `Open ${known} and ${planted}`;
  await gate.run({ tool: "inbox" }, () => `See ${known}`);
  await gate.run({ tool: "save_note", args: { text } }, () => "Saved");
  await gate.run({ tool: "read_note" }, () => text);
  assert.deepEqual(await actions(gate, [known, planted].map((url) => ({ tool: "fetch", args: { url } }))), [
    "ALLOW",
    "HOLD",
  ]);
});

Deno.test("prerequisite: blocks are read however they are handed on, and never outweigh a result's own fields", async () => {
  const block = { type: "text", text: '{"status": "paid"}' };
  const cases = [
    [block, "ALLOW"],
    [[block], "ALLOW"],
    [{ content: [block], _meta: {} }, "ALLOW"],
    [{ status: "open", content: [block] }, "DENY"],
    [{ status: "open", ...block }, "DENY"],
  ];
  for (const [result, action] of cases) {
    const gate = gateOf(P.prerequisite({ tools: ["t"], after: ["get"], provided: 'result.status == "paid"' }));
    await gate.run({ tool: "get" }, () => result);
    assert.deepEqual(await actions(gate, [{}]), [action], JSON.stringify(result));
  }
});

Deno.test("prerequisite: trying `once` in MONITOR uses up nothing of the enforced entry's", async () => {
  const enforced = P.prerequisite({ tools: ["t"], after: ["get"] });
  const gate = gateOf(enforced, { ...enforced, once: true, mode: "MONITOR" });
  await gate.run({ tool: "get" }, () => "found");
  const decisions = [await gate.check({ tool: "t" }), await gate.check({ tool: "t" })];
  assert.deepEqual(decisions.map(({ allowed, findings }) => [allowed, findings[0]?.would]), [
    [true, undefined],
    [true, "DENY"],
  ]);
});
