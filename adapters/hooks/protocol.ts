// Claude Code's hook events and answers. This needs no gate, so it can say no when there is none to ask.
import { UnreadableInput } from "../../core/mod.ts";
import { withheldOutput } from "./withheld-output.ts";

export const HOOK_PATH = "/v1/hooks/claude-code";
/** Marks an answer as Tollgate's, since any other server's JSON would read as no objection. */
export const HOOK_HEADER = "Tollgate-Hook";
export const DEFAULT_AGENT = "claude-code";
export const HOOK_EVENTS = ["UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure"] as const;

/** The route, for an agent other than the key's own if one is named. */
export function hookPath(agent: string | undefined): string {
  return agent === undefined ? HOOK_PATH : `${HOOK_PATH}?${new URLSearchParams({ agent })}`;
}

/** The fields that Tollgate reads. Which are present depends on the event. */
export interface HookEvent {
  hook_event_name: string;
  session_id: string;
  /** Present inside a subagent. */
  agent_id?: string;
  prompt?: string;
  /** Who wrote the prompt. */
  source?: string;
  tool_name: string;
  tool_use_id: string;
  tool_input?: unknown;
  tool_response?: unknown;
  error?: unknown;
}

/** `{}` is no objection. There is no `allow`, which would skip the user's own permission prompt. */
export interface HookAnswer {
  continue?: false;
  stopReason?: string;
  decision?: "block";
  reason?: string;
  systemMessage?: string;
  hookSpecificOutput?:
    | { hookEventName: "PreToolUse"; permissionDecision: "deny" | "ask"; permissionDecisionReason: string }
    | { hookEventName: "PostToolUse"; updatedToolOutput: unknown };
}

const TOOL_FIELDS = ["session_id", "tool_name", "tool_use_id"];
const TEXT_FIELDS = new Map([
  ["UserPromptSubmit", ["session_id", "prompt"]],
  ["PreToolUse", TOOL_FIELDS],
  ["PostToolUse", TOOL_FIELDS],
  ["PostToolUseFailure", TOOL_FIELDS],
]);

/** @throws {UnreadableInput} naming the first field that the event lacks. */
export function readEvent(json: unknown): HookEvent {
  const fields = Object(json);
  const lacking = ["hook_event_name", ...TEXT_FIELDS.get(fields.hook_event_name) ?? []]
    .find((name) => typeof fields[name] !== "string") ??
    (fields.hook_event_name === "PreToolUse" && !("tool_input" in fields) ? "tool_input" : undefined);
  if (lacking) throw new UnreadableInput(`The hook event has no valid ${lacking}`);
  return fields;
}

/** Ends the agent's run, and shows the user why. */
export function stop(stopReason: string): HookAnswer {
  return { continue: false, stopReason };
}

export function permission(permissionDecision: "deny" | "ask", permissionDecisionReason: string): HookAnswer {
  return { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason } };
}

export function replaceOutput(updatedToolOutput: unknown): HookAnswer {
  return { hookSpecificOutput: { hookEventName: "PostToolUse", updatedToolOutput } };
}

/** The firmest no that an event can be given. */
export function refuse(event: Partial<HookEvent> | undefined, reason: string): HookAnswer {
  switch (event?.hook_event_name) {
    case "UserPromptSubmit":
      return { decision: "block", reason };
    case "PreToolUse":
      return permission("deny", reason);
    case "PostToolUse":
      // `block` alone hides nothing. It carries the reason for a tool whose output has no place for one.
      return {
        decision: "block",
        reason,
        ...replaceOutput(withheldOutput(event.tool_name, event.tool_response, reason)),
      };
    case "PostToolUseFailure":
      return stop(reason);
    default:
      return { decision: "block", reason, ...stop(reason) };
  }
}

/** The answer when no gate could be asked. `event` is whatever could be read, and `detail` quotes none of it. */
export function refuseUndecided(event: unknown, detail: string): HookAnswer {
  return refuse(Object(event), `[GOVERNANCE DENIED] Tollgate could not decide: GATE_ERROR. ${detail}`);
}
