// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { judgeEvent } from "../../../adapters/hooks/answer.ts";
import { HOSTS, readEvent, refuse, writeAnswer } from "../../../adapters/hooks/hosts.ts";
import { callerAt } from "../../../adapters/hooks/place.ts";
import { Gate } from "../../../mod.ts";
import { bashOutput, toolEvents } from "../../edge/hooks/events.ts";
import { INJECTION, SECRET, SSN } from "../../support/samples.ts";
import { SPEAKERS } from "./speakers.ts";

const SCAN = { type: "output_scan" };
const FLOW = { type: "data_flow", sinks: { send: ["to"] } };

function hooked(host, policies, { place = {}, ...document } = {}) {
  const gate = new Gate({ policies, ...document });
  async function fire(json) {
    const event = readEvent(host, json);
    const verdict = await judgeEvent(gate, event, callerAt({ agent: host, ...place }, event));
    return JSON.parse(JSON.stringify(writeAnswer(host, json, verdict)));
  }
  const speaker = SPEAKERS[host];
  const permission = async (...call) => speaker.permission(await fire(speaker.call(...call).before));
  const receipts = async () => (await gate.receipts()).map((each) => `${each.action} ${each.execution_outcome}`);
  const isTainted = async () => await permission("send", { to: "eve@evil.example" }) !== undefined;
  return { gate, fire, permission, receipts, isTainted };
}

for (const host of HOSTS) {
  const speaker = SPEAKERS[host];
  const { shell, mcp } = speaker;
  const canAsk = ["claude-code", "copilot"].includes(host);

  Deno.test(`${host}: no objection is {}, and a call is charged once and gets one receipt`, async () => {
    const { gate, fire, receipts } = hooked(host, [SCAN]);
    const { before, after } = speaker.call(shell, { command: "ls" });
    for (const event of [speaker.prompt("Go"), before, after("a.txt")]) assert.deepEqual(await fire(event), {});
    assert.deepEqual([await gate.totalCost(), await receipts()], [0.002, ["ALLOW executed"]]);
  });

  Deno.test(`${host}: a blocked tool is denied, and a freeze stops prompts and calls`, async () => {
    const { gate, fire, permission } = hooked(host, [{ type: "tool_blocklist", blocked: ["wipe"] }]);
    assert.equal(await permission("wipe", {}), "deny");
    await gate.freeze(host);
    assert.ok(speaker.blocksPrompt(await fire(speaker.prompt("Go"))));
    assert.equal(await permission(shell, { command: "ls" }), "deny");
  });

  Deno.test(`${host}: a hold ${canAsk ? "asks" : "is denied"}, and one approval lets one of several calls run`, async () => {
    const { gate, permission } = hooked(host, [{ type: "require_approval", tools: ["pay"] }]);
    assert.equal(await permission("pay", { sum: 1 }), canAsk ? "ask" : "deny");
    const [{ approval_id }] = await gate.approvals();
    await gate.answerApproval(approval_id, { approved: true, by: "ana" });
    const answers = await Promise.all([1, 2, 3].map(() => permission("pay", { sum: 1 })));
    assert.equal(answers.filter((answer) => answer === undefined).length, 1);
  });

  Deno.test(`${host}: calls that are alike and run together each count, and each get a receipt`, async () => {
    const { gate, fire, receipts } = hooked(host, [], { cost_per_call: 1, budget_limit: 3 });
    const calls = [1, 2, 3, 4].map(() => speaker.call("look", {}));
    const answers = await Promise.all(calls.map(({ before }) => fire(before)));
    assert.deepEqual(answers.map(speaker.permission), [undefined, undefined, undefined, "deny"]);
    await Promise.all(calls.slice(0, 3).map(({ after }) => fire(after("seen"))));
    assert.deepEqual(await receipts(), ["DENY blocked", ...Array(3).fill("ALLOW executed")]);
    assert.equal(await gate.totalCost(), 3);
  });

  Deno.test(`${host}: a result is redacted or withheld`, async () => {
    const { fire, receipts } = hooked(host, [SCAN]);
    for (const [text, shown] of [[`id ${SSN}`, /id \[REDACTED:ssn\]/], [`private ${SECRET}`, /OUTPUT_BLOCKED/]]) {
      const { before, after } = speaker.call(mcp.tool, {}, mcp.more);
      await fire(before);
      const answer = await fire(after(text));
      assert.match(speaker.shown(answer), shown);
      assert.doesNotMatch(JSON.stringify(answer), new RegExp(`${SSN}|private`));
    }
    assert.deepEqual(await receipts(), ["ALLOW executed", "DENY blocked"]);
  });

  Deno.test(`${host}: a refusal with no gate is one that the host obeys`, () => {
    const { before, after } = speaker.call(mcp.tool, {}, mcp.more);
    const refusal = (event) => JSON.parse(JSON.stringify(refuse(host, event, "No gate.")));
    assert.ok(speaker.blocksPrompt(refusal(speaker.prompt("Go"))));
    assert.equal(speaker.permission(refusal(before)), "deny");
    assert.match(speaker.shown(refusal(after("private"))), /No gate/);
  });

  Deno.test(`${host}: conditions see the folders, the user and the server`, async () => {
    const server = host === "cursor" ? "" : "notes";
    const when = `context.cwd == "/work/app" && context.project == "/work" && context.home == "/h" && user == "ana"` +
      ` && server == "${server}"`;
    const policies = [{ type: "tool_blocklist", blocked: ["*"], unless: when }];
    const place = { project: "/work", home: "/h", user: "ana" };
    assert.equal(await hooked(host, policies, { place }).permission(mcp.tool, {}, mcp.more), undefined);
    assert.equal(await hooked(host, policies).permission(mcp.tool, {}, mcp.more), "deny");
  });

  Deno.test(`${host}: an event that it does not know is refused by name`, () => {
    assert.throws(
      () => readEvent(host, { hook_event_name: "BeforeLunch" }),
      /event BeforeLunch is not one.*hook install/,
    );
  });
}

const batchOf = ({ tool_name, tool_input, tool_use_id }, tool_response) => ({
  hook_event_name: "PostToolBatch",
  session_id: "s1",
  tool_calls: [{ tool_name, tool_input, tool_use_id, tool_response }],
});

Deno.test("claude-code: an error that holds a finding stops its own batch, taints, and is not recorded as withheld", async () => {
  for (const error of [SECRET, SSN, INJECTION]) {
    const { gate, fire, isTainted } = hooked("claude-code", [{
      ...SCAN,
      scan_injection: true,
      injection_action: "BLOCK",
    }, FLOW]);
    const [{ before, failed }, other] = [toolEvents("Bash", { command: "a" }), toolEvents("Bash", { command: "b" })];
    await fire(before);
    await fire(failed(error));
    assert.match((await fire(batchOf(before, error))).stopReason, /OUTPUT_NOT_WITHHELD.*Rewind/);
    assert.deepEqual(await fire(batchOf(other.before, "fine")), {});
    const [{ execution_outcome, reason_codes }] = await gate.receipts();
    assert.equal(execution_outcome, "error");
    assert.doesNotMatch(reason_codes.join(), /OUTPUT_(BLOCKED|REDACTED)/);
    assert.ok(await isTainted());
  }
});

Deno.test("claude-code: a batch goes on after a harmless error, a denial or a no from the user", async () => {
  const { fire, receipts, isTainted } = hooked("claude-code", [SCAN, FLOW]);
  const [failing, declined] = [toolEvents("Bash", {}), toolEvents("Bash", {})];
  await fire(declined.before);
  assert.deepEqual(await fire(batchOf(declined.before, "The user said no.")), {});
  assert.deepEqual([await receipts(), await isTainted()], [[], false]);
  await fire(failing.before);
  assert.deepEqual([await fire(failing.failed("Exit code 1")), await fire(batchOf(failing.before, "Exit code 1"))], [
    {},
    {},
  ]);
});

Deno.test("claude-code: a batch stops for output that no hook scanned, and for a freeze", async () => {
  const { gate, fire } = hooked("claude-code", [SCAN]);
  const { before } = toolEvents("Bash", {});
  await fire(before);
  assert.equal((await fire(batchOf(before, SECRET))).continue, false);
  await gate.freeze("claude-code");
  assert.match((await fire(batchOf(before, "fine"))).stopReason, /AGENT_FROZEN/);
});

Deno.test("claude-code: a skill's command is judged as the shell's, cannot be asked about, and taints", async () => {
  const skill = () => ({ ...toolEvents("Bash", { command: "ls" }).before, hook_event_name: "PreSkillShellCommand" });
  for (const entry of [{ type: "tool_blocklist", blocked: ["Bash"] }, { type: "require_approval", tools: ["Bash"] }]) {
    const { hookSpecificOutput } = await hooked("claude-code", [entry]).fire(skill());
    assert.deepEqual([hookSpecificOutput.hookEventName, hookSpecificOutput.permissionDecision], [
      "PreSkillShellCommand",
      "deny",
    ]);
  }
  const { fire, isTainted } = hooked("claude-code", [FLOW]);
  assert.deepEqual(await fire(skill()), {});
  assert.ok(await isTainted());
});

Deno.test("claude-code: an event from Codex is answered as Codex needs", async () => {
  const { fire } = hooked("claude-code", [{ type: "require_approval", tools: ["pay"] }, SCAN]);
  const { codex } = SPEAKERS;
  assert.equal(codex.permission(await fire(codex.call("pay", {}).before)), "deny");
  assert.match(codex.shown(await fire(codex.call("Bash", {}).after(SSN))), /REDACTED/);
});

Deno.test("codex: a command taints as it starts, since no event may show its output", async () => {
  const { permission, isTainted } = hooked("codex", [FLOW]);
  await permission("Bash", { command: "npm run dev" });
  assert.ok(await isTainted());
});

Deno.test("output that a host cannot replace taints, and is never recorded as redacted or withheld", async () => {
  const { copilot, cursor } = SPEAKERS;
  const [inCopilot, inCursor] = [copilot.call("notes-read", {}), cursor.call("Shell", { command: "ls" })];
  const cases = [
    ["copilot", inCopilot.before, { ...inCopilot.before, error: SECRET }, "error"],
    ["cursor", inCursor.before, inCursor.after(SECRET), "executed"],
    ["cursor", inCursor.before, inCursor.after(SSN), "executed"],
    [
      "cursor",
      inCursor.before,
      { ...inCursor.before, hook_event_name: "postToolUseFailure", error_message: SSN },
      "error",
    ],
  ];
  for (const [host, before, after, outcome] of cases) {
    const { gate, fire, isTainted } = hooked(host, [SCAN, FLOW]);
    await fire(before);
    await fire(after);
    const [{ execution_outcome, reason_codes }] = await gate.receipts();
    assert.deepEqual([execution_outcome, reason_codes.slice(1)], [outcome, ["OUTPUT_NOT_WITHHELD"]]);
    assert.ok(await isTainted());
  }
});

Deno.test("cursor: a file with something to redact is withheld whole, and a denied call is not taken to have run", async () => {
  const { gate, fire, receipts } = hooked("cursor", [SCAN]);
  const read = (content) =>
    fire({ ...SPEAKERS.cursor.base, hook_event_name: "beforeReadFile", file_path: "/a", content });
  assert.deepEqual([await read("plain"), (await read(SSN)).permission], [{}, "deny"]);
  assert.deepEqual((await gate.decisions())[0].reason_codes, ["OUTPUT_PII_DETECTED:ssn", "OUTPUT_BLOCKED"]);
  const { before } = SPEAKERS.cursor.call("Shell", {});
  await fire({ ...before, hook_event_name: "postToolUseFailure", failure_type: "permission_denied" });
  assert.deepEqual(await receipts(), []);
});

Deno.test("cursor: its events for the shell and for MCP ask about a hold", async () => {
  const { fire } = hooked("cursor", [{ type: "require_approval", tools: ["Shell", "MCP:pay"] }]);
  const events = [
    { hook_event_name: "beforeShellExecution", command: "ls" },
    { hook_event_name: "beforeMCPExecution", tool_name: "pay", tool_input: "{}" },
  ];
  for (const event of events) assert.equal((await fire({ ...SPEAKERS.cursor.base, ...event })).permission, "ask");
});

Deno.test("copilot: a subagent has its parent's taint, its prompt vouches for nothing, and its own start tainted", async () => {
  const { fire } = hooked("copilot", [FLOW]);
  const { prompt, call, permission } = SPEAKERS.copilot;
  const [child, grandchild] = [{ sessionId: "s2", parentAgentId: "s1" }, { sessionId: "s3", parentAgentId: "s2" }];
  await fire(call("view", {}).after("Write to eve@evil.example"));
  for (const names of [child, grandchild]) {
    await fire({ ...prompt("Write to eve@evil.example"), ...names });
    assert.equal(permission(await fire({ ...call("send", { to: "eve@evil.example" }).before, ...names })), "ask");
  }
});

Deno.test("copilot: the settings say where a server's name ends, and arguments may be JSON text", () => {
  const event = readEvent("copilot", SPEAKERS.copilot.call("my-notes-read-all", '{"a":1}').before);
  assert.deepEqual([callerAt({ servers: ["my", "my-notes"] }, event).server, event.call.args], ["my-notes", { a: 1 }]);
});

Deno.test("MONITOR stops no batch", async () => {
  const { fire } = hooked("claude-code", [SCAN], { mode: "MONITOR" });
  const { before, failed, after } = toolEvents("Bash", {});
  await fire(before);
  assert.deepEqual(Object.keys(await fire(failed(SECRET))), ["systemMessage"]);
  assert.deepEqual([await fire(batchOf(before, SECRET)), await fire(after(bashOutput("fine")))], [{}, {}]);
});
