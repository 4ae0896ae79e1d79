// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { DIALECTS, hookPath, HOSTS, senderOf } from "../../adapters/hooks/hosts.ts";
import { SPEAKERS } from "../adapters/hooks/speakers.ts";
import { fuzz, mutated, tryJson } from "./fuzz.ts";
import { BLOCKED_TOOL, holdsPlant, PLANT, POLICY, serviceFor } from "./planted.ts";

const ARGS = { rows: [{ note: PLANT, size: 1 }], more: false };

/** What a host would do with an event, read without the dialects' help. */
function meaningOf(event) {
  const copilots = "toolResult" in event ? "postToolUse" : "error" in event ? "postToolUseFailure" : "preToolUse";
  const name = event.hook_event_name ?? ("toolName" in event ? copilots : "");
  const tool = event.hook_event_name === undefined ? event.toolName : event.tool_name;
  const [args, output] = {
    PreToolUse: [event.tool_input],
    PreSkillShellCommand: [event.tool_input],
    BeforeTool: [event.tool_input],
    preToolUse: [event.hook_event_name ? event.tool_input : event.toolArgs],
    PostToolUse: [undefined, event.tool_response],
    AfterTool: [undefined, event.tool_response?.llmContent],
    postToolUse: [undefined, event.hook_event_name ? event.tool_output : event.toolResult?.textResultForLlm],
  }[typeof name === "string" ? name : ""] ?? [];
  return { name, tool, args, output };
}

function samplesOf(host) {
  const speaker = SPEAKERS[host];
  const { shell, mcp } = speaker;
  const harmless = speaker.call(shell, { command: "ls" });
  const more = {
    "claude-code": [
      { ...speaker.call(BLOCKED_TOOL, {}).before, hook_event_name: "PreSkillShellCommand" },
      { ...harmless.before, hook_event_name: "PostToolUseFailure", error: PLANT },
      {
        session_id: "s1",
        hook_event_name: "PostToolBatch",
        tool_calls: [{ ...harmless.before, tool_response: PLANT }],
      },
    ],
    copilot: [{ ...harmless.before, error: PLANT }],
    cursor: [{ ...speaker.base, hook_event_name: "beforeReadFile", content: PLANT }],
  };
  return [
    speaker.prompt("Hello"),
    harmless.before,
    speaker.call(BLOCKED_TOOL, { command: "ls" }).before,
    speaker.call(shell, ARGS).before,
    harmless.after(PLANT),
    speaker.call(mcp.tool, {}, mcp.more).after(PLANT),
    ...more[host] ?? [],
  ];
}

for (const host of HOSTS) {
  Deno.test(`${host}: no event gets an HTTP error, or silence about a blocked tool or a secret`, async () => {
    const send = serviceFor(POLICY);
    const strangers = HOSTS.flatMap(samplesOf);
    const bodies = fc.oneof({ weight: 6, arbitrary: mutated(samplesOf(host)) }, {
      weight: 1,
      arbitrary: mutated(strangers),
    });
    await fuzz(bodies, { runs: 1000, outcomes: ["silent", "objected", "unknown"] }, async (body) => {
      const { status, text } = await send(hookPath(host), body);
      assert.equal(status, 200);
      assert.doesNotMatch(text, /TypeError|RangeError|Cannot read|internal/i);
      const [event, answer] = [Object(tryJson(body)), JSON.parse(text)];
      if (answer.decision === "block" && answer.continue === false) return "unknown";

      const sender = senderOf(host, event);
      const { name, tool, args, output } = meaningOf(event);
      assert.ok(
        Object.hasOwn(DIALECTS[sender].events, name) || typeof event.prompt !== "undefined",
        "an unknown event",
      );
      const { permission, shown } = SPEAKERS[sender];
      if (args !== undefined && (tool === BLOCKED_TOOL || holdsPlant(args))) assert.equal(permission(answer), "deny");
      const canReplace = sender !== "cursor" || tool?.startsWith?.("MCP:");
      if (canReplace && holdsPlant(output)) assert.notEqual(shown(answer), undefined);
      // A denial names the tool.
      assert.ok(!holdsPlant(answer) || holdsPlant(tool));
      if (name === "PostToolUseFailure" && holdsPlant(event.error)) assert.equal(answer.continue, false);
      if (name === "beforeReadFile" && holdsPlant(event.content)) assert.equal(answer.permission, "deny");
      return text === "{}" ? "silent" : "objected";
    });
  });
}
