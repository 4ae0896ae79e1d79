// The verdicts that no policy gives.
import type { Verdict } from "../records.ts";

const verdict = (code: string, risk_score: number, policy?: string): Verdict => ({
  reason_codes: [code],
  risk_score,
  findings: policy ? [{ policy }] : [],
});

export const POLICY_ALLOW: Verdict = verdict("POLICY_ALLOW", 0);
export const OBSERVE_PASSTHROUGH: Verdict = verdict("OBSERVE_PASSTHROUGH", 0);
export const AGENT_FROZEN: Verdict = verdict("AGENT_FROZEN", 100, "kill_switch");
export const APPROVAL_REJECTED: Verdict = verdict("APPROVAL_REJECTED", 50, "approval");

/** Why the gate could not decide. */
export type FaultCode = "GATE_ERROR" | "INPUT_TOO_LARGE";

/** `detail` names the cause, and must not quote the input. */
export function fault(detail: string, code: FaultCode = "GATE_ERROR"): Verdict {
  return { reason_codes: [code], risk_score: 100, findings: [{ policy: "gate", detail }] };
}

export function isFault({ findings }: Verdict): boolean {
  return findings[0]?.policy === "gate";
}
