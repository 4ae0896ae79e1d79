// How decisions and receipts are made and counted.
import { fromUnits } from "../money.ts";
import type { DecisionAction, GovernanceDecision, Names, TEECReceipt, Verdict } from "../records.ts";
import { denialMessage } from "../refusal.ts";
import type { Books } from "./books.ts";
import { copyOf } from "./claim.ts";
import type { Ruling, Subject } from "./steps.ts";
import { OBSERVE_PASSTHROUGH, POLICY_ALLOW } from "./verdicts.ts";

const MAX_COUNTED_CODES = 100;
const MAX_CODE_LENGTH = 200;

export const ALLOWED: Ruling = { action: "ALLOW", allowed: true, verdict: POLICY_ALLOW };
export const OBSERVED: Ruling = { action: "ALLOW", allowed: true, verdict: OBSERVE_PASSTHROUGH };

/** Withholds a result, whatever the mode. */
export function withholding(verdict: Verdict): Ruling {
  return { action: "DENY", allowed: false, verdict, of_result: true };
}

/** What a mode makes of an objection. `OBSERVE` only ever meets faults, which it reports without denying. */
export function objection({ mode }: Pick<Subject, "mode">, verdict: Verdict, action: DecisionAction = "DENY"): Ruling {
  return { action: mode === "OBSERVE" ? "ALLOW" : action, allowed: mode !== "ENFORCE", verdict };
}

/** Gives a record the names that not every call has. Those that it lacks stay out of the record. */
export function addOptionalNames(record: Partial<Names>, { user_id, server_name, traceparent }: Names): void {
  if (traceparent !== undefined) record.traceparent = traceparent;
  if (user_id !== undefined) record.user_id = user_id;
  if (server_name !== undefined) record.server_name = server_name;
}

/** Who acted, for a record that is about no tool. */
export function speakerOf(names: Names): Omit<Names, "tool_name"> {
  const speaker = { agent_name: names.agent_name, session_id: names.session_id };
  addOptionalNames(speaker, names);
  return speaker;
}

/** A decision that shares its lists with its verdict, and so must not reach a caller, who may change it. */
export function sharingDecisionOf(
  subject: Subject,
  ruling: Ruling,
  now: number,
  charged = 0,
  spent = 0,
): GovernanceDecision {
  const { verdict } = ruling;
  const decision: GovernanceDecision = {
    decision_id: subject.decision_id,
    action: ruling.action,
    allowed: ruling.allowed,
    mode: subject.mode,
    agent_name: subject.agent_name,
    session_id: subject.session_id,
    tool_name: subject.tool_name,
    reason_codes: verdict.reason_codes,
    risk_score: verdict.risk_score,
    findings: verdict.findings,
    evaluation_time_ms: subject.evaluation_time_ms,
    cost_tracked: fromUnits(charged),
    cumulative_cost: fromUnits(spent),
    timestamp_ms: now,
  };
  addOptionalNames(decision, subject);
  if (subject.audit_fields !== undefined) decision.audit_fields = subject.audit_fields;
  if (ruling.of_result) decision.of_result = true;
  else if (subject.exempt_from !== undefined) decision.exempt_from = subject.exempt_from;
  if (ruling.approval_id !== undefined) decision.approval_id = ruling.approval_id;
  if (ruling.retry_after_ms !== undefined) decision.retry_after_ms = ruling.retry_after_ms;
  if (!ruling.allowed) decision.message = denialMessage(decision);
  return decision;
}

/** A decision for a caller. */
export const decisionOf: typeof sharingDecisionOf = (...parts) => copyOf(sharingDecisionOf(...parts));

/** Counts a decision and chains it. */
export function recordDecision(books: Books, decision: GovernanceDecision): void {
  const { head } = books;
  const decided = head.decided ??= {};
  decided[decision.action] = (decided[decision.action] ?? 0) + 1;
  if (decision.action === "DENY") {
    head.deny_count++;
    for (const code of decision.reason_codes.map((code) => code.slice(0, MAX_CODE_LENGTH))) {
      if (code in head.denials) head.denials[code]++;
      else if (Object.keys(head.denials).length < MAX_COUNTED_CODES) head.denials[code] = 1;
    }
  }
  books.record("decision", decision);
}

/** Makes and records a decision that charges nothing. */
export function decide(books: Books, subject: Subject, ruling: Ruling): GovernanceDecision {
  const decision = decisionOf(subject, ruling, books.now, 0, books.head.spent);
  recordDecision(books, decision);
  return decision;
}

/**
 * Records a call's one receipt, which sums up its decision and its result's, if that had one. It names the policy
 * that scanned the result and, if that was another, the one that admitted the call.
 */
export function issueReceipt(
  books: Books,
  call: GovernanceDecision,
  execution_outcome: TEECReceipt["execution_outcome"],
  policy_digest: string,
  result?: GovernanceDecision,
  admitted_under: string = policy_digest,
): TEECReceipt {
  const receipt: TEECReceipt = {
    receipt_id: `receipt-${call.decision_id}`,
    decision_id: call.decision_id,
    agent_name: call.agent_name,
    session_id: call.session_id,
    tool_name: call.tool_name,
    action: result?.action === "DENY" ? "DENY" : call.action,
    execution_outcome,
    reason_codes: result
      ? [...call.reason_codes.filter((code) => code !== POLICY_ALLOW.reason_codes[0]), ...result.reason_codes]
      : call.reason_codes.slice(),
    risk_score: Math.max(call.risk_score, result?.risk_score ?? 0),
    policy_digest,
    timestamp_ms: books.now,
  };
  addOptionalNames(receipt, call);
  if (admitted_under !== policy_digest) receipt.admitted_under = admitted_under;
  books.record("receipt", receipt);
  return receipt;
}
