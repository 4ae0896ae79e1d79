// After the tool: the caller's copy of the decision is held against the ledger's, and the call is closed.
import type { GovernanceDecision, TEECReceipt } from "../records.ts";
import type { Books } from "./books.ts";
import { contradicts, copyOf, hasSameBasis } from "./claim.ts";
import { decide, issueReceipt, speakerOf, withholding } from "./decisions.ts";
import { taint, vouch } from "./flow.ts";
import { notePolicy } from "./holders.ts";
import { give, withdraw } from "./prerequisites.ts";
import { noteReader } from "./readers.ts";
import { hasRoomForSession, isTracked, noteRedaction, resumeSession } from "./sessions.ts";
import { noteSource } from "./sources.ts";
import type { Gleanings, Ruling, Subject, Terms } from "./steps.ts";
import type { OpenCall } from "./tables.ts";
import { fault } from "./verdicts.ts";

/** Output that has been inspected and waits to be released. */
export interface Arrival {
  subject: Subject;
  terms: Terms;
  /** What the scan came to, if it found anything. */
  review?: Ruling;
  /** Absent for output that does not taint. */
  gleanings?: Gleanings;
}

export interface Settlement extends Arrival {
  /** The caller's copy of the call's decision. */
  claimed: Partial<GovernanceDecision> & { decision_id: string };
  failed: boolean;
  /** The gate does not enforce, and let this call run although the ledger may not have opened it. */
  may_be_unknown: boolean;
}

export interface Settled {
  decision?: GovernanceDecision;
  receipt?: TEECReceipt;
  /** The caller's copy lacked something that bears on the scan. Nothing has changed: scan again, under this one. */
  rescan?: GovernanceDecision;
}

const withheld = (detail: string): Ruling => withholding(fault(detail));

export function closeCall({ tables }: Books, decisionId: string, { retry_key }: OpenCall): void {
  tables.delete("open", decisionId);
  if (retry_key && tables.get("retry", retry_key)?.decision_id === decisionId) tables.delete("retry", retry_key);
}

/** Notes what a session has read. Only the result of `call` can vouch or give. It gives false if there is no room. */
function absorb(books: Books, { subject, terms }: Arrival, gleanings: Gleanings, call?: OpenCall): boolean {
  const name = subject.session_id;
  if (!terms.keeps_sessions && !isTracked(books, name)) {
    noteReader(books, name);
    return true;
  }
  if (!hasRoomForSession(books, name)) return false;
  const session = resumeSession(books, name, terms);
  const isBelieved = !books.sender?.is_hearsay;
  const { tool_name } = subject;
  const beliefs = isBelieved ? gleanings.beliefs : gleanings.beliefs.map((belief) => ({ ...belief, whole: false }));
  if (taint(session, tool_name, beliefs)) {
    books.record("taint", { ...speakerOf(subject), tool_name, timestamp_ms: books.now });
  }
  if (gleanings.marks) noteSource(books, name, session, subject.tool_name, gleanings.marks);
  if (isBelieved && call?.echoes) vouch(books, name, session, gleanings, call.echoes);
  if (isBelieved && call && gleanings.given) give(books, name, session, gleanings.given);
  books.tables.put("session", name, session);
  return true;
}

/** Records what the scan found and, if the output passes, that the session has read it. */
export function receive(books: Books, arrival: Arrival, call?: OpenCall): GovernanceDecision | undefined {
  const { subject, gleanings } = arrival;
  const name = subject.session_id;
  let { review } = arrival;
  if (
    gleanings && review?.allowed !== false && !absorb(books, arrival, gleanings, call) && subject.mode === "ENFORCE"
  ) {
    review = withheld("The store is full of sessions");
  }
  // Even a result that is withheld takes back what it shows to be no longer so.
  if (gleanings?.withdrawn) withdraw(books, name, gleanings.withdrawn);
  if (review === undefined) return undefined;
  if (review.allowed && review.verdict.reason_codes.some((code) => code.startsWith("OUTPUT_REDACT"))) {
    noteRedaction(books, name);
  }
  return decide(books, subject, review);
}

export function settle(books: Books, settlement: Settlement): Settled {
  const { subject, terms, claimed, failed, may_be_unknown } = settlement;
  const refuse = (detail: string): Settled => ({ decision: decide(books, subject, withheld(detail)) });
  const call = books.tables.get("open", claimed.decision_id);
  if (call === undefined) {
    // The ledger believes only its own record, so a call that it never opened gets no receipt.
    if (may_be_unknown) return { decision: receive(books, settlement) };
    return refuse("The decision is unknown, was a denial, or is already completed");
  }
  if (contradicts(call.decision, claimed)) return refuse("The decision was altered");
  if (!hasSameBasis(call.decision, subject)) return { rescan: copyOf(call.decision) };

  notePolicy(books, terms);
  closeCall(books, claimed.decision_id, call);
  const decision = receive(books, settlement, call);
  const outcome = decision?.allowed === false ? "blocked" : failed ? "error" : "executed";
  const receipt = issueReceipt(books, call.decision, outcome, terms.policy_digest, decision, call.policy_digest);
  return { decision, receipt };
}
