import { DAY_MS } from "../time.ts";
import type { Books } from "./books.ts";
import { forgetReader, mayHaveRead } from "./readers.ts";
import { listRemembered } from "./remembered.ts";
import type { Terms } from "./steps.ts";
import type { Session, Taint } from "./tables.ts";

/** The session of calls that name none. Unrelated runs share it, so nothing of it outlives its idle time. */
const DEFAULT_SESSION = "default";

const TAINT_LASTS_MS = 365 * DAY_MS;
const REDACTION_LASTS_MS = 30 * DAY_MS;

/** The key of a row that a session keeps beside its own. */
export const sideKey = (part: string | number, session: string): string => `${part}:${session}`;

/** The taint that outlives an idle session. `taint` is there only if a rule has asked what it read. */
function lastingTaint(books: Books, name: string, session: Session | undefined): Taint | undefined {
  if (session?.taint === undefined || session.epoch !== books.head.epoch || name === DEFAULT_SESSION) return undefined;
  if (session.expires_ms + TAINT_LASTS_MS <= books.now) return undefined;
  return { first_source: session.first_source, taint: { ...session.taint } };
}

/** What a session has read, whether or not it has been idle. */
export function taintOf(books: Books, name: string): Taint | undefined {
  const stored = books.tables.get("session", name);
  return books.live(stored) ?? lastingTaint(books, name, stored) ?? books.find("taint", name) ??
    (mayHaveRead(books, name) ? { first_source: "unknown" } : undefined);
}

/** Whether a rule, of this policy or another, has kept anything of a session. */
export function isTracked({ tables }: Books, name: string): boolean {
  return (tables.get("session", name) ?? tables.get("taint", name)) !== undefined;
}

export function hasRoomForSession({ tables }: Books, name: string): boolean {
  return tables.hasRoom("session") || tables.get("session", name) !== undefined;
}

/** Deletes what a session has stored beside its own row, and says how many rows that was. */
function deleteSideRows({ tables }: Books, name: string, { buckets, source_pages = 0 }: Session): number {
  for (const bucket of buckets) tables.delete("voucher", sideKey(bucket, name));
  for (let page = 0; page < source_pages; page++) tables.delete("source", sideKey(page, name));
  return buckets.length + source_pages;
}

/** Clears up after a session that has lapsed, and says how many rows went with it. */
export function retireSession(books: Books, name: string, session: Session): number {
  const taint = lastingTaint(books, name, session);
  if (taint) books.keep("taint", name, { ...taint, epoch: session.epoch, expires_ms: books.now + TAINT_LASTS_MS });
  return deleteSideRows(books, name, session);
}

/** The stored session, begun afresh if it has lapsed, with its idle time starting now. The caller stores it. */
export function resumeSession(books: Books, name: string, { session_idle_ms, tracks_flow }: Terms): Session {
  const stored = books.tables.get("session", name);
  let session = books.live(stored);
  if (session === undefined) {
    const { first_source, taint } = taintOf(books, name) ?? {};
    session = { epoch: books.head.epoch, expires_ms: 0, buckets: [], first_source, taint: taint && { ...taint } };
    if (books.now < books.head.gaps_until_ms) session.began_ms = books.now;
    if (stored) deleteSideRows(books, name, stored);
    else books.enqueue("session", name, books.now + session_idle_ms);
  }
  session.expires_ms = books.now + session_idle_ms;
  if (tracks_flow && session.first_source !== undefined) session.taint ??= {};
  return session;
}

/** Notes that a marker has stood in for something that the session read. */
export function noteRedaction(books: Books, name: string): void {
  const expires_ms = books.now + REDACTION_LASTS_MS;
  const known = books.find("redaction", name);
  if (known && known.expires_ms > expires_ms - DAY_MS) return;
  books.keep("redaction", name, { epoch: books.head.epoch, expires_ms });
}

/** Forgets all that the ledger knows of a session, and says whether there was anything. */
export function clearSession(books: Books, name: string): boolean {
  const { tables } = books;
  const remembered = listRemembered(books).filter(({ session_id }) => session_id === name);
  if (!taintOf(books, name) && !books.find("redaction", name) && remembered.length === 0) return false;
  const session = tables.get("session", name);
  if (session) deleteSideRows(books, name, session);
  for (const table of ["session", "taint", "redaction"] as const) tables.delete(table, name);
  for (const { id } of remembered) tables.delete("remembered", id);
  forgetReader(books, name);
  books.record("clear", { session_id: name, timestamp_ms: books.now });
  return true;
}
