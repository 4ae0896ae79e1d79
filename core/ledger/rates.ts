// A sliding window is a log of admission times: a call fits if the time `max_calls` back has left the window. The log
// is stored in pages, so a check costs the same however large the limit, and it knows nothing of the limit's numbers.
import type { Names } from "../records.ts";
import type { Books } from "./books.ts";
import { ringTime } from "./rings.ts";
import { type Count, type Counter, keyOf, type Objection, type RateStep } from "./steps.ts";
import type { RateLog } from "./tables.ts";

const PAGE_SIZE = 128;

/** Clocks that differ by less than this, or than the window, are taken to be those of different machines. */
const MOST_SKEW_MS = 60_000;

function timeAt(books: Books, key: string, log: RateLog | undefined, index: number): number {
  if (log === undefined || index < 0) return -Infinity;
  const paged = log.count - log.times.length;
  if (index >= paged) return log.times[index - paged] - log.offset_ms;
  const page = books.find("rate_page", `${Math.floor(index / PAGE_SIZE)}/${key}`);
  return (page?.times[index % PAGE_SIZE] ?? -Infinity) - log.offset_ms;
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

/** The time of the call that is so many back. */
function timeBack(books: Books, counter: Count, names: Names, back: number, window_ms: number): number {
  if (counter.rings) return Math.max(...counter.rings.map((ring) => ringTime(books, ring, names, back)));
  const key = keyOf(counter, names);
  const log = books.find("rate", key);
  if (log) adjust(books, key, log, window_ms);
  return timeAt(books, key, log, (log?.count ?? 0) - back);
}

/** How many of a log's calls are in the window, given that it is fewer than `tooMany`. */
function callsInWindow(books: Books, counter: Count, names: Names, tooMany: number, window_ms: number): number {
  let calls = 0;
  while (calls + 1 < tooMany) {
    const back = Math.floor((calls + tooMany) / 2);
    if (timeBack(books, counter, names, back, window_ms) + window_ms > books.now) calls = back;
    else tooMany = back;
  }
  return calls;
}

/** The objection of a limit whose calls lie in the logs of `counts`, of which the oldest comes first. */
export function overRate(books: Books, step: RateStep, names: Names, counts: Count[]): Objection | undefined {
  const { counter: { limit, lasts_ms }, verdict } = step;
  for (let index = counts.length - 1, room = limit;; index--) {
    const wait_ms = timeBack(books, counts[index], names, room, lasts_ms) + lasts_ms - books.now;
    if (wait_ms > 0) return { verdict, retry_after_ms: wait_ms };
    if (index === 0) return undefined;
    room -= callsInWindow(books, counts[index], names, room, lasts_ms);
  }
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
