// Some hosts cannot replace an output. A record says what became of it, not what the policy wished.
import type { Ruling } from "./ledger/steps.ts";
import type { GovernanceDecision, GovernanceMode, Outcome } from "./records.ts";

const NOT_WITHHELD = "OUTPUT_NOT_WITHHELD";
const isRemedy = (code: string): boolean => code === "OUTPUT_BLOCKED" || code.startsWith("OUTPUT_REDACT");

/** Whether output that the policy would have redacted or withheld has passed whole. */
export const isExposure = ({ reason_codes }: GovernanceDecision): boolean => reason_codes.includes(NOT_WITHHELD);

/** The review of an output, cut down to what the host can carry out. */
export function withinPower(
  review: Ruling | undefined,
  { host_can }: Outcome,
  mode: GovernanceMode,
): Ruling | undefined {
  if (review === undefined || host_can === undefined) return review;
  const codes = review.verdict.reason_codes;
  if (review.allowed && !codes.some(isRemedy)) return review;
  const withholds = host_can === "withhold" && mode === "ENFORCE";
  const reason_codes = [...codes.filter((code) => !isRemedy(code)), withholds ? "OUTPUT_BLOCKED" : NOT_WITHHELD];
  const verdict = { ...review.verdict, reason_codes };
  return { ...review, action: withholds ? "DENY" : review.action, allowed: !withholds, verdict };
}
