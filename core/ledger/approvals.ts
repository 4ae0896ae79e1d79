import type { Approval, Verdict } from "../records.ts";
import type { Books } from "./books.ts";
import type { Command, Reply } from "./commands.ts";
import { addOptionalNames, ALLOWED, objection, type Ruling } from "./decisions.ts";
import { APPROVAL_REJECTED, fault } from "./verdicts.ts";

export const MAX_APPROVALS = 500;

/** An id is its row's key and a suffix, so that a stale answer cannot reach a later hold of the same call. */
const SUFFIX_LENGTH = 8;

export function dropApproval(books: Books, key: string): void {
  books.tables.delete("approval", key);
  books.head.approval_count--;
  books.saveHead();
}

/** What an approval is bound to. */
function bindingOf(books: Books, { subject, terms, hold }: Command<"admit">): string {
  const { agent_name, session_id, tool_name } = subject;
  return books.keyed(JSON.stringify([agent_name, session_id, tool_name, hold!.args_digest, terms.policy_digest]));
}

/** Removes the approval of a call that has run without it, so that it cannot let a second one through, and gives its id. */
export function withdrawApproval(books: Books, command: Command<"admit">): string | undefined {
  if (!command.hold) return undefined;
  const key = bindingOf(books, command);
  const waiting = books.tables.get("approval", key);
  const answered = books.live(books.tables.get("answer", key));
  if (waiting) dropApproval(books, key);
  if (answered) books.tables.delete("answer", key);
  return (books.live(waiting)?.approval ?? answered)?.approval_id;
}

/** What becomes of a held call: it uses up its approval, meets its rejection, or waits. */
export function resolveHold(
  books: Books,
  command: Command<"admit">,
  verdict: Verdict,
): Ruling & { approval?: Approval } {
  const { subject, terms, hold } = command;
  const { agent_name, session_id, tool_name } = subject;
  const key = bindingOf(books, command);
  const stored = books.tables.get("approval", key);
  const row = books.live(stored);
  const held = (approval: Approval) => ({
    ...objection(subject, verdict, "HOLD"),
    approval_id: approval.approval_id,
    approval: structuredClone(approval),
  });

  if (row) return held(row.approval);
  const answered = books.live(books.tables.get("answer", key));
  if (answered) {
    const { approved, approval_id } = answered;
    if (!approved) return { ...objection(subject, APPROVAL_REJECTED), approval_id };
    books.tables.delete("answer", key);
    return { ...ALLOWED, approval_id };
  }
  if (hold!.display === undefined) {
    return objection(
      subject,
      fault("The call needs approval, but its arguments are too large to show, or hold a cycle", "INPUT_TOO_LARGE"),
    );
  }
  if (stored === undefined && books.head.approval_count >= MAX_APPROVALS) {
    return objection(subject, fault(`The call needs approval, but ${MAX_APPROVALS} others already wait`));
  }
  const expires_ms = books.now + terms.approval_ttl_ms;
  const approval: Approval = {
    approval_id: key + subject.decision_id.slice(-SUFFIX_LENGTH),
    agent_name,
    session_id,
    tool_name,
    reason_codes: verdict.reason_codes,
    findings: verdict.findings,
    ...hold!.display,
    requested_ms: books.now,
    expires_ms,
  };
  addOptionalNames(approval, subject);
  if (stored === undefined) books.head.approval_count++;
  books.tables.put("approval", key, { epoch: books.head.epoch, expires_ms, approval });
  books.sweepBy(expires_ms);
  return held(approval);
}

export function listApprovals(books: Books): Reply<"approvals"> {
  const approvals = books.tables.keys("approval", MAX_APPROVALS).flatMap((key) => {
    const row = books.live(books.tables.get("approval", key));
    return row ? structuredClone(row.approval) : [];
  });
  return { approvals: approvals.sort((a, b) => a.requested_ms - b.requested_ms) };
}

export function answer(books: Books, { approval_id, approved, by }: Command<"answer">): Reply<"answer"> {
  const key = approval_id.slice(0, -SUFFIX_LENGTH);
  const row = /^[\da-f]{24}$/.test(key) ? books.live(books.tables.get("approval", key)) : undefined;
  if (row?.approval.approval_id !== approval_id) return { answered: false };
  const { agent_name, tool_name, requested_ms } = row.approval;
  // The copy of the arguments goes, and the agent gets as long to retry as the person had to answer.
  const expires_ms = books.now + row.expires_ms - requested_ms;
  dropApproval(books, key);
  books.tables.put("answer", key, { epoch: row.epoch, expires_ms, approval_id, approved });
  books.enqueue("answer", key, expires_ms);
  books.record("approval", { approval_id, agent_name, tool_name, approved, by, timestamp_ms: books.now });
  return { answered: true };
}
