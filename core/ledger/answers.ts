// A person's side of a hold.
import type { Approval, ApprovalAnswer, ApprovalStatus } from "../records.ts";
import { dropApproval, MAX_PLACES, SUFFIX_LENGTH } from "./approvals.ts";
import type { Books } from "./books.ts";
import { addOptionalNames } from "./decisions.ts";
import { notePolicy } from "./holders.ts";
import { acceptChange } from "./pins.ts";
import { remember } from "./remembered.ts";
import type { EntryVersion, Terms } from "./steps.ts";
import type { Answer, WaitingApproval } from "./tables.ts";

/** An answer, with the policy of the gate that passes it on. */
export interface Answering extends ApprovalAnswer {
  approval_id: string;
  terms: Terms;
  entries: readonly EntryVersion[];
}

/** The key in an id. Text that is no id gives one that no row has. */
const keyIn = (id: string): string => /^[\da-f]{32}$/.test(id) ? id.slice(0, -SUFFIX_LENGTH) : "";

export function listApprovals(books: Books): Approval[] {
  return books.tables.keys("approval", MAX_PLACES).flatMap((key) => {
    const row = books.find("approval", key);
    return row ? structuredClone(row.approval) : [];
  }).sort((a, b) => a.requested_ms - b.requested_ms);
}

export function approvalStatus(books: Books, id: string): ApprovalStatus {
  const waiting = books.find("approval", keyIn(id))?.approval;
  const { agent_name, session_id } = waiting ?? {};
  if (waiting?.approval_id === id) return { status: "pending", agent_name, session_id };
  const answer = books.find("answer", keyIn(id));
  if (answer?.approval_id !== id) return { status: "unknown" };
  const status = answer.ended === "stale" ? "stale" : answer.approved ? "approved" : "rejected";
  return { status, agent_name: answer.agent_name, session_id: answer.session_id };
}

/**
 * Whether an entry that held a call has been edited since. Another holder's policy that the ledger knew before the hold
 * is no edit of the one that made it: the two share the ledger.
 */
function isStale(
  { tables, head }: Books,
  { held_by = [], seq, holder }: WaitingApproval,
  { terms, entries }: Answering,
): boolean {
  // Format 1 bound a hold to the whole policy.
  if (seq === undefined) return terms.format_1_digest !== head.format_1_digest;
  const mayShare = holder !== terms.holder || holder === "";
  if (mayShare && (tables.get("known_policy", terms.policy_digest)?.seq ?? Infinity) <= seq) {
    return false;
  }
  return held_by.some(({ name, digest }) =>
    entries.some((entry) => entry.name === name) && !entries.some((entry) => entry.digest === digest)
  );
}

/** Gives false if the approval is unknown, expired, already answered or stale. */
export function answer(books: Books, answering: Answering): boolean {
  const { approval_id, approved, by, terms } = answering;
  const key = keyIn(approval_id);
  const row = books.find("approval", key);
  if (row?.approval.approval_id !== approval_id) return false;
  const { agent_name, session_id, tool_name, requested_ms } = row.approval;
  // The copy of the arguments goes, and the agent gets as long to retry as the person had to answer.
  dropApproval(books, key, row);
  const expires_ms = books.now + row.expires_ms - requested_ms;
  const end = (ended?: Answer["ended"]): void => {
    const { epoch, held_by } = row;
    books.keep("answer", key, { epoch, expires_ms, approval_id, approved, held_by, ended, agent_name, session_id });
  };
  if (approved && isStale(books, row, answering)) {
    notePolicy(books, terms);
    end("stale");
    return false;
  }
  if (approved) acceptChange(books, row.approval);
  const scope = approved && row.destinations?.length ? answering.remember : undefined;
  if (scope) remember(books, row, answering, terms.session_idle_ms);
  // A retry that is no longer held would leave its approval unused, to outlast the withdrawal of what was remembered.
  end(scope && row.is_vouchable ? "used" : undefined);
  const names = { agent_name, session_id, tool_name };
  addOptionalNames(names, row.approval);
  books.record("approval", { approval_id, ...names, approved, by, remember: scope, timestamp_ms: books.now });
  return true;
}
