// Clears away what has expired, a little at a time, so that one command stays within any store's transaction limits.
import type { TEECReceipt } from "../records.ts";
import { dropApproval, MAX_APPROVALS } from "./approvals.ts";
import type { Books } from "./books.ts";
import { issueReceipt } from "./decisions.ts";
import { forgetVouchers } from "./sessions.ts";
import { closeCall } from "./settle.ts";

const ABANDONED_AFTER_MS = 86_400_000;
const ROWS_PER_TABLE = 20;
const VOUCHER_ROWS = 64;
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
  return ids.length < ROWS_PER_TABLE ? Infinity : books.now;
}

function dropLapsedRows(books: Books, queue: "session_due" | "due"): number {
  const { tables } = books;
  const keys = tables.keys(queue, ROWS_PER_TABLE);
  let next = keys.length < ROWS_PER_TABLE ? Infinity : books.now;
  let voucherRows = 0;
  for (const dueKey of keys) {
    const due = tables.get(queue, dueKey);
    if (due === undefined) continue;
    if (due.epoch === books.head.epoch && due.at_ms > books.now) return due.at_ms;
    if (voucherRows >= VOUCHER_ROWS) return books.now;
    tables.delete(queue, dueKey);
    const row = tables.get(due.table, due.key);
    if (row === undefined) continue;
    if (books.live(row)) {
      books.enqueue(due.table, due.key, row.expires_ms);
      next = Math.min(next, row.expires_ms);
      continue;
    }
    tables.delete(due.table, due.key);
    if ("buckets" in row) {
      forgetVouchers(books, due.key, row);
      voucherRows += row.buckets.length;
    }
  }
  return next;
}

function dropLapsedApprovals(books: Books): number {
  if (books.head.approval_count === 0) return Infinity;
  let next = Infinity;
  let dropped = 0;
  for (const key of books.tables.keys("approval", MAX_APPROVALS)) {
    const row = books.tables.get("approval", key);
    if (row === undefined) continue;
    if (books.live(row)) next = Math.min(next, row.expires_ms);
    else if (dropped++ < ROWS_PER_TABLE) dropApproval(books, key);
    else return books.now;
  }
  return next;
}

export function sweep(books: Books): { abandoned: TEECReceipt[]; next_ms: number | null } {
  const abandoned: TEECReceipt[] = [];
  const next = Math.min(
    closeAbandoned(books, abandoned),
    dropLapsedRows(books, "session_due"),
    dropLapsedRows(books, "due"),
    dropLapsedApprovals(books),
  );
  books.head.next_sweep_ms = Math.min(next, books.now + LONGEST_PAUSE_MS);
  // Only a write brings a workspace into being.
  if (books.tables.get("head", "") !== undefined) books.saveHead();
  return { abandoned, next_ms: next === Infinity ? null : next };
}
