// From a tool's outcome to the command that releases it. Nothing here throws: a fault withholds the outcome.
import { callerIn } from "../caller.ts";
import { withinPower } from "../host-power.ts";
import type { Command } from "../ledger/commands.ts";
import { withholding } from "../ledger/decisions.ts";
import type { Settlement } from "../ledger/settle.ts";
import type { Gleanings, Subject } from "../ledger/steps.ts";
import { SCREENED_ROLES, splitOutcome } from "../outcome.ts";
import { exemptionsOf } from "../policy/plan.ts";
import type { Rulebook } from "../policy/rulebook.ts";
import { type GovernanceDecision, GovernanceMode, type Outcome, type OutputSource } from "../records.ts";
import { UnreadableInput } from "../value/limits.ts";
import { inspectListing } from "./definition.ts";
import { inspectOutput } from "./output.ts";
import { faultOf, identify, isName, newSubject, stopClock } from "./subject.ts";
import { viewOf } from "./view.ts";

/** Far more than any decision has, and little enough to send to any store. */
const MAX_CLAIM_PARTS = 1000;
const MAX_CLAIM_TEXT = 16_000;

export interface InspectedOutcome {
  command: Command<"settle" | "screen">;
  /** What may pass, if the ledger agrees. */
  value?: unknown;
  failed?: boolean;
}

/** Whether a value is small, plain JSON, nested no deeper than a decision is. */
function isSmallJson(value: unknown, depth = 3): boolean {
  if (typeof value === "string") return value.length <= MAX_CLAIM_TEXT;
  if (value == null || typeof value === "number" || typeof value === "boolean") return true;
  if (typeof value !== "object" || depth === 0) return false;
  const parts = Array.isArray(value) ? value : Object.values(value);
  if (parts.length > MAX_CLAIM_PARTS) return false;
  for (const part of parts) if (!isSmallJson(part, depth - 1)) return false;
  return true;
}

function claimOf(decision: GovernanceDecision): Settlement["claimed"] {
  const claim = { ...decision };
  // The ledger needs no copy of the chosen arguments, which may nest deeply.
  if (claim.audit_fields) claim.audit_fields = undefined;
  const hasLists = [claim.findings, claim.exempt_from].every((list) => list == null || Array.isArray(list));
  if (hasLists && isSmallJson(claim) && isName(claim.decision_id) && Object.hasOwn(GovernanceMode, claim.mode)) {
    return claim;
  }
  throw new UnreadableInput("The decision is not one that a gate gave");
}

function refusal({ terms }: Rulebook, subject: Subject, now: number, error: unknown): InspectedOutcome {
  return { command: { op: "screen", now, subject, terms, review: withholding(faultOf(error)) } };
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
    subject.mode = claimed.mode!;
    if (claimed.exempt_from?.length) subject.exempt_from = claimed.exempt_from.slice();
    const isFault = claimed.findings?.[0]?.policy === "gate";
    const may_be_unknown = claimed.allowed === true && isFault && mode !== "ENFORCE" && mode === claimed.mode;
    const { output, failed } = splitOutcome(outcome);
    const view = viewOf(subject, undefined, now);
    const { value, review: ideal, gleanings } = inspectOutput(
      rulebook,
      subject,
      view,
      output,
      failed ? "data" : "result",
    );
    const review = withinPower(ideal, outcome, subject.mode);
    stopClock(subject, started);
    const { terms } = rulebook;
    const command = { op: "settle", now, subject, terms, review, gleanings, claimed, failed, may_be_unknown } as const;
    return { command, value, failed };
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
    const view = viewOf(subject, source.context, now);
    subject.exempt_from = exemptionsOf(rulebook.planFor(subject), view);
    const role = SCREENED_ROLES.find((each) => each === source.as) ?? "data";
    const { output, failed } = splitOutcome(outcome);
    const { value, review: ideal, gleanings } = inspectOutput(rulebook, subject, view, output, role);
    const review = withinPower(ideal, outcome, subject.mode);
    const isPinned = role === "definition" && mode !== "OBSERVE";
    const listing = isPinned ? inspectListing(rulebook.planFor(subject), view, output, rulebook.limits) : undefined;
    stopClock(subject, started);
    return {
      command: { op: "screen", now, subject, terms: rulebook.terms, review, gleanings, listing },
      value,
      failed,
    };
  } catch (error) {
    return refusal(rulebook, subject, now, error);
  }
}

/** Output that the gate did not see. It taints as any other of that tool would, and vouches for nothing. */
export function inspectUnseen(
  rulebook: Rulebook,
  mode: GovernanceMode,
  source: OutputSource,
  now: number,
): InspectedOutcome {
  const subject = newSubject(mode, now);
  try {
    identify(subject, source, source.tool);
    const gleanings: Gleanings = { beliefs: [] };
    const unseen = { ...viewOf(subject, undefined, now), isResult: false, isWithheld: true };
    for (const glean of rulebook.planFor(subject).gleaners) glean(unseen, gleanings);
    return { command: { op: "screen", now, subject, terms: rulebook.terms, gleanings } };
  } catch (error) {
    return refusal(rulebook, subject, now, error);
  }
}
