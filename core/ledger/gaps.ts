// The gaps in limits' counts, and the predecessors that stand in for them, as they are stored.
import type { Books } from "./books.ts";
import type { Counter, Terms } from "./steps.ts";
import type { Gap, Predecessor } from "./tables.ts";

const NONE: readonly never[] = [];

export function openGaps({ tables, head, now }: Books): readonly Gap[] {
  return now < head.gaps_until_ms && tables.get("gaps", "")?.filter(({ until_ms }) => until_ms > now) || NONE;
}

export function gapOf(books: Books, counter: Counter): Gap | undefined {
  return openGaps(books).find(({ key }) => key === counter.key);
}

/** Those of some predecessors that stand in for any of some gaps. */
export function standingFor(gaps: readonly Gap[], predecessors: readonly Predecessor[]): Predecessor[] {
  const missed = new Set(gaps.flatMap((gap) => gap.missed));
  return predecessors.filter(({ policies }) => policies.some((digest) => missed.has(digest)));
}

export function predecessorsOf(books: Books, gaps: readonly Gap[]): readonly Predecessor[] {
  if (gaps.every(({ missed }) => missed.length === 0)) return NONE;
  return standingFor(gaps, books.tables.get("predecessors", "") ?? NONE);
}

/** Those that stand in for one policy's limits. Another gate's calls are nothing to them. */
export function predecessorsUnder(books: Books, { counters }: Terms): readonly Predecessor[] {
  const gaps = openGaps(books);
  if (gaps.length === 0) return NONE;
  const keys = new Set(counters.map(({ key }) => key));
  return predecessorsOf(books, gaps.filter(({ key }) => keys.has(key)));
}

export function storeGaps({ tables, head }: Books, gaps: Gap[]): void {
  head.gaps_until_ms = gaps.reduce((latest, { until_ms }) => Math.max(latest, until_ms), 0);
  if (gaps.length > 0) tables.put("gaps", "", gaps);
}

/** Closes the gaps of the limits whose counts a reset has cleared. */
export function closeGaps(books: Books, isCleared: (gap: Gap) => boolean): void {
  storeGaps(books, openGaps(books).filter((gap) => !isCleared(gap)));
}
