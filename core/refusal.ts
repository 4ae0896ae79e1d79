import type { Finding, GovernanceDecision } from "./records.ts";

const MAX_PLACES_NAMED = 3;

const sentence = (text: string): string => /[.!?]$/.test(text) ? text : `${text}.`;

/** What was found and where, so that the model can leave it out. A finding never holds the value. */
function whatWasFound(findings: Finding[]): string | undefined {
  const found = findings.filter(({ detector }) => detector !== undefined);
  if (found.length === 0) return undefined;
  const places = found.slice(0, MAX_PLACES_NAMED).map(({ detector, kind, path }) =>
    `${kind} (${detector})${path ? ` in ${path}` : ""}`
  );
  const more = found.length - places.length;
  return `Found: ${places.join(", ")}${more > 0 ? `, and ${more} more` : ""}`;
}

function whatToDo({ action, approval_id, retry_after_ms }: GovernanceDecision): string | undefined {
  if (action === "HOLD") {
    return `A person must approve it (approval ${approval_id}). Retry with the same arguments once they have`;
  }
  return retry_after_ms === undefined ? undefined : `Retry in ${Math.ceil(retry_after_ms / 1000)} s`;
}

/** What a model is told of a decision that stops a call, a turn or a result. */
export function denialMessage(decision: GovernanceDecision): string {
  const tool = `tool ${JSON.stringify(decision.tool_name)}`;
  const what = decision.of_result
    ? `The result of ${tool} was withheld`
    : decision.tool_name === "*"
    ? `The turn of agent ${JSON.stringify(decision.agent_name)} was stopped`
    : `The call to ${tool} did not run`;
  const enforced = decision.findings.filter(({ would }) => would === undefined);
  const advice = new Set([
    whatWasFound(enforced),
    ...enforced.flatMap(({ detail, message }) => [detail, message]),
    whatToDo(decision),
  ]);
  const why = decision.reason_codes.join(", ");
  const sentences = [...advice].flatMap((text) => text ? sentence(text) : []);
  return [`[GOVERNANCE DENIED] ${what}: ${why} (decision ${decision.decision_id}).`, ...sentences].join(" ");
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
