import { identify, newSubject } from "./inspect/subject.ts";
import { decisionOf, objection } from "./ledger/decisions.ts";
import { fault, type FaultCode } from "./ledger/verdicts.ts";
import type { Completion, GovernanceDecision, ToolCall } from "./records.ts";

function denial(
  call: Partial<ToolCall> | undefined,
  detail: string,
  code: FaultCode,
  of_result: boolean,
): GovernanceDecision {
  const now = Date.now();
  const subject = newSubject("ENFORCE", now);
  try {
    identify(subject, call ?? {}, call?.tool);
  } catch {
    // The default names will do for a denial.
  }
  return decisionOf(subject, { ...objection(subject, fault(detail, code)), of_result }, now);
}

/**
 * The answer when there is no gate to ask: a denial that nothing records. `detail` names the cause, and must not quote
 * the input. For a turn, the tool is `*`.
 */
export function undecided(
  call: Partial<ToolCall> | undefined,
  detail: string,
  code: FaultCode = "GATE_ERROR",
): GovernanceDecision {
  return denial(call, detail, code, false);
}

/** As `undecided`, for output: it is withheld. */
export function unscanned(
  call: Partial<ToolCall> | undefined,
  detail: string,
  code: FaultCode = "GATE_ERROR",
): Completion<never> {
  const decision = denial(call, detail, code, true);
  return { allowed: false, error: decision.message, decision };
}
