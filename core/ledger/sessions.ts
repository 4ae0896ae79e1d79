import type { Books } from "./books.ts";
import type { Terms } from "./commands.ts";
import type { Session } from "./tables.ts";

export const voucherKey = (bucket: string, session: string): string => `${bucket}:${session}`;

export function liveSession(books: Books, name: string): Session | undefined {
  return books.live(books.tables.get("session", name));
}

export function hasRoomForSession({ tables }: Books, name: string): boolean {
  return tables.hasRoom("session") || tables.get("session", name) !== undefined;
}

/** Deletes what a session has stored beside its own row. */
export function forgetVouchers({ tables }: Books, name: string, { buckets }: Session): void {
  for (const bucket of buckets) tables.delete("voucher", voucherKey(bucket, name));
}

/** The session, begun afresh if it has lapsed, with its idle time starting now. The caller changes and saves it. */
export function resumeSession(books: Books, name: string, { session_idle_ms }: Terms): Session {
  const stored = books.tables.get("session", name);
  const expires_ms = books.now + session_idle_ms;
  if (stored === undefined) books.enqueue("session", name, expires_ms);
  else if (books.live(stored) === undefined) forgetVouchers(books, name, stored);
  else {
    stored.expires_ms = expires_ms;
    return stored;
  }
  return { epoch: books.head.epoch, expires_ms, spent: 0, voucher_count: 0, buckets: [] };
}
