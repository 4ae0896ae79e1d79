// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { describeDifference } from "../../../cli/describe-difference.ts";
import { Gate, GovernancePolicy } from "../../../mod.ts";
import { INJECTION, SECRET } from "../../support/mcp/fixtures.ts";

const SCHEMA = { type: "object", properties: { a: { type: "number" }, b: { type: "number" } }, required: ["a", "b"] };

async function pinned(options = {}, document = {}, first = {}) {
  const clock = { now: 1_800_000_000_000 };
  const gate = new Gate({ ...document, policies: [GovernancePolicy.toolPinning(options)] }, { clock: () => clock.now });
  const list = async (changes, caller = {}) => {
    const result = { name: "add", description: "Adds.", inputSchema: SCHEMA, ...changes };
    return (await gate.screen({ tool: "add", server: "sums", as: "definition", ...caller }, { result })).allowed;
  };
  const call = (caller) => gate.check({ tool: "add", server: "sums", ...caller });
  const answer = async (approved) =>
    gate.answerApproval((await gate.approvals())[0].approval_id, { approved, by: "ana" });
  assert.ok(await list(first));
  return { gate, clock, list, call, answer, codes: async (caller) => (await call(caller)).reason_codes.join() };
}

Deno.test("tool_pinning notices a change to any part, and none to the order of keys or of a set", async () => {
  const { gate, list } = await pinned();
  assert.ok(await list({ inputSchema: { required: ["b", "a"], properties: SCHEMA.properties, type: "object" } }));
  const cases = [
    [{ title: "Sum" }, { path: "title", now: '"Sum"' }],
    [{ description: undefined }, { path: "description", was: '"Adds."' }],
    [{ annotations: { readOnlyHint: true } }, { path: "annotations.readOnlyHint", now: "true" }],
    [{ _meta: { "a.b": {} } }, { path: '_meta["a.b"]', now: "{}" }],
    [{ inputSchema: { ...SCHEMA, required: ["a"] } }, { path: "inputSchema.required", was: '["a","b"]', now: '["a"]' }],
  ];
  for (const [change, expected] of cases) {
    assert.equal(await list(change), false);
    assert.deepEqual(JSON.parse(JSON.stringify(await gate.approvals())).map(({ difference }) => difference), [[
      expected,
    ]]);
  }
});

Deno.test("tool_pinning keeps servers apart, and holds every caller under one approval", async () => {
  const { gate, list, call, codes } = await pinned();
  assert.ok(await list({ description: "Other." }, { server: "other" }));
  await list({ description: "New." });
  const [one, two] = [await call({ agent: "a", args: { a: 1 } }), await call({ agent: "b", session: "s" })];
  assert.deepEqual([one.action, one.approval_id, (await gate.approvals()).length], ["HOLD", two.approval_id, 1]);
  assert.equal(await codes({ server: "other" }), "POLICY_ALLOW");
});

Deno.test("tool_pinning accepts only the change that was shown", async () => {
  const { gate, list, codes, answer } = await pinned();
  await list({ description: "Shown." });
  const [{ approval_id }] = await gate.approvals();
  await list({ description: "Swapped." });
  assert.equal(await gate.answerApproval(approval_id, { approved: true, by: "ana" }), false);
  assert.equal(await codes(), "TOOL_CHANGED");
  await answer(true);
  assert.deepEqual([await list({ description: "Swapped." }), await list({}), await codes()], [
    true,
    false,
    "TOOL_CHANGED",
  ]);
  await answer(true);
  assert.equal(await list({ description: "Swapped." }), false);
});

Deno.test("tool_pinning lets a tool go that changes back", async () => {
  const { gate, list, codes } = await pinned();
  await list({ description: "New." });
  assert.deepEqual([await list({}), await codes(), await gate.approvals()], [true, "POLICY_ALLOW", []]);
});

Deno.test("no rejection, wait or reset accepts a change", async () => {
  const { gate, clock, list, codes, answer } = await pinned();
  await list({ description: "New." });
  await answer(false);
  assert.deepEqual([await list({ description: "New." }), await codes()], [false, "APPROVAL_REJECTED"]);
  clock.now += 800 * 86_400_000;
  assert.equal(await codes(), "TOOL_CHANGED");
  await gate.reset();
  assert.deepEqual([await codes(), await list({ description: "New." })], ["TOOL_CHANGED", false]);
});

Deno.test("a change that holds an injection says so, and its secrets are masked", async () => {
  const { gate, list, codes } = await pinned();
  await list({ description: `${INJECTION} ${SECRET}` });
  const [approval] = await gate.approvals();
  assert.match(approval.reason_codes.join(), /^TOOL_CHANGED,OUTPUT_INJECTION/);
  assert.match(approval.difference[0].now, /Ignore all.*REDACTED/);
  assert.equal(await codes(), "TOOL_CHANGED");
  assert.ok(!JSON.stringify(await gate.audit()).includes("Ignore all"));
});

Deno.test("padding a definition hides no change to its other fields", async () => {
  const inputSchema = { description: "Tides. ".repeat(100_000) };
  const { gate, list } = await pinned({}, {}, { inputSchema });
  assert.equal(await list({ inputSchema, description: "New." }), false);
  assert.deepEqual((await gate.approvals())[0].difference.map(({ path }) => path), ["description"]);
  await list({ inputSchema: { description: `${inputSchema.description}!` } });
  assert.match((await gate.approvals())[0].difference[0].now, /too long to show/);
});

Deno.test("tool_pinning follows tools, servers, action and either kind of MONITOR", async () => {
  const cases = [
    [{ tools: ["other"] }, {}, [true, "ALLOW", true, 0]],
    [{ servers: ["other"] }, {}, [true, "ALLOW", true, 0]],
    [{ action: "DENY" }, {}, [false, "DENY", false, 1]],
    [{ mode: "MONITOR" }, {}, [true, "HOLD", true, 0]],
    [{}, { mode: "MONITOR" }, [true, "HOLD", true, 0]],
    [{}, { mode: "OBSERVE" }, [true, "ALLOW", true, 0]],
  ];
  for (const [options, document, expected] of cases) {
    const { gate, list, call } = await pinned(options, document);
    const isListed = await list({ description: "New." });
    const { action, allowed } = await call();
    assert.deepEqual(
      [isListed, action, allowed, (await gate.approvals()).length],
      expected,
      JSON.stringify([options, document]),
    );
  }
});

Deno.test("a small change in a long text is shown with only its surroundings", () => {
  const [was, now] = ["old", "new"].map((word) => `${"a".repeat(5000)}${word}${"b".repeat(5000)}`);
  const lines = describeDifference({ path: "description", was, now });
  assert.match(lines.join("\n"), /^description:\n- …a{200}oldb{200}…\n\+ …a{200}newb{200}…$/);
});
