// A caller's copy of a decision, and how the ledger holds it against its own.
import type { GovernanceDecision } from "../records.ts";

/** Far more than any decision has, and little enough to send to any store. */
const MAX_PARTS = 1000;
const MAX_TEXT_LENGTH = 16_000;

/** A copy that shares nothing with the original. */
export function copyOf(decision: GovernanceDecision): GovernanceDecision {
  const findings = decision.findings.map((finding) => ({ ...finding }));
  return { ...decision, reason_codes: decision.reason_codes.slice(), findings };
}

/** Whether a value is small, plain JSON, nested no deeper than a decision is. */
export function isModest(value: unknown, depth = 3): boolean {
  if (typeof value === "string") return value.length <= MAX_TEXT_LENGTH;
  if (typeof value !== "object") return typeof value === "number" || typeof value === "boolean";
  if (value === null || depth === 0) return false;
  const parts = Array.isArray(value) ? value : Object.values(value);
  if (parts.length > MAX_PARTS) return false;
  for (const part of parts) if (!isModest(part, depth - 1)) return false;
  return true;
}

/** Deep equality of JSON, in which the order of keys does not count: a client in another language may change it. */
export function isSame(kept: unknown, claimed: unknown): boolean {
  if (typeof kept !== "object" || typeof claimed !== "object") return kept === claimed;
  if (Array.isArray(kept)) {
    return Array.isArray(claimed) && kept.length === claimed.length &&
      kept.every((item, at) => isSame(item, claimed[at]));
  }
  const [ours, theirs] = [kept, claimed] as Record<string, unknown>[];
  let unmatched = Object.keys(theirs).length;
  for (const key in ours) {
    if (!isSame(ours[key], theirs[key])) return false;
    unmatched--;
  }
  return unmatched === 0;
}
