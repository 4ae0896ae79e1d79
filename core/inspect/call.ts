// The stateless half of a check: from a call to the steps that the ledger walks.
import { refuseStrayKey } from "../caller.ts";
import { sha256 } from "../digest.ts";
import type { Command } from "../ledger/commands.ts";
import { actionOf, isDenial, type Step, type Subject } from "../ledger/steps.ts";
import { wordDigestsOf } from "../policy/flow/tokens.ts";
import { linkDigestsOf } from "../policy/flow/trust.ts";
import type { ScannedCall } from "../policy/kind.ts";
import { exemptionsOf, type Plan, stepsOf } from "../policy/plan.ts";
import type { Rulebook } from "../policy/rulebook.ts";
import type { GovernanceMode, ToolCall } from "../records.ts";
import { canonicalJson } from "../value/canonical-json.ts";
import { UnreadableInput } from "../value/limits.ts";
import { readValue } from "../value/read.ts";
import { holdRequest, LazyHoldRequest } from "./hold.ts";
import { faultOf, identify, isName, nameRule, newSubject, stopClock } from "./subject.ts";
import { viewOf } from "./view.ts";

/** An open call keeps this many hashes of its arguments at most. Past that, its result vouches for nothing. */
const MAX_ARGUMENT_WORDS = 800;

export function retryDigest(subject: Subject, id: unknown, args: unknown): string {
  if (!isName(id)) throw new UnreadableInput(nameRule("id"));
  const { agent_name, session_id, tool_name, user_id = "", server_name = "" } = subject;
  const more = user_id || server_name ? [user_id, server_name] : [];
  return sha256(canonicalJson([agent_name, session_id, tool_name, id, args ?? {}, ...more]));
}

/** The budgets that count a call which runs whatever the other entries say. */
function budgetsOf(plan: Plan, call: ScannedCall): Step[] {
  return plan.budgets.flatMap((say) => stepsOf([say], call)).filter(({ kind }) => kind === "budget");
}

/** The hold of a changed tool shows the change, and needs nothing of the call. */
const mayHold = (step: Step): boolean => step.kind !== "pin" && !step.is_trial && actionOf(step) === "HOLD";

export interface InspectedCall {
  command: Command<"admit">;
  /** The arguments as they were read, which is what the tool should get. */
  args: unknown;
  /** The call as the entries saw it. */
  view: ScannedCall;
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
  const { terms, estimate, limits } = rulebook;
  const command: Command<"admit"> = { op: "admit", now, subject, terms, price: estimate, steps: [] };
  let args: unknown;
  let view: ScannedCall;
  try {
    if (typeof call !== "object" || call === null) throw new UnreadableInput("A call must be an object with a tool");
    try {
      identify(subject, call, call.tool);
    } finally {
      // Either may throw. The record still needs the names, and a mode that lets the call run needs the arguments.
      args = call.args;
    }
    const plan = rulebook.planFor(subject);
    command.price = plan.price;
    if (args == null) refuseStrayKey(call);
    view = viewOf(subject, call.context, now);
    const reading = readValue(args, mode === "OBSERVE" ? undefined : plan.argumentScanner, limits);
    view.args = reading.value;
    view.hits = reading.hits;
    view.mayHoldMarker = reading.mayHoldMarker;
    if (plan.pickFields) subject.audit_fields = plan.pickFields(reading.value);
    if (mode === "OBSERVE") command.steps = budgetsOf(plan, view);
    else {
      args = reading.value;
      const steps = command.steps = stepsOf(plan.before, view);
      if (steps.length > 0 && isDenial(steps[steps.length - 1])) steps.push(...budgetsOf(plan, view));
      else if (mode === "ENFORCE" && steps.some(mayHold)) {
        command.hold = isAppliedAtOnce ? new LazyHoldRequest(view, rulebook) : holdRequest(view, rulebook);
      }
      subject.exempt_from = exemptionsOf(plan, view);
      if (plan.vouches) command.argument_words = wordDigestsOf(args, MAX_ARGUMENT_WORDS);
      if (plan.mayPlantLinks) command.argument_links = linkDigestsOf(args);
    }
    if (call.id != null) command.retry_digest = retryDigest(subject, call.id, args);
  } catch (error) {
    view = viewOf(subject, undefined, now);
    command.steps = [{ kind: "deny", verdict: faultOf(error) }, ...budgetsOf(rulebook.planFor(subject), view)];
  }
  stopClock(subject, started);
  return { command, args, view };
}
