// A sliding window is a log of admission times: a call fits if the time `max_calls` back has left the window. The log
// is stored in pages, so a check costs the same however large the limit, and it knows nothing of the limit's numbers.
import type { Names } from "../records.ts";
import type { Books } from "./books.ts";
import type { Counter, Objection, RateStep } from "./steps.ts";
import { ancestorsOf, limitOn, ownerOf } from "./succession.ts";
import type { RateLog } from "./tables.ts";

const PAGE_SIZE = 128;

/** Clocks that differ by less than this, or than the window, are taken to be those of different machines. */
const MOST_SKEW_MS = 60_000;

const keyOf = (counter: Counter, names: Names): string => `${counter.key}:${ownerOf(counter, names)}`;

function timeAt(books: Books, key: string, log: RateLog | undefined, index: number): number {
  if (log === undefined || index < 0) return -Infinity;
  const paged = log.count - log.times.length;
  if (index >= paged) return log.times[index - paged] - log.offset_ms;
  const page = books.find("rate_page", `${Math.floor(index / PAGE_SIZE)}/${key}`);
  return (page?.times[index % PAGE_SIZE] ?? -Infinity) - log.offset_ms;
}

/** The time so many calls back in format 1's ring, which had a place for each call that fits. */
function ringTime(books: Books, counter: Counter, names: Names, back: number): number {
  if (back < 1 || back > counter.limit) return -Infinity;
  const key = counter.per === "workspace" ? counter.key : keyOf(counter, names);
  const place = ((books.find("window", key)?.next ?? 0) + counter.limit - back) % counter.limit;
  const page = books.find("window", place < PAGE_SIZE ? key : `${Math.floor(place / PAGE_SIZE)}/${key}`);
  return page?.times[place % PAGE_SIZE] ?? -Infinity;
}

/**
 * Fits a log to the clock and the window, where either has changed. After the clock has stepped back, the log goes on
 * from its newest time, so that its times neither stay in the future nor count for less.
 */
function adjust(books: Books, key: string, log: RateLog, window_ms: number): void {
  const newest = log.times.at(-1)!;
  const hasSteppedBack = newest - books.now > Math.max(window_ms, MOST_SKEW_MS);
  const offset_ms = hasSteppedBack ? Math.max(log.offset_ms, newest - books.now) : 0;
  if (offset_ms === log.offset_ms && window_ms <= log.window_ms) return;
  log.offset_ms = offset_ms;
  log.window_ms = Math.max(log.window_ms, window_ms);
  log.expires_ms = Math.max(log.expires_ms, newest + log.window_ms);
  books.tables.put("rate", key, log);
}

/** The time of the call that must have left the window before `limit` has room. */
function timeBack(books: Books, counter: Counter, names: Names, limit: number, window_ms: number): number {
  const key = keyOf(counter, names);
  const log = books.find("rate", key);
  if (log) adjust(books, key, log, window_ms);
  return timeAt(books, key, log, (log?.count ?? 0) - limit);
}

export function overRate(books: Books, { counter, verdict }: RateStep, names: Names): Objection | undefined {
  const { limit, lasts_ms } = counter;
  let time = timeBack(books, counter, names, limit, lasts_ms);
  for (const ancestor of ancestorsOf(books, counter, names)) {
    // Nothing is added to a ring, so its calls come before all those of the log.
    const logged = ancestor.is_format_1 && (books.find("rate", keyOf(counter, names))?.count ?? 0);
    const inherited = logged === undefined
      ? timeBack(books, ancestor, names, limitOn(ancestor, counter), lasts_ms)
      : ringTime(books, ancestor, names, limit - logged);
    time = Math.max(time, inherited);
  }
  const wait_ms = time + lasts_ms - books.now;
  return wait_ms > 0 ? { verdict, retry_after_ms: wait_ms } : undefined;
}

export function hasRoomForSlot({ tables }: Books, { counter }: RateStep, names: Names): boolean {
  return tables.hasRoom("rate") || tables.get("rate", keyOf(counter, names)) !== undefined;
}

/** Logs an admitted call. With `isLogged`, another limit on the same counter has, and only the window is noted. */
export function takeSlot(books: Books, counter: Counter, names: Names, isLogged: boolean): void {
  const key = keyOf(counter, names);
  const { epoch } = books.head;
  const log = books.find("rate", key) ?? { epoch, expires_ms: 0, count: 0, times: [], window_ms: 0, offset_ms: 0 };
  // A slow clock must neither put the log out of order nor end it early.
  const time = Math.max(books.now + log.offset_ms, log.times.at(-1) ?? -Infinity);
  log.window_ms = Math.max(log.window_ms, counter.lasts_ms);
  log.expires_ms = time + log.window_ms;
  if (!isLogged) {
    if (log.times.length === PAGE_SIZE) {
      const page = { epoch, expires_ms: log.expires_ms, times: log.times };
      books.keep("rate_page", `${log.count / PAGE_SIZE - 1}/${key}`, page);
      log.times = [];
    }
    log.times.push(time);
    log.count++;
  }
  books.keep("rate", key, log);
}
