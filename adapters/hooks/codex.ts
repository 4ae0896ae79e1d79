// Codex has Claude Code's events, but takes any answer with a member that it does not support as no answer, and goes
// on.
import { claudeCode, permission } from "./claude-code.ts";
import { callOf, type Dialect, replacementText, TIMEOUT_SECONDS, whereOf } from "./dialect.ts";

export const codex: Dialect = {
  title: "Codex",
  files: { project: ".codex/hooks.json", global: [".codex", "hooks.json"], folderVariable: "CODEX_HOME" },
  entry: ({ line }) => ({ hooks: [{ type: "command", command: line, timeout: TIMEOUT_SECONDS }] }),
  notes: [
    "Codex skips the hook until you trust it: open /hooks there.",
    'It cannot ask you, so a held call is denied until you answer it with "tollgate approvals".',
    "It shows no hook an MCP tool's error, or what a command prints while it is still running, so it cannot replace those.",
  ],
  events: {
    UserPromptSubmit: claudeCode.events.UserPromptSubmit,
    PreToolUse: {
      read(fields) {
        const call = callOf(fields);
        const mayGoUnseen = call.tool === "Bash" || call.server !== undefined;
        return { kind: "call", ...whereOf(fields), call, canAsk: false, mayGoUnseen };
      },
      write: (verdict, fields) => verdict.say === "allow" ? {} : permission(verdict, fields),
    },
    PostToolUse: {
      read: claudeCode.events.PostToolUse.read,
      write: (verdict) => ({ decision: "block", reason: replacementText(verdict) }),
    },
  },
};
