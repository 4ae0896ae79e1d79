// What an entry is filed under, and how a query is held against that.
import { toUnits } from "../money.ts";
import type { AuditEntry } from "./records.ts";
import type { DecisionAction, Finding, GovernanceDecision } from "../records.ts";
import { type AuditFilters, type AuditOutcome, VERDICT_FILTERS } from "./query.ts";
import { itemsOf } from "./query-fields.ts";

type VerdictFilter = typeof VERDICT_FILTERS[number];

/** What was decided, with nothing of whom it was about. A log has few different ones. */
export interface VerdictFacet {
  kind: AuditEntry["kind"];
  action?: DecisionAction;
  outcome?: AuditOutcome;
  reasons?: string[];
  /** The policy entries that objected, each with what its objection came to. */
  entries?: { key: string; has_id: boolean; outcome: AuditOutcome }[];
}

export interface Facets {
  agent?: string;
  session?: string;
  user?: string;
  server?: string;
  tool?: string;
  verdict: VerdictFacet;
  /** In money units. */
  cost?: number;
}

const WOULD = { DENY: "would_deny", HOLD: "would_hold" } as const;

/** Format 1 has no `of_result`, and says it only by a code or in the message. */
function isOfResult({ of_result, reason_codes, message }: GovernanceDecision): boolean {
  return of_result || reason_codes.some((code) => code.startsWith("OUTPUT_")) ||
    message?.startsWith("[GOVERNANCE DENIED] The result") === true;
}

/** `findings` are those in question: all of the decision's, or one entry's. */
export function outcomeOf(decision: GovernanceDecision, findings: Finding[]): AuditOutcome {
  const { action, allowed, reason_codes } = decision;
  const would = findings.map((finding) => finding.would);
  const isOnlyTried = would.length > 0 && !would.includes(undefined);
  if (isOfResult(decision)) {
    if (allowed ? would.includes("DENY") : isOnlyTried) return "would_withhold";
    if (action === "DENY") return allowed ? "would_withhold" : "withheld";
    return reason_codes.some((code) => code.startsWith("OUTPUT_REDACT")) ? "redacted" : "flagged";
  }
  if (isOnlyTried) return would.includes("DENY") ? "would_deny" : "would_hold";
  if (action === "ALLOW") return "allowed";
  return allowed ? WOULD[action] : action === "DENY" ? "denied" : "held";
}

/** What the filter `entry` calls the policy entry behind a finding. */
export const entryKey = ({ policy, policy_id, policy_index }: Finding): string =>
  policy_id ?? (policy_index === undefined ? policy : `${policy}#${policy_index}`);

function verdictOf({ kind, record }: AuditEntry): VerdictFacet {
  if (kind === "receipt") {
    return { kind, action: record.action, outcome: record.execution_outcome, reasons: record.reason_codes };
  }
  if (kind !== "decision") return { kind };
  const { action, reason_codes, findings } = record;
  const entries = [...new Set(findings.map(entryKey))].map((key) => {
    const own = findings.filter((finding) => entryKey(finding) === key);
    return { key, has_id: own[0].policy_id !== undefined, outcome: outcomeOf(record, own) };
  });
  return { kind, action, outcome: outcomeOf(record, findings), reasons: reason_codes, entries };
}

export function facetsOf(entry: AuditEntry): Facets {
  const record = entry.record as Partial<GovernanceDecision> & { cost?: number };
  const cost = record.cost_tracked ?? record.cost;
  return {
    agent: record.agent_name,
    session: record.session_id,
    user: record.user_id,
    server: record.server_name,
    tool: record.tool_name,
    verdict: verdictOf(entry),
    cost: cost ? toUnits(cost) : undefined,
  };
}

/** The keys under which a verdict counts, each with the outcome that it counts as there. */
export function keysOf(verdict: VerdictFacet, by: VerdictFilter): { key: string; outcome?: AuditOutcome }[] {
  const { outcome, reasons = [], entries = [] } = verdict;
  if (by === "entry") return entries;
  if (by === "policy_id") return entries.filter(({ has_id }) => has_id);
  if (by === "reason") return [...new Set(reasons)].map((key) => ({ key, outcome }));
  const key = verdict[by];
  return key === undefined ? [] : [{ key, outcome }];
}

export function meets(verdict: VerdictFacet, filters: AuditFilters): boolean {
  return VERDICT_FILTERS.every((name) => {
    if (filters[name] === undefined) return true;
    const wanted = name === "kind" || name === "outcome" ? itemsOf(filters[name]) : [filters[name]];
    return keysOf(verdict, name).some(({ key }) =>
      wanted.includes(key) || (name === "reason" && key.startsWith(`${filters.reason}:`))
    );
  });
}
