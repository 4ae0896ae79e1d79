import type { GovernanceDecision } from "../../../core/mod.ts";
import { describeFinding, describeReason } from "../reasons.ts";
import { element } from "./dom.ts";
import { formatAmount, formatTime } from "./format.ts";

/** What happened to the call, which under MONITOR is not what the policy said. */
function outcome({ action, allowed, reason_codes }: GovernanceDecision): string {
  if (action === "ALLOW") return reason_codes.includes("OUTPUT_REDACTED") ? "Redacted" : "Allowed";
  if (action === "DENY") return allowed ? "Would deny" : "Denied";
  return allowed ? "Would hold" : "Held";
}

function facts(decision: GovernanceDecision): HTMLElement {
  const rows: [string, string | undefined][] = [
    ["Codes", decision.reason_codes.join(", ")],
    ...decision.findings.map((finding): [string, string] => ["Finding", describeFinding(finding)]),
    ["Risk", String(decision.risk_score)],
    ["Session", decision.session_id],
    ["Decision", decision.decision_id],
    ["Approval", decision.approval_id],
    ["At", new Date(decision.timestamp_ms).toISOString()],
  ];
  const pairs = rows.flatMap(([term, text]) => text ? [element("dt", {}, term), element("dd", {}, text)] : []);
  return element("dl", {}, ...pairs);
}

export function decisionRow(decision: GovernanceDecision): HTMLElement {
  const { action, agent_name, tool_name, reason_codes, cost_tracked, timestamp_ms } = decision;
  const summary = element("summary", {}, reason_codes.map(describeReason).join(". "));
  const cells = [
    formatTime(timestamp_ms),
    element("span", { className: `badge ${action}` }, outcome(decision)),
    agent_name,
    tool_name === "*" ? element("i", {}, "a turn") : element("code", {}, tool_name),
    element("details", {}, summary, facts(decision)),
    cost_tracked > 0 ? formatAmount(cost_tracked) : "",
  ];
  return element("tr", {}, ...cells.map((content) => element("td", {}, content)));
}
