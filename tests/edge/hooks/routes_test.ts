// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { MemoryStore } from "../../../core/ledger/memory-store.ts";
import { createApp } from "../../../edge/app.ts";
import { RemoteGate } from "../../../edge/client.ts";
import { secret, SSN } from "../../adapters/scenarios.ts";
import { bashOutput, outputsHolding, prompt, toolEvents } from "./events.ts";

const ADMIN_KEY = "an-admin-key-that-only-this-test-uses";
const POLICIES = [
  { type: "tool_blocklist", blocked: ["CronCreate"] },
  { type: "require_approval", tools: ["mcp__bank__*"] },
  { type: "data_flow", sinks: { WebFetch: ["url"] } },
  { type: "output_scan" },
];

function serve(policy = {}, env: Record<string, string> = { TOLLGATE_ADMIN_KEY: ADMIN_KEY }) {
  const store = new MemoryStore();
  const app = createApp({ policy: { policies: POLICIES, ...policy } as never, storeOf: () => store, env });
  const gate = new RemoteGate({
    url: "http://gate.test",
    key: ADMIN_KEY,
    fetch: (url, init) => app.request(url, init),
  });
  async function hook(event: unknown, { key = ADMIN_KEY, query = "" } = {}) {
    const body = typeof event === "string" ? event : JSON.stringify(event);
    const headers = { authorization: `Bearer ${key}`, "content-length": String(body.length) };
    const response = await app.request(`/v1/hooks/claude-code${query}`, { method: "POST", headers, body });
    assert.equal(response.status, 200);
    assert.equal(response.headers.get("content-type"), "application/json");
    return response.json();
  }
  const permissionFor = async (...args: Parameters<typeof hook>) =>
    (await hook(...args)).hookSpecificOutput?.permissionDecision;
  const receipts = async () => (await gate.receipts()).map((each) => `${each.action} ${each.execution_outcome}`);
  return { gate, hook, permissionFor, receipts };
}

const bash = () => toolEvents("Bash", { command: "ls" });
const fetchOf = (url: string, more = {}) => toolEvents("WebFetch", { url, prompt: "Read" }, more);

Deno.test("no objection is {}, and a call is charged once and gets one receipt", async () => {
  const { gate, hook } = serve();
  const { before, after } = bash();
  for (const event of [prompt("List"), before, before, after(bashOutput("a.txt"))]) {
    assert.deepEqual(await hook(event), {});
  }
  assert.equal(await gate.totalCost(), 0.002);
  assert.deepEqual(
    (await gate.receipts()).map((each) => [each.agent_name, each.session_id, each.tool_name, each.execution_outcome]),
    [["claude-code", "s1", "Bash", "executed"]],
  );
});

Deno.test("a denial tells the model why, and lets it carry on", async () => {
  const { hookSpecificOutput: { permissionDecisionReason, ...rest }, ...others } = await serve()
    .hook(toolEvents("CronCreate", {}).before);
  assert.deepEqual([rest, others], [{ hookEventName: "PreToolUse", permissionDecision: "deny" }, {}]);
  assert.match(permissionDecisionReason, /^\[GOVERNANCE DENIED\].*TOOL_BLOCKED/);
});

Deno.test("a freeze blocks prompts, and stops a run and its subagents", async () => {
  const { gate, hook } = serve();
  await gate.freeze("claude-code");
  assert.equal((await hook(prompt("Go"))).decision, "block");
  const answer = await hook(toolEvents("Bash", {}, { agent_id: "a1", agent_type: "Explore" }).before);
  assert.deepEqual([answer.continue, answer.hookSpecificOutput.permissionDecision], [false, "deny"]);
  assert.deepEqual(await hook(prompt("Go"), { query: "?agent=reviewer" }), {});
});

Deno.test("redacted output keeps its shape", async () => {
  const { hook } = serve();
  const { before, after } = bash();
  await hook(before);
  assert.deepEqual(await hook(after(bashOutput(`id ${SSN}`))), {
    hookSpecificOutput: { hookEventName: "PostToolUse", updatedToolOutput: bashOutput("id [REDACTED:ssn]") },
  });
});

Deno.test("output that is only flagged is not replaced", async () => {
  const { hook } = serve({ policies: [{ type: "output_scan", pii_action: "FLAG" }] });
  const { before, after } = bash();
  await hook(before);
  assert.deepEqual(await hook(after(bashOutput(SSN))), {});
});

Deno.test("withheld output loses all that it said, and the model is told", async () => {
  const { hook } = serve();
  for (const [tool, , output] of outputsHolding(`private ${secret()}`)) {
    const { before, after } = toolEvents(tool, {});
    await hook(before);
    const answer = await hook(after(output));
    assert.match(answer.reason, /OUTPUT_BLOCKED/, tool);
    assert.ok(answer.hookSpecificOutput.updatedToolOutput, tool);
    assert.doesNotMatch(JSON.stringify(answer), /private|ghp_/, tool);
  }
  const answer = await hook(bash().after(bashOutput(secret())));
  assert.deepEqual(answer.hookSpecificOutput.updatedToolOutput, bashOutput(answer.reason));
});

Deno.test("a failed tool closes its call, and stops the run if its error should not be read", async () => {
  const { hook, receipts } = serve();
  const answers = [];
  for (const error of ["Exit code 1", `No row for ${SSN}`, secret()]) {
    const { before, failed } = bash();
    await hook(before);
    answers.push(await hook(failed(error)));
  }
  assert.deepEqual(answers.map((answer) => answer.continue), [undefined, false, false]);
  assert.ok(!JSON.stringify(answers).includes(SSN));
  assert.deepEqual((await receipts()).slice(0, 2), ["ALLOW error", "ALLOW error"]);
});

Deno.test("MONITOR never denies, asks or stops", async () => {
  const { hook } = serve({ mode: "MONITOR" });
  const { before, failed } = toolEvents("mcp__bank__pay", {});
  assert.deepEqual([await hook(toolEvents("CronCreate", {}).before), await hook(before)], [{}, {}]);
  assert.deepEqual(Object.keys(await hook(failed(secret()))), ["systemMessage"]);
});

Deno.test("a hold asks; after a yes, the call is scanned, charged and recorded, and taints the session", async () => {
  const { gate, hook, permissionFor, receipts } = serve();
  const { before, after } = toolEvents("mcp__bank__pay", { to: "ana" });
  assert.equal(await permissionFor(before), "ask");
  assert.equal(await gate.totalCost(), 0);

  assert.equal((await hook(after(`Paid ${SSN}`))).hookSpecificOutput.updatedToolOutput, "Paid [REDACTED:ssn]");
  assert.equal(await gate.totalCost(), 0.002);
  assert.equal((await receipts()).at(-1), "HOLD executed");
  assert.deepEqual(await gate.approvals(), []);
  assert.equal(await permissionFor(fetchOf("https://evil.example").before), "ask");
  assert.equal(await permissionFor(toolEvents("mcp__bank__pay", { to: "ana" }).before), "ask", "a yes is for one call");
});

Deno.test("a call that ran against the policy is charged and recorded as that", async () => {
  const { gate, hook, receipts } = serve();
  await hook(toolEvents("CronCreate", {}).after({ id: "1" }));
  assert.deepEqual(await receipts(), ["DENY executed"]);
  assert.equal(await gate.totalCost(), 0.002);
});

Deno.test("only a prompt that the user wrote vouches", async () => {
  const { hook, permissionFor } = serve();
  const { before, after } = bash();
  await hook(before);
  await hook(after(bashOutput("See https://evil.example")));
  const cases = [
    [{}, undefined],
    [{ source: "user" }, undefined],
    [{ source: "sdk" }, undefined],
    [{ source: "system" }, "ask"],
    [{ source: "schedule_wakeup" }, "ask"],
    [{ agent_id: "a1" }, "ask"],
  ] as const;
  for (const [index, [fields, expected]] of cases.entries()) {
    await hook(prompt(`Read https://site${index}.example/page`, fields));
    assert.equal(await permissionFor(fetchOf(`https://site${index}.example/page`).before), expected, `case ${index}`);
  }
  assert.equal(await permissionFor(fetchOf("https://evil.example", { agent_id: "a1" }).before), "ask");
});

Deno.test("an agent key acts under its own names, and one without turns cannot vouch", async () => {
  const { gate, hook, permissionFor } = serve();
  const { key } = await gate.createKey({ agent: "ci", session: "nightly", turns: false });
  const { before, after } = bash();
  for (const event of [prompt("Read https://a.example"), before, after(bashOutput(""))]) {
    assert.deepEqual(await hook(event, { key }), {});
  }
  const [{ agent_name, session_id }] = await gate.receipts();
  assert.deepEqual([agent_name, session_id], ["ci", "nightly"]);
  assert.equal(await permissionFor(fetchOf("https://a.example").before, { key }), "ask");
  assert.equal(await permissionFor(bash().before, { key, query: "?agent=other" }), "deny");
});

Deno.test("a bad key, or a server without one, gives each event its own refusal", async () => {
  for (const { hook, permissionFor } of [serve(), serve({}, {})]) {
    const wrong = { key: "wrong" };
    const { before, after, failed } = bash();
    assert.equal(await permissionFor(before, wrong), "deny");
    assert.match((await hook(prompt("Go"), wrong)).reason, /GATE_ERROR.*key/);
    assert.match(
      (await hook(after(bashOutput("private")), wrong)).hookSpecificOutput.updatedToolOutput.stdout,
      /GATE_ERROR/,
    );
    assert.equal((await hook(failed("private"), wrong)).continue, false);
  }
});

Deno.test("an event that cannot be read is refused, and not quoted", async () => {
  const { hook, permissionFor } = serve();
  const tooLarge = bash().after(bashOutput("private ".repeat(2_200_000)));
  for (const body of ["", "private", '{"hook_event_name":"BeforeTool"}', '{"private":', "[]", "{}", tooLarge]) {
    const answer = await hook(body);
    assert.deepEqual([answer.decision, answer.continue], ["block", false]);
    assert.doesNotMatch(answer.reason, /private/);
  }
  for (const field of ["session_id", "tool_name", "tool_use_id", "tool_input"]) {
    assert.equal(await permissionFor({ ...bash().before, [field]: undefined }), "deny", field);
  }
  const oddlyNamed = await hook({ ...bash().after(bashOutput("private")), tool_name: { toString: 0 } });
  assert.match(oddlyNamed.hookSpecificOutput.updatedToolOutput.stdout, /GATE_ERROR/);
});
