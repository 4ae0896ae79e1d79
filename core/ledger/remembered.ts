// Destinations for which a person has vouched, in one session or for good.
import { sha256 } from "../digest.ts";
import type { ApprovalAnswer, Remembered } from "../records.ts";
import type { Books } from "./books.ts";
import { NEVER, type WaitingApproval } from "./tables.ts";

const MAX_LISTED = 5000;

const idOf = (hash: string, session?: string): string => session ? sha256(hash + session).slice(0, 24) : hash;

export function isRemembered(books: Books, session: string, hash: string): boolean {
  return (books.find("remembered", idOf(hash)) ?? books.find("remembered", idOf(hash, session))) !== undefined;
}

/** Vouches for the destinations that were at fault in a hold. One for a session lasts for `session_ms`. */
export function remember(books: Books, row: WaitingApproval, answer: ApprovalAnswer, session_ms: number): void {
  const session_id = answer.remember === "session" ? row.approval.session_id : undefined;
  row.destinations?.forEach((hash, index) => {
    const id = idOf(hash, session_id);
    const expires_ms = session_id ? books.now + session_ms : NEVER;
    const destination: Remembered = {
      id,
      value: row.approval.unvouched![index].value,
      by: answer.by,
      timestamp_ms: books.now,
      ...(session_id && { session_id, expires_ms }),
    };
    books.keep("remembered", id, { epoch: books.head.epoch, expires_ms, destination });
  });
}

export function listRemembered(books: Books): Remembered[] {
  return books.tables.keys("remembered", MAX_LISTED).flatMap((id) => {
    const row = books.find("remembered", id);
    return row ? { ...row.destination } : [];
  }).sort((a, b) => a.timestamp_ms - b.timestamp_ms);
}

export function forget(books: Books, id: string): boolean {
  if (books.find("remembered", id) === undefined) return false;
  books.tables.delete("remembered", id);
  books.record("forget", { id, timestamp_ms: books.now });
  return true;
}
