// Translates one of Claude Code's hook events for a gate, and the gate's decision back.
import type { Gate } from "../../core/gate.ts";
import { type Caller, type Completion, type GovernanceDecision, type Outcome, stringifyJson } from "../../core/mod.ts";
import { type HookAnswer, type HookEvent, permission, refuse, replaceOutput, stop } from "./protocol.ts";

/** The other sources, such as a scheduled wake-up or a task's notification, carry text that a model wrote. */
const USER_SOURCES = [undefined, "user", "sdk"];

/** Subagents act under the same names as their parent, so that one freeze stops them all and taint reaches them. */
export async function answerHook(gate: Gate, event: HookEvent, caller: Caller, mayVouch = true): Promise<HookAnswer> {
  const call = { ...caller, tool: event.tool_name, args: event.tool_input, id: event.tool_use_id };

  async function finish(outcome: Outcome): Promise<Completion> {
    const open = await gate.findOpen(call);
    // None is open when the user said yes to a held call, or when another hook changed the input.
    return open ? gate.complete(open, outcome) : gate.witness(call, outcome);
  }

  switch (event.hook_event_name) {
    case "UserPromptSubmit": {
      const isUsers = mayVouch && event.agent_id === undefined && USER_SOURCES.includes(event.source);
      const decision = await gate.turn({ ...caller, input: isUsers ? event.prompt : undefined });
      return decision.allowed ? {} : refuse(event, decision.message!);
    }
    case "PreToolUse":
      return beforeTool(await gate.check(call));
    case "PostToolUse": {
      const { allowed, result, error, decision } = await finish({ result: event.tool_response });
      if (!allowed) return refuse(event, String(error));
      // The last hook to replace the output wins, so an unchanged copy could undo another hook's redaction.
      return decision && differs(result, event.tool_response) ? replaceOutput(result) : {};
    }
    case "PostToolUseFailure": {
      const { allowed, error, decision } = await finish({ error: event.error });
      return decision && (!allowed || differs(error, event.error)) ? afterLeakingError(decision) : {};
    }
    default:
      return {};
  }
}

const differs = (one: unknown, other: unknown) => stringifyJson(one) !== stringifyJson(other);

function beforeTool({ allowed, action, message, reason_codes, findings }: GovernanceDecision): HookAnswer {
  if (allowed) return {};
  if (action === "HOLD") {
    const source = findings.find((finding) => finding.tainted_by)?.tainted_by;
    const why = source ? ` The session has read untrusted output of ${source}.` : "";
    return permission("ask", `Tollgate holds this call for your approval: ${reason_codes.join(", ")}.${why}`);
  }
  return { ...permission("deny", message!), ...reason_codes.includes("AGENT_FROZEN") && stop(message!) };
}

/** No hook can rewrite a failed tool's error, so the only way to keep the model from acting on it is to stop. */
function afterLeakingError({ mode, tool_name, reason_codes, decision_id }: GovernanceDecision): HookAnswer {
  const text = `Tollgate could not keep the error of tool ${JSON.stringify(tool_name)} out of the conversation: ` +
    `${reason_codes.join(", ")} (decision ${decision_id}). Rewind or clear the conversation to remove it.`;
  return mode === "ENFORCE" ? stop(text) : { systemMessage: text };
}
