import {
  callOf,
  type Dialect,
  type EventDialect,
  type Fields,
  type HostCall,
  jsonIn,
  noticeOf,
  optionalText,
  present,
  reasonOf,
  text,
  TIMEOUT_SECONDS,
} from "./dialect.ts";

function whereOf(fields: Fields): { session: string; cwd?: string } {
  const cwd = optionalText(fields, "cwd") ?? optionalText(fields.workspace_roots, "0");
  return { session: text(fields, "conversation_id"), cwd };
}

const isMcp = ({ tool_name }: Fields): boolean => typeof tool_name === "string" && tool_name.startsWith("MCP:");

const permission: EventDialect["write"] = (verdict) => ({
  permission: verdict.say,
  agent_message: reasonOf(verdict),
  user_message: noticeOf(verdict) ?? reasonOf(verdict),
});

/** These can ask, but fire as well as `preToolUse` and have no id to pair them with it, so a call would count twice. */
function askingEvent(callIn: (fields: Fields) => HostCall): EventDialect {
  return {
    read: (fields) => ({ kind: "call", ...whereOf(fields), call: callIn(fields), canAsk: true }),
    write: permission,
    isOptional: true,
  };
}

export const cursor: Dialect = {
  title: "Cursor",
  projectVariable: "CURSOR_PROJECT_DIR",
  files: { project: ".cursor/hooks.json", global: [".cursor", "hooks.json"] },
  preamble: { version: 1 },
  entry: ({ line }) => ({ command: line, timeout: TIMEOUT_SECONDS, failClosed: true }),
  notes: [
    "Cursor runs a project's hooks only in a workspace that you trust.",
    'A held call is denied until you answer it with "tollgate approvals".',
    "Cursor can replace only an MCP tool's result, and withhold a file whole. What is found in other output is recorded, and the model reads it.",
  ],
  events: {
    beforeSubmitPrompt: {
      read: (fields) => ({ kind: "prompt", ...whereOf(fields), prompt: text(fields, "prompt"), isUsers: true }),
      write: (verdict) => ({ continue: false, user_message: reasonOf(verdict) }),
    },
    preToolUse: {
      // Cursor accepts the answer "ask" here, but then runs the call without asking.
      read: (fields) => ({ kind: "call", ...whereOf(fields), call: callOf(fields), canAsk: false }),
      write: permission,
    },
    beforeShellExecution: askingEvent((fields) => ({ tool: "Shell", args: { command: text(fields, "command") } })),
    beforeMCPExecution: askingEvent((fields) => ({
      tool: `MCP:${text(fields, "tool_name")}`,
      args: jsonIn(present(fields, "tool_input")),
      server: optionalText(fields, "mcp_server_name"),
    })),
    beforeReadFile: {
      read: (fields) => ({ kind: "file", ...whereOf(fields), tool: "Read", content: text(fields, "content") }),
      write: (verdict) => verdict.say === "warn" ? {} : { permission: "deny", user_message: reasonOf(verdict) },
    },
    postToolUse: {
      read: (fields) => ({
        kind: "outcome",
        ...whereOf(fields),
        call: callOf(fields),
        outcome: { result: jsonIn(fields.tool_output) },
        canReplace: isMcp(fields),
      }),
      write(verdict, fields): Fields {
        if (verdict.say === "replace") return { updated_mcp_tool_output: verdict.output };
        if (verdict.say === "warn") return {};
        if (!isMcp(fields)) return { additional_context: verdict.reason };
        return { updated_mcp_tool_output: { content: [{ type: "text", text: verdict.reason }] } };
      },
    },
    postToolUseFailure: {
      read(fields) {
        // A call that was denied has not run, and there is nothing to read.
        if (fields.failure_type === "permission_denied") return { kind: "batch", ...whereOf(fields), calls: [] };
        const outcome = { error: present(fields, "error_message") };
        return { kind: "outcome", ...whereOf(fields), call: callOf(fields), outcome, canReplace: false };
      },
      write: () => ({}),
    },
  },
};
