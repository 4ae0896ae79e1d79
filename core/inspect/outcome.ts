// From a tool's outcome to the command that releases it. Neither function throws: a fault withholds the outcome.
import { callerIn } from "../caller.ts";
import { copyOf, isModest } from "../ledger/claim.ts";
import type { Command, Subject } from "../ledger/commands.ts";
import { withholding } from "../ledger/decisions.ts";
import { isFault } from "../ledger/verdicts.ts";
import { SCREENED_ROLES, splitOutcome } from "../outcome.ts";
import type { Rulebook } from "../policy/rulebook.ts";
import { type GovernanceDecision, GovernanceMode, type Outcome, type OutputSource } from "../records.ts";
import { UnreadableInput } from "../value/limits.ts";
import { inspectOutput } from "./output.ts";
import { faultOf, identify, isName, newSubject, stopClock } from "./subject.ts";

export interface InspectedOutcome {
  command: Command<"settle" | "screen">;
  /** What may pass, if the ledger agrees. */
  value?: unknown;
  failed?: boolean;
}

function claimOf(decision: GovernanceDecision): GovernanceDecision {
  const copy = Array.isArray(decision?.findings) && Array.isArray(decision.reason_codes) ? copyOf(decision) : undefined;
  if (copy && isModest(copy) && isName(copy.decision_id) && Object.hasOwn(GovernanceMode, copy.mode)) return copy;
  throw new UnreadableInput("The decision is not one that a gate gave");
}

function refusal({ terms }: Rulebook, subject: Subject, now: number, error: unknown): InspectedOutcome {
  const review = withholding(faultOf(error));
  return { command: { op: "screen", now, subject, terms, review, lessons: [], taints: false } };
}

/** Scans an outcome under the names and mode that `decision` claims, which the ledger then holds against its own. */
export function inspectCompletion(
  rulebook: Rulebook,
  mode: GovernanceMode,
  decision: GovernanceDecision,
  outcome: Outcome,
  now: number,
): InspectedOutcome {
  const started = performance.now();
  const subject = newSubject(mode, now);
  try {
    const claimed = claimOf(decision);
    identify(subject, callerIn(claimed), claimed.tool_name);
    subject.mode = claimed.mode;
    const may_be_unknown = claimed.allowed === true && isFault(claimed) && mode !== "ENFORCE" && mode === claimed.mode;
    const { output, failed } = splitOutcome(outcome);
    const { value, review, lessons } = inspectOutput(rulebook, subject, output, failed ? "data" : "result");
    stopClock(subject, started);
    const { terms } = rulebook;
    return {
      command: {
        op: "settle",
        now,
        subject,
        terms,
        review,
        lessons,
        claimed,
        failed,
        may_be_unknown,
      },
      value,
      failed,
    };
  } catch (error) {
    return refusal(rulebook, subject, now, error);
  }
}

export function inspectScreened(
  rulebook: Rulebook,
  mode: GovernanceMode,
  source: OutputSource,
  outcome: Outcome,
  now: number,
): InspectedOutcome {
  const started = performance.now();
  const subject = newSubject(mode, now);
  try {
    identify(subject, source, source.tool);
    const role = SCREENED_ROLES.find((each) => each === source.as) ?? "data";
    const { output, failed } = splitOutcome(outcome);
    const { value, review, lessons } = inspectOutput(rulebook, subject, output, role);
    stopClock(subject, started);
    const taints = role === "data";
    return { command: { op: "screen", now, subject, terms: rulebook.terms, review, lessons, taints }, value, failed };
  } catch (error) {
    return refusal(rulebook, subject, now, error);
  }
}
