// After the tool: the caller's copy of the decision is held against the ledger's, and the call is closed.
import type { GovernanceDecision } from "../records.ts";
import type { Books } from "./books.ts";
import { isSame } from "./claim.ts";
import type { Arrival, Command, Reply } from "./commands.ts";
import { decide, issueReceipt, type Ruling, withholding } from "./decisions.ts";
import { taint, unechoed, vouch } from "./flow.ts";
import { hasRoomForSession, resumeSession } from "./sessions.ts";
import type { OpenCall } from "./tables.ts";
import { fault } from "./verdicts.ts";

const withheld = (detail: string): Ruling => withholding(fault(detail));

export function closeCall({ tables }: Books, decisionId: string, { retry_key }: OpenCall): void {
  tables.delete("open", decisionId);
  if (retry_key && tables.get("retry", retry_key)?.decision_id === decisionId) tables.delete("retry", retry_key);
}

/** Records what the scan found and, if the output passes and `taints`, that the session has read it. */
function receive(books: Books, arrival: Arrival, taints: boolean, echoes?: string[]): GovernanceDecision | undefined {
  const { subject, terms } = arrival;
  const lessons = books.sender?.is_hearsay ? [] : arrival.lessons;
  const name = subject.session_id;
  let { review } = arrival;
  if (taints && review?.allowed !== false) {
    if (hasRoomForSession(books, name)) {
      const session = resumeSession(books, name, terms);
      taint(session, subject.tool_name, lessons);
      if (echoes) {
        for (const { scope, vouchers } of lessons) {
          vouch(books, name, session, scope, unechoed(books, vouchers, echoes));
        }
      }
      books.tables.put("session", name, session);
    } else if (subject.mode === "ENFORCE") review = withheld("The store is full of sessions");
  }
  return review && decide(books, subject, review);
}

export function settle(books: Books, command: Command<"settle">): Reply<"settle"> {
  const { subject, claimed, failed, may_be_unknown } = command;
  const call = books.tables.get("open", claimed.decision_id);
  if (call === undefined && !may_be_unknown) {
    return {
      decision: decide(books, subject, withheld("The decision is unknown, was a denial, or is already completed")),
    };
  }
  if (call !== undefined) {
    if (!isSame(call.decision, claimed)) {
      return { decision: decide(books, subject, withheld("The decision was altered")) };
    }
    closeCall(books, claimed.decision_id, call);
  }
  const decision = receive(books, command, true, call?.echoes);
  // The ledger believes only its own record, so a call that it never opened gets no receipt.
  if (call === undefined) return { decision };
  const outcome = decision?.allowed === false ? "blocked" : failed ? "error" : "executed";
  return { decision, receipt: issueReceipt(books, call.decision, outcome, call.policy_digest, decision) };
}

export function screen(books: Books, command: Command<"screen">): Reply<"screen"> {
  return { decision: receive(books, command, command.taints) };
}
