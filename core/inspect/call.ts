// The stateless half of a check: from a call to the steps that the ledger walks.
import { sha256 } from "../digest.ts";
import type { Command, Step, Subject } from "../ledger/commands.ts";
import { echoesOf } from "../policy/flow/tokens.ts";
import type { ScannedCall } from "../policy/kind.ts";
import type { Plan, Rulebook } from "../policy/rulebook.ts";
import type { GovernanceMode, ToolCall } from "../records.ts";
import { canonicalJson } from "../value/canonical-json.ts";
import { UnreadableInput } from "../value/limits.ts";
import { type Reading, readValue } from "../value/read.ts";
import { holdRequest, LazyHoldRequest } from "./hold.ts";
import { faultOf, identify, isName, nameRule, newSubject, stopClock, viewOf } from "./subject.ts";

/** An open call keeps this many hashes of its arguments at most. Past that, its result vouches for nothing. */
const MAX_ECHOES = 800;

export function retryDigest(subject: Subject, id: unknown, args: unknown): string {
  if (!isName(id)) throw new UnreadableInput(nameRule("id"));
  const { agent_name, session_id, tool_name, user_id = "", server_name = "" } = subject;
  const more = user_id || server_name ? [user_id, server_name] : [];
  return sha256(canonicalJson([agent_name, session_id, tool_name, id, args ?? {}, ...more]));
}

export function stepsOf({ before }: Plan, call: ScannedCall, { value, hits }: Reading): Step[] {
  call.args = value;
  call.hits = hits;
  const steps: Step[] = [];
  for (const say of before) {
    const step = typeof say === "function" ? say(call) : say;
    if (step === undefined) continue;
    steps.push(step);
    if (step.kind === "deny") break;
  }
  return steps;
}

function mayHold(steps: readonly Step[]): boolean {
  return steps.at(-1)?.kind !== "deny" &&
    steps.some((step) => step.kind === "hold" || (step.kind === "flow" && step.holds));
}

export interface InspectedCall {
  command: Command<"admit">;
  /** The arguments as they were read, which is what the tool should get. */
  args: unknown;
}

/** Makes the command that admits a call. It never throws: a fault is a denying step. */
export function inspectCall(
  rulebook: Rulebook,
  mode: GovernanceMode,
  call: ToolCall,
  now: number,
  isAppliedAtOnce: boolean,
): InspectedCall {
  const started = performance.now();
  const subject = newSubject(mode, now);
  const command: Command<"admit"> = {
    op: "admit",
    now,
    subject,
    terms: rulebook.terms,
    price: rulebook.estimate,
    steps: [],
  };
  let args: unknown;
  try {
    if (typeof call !== "object" || call === null) throw new UnreadableInput("A call must be an object with a tool");
    try {
      identify(subject, call, call.tool);
    } finally {
      // Either may throw. The record still needs the names, and a mode that lets the call run needs the arguments.
      args = call.args;
    }
    const view = viewOf(subject, call.context, now);
    const plan = rulebook.planFor(subject.agent_name, subject.tool_name);
    command.price = plan.price;
    const isObserved = mode === "OBSERVE";
    const reading = readValue(args, isObserved ? undefined : plan.argumentScanner, rulebook.limits);
    if (!isObserved) {
      args = reading.value;
      command.steps = stepsOf(plan, view, reading);
      if (mode === "ENFORCE" && mayHold(command.steps)) {
        command.hold = isAppliedAtOnce
          ? new LazyHoldRequest(view, rulebook.limits)
          : holdRequest(view, rulebook.limits);
      }
      if (plan.vouches) command.echoes = echoesOf(args, MAX_ECHOES);
    }
    if (call.id != null) command.retry_digest = retryDigest(subject, call.id, args);
  } catch (error) {
    command.steps = [{ kind: "deny", verdict: faultOf(error) }];
  }
  stopClock(subject, started);
  return { command, args };
}
