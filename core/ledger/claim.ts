// A caller's copy of a decision, and how the ledger holds it against its own.
import type { GovernanceDecision } from "../records.ts";

/** A copy that shares nothing with the original. */
export function copyOf(decision: GovernanceDecision): GovernanceDecision {
  const findings = decision.findings.map((finding) => ({ ...finding }));
  const copy = { ...decision, reason_codes: decision.reason_codes.slice(), findings };
  if (copy.exempt_from) copy.exempt_from = copy.exempt_from.slice();
  if (copy.audit_fields) copy.audit_fields = structuredClone(copy.audit_fields);
  return copy;
}

/**
 * Whether a copy says anything other than the original. A client in a typed language may reorder keys, drop those that
 * it does not know, and write null for those that are absent.
 */
export function contradicts(kept: unknown, claimed: unknown): boolean {
  if (kept === claimed || kept == null || claimed == null) return false;
  if (typeof kept !== "object" || typeof claimed !== "object") return true;
  if (Array.isArray(kept)) {
    return !Array.isArray(claimed) || kept.length !== claimed.length ||
      kept.some((item, at) => contradicts(item, claimed[at]));
  }
  const [ours, theirs] = [kept, claimed] as Record<string, unknown>[];
  for (const key in ours) if (contradicts(ours[key], theirs[key])) return true;
  return false;
}

type ScanBasis = Pick<GovernanceDecision, "user_id" | "server_name" | "exempt_from">;

/** Whether two decisions agree in the fields that choose what a result is scanned for, and that a copy may lack. */
export function hasSameBasis(a: ScanBasis, b: ScanBasis): boolean {
  return a.user_id === b.user_id && a.server_name === b.server_name && a.exempt_from?.join() === b.exempt_from?.join();
}
