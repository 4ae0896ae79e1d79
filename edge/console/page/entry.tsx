// One entry of the audit log, as a row of the activity or of a session's timeline.
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { type AuditEntry, entryKey, outcomeOf } from "../../../core/audit/mod.ts";
import type { Finding, GovernanceDecision } from "../../../core/mod.ts";
import { describeReason } from "../reasons.ts";
import type { Answered } from "./api.ts";
import { formatAmount, formatTime } from "./format.ts";
import { Badge, OUTCOMES, ToActivity, ToSession } from "./parts.tsx";

import { Value } from "./value.tsx";

const SCOPES = { session: " for the session", always: " for good" };

export function describeAnswer({ approved, remember, by, timestamp_ms }: Answered): string {
  const scope = remember ? SCOPES[remember] : "";
  return `${approved ? "Approved" : "Rejected"}${scope} by ${by}, ${formatTime(timestamp_ms)}`;
}

/** What a budget is called, since one reason code stands for them all. */
export function budgetName(finding: Finding): string {
  if (finding.policy === "budget_limit") return "The workspace’s budget";
  return finding.policy === "cost_limit" ? "The session’s cost limit" : `The budget “${entryKey(finding)}”`;
}

/** A decision's or a hold's reasons, in words. */
export function describeReasons({ reason_codes, findings }: Pick<GovernanceDecision, "reason_codes" | "findings">) {
  const budget = findings.find(({ policy }) => /^budget|^cost_limit/.test(policy));
  const describe = (code: string) =>
    code === "BUDGET_EXCEEDED" && budget ? `${budgetName(budget)} has no room for the call` : describeReason(code);
  return [...new Set(reason_codes.map(describe))].join(". ");
}

/** Its label, and what happened. */
function describeEvent({ kind, record }: Exclude<AuditEntry, { kind: "decision" | "receipt" }>): [string, string] {
  const spaced = (change = "first used") => change.replace("_", " ");
  switch (kind) {
    case "approval":
      return [record.approved ? "Approved" : "Rejected", describeAnswer(record)];
    case "freeze":
      return record.frozen ? ["Frozen", "Frozen"] : ["Unfrozen", "Unfrozen"];
    case "charge":
      return ["Charge", record.model ? `Tokens of ${record.model}` : "A cost that the host reported"];
    case "turn":
      return ["Turn", "The user spoke"];
    case "taint":
      return ["Tainted", "The session read untrusted content"];
    case "forget":
      return ["Withdrawn", "A remembered destination was withdrawn"];
    case "clear":
      return ["Cleared", "The session was cleared"];
    case "key":
      return ["Key", `The ${record.role ?? "agent"} key ${record.name ?? record.key_id} was ${record.change}`];
    case "policy":
      return ["Policy", `Policy ${record.policy_digest.slice(0, 12)}: ${spaced(record.change)}`];
    case "login":
      return ["Login", `${record.server_name}: ${spaced(record.change)}`];
    case "reset":
      return ["Reset", record.only ? "Spend was reset" : "Spend, counts, sessions and freezes were reset"];
    case "prune":
      return ["Pruned", `The entries up to ${record.pruned_seq} were deleted`];
  }
}

function summaryOf(entry: AuditEntry, answer?: Answered): [badge: VNode, words: string] {
  const { kind, record } = entry;
  if (kind !== "decision" && kind !== "receipt") {
    const [label, words] = describeEvent(entry);
    return [<Badge key="">{label}</Badge>, record.by && kind !== "approval" ? `${words} by ${record.by}` : words];
  }
  const [label, tone] = OUTCOMES[kind === "receipt" ? record.execution_outcome : outcomeOf(record, record.findings)];
  const reasons = describeReasons({ findings: [], ...record });
  const isByAnswer = "approval_id" in record && /^(POLICY_ALLOW|APPROVAL_REJECTED)$/.test(record.reason_codes[0]);
  const answered = answer ? describeAnswer(answer) : "A person answered its hold";
  return [<Badge key="" tone={tone}>{label}</Badge>, isByAnswer ? answered : reasons];
}

/** `children` are notes to show under its words. */
export function EntryRow(
  { entry, answer, children }: { entry: AuditEntry; answer?: Answered; children?: ComponentChildren },
): VNode {
  const [isOpen, setOpen] = useState(false);
  const record = entry.record as Partial<GovernanceDecision> & { timestamp_ms: number; cost?: number };
  const { agent_name: agent, session_id, tool_name, timestamp_ms, cost = record.cost_tracked } = record;
  const [badge, words] = summaryOf(entry, answer);
  return (
    <li class="entry">
      <time class="muted">{formatTime(timestamp_ms)}</time>
      <span>{badge}</span>
      <span>{agent && <ToActivity filters={{ agent }}>{agent}</ToActivity>}</span>
      <span class="session gist">{session_id && <ToSession name={session_id} />}</span>
      <code>{tool_name === "*" ? "" : tool_name}</code>
      <div class="words">
        <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>{words}</button>
        {children}
      </div>
      <span class="cost muted">{cost ? formatAmount(cost) : ""}</span>
      {isOpen && <Value of={{ seq: entry.seq, ...record }} />}
    </li>
  );
}
