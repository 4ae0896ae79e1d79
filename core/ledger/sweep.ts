// Clears away what has expired, a little at a time, so that one command stays within any store's transaction limits.
import type { TEECReceipt } from "../records.ts";
import { DAY_MS } from "../time.ts";
import { dropApproval, MAX_PLACES } from "./approvals.ts";
import type { Books } from "./books.ts";
import { issueReceipt } from "./decisions.ts";
import { retireSession } from "./sessions.ts";
import { closeCall } from "./settle.ts";
import { NEVER } from "./tables.ts";

const ABANDONED_AFTER_MS = DAY_MS;
const ROWS_PER_TABLE = 20;
const SESSIONS_SIDE_ROWS = 64;
const LONGEST_PAUSE_MS = 60_000;

// Each of these gives the time at which it next has work.

function closeAbandoned(books: Books, receipts: TEECReceipt[]): number {
  const ids = books.tables.keys("open", ROWS_PER_TABLE);
  for (const id of ids) {
    const call = books.tables.get("open", id);
    if (call === undefined) continue;
    const due_ms = call.decision.timestamp_ms + ABANDONED_AFTER_MS;
    if (due_ms > books.now) return due_ms;
    closeCall(books, id, call);
    receipts.push(issueReceipt(books, call.decision, "abandoned", call.policy_digest));
  }
  return ids.length < ROWS_PER_TABLE ? NEVER : books.now;
}

function dropLapsedRows(books: Books, queue: "session_due" | "due" | "late_due"): number {
  const { tables } = books;
  const keys = tables.keys(queue, ROWS_PER_TABLE);
  let next = keys.length < ROWS_PER_TABLE ? NEVER : books.now;
  let sideRows = 0;
  for (const dueKey of keys) {
    const due = tables.get(queue, dueKey);
    if (due === undefined) continue;
    if (due.epoch === books.head.epoch && due.at_ms > books.now) return due.at_ms;
    if (sideRows >= SESSIONS_SIDE_ROWS) return books.now;
    tables.delete(queue, dueKey);
    const row = tables.get(due.table, due.key);
    if (row === undefined) continue;
    if (books.live(row)) {
      books.enqueue(due.table, due.key, row.expires_ms);
      next = Math.min(next, row.expires_ms);
      continue;
    }
    tables.delete(due.table, due.key);
    if ("buckets" in row) sideRows += retireSession(books, due.key, row);
  }
  return next;
}

function dropLapsedApprovals(books: Books): number {
  const { head, tables, now } = books;
  if (head.approval_count === 0) return NEVER;
  if (head.next_approval_expiry_ms > now) return head.next_approval_expiry_ms;
  let [next, dropped] = [NEVER, 0];
  let places = 0;
  for (const key of tables.keys("approval", MAX_PLACES)) {
    const row = tables.get("approval", key);
    if (row === undefined) continue;
    if (books.live(row)) [next, places] = [Math.min(next, row.expires_ms), places + (row.places ?? 1)];
    else if (dropped++ < ROWS_PER_TABLE) dropApproval(books, key, row);
    else return now;
  }
  // The keys may miss an approval that commits together with this sweep, and the next one must then look again.
  head.next_approval_expiry_ms = places === head.approval_count ? next : now;
  return Math.min(next, places === head.approval_count ? NEVER : now + LONGEST_PAUSE_MS);
}

export function sweep(books: Books): { abandoned: TEECReceipt[]; next_ms: number | null } {
  const abandoned: TEECReceipt[] = [];
  const next = Math.min(
    closeAbandoned(books, abandoned),
    dropLapsedRows(books, "session_due"),
    dropLapsedRows(books, "due"),
    dropLapsedRows(books, "late_due"),
    dropLapsedApprovals(books),
  );
  books.head.next_sweep_ms = Math.min(next, books.now + LONGEST_PAUSE_MS);
  // Only a write brings a workspace into being.
  if (books.tables.get("head", "") !== undefined) books.saveHead();
  return { abandoned, next_ms: next === NEVER ? null : next };
}
