// What the gate says to a hook's event, in any host.
import type { Gate } from "../../core/gate.ts";
import type { Exposure } from "../../core/ledger/mod.ts";
import {
  type Caller,
  type Completion,
  type GovernanceDecision,
  isExposure,
  type Outcome,
  PRE_APPROVED,
  stringifyJson,
} from "../../core/mod.ts";
import type { Happening, HookEvent, Verdict } from "./dialect.ts";
import { checkCall, closeCall } from "./pairing.ts";

type Of<Kind> = Extract<Happening, { kind: Kind }>;

const denial = (reason: string): Verdict => ({ say: "deny", reason });
// The last hook to replace an output wins, so an unchanged copy could undo another hook's redaction.
const differs = (one: unknown, other: unknown): boolean => stringifyJson(one) !== stringifyJson(other);

/**
 * The gate's verdict on an event, or `undefined` if it has no objection.
 *
 * @param mayVouch False where the agent itself could have sent the event, so that a prompt is not the user's.
 */
export function judgeEvent(
  gate: Gate,
  event: HookEvent,
  caller: Caller,
  mayVouch = true,
): Promise<Verdict | undefined> {
  switch (event.kind) {
    case "prompt":
      return beforeTurn(gate, { ...event, isUsers: mayVouch && event.isUsers }, caller);
    case "call":
      return beforeTool(gate, event, caller);
    case "outcome":
      return afterTool(gate, event, caller);
    case "file":
      return beforeFile(gate, event, caller);
    case "batch":
      return beforeModel(gate, event, caller);
  }
}

async function beforeTurn(
  gate: Gate,
  { prompt, isUsers, opens }: Of<"prompt">,
  caller: Caller,
): Promise<Verdict | undefined> {
  const { allowed, message } = await gate.turn({ ...caller, input: isUsers ? prompt : undefined });
  if (!allowed) return denial(message!);
  return opens && noteUnseen(gate, { ...caller, ...opens });
}

/** Notes that a session will read what no hook sees. It is a denial if that cannot be noted. */
async function noteUnseen(gate: Gate, source: Caller & { tool: string }): Promise<Verdict | undefined> {
  const { allowed, error } = await gate.taint(source);
  return allowed ? undefined : denial(String(error));
}

async function beforeTool(gate: Gate, event: Of<"call">, caller: Caller): Promise<Verdict | undefined> {
  const { tool, args, id } = event.call;
  const decision = await checkCall(gate, { ...caller, tool, args, id });
  const { allowed, action, message, reason_codes, approval_id } = decision;
  if (allowed) {
    const failure = event.mayGoUnseen && await noteUnseen(gate, { ...caller, tool });
    if (failure) return failure;
    const isPreApproved = action === "ALLOW" && reason_codes.includes(PRE_APPROVED);
    return isPreApproved ? { say: "allow", reason: "Tollgate's policy approves this command in advance." } : undefined;
  }
  if (action !== "HOLD") return { say: "deny", reason: message!, endsRun: reason_codes.includes("AGENT_FROZEN") };
  const question = `Tollgate holds this call for your approval: ${groundsOf(decision)}`;
  if (event.canAsk) return { say: "ask", reason: question };
  return {
    say: "deny",
    reason: message!,
    notice: `${question} To allow it: tollgate approvals approve ${approval_id}`,
  };
}

function groundsOf({ reason_codes, findings }: GovernanceDecision): string {
  const remarks = findings.filter(({ would }) => !would).flatMap(({ tainted_by, source_tool, detail, message }) => [
    source_tool
      ? `The value first appeared in a result of ${source_tool}`
      : tainted_by && `The session has read untrusted output of ${tainted_by}`,
    detail,
    message,
  ]);
  return [reason_codes.join(", "), ...new Set(remarks.filter(Boolean))]
    .map((sentence) => sentence!.replace(/(?<![.!?])$/, ".")).join(" ");
}

async function afterTool(gate: Gate, event: Of<"outcome">, caller: Caller): Promise<Verdict | undefined> {
  const { tool, args, id } = event.call;
  const call = { ...caller, tool, args, id };
  const outcome: Outcome = { ...event.outcome, host_can: event.canReplace ? undefined : "nothing" };
  // None is open when the user said yes to a held call, or when another hook changed the input.
  const finish = (open?: GovernanceDecision) => open ? gate.complete(open, outcome) : gate.witness(call, outcome);
  const completion = await closeCall(gate, call, finish);
  const { allowed, decision } = completion;
  if (decision === undefined) return undefined;
  if (isExposure(decision)) {
    if (id !== undefined && decision.mode === "ENFORCE") await gate.exposure({ ...caller, id }, decision);
    return exposed(decision);
  }
  if (!allowed) return denial(String(completion.error));
  const output = outputOf(completion);
  return event.canReplace && differs(output, outputOf(outcome)) ? { say: "replace", output } : undefined;
}

const outputOf = (outcome: Outcome | Completion): unknown =>
  "error" in outcome ? outcome.error : (outcome as Completion).result;

/** The only way left to keep the model from acting on such output is to stop, where a host allows that. */
function exposed({ mode, tool_name, reason_codes, decision_id }: Exposure): Verdict {
  const reason = `Tollgate could not keep the output of tool ${JSON.stringify(tool_name)} out of the conversation: ` +
    `${reason_codes.join(", ")} (decision ${decision_id}). Rewind or clear the conversation to remove it.`;
  return { say: mode === "ENFORCE" ? "deny" : "warn", reason };
}

async function beforeFile(gate: Gate, { tool, content }: Of<"file">, caller: Caller): Promise<Verdict | undefined> {
  // Whether the file is then read, and so taints the session, is for the event after the tool to say.
  const source = { ...caller, tool, as: "plumbing" } as const;
  const { allowed, error } = await gate.screen(source, { result: content, host_can: "withhold" });
  return allowed ? undefined : denial(String(error));
}

async function beforeModel(gate: Gate, { calls }: Of<"batch">, caller: Caller): Promise<Verdict | undefined> {
  const standing = await gate.reach(caller);
  if (!standing.allowed) return denial(standing.message!);
  for (const { output, ...call } of calls) {
    const known = await gate.exposure({ ...caller, id: call.id });
    if (known) return exposed(known);
    // Either the user said no, or the hook after the tool failed and nothing has scanned this.
    if (await gate.findOpen({ ...caller, ...call })) {
      const source = { ...caller, tool: call.tool, server: call.server };
      const { allowed, error, decision } = await gate.screen({ ...source, as: "plumbing" }, {
        result: output,
        host_can: "nothing",
      });
      if (!allowed) return denial(String(error));
      if (decision && isExposure(decision)) return gate.taint(source).then(() => exposed(decision));
    }
  }
}
