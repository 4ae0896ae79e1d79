// @ts-nocheck: tests are untyped
// Each host's events as it sends them, and what it does about an answer. tests/e2e runs the real ones.
import { bashOutput } from "../../edge/hooks/events.ts";

const cwd = "/work/app";
const newId = () => crypto.randomUUID();

function claudeLike(base, toResponse, server = {}) {
  return {
    shell: "Bash",
    mcp: { tool: "mcp__notes__read", more: server },
    prompt: (prompt) => ({ ...base, hook_event_name: "UserPromptSubmit", prompt }),
    call(tool_name, tool_input, more) {
      const fields = { ...base, tool_name, tool_input, tool_use_id: newId(), ...more };
      return {
        before: { ...fields, hook_event_name: "PreToolUse" },
        after: (text) => ({ ...fields, hook_event_name: "PostToolUse", tool_response: toResponse(text) }),
      };
    },
    blocksPrompt: (answer) => answer.decision === "block",
  };
}

const onlyHas = (object, keys) => Object.keys(object ?? {}).every((key) => keys.includes(key));

/** `permission` is what becomes of a call, and `shown` what the model reads in place of a result, if anything. */
export const SPEAKERS = {
  "claude-code": {
    ...claudeLike({ session_id: "s1", cwd }, bashOutput, { mcp_server: { name: "notes", source: "user" } }),
    permission: (answer) => answer.hookSpecificOutput?.permissionDecision,
    shown: (answer) => JSON.stringify(answer.hookSpecificOutput?.updatedToolOutput),
  },
  codex: {
    ...claudeLike({ session_id: "s1", turn_id: "t1", cwd }, (text) => text),
    permission: (answer) =>
      onlyHas(answer, ["hookSpecificOutput", "systemMessage"]) &&
        answer.hookSpecificOutput?.permissionDecision === "deny"
        ? "deny"
        : undefined,
    shown: (answer) =>
      onlyHas(answer, ["decision", "reason"]) && answer.decision === "block" ? answer.reason : undefined,
  },
  gemini: {
    shell: "run_shell_command",
    mcp: { tool: "mcp_notes_read", more: { mcp_context: { server_name: "notes", tool_name: "read" } } },
    prompt: (prompt) => ({ session_id: "s1", cwd, hook_event_name: "BeforeAgent", prompt }),
    call(tool_name, tool_input, more) {
      const fields = { session_id: "s1", cwd, tool_name, tool_input, ...more };
      return {
        before: { ...fields, hook_event_name: "BeforeTool" },
        after: (llmContent) => ({ ...fields, hook_event_name: "AfterTool", tool_response: { llmContent } }),
      };
    },
    blocksPrompt: (answer) => ["deny", "block"].includes(answer.decision),
    permission: (answer) => answer.decision === "block" ? "deny" : answer.decision,
    shown: (answer) => ["deny", "block"].includes(answer.decision) ? answer.reason : undefined,
  },
  copilot: {
    shell: "bash",
    mcp: { tool: "notes-read" },
    prompt: (prompt) => ({ sessionId: "s1", timestamp: 1, cwd, prompt }),
    call(toolName, toolArgs) {
      const before = { sessionId: "s1", timestamp: 1, cwd, toolName, toolArgs };
      return {
        before,
        after: (text) => ({ ...before, toolResult: { resultType: "success", textResultForLlm: text } }),
      };
    },
    blocksPrompt: (answer) => answer.decision === "block",
    permission: (answer) => answer.permissionDecision,
    shown: (answer) => answer.modifiedResult?.textResultForLlm,
  },
  cursor: {
    shell: "Shell",
    mcp: { tool: "MCP:read" },
    base: { conversation_id: "s1", cursor_version: "3", workspace_roots: [cwd] },
    prompt(prompt) {
      return { ...this.base, hook_event_name: "beforeSubmitPrompt", prompt };
    },
    call(tool_name, tool_input) {
      const fields = { ...this.base, tool_name, tool_input, tool_use_id: newId() };
      return {
        before: { ...fields, hook_event_name: "preToolUse" },
        after: (text) => ({ ...fields, hook_event_name: "postToolUse", tool_output: JSON.stringify({ output: text }) }),
      };
    },
    blocksPrompt: (answer) => answer.continue === false,
    permission: (answer) => answer.permission === "ask" ? undefined : answer.permission,
    shown: (answer) => JSON.stringify(answer.updated_mcp_tool_output),
  },
};
