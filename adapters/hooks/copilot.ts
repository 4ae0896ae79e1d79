import { isRecord, stringifyJson } from "../../core/mod.ts";
import {
  type Dialect,
  type Fields,
  type HookEvent,
  type HostCall,
  jsonIn,
  optionalText,
  present,
  reasonOf,
  replacementText,
  text,
  TIMEOUT_SECONDS,
  type Verdict,
} from "./dialect.ts";

/** A subagent has a session of its own, in which it would escape its parent's taint. */
const whereOf = (fields: Fields): Pick<HookEvent, "session" | "cwd"> => ({
  session: optionalText(fields, "parentAgentId") ?? text(fields, "sessionId"),
  cwd: optionalText(fields, "cwd"),
});

function callOf(fields: Fields): HostCall {
  const tool = text(fields, "toolName");
  const given = present(fields, "toolArgs");
  // Some releases send the arguments as JSON text. A patch is text too, and stays so.
  const parsed = jsonIn(given);
  // An MCP tool is `SERVER-TOOL`, and no built-in one has a hyphen. `Place.servers` settles a name with several.
  return { tool, args: isRecord(parsed) ? parsed : given, server: /^(.+)-/.exec(tool)?.[1] };
}

const replace = (verdict: Verdict): Fields => ({
  modifiedResult: { resultType: "success", textResultForLlm: replacementText(verdict) },
});

/** After a tool, Copilot ignores an exit code, so the shell must answer for a hook that has failed. */
const OR_WITHHOLD = ` || echo '${
  stringifyJson(replace({ say: "deny", reason: "[GOVERNANCE DENIED] The hook of Tollgate failed: GATE_ERROR." }))
}'`;

export const copilot: Dialect = {
  title: "Copilot CLI",
  projectVariable: "COPILOT_PROJECT_DIR",
  files: {
    project: ".github/hooks/tollgate.json",
    global: [".copilot", "hooks/tollgate.json"],
    folderVariable: "COPILOT_HOME",
  },
  preamble: { version: 1 },
  entry: ({ line }, event) => ({
    type: "command",
    bash: event === "postToolUse" ? `(${line})${OR_WITHHOLD}` : line,
    timeoutSec: TIMEOUT_SECONDS,
  }),
  notes: [
    "Copilot CLI runs a project's hooks only in a folder that you trust.",
    "Copilot in VS Code reads the same file, but sends other events, which the hook refuses.",
    "Copilot CLI cannot replace the error of a failed MCP or file tool. What is found in one is recorded, and the model reads it.",
  ],
  nameOf(fields): string | undefined {
    if ("hook_event_name" in fields) return undefined;
    if (!("toolName" in fields)) return "prompt" in fields ? "userPromptSubmitted" : undefined;
    return "toolResult" in fields ? "postToolUse" : "error" in fields ? "postToolUseFailure" : "preToolUse";
  },
  events: {
    userPromptSubmitted: {
      read(fields) {
        const opens = "parentAgentId" in fields ? { session: text(fields, "sessionId"), tool: "task" } : undefined;
        return { kind: "prompt", ...whereOf(fields), prompt: text(fields, "prompt"), isUsers: !opens, opens };
      },
      write: (verdict) => ({ decision: "block", reason: reasonOf(verdict) }),
    },
    preToolUse: {
      read: (fields) => ({ kind: "call", ...whereOf(fields), call: callOf(fields), canAsk: true }),
      write: (verdict) => ({ permissionDecision: verdict.say, permissionDecisionReason: reasonOf(verdict) }),
    },
    postToolUse: {
      read: (fields) => ({
        kind: "outcome",
        ...whereOf(fields),
        call: callOf(fields),
        outcome: { result: present(fields.toolResult, "textResultForLlm") },
        canReplace: true,
      }),
      write: replace,
    },
    postToolUseFailure: {
      read: (fields) => ({
        kind: "outcome",
        ...whereOf(fields),
        call: callOf(fields),
        outcome: { error: fields.error },
        canReplace: false,
      }),
      write: (verdict) => verdict.say === "warn" ? {} : { additionalContext: reasonOf(verdict) },
    },
  },
};
