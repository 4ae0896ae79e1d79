import type { GovernanceDecision } from "./records.ts";

function advice({ action, approval_id, retry_after_ms, findings }: GovernanceDecision): string {
  if (action === "HOLD") {
    return ` A person must approve it (approval ${approval_id}). Retry with the same arguments once they have.`;
  }
  if (retry_after_ms !== undefined) return ` Retry in ${Math.ceil(retry_after_ms / 1000)} s.`;
  return findings[0]?.detail ? ` ${findings[0].detail}.` : "";
}

/** What a model is told of a decision that stops a call, a turn or, with `ofResult`, a result. */
export function denialMessage(decision: GovernanceDecision, ofResult = false): string {
  const tool = `tool ${JSON.stringify(decision.tool_name)}`;
  const what = ofResult
    ? `The result of ${tool} was withheld`
    : decision.tool_name === "*"
    ? `The turn of agent ${JSON.stringify(decision.agent_name)} was stopped`
    : `The call to ${tool} did not run`;
  const why = decision.reason_codes.join(", ");
  return `[GOVERNANCE DENIED] ${what}: ${why} (decision ${decision.decision_id}).${advice(decision)}`;
}

/** The gate stopped a call, a turn or a result. Its message is written for the model to read. */
export class GateRefusal extends Error {
  override name = "GateRefusal";
  readonly decision: GovernanceDecision;

  constructor(decision: GovernanceDecision) {
    super(decision.message ?? denialMessage(decision));
    this.decision = decision;
  }
}
