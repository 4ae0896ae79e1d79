import { UnreadableInput } from "../../core/mod.ts";
import {
  callOf,
  type Dialect,
  endsRun,
  type EventDialect,
  type Fields,
  noticeOf,
  present,
  reasonOf,
  stop,
  text,
  TIMEOUT_SECONDS,
  type Verdict,
  whereOf,
} from "./dialect.ts";
import { withheldOutput } from "./withheld-output.ts";

/** The other sources, such as a scheduled wake-up or a task's notification, carry text that a model wrote. */
const USER_SOURCES: unknown[] = [undefined, "user", "sdk"];

const USER_PROMPT_SUBMIT: EventDialect = {
  read: (fields) => ({
    kind: "prompt",
    ...whereOf(fields),
    prompt: text(fields, "prompt"),
    isUsers: fields.agent_id === undefined && USER_SOURCES.includes(fields.source),
  }),
  write: (verdict) => ({ decision: "block", reason: reasonOf(verdict) }),
};

export function permission(verdict: Verdict, { hook_event_name: hookEventName }: Fields): Fields {
  return {
    hookSpecificOutput: { hookEventName, permissionDecision: verdict.say, permissionDecisionReason: reasonOf(verdict) },
    systemMessage: noticeOf(verdict),
  };
}

const permissionOrStop: EventDialect["write"] = (verdict, fields) => ({
  ...permission(verdict, fields),
  ...endsRun(verdict) && stop(verdict),
});

const replace = (updatedToolOutput: unknown): Fields => ({
  hookSpecificOutput: { hookEventName: "PostToolUse", updatedToolOutput },
});

const stopOrWarn = (verdict: Verdict): Fields =>
  verdict.say === "warn" ? { systemMessage: verdict.reason } : stop(verdict);

/** Without `onFailure`, a hook that crashes, times out or cannot be reached lets the call run. */
export function claudeCodeEntry(handler: Fields): Fields {
  return { hooks: [{ ...handler, timeout: TIMEOUT_SECONDS, onFailure: "block" }] };
}

export const claudeCode: Dialect = {
  title: "Claude Code",
  projectVariable: "CLAUDE_PROJECT_DIR",
  // The entries hold one machine's paths, so they do not belong in the project's shared file.
  files: {
    project: ".claude/settings.local.json",
    global: [".claude", "settings.json"],
    folderVariable: "CLAUDE_CONFIG_DIR",
  },
  // Copilot reads this file too, and would start Deno without `args`. It runs `bash` in place of `command`.
  entry: ({ command, args }) => claudeCodeEntry({ type: "command", command, args, bash: "exit 0" }),
  notes: [
    "Claude Code cannot replace a failed tool's error. If one holds something to redact, the run stops before the model reads it.",
    "It shows no hook the output of a skill's inline commands.",
  ],
  events: {
    UserPromptSubmit: USER_PROMPT_SUBMIT,
    PreToolUse: {
      read: (fields) => ({ kind: "call", ...whereOf(fields), call: callOf(fields), canAsk: true }),
      write: permissionOrStop,
    },
    PreSkillShellCommand: {
      read: (fields) => ({ kind: "call", ...whereOf(fields), call: callOf(fields), canAsk: false, mayGoUnseen: true }),
      write: permissionOrStop,
    },
    PostToolUse: {
      read: (fields) => ({
        kind: "outcome",
        ...whereOf(fields),
        call: callOf(fields),
        outcome: { result: fields.tool_response },
        canReplace: true,
      }),
      write(verdict, { tool_name, tool_response }): Fields {
        if (verdict.say === "replace") return replace(verdict.output);
        const { reason } = verdict;
        // `block` alone hides nothing. It carries the reason for a tool whose output has no place for one.
        return { decision: "block", reason, ...replace(withheldOutput(tool_name, tool_response, reason)) };
      },
    },
    // Claude Code ignores a stop here, and obeys one at the end of the batch.
    PostToolUseFailure: {
      read: (fields) => ({
        kind: "outcome",
        ...whereOf(fields),
        call: callOf(fields),
        outcome: { error: present(fields, "error") },
        canReplace: false,
      }),
      write: stopOrWarn,
    },
    PostToolBatch: {
      read(fields) {
        if (!Array.isArray(fields.tool_calls)) throw new UnreadableInput("The hook event has no valid tool_calls");
        const calls = fields.tool_calls.map((each) => ({ ...callOf(Object(each)), output: each.tool_response }));
        return { kind: "batch", ...whereOf(fields), calls };
      },
      write: stopOrWarn,
    },
  },
};
