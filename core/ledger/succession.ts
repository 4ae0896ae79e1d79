// What an edit does to limits. A new limit, the heir, has a gap in its count: the calls that came before it.
//
// - Where an older limit counted the very same calls, that count is the heir's past, and is added to its own.
// - Otherwise the limits that the edit changed are its predecessors. They go on counting, and can still refuse.
//
// This file notes both at each edit. `limits.ts` applies them to calls.
import { sha256 } from "../digest.ts";
import { GlobSet } from "../policy/glob.ts";
import { periodAt } from "../policy/periods.ts";
import type { Books } from "./books.ts";
import { type Count, type Counter, type Terms, TOTAL_SPEND } from "./steps.ts";
import { type Gap, type Lineage, NEVER, type Predecessor } from "./tables.ts";

/** This keeps a row within any store's limit. */
const MAX_ROW_LENGTH = 200_000;

/** The first of some items, for as long as they fit in a row. */
function fitting<Item>(items: readonly Item[]): Item[] {
  let room = MAX_ROW_LENGTH;
  return items.filter((item) => (room -= JSON.stringify(item).length + 1) >= 0);
}

function covers(wide: readonly string[] = ["*"], narrow: readonly string[] = ["*"]): boolean {
  const globs = new GlobSet(wide);
  return narrow.every((glob) => globs.findCover(glob) !== undefined);
}

/** Whether one counter has surely counted all that another would have. */
export function takesIn(wide: Counter, narrow: Counter): boolean {
  const [from, to] = [wide.entry, narrow.entry];
  return wide.lasts_ms >= narrow.lasts_ms && from.amount === to.amount &&
    (wide.per === "workspace" || wide.per === narrow.per) &&
    (from.period === undefined || (from.period === to.period && from.time_zone === to.time_zone)) &&
    ((from.when ?? from.unless) === undefined || (from.when === to.when && from.unless === to.unless)) &&
    covers(wide.tools, narrow.tools) && covers(from.agents, to.agents) && covers(from.servers, to.servers);
}

/** Rate limits stand in for rate limits, and budgets for budgets. */
export const isOfKind = (a: Counter, b: Counter): boolean => (a.unit === "calls") === (b.unit === "calls");

/** Where a predecessor goes on counting, so that its earlier count stays as the edit found it. */
export const continuationOf = ({ key, meaning, per }: Counter): Count => ({ key: `${key}+${meaning}`, per });

/** Counts that may be added up: each once, and with no more than a reader needs. */
export function distinct(counts: Count[]): Count[] {
  return [...new Map(counts.map(({ key, per, ring_size }) => [key, { key, per, ring_size }])).values()];
}

const nameOf = ({ entry }: Counter): string => sha256(JSON.stringify(entry)).slice(0, 16);
const shapeOf = ({ key, meaning, lasts_ms }: Counter): string => `${key} ${meaning} ${lasts_ms}`;

/** What is left of two lists once each counter has been paired off with one like it in the other. */
function unpaired(lists: (readonly Counter[])[], likeness: (counter: Counter) => string): Counter[][] {
  return lists.map((counters, side) => {
    const others = lists[1 - side].map(likeness);
    return counters.filter((counter) => {
      const place = others.indexOf(likeness(counter));
      if (place >= 0) others.splice(place, 1);
      return place < 0;
    });
  });
}

/** When the calls from before now will have left a counter's window or period. */
function endOf({ entry: { period, time_zone = "UTC" }, lasts_ms }: Counter, now: number): number {
  return period ? periodAt(period, time_zone, now).end_ms : Math.min(now + lasts_ms, NEVER);
}

const NONE: readonly never[] = [];

/** The gaps that are open. */
function openGaps({ tables, head, now }: Books): readonly Gap[] {
  return now < head.gaps_until_ms && tables.get("gaps", "")?.filter(({ until_ms }) => until_ms > now) || NONE;
}

export function gapOf(books: Books, counter: Counter): Gap | undefined {
  return openGaps(books).find(({ key }) => key === counter.key);
}

/** The predecessors that stand in for any of some gaps. */
export function predecessorsOf(books: Books, gaps = openGaps(books)): readonly Predecessor[] {
  if (gaps.length === 0) return NONE;
  const edits = new Set(gaps.flatMap((gap) => gap.edits));
  return edits.size > 0 && books.tables.get("predecessors", "")?.filter(({ edit }) => edits.has(edit)) || NONE;
}

function storeGaps({ tables, head }: Books, gaps: Gap[]): void {
  head.gaps_until_ms = Math.max(0, ...gaps.map(({ until_ms }) => until_ms));
  if (gaps.length > 0) tables.put("gaps", "", fitting(gaps));
}

/** Closes the gaps of the limits whose counts a reset has cleared. */
export function closeGaps(books: Books, isCleared: (gap: Gap) => boolean): void {
  storeGaps(books, openGaps(books).filter((gap) => !isCleared(gap)));
}

/**
 * The older limit whose count an heir carries on, if any: one with its `id`, or one of the same calls. Their counts are
 * added up, so they must never count a call twice, as they would if either were shared with a limit that stays.
 */
function forebearOf(heir: Counter, elders: Lineage[], [before, after]: Set<string>[]): Lineage | undefined {
  const isNamesake = ({ entry: { id }, unit, per }: Counter): boolean =>
    id !== undefined && id === heir.entry.id && unit === heir.unit && per === heir.per;
  const kin = elders.filter(({ counter: old }) =>
    old.key === heir.key ||
    ((old.meaning === heir.meaning || isNamesake(old)) && !after.has(old.key) && !before.has(heir.key))
  );
  return kin.find(({ counter }) => takesIn(counter, heir)) ?? kin[0];
}

/** Where format 1 counted a limit's calls, for as long as that matters. */
function ringOf({ head, now }: Books, { format_1_key: key, per, limit, lasts_ms }: Counter): Count[] {
  return key !== undefined && (head.upgraded_ms ?? -Infinity) + lasts_ms > now ? [{ key, per, ring_size: limit }] : [];
}

/** Stores the gaps that something stands in for, and the predecessors that some gap needs. */
function storeSuccession(books: Books, gaps: Gap[], predecessors: Predecessor[]): void {
  const needed = new Set(gaps.flatMap(({ edits }) => edits));
  const kept = predecessors.filter(({ edit }) => needed.has(edit));
  const known = new Set(kept.map(({ edit }) => edit));
  const trimmed = <Item extends Gap | Predecessor>(item: Item): Item => ({
    ...item,
    edits: item.edits.filter((edit) => known.has(edit)),
  });
  storeGaps(books, gaps.map(trimmed).filter(({ past, edits }) => past.length + edits.length > 0));
  if (kept.length > 0) books.tables.put("predecessors", "", fitting(kept.map(trimmed)));
}

function noteEdit(books: Books, before: readonly Counter[], after: readonly Counter[]): void {
  const { head, now } = books;
  const [changed, rewritten] = unpaired([before, after], nameOf);
  // A limit of which only the numbers have changed has missed nothing.
  const [gone, born] = unpaired([changed, rewritten], shapeOf);
  const keys = [before, after].map((counters) => new Set(counters.map(({ key }) => key)));
  const gaps = new Map(openGaps(books).map((gap) => [gap.key, gap]));
  const lineageOf = (counter: Counter): Lineage => {
    const { past = [], edits = [] } = gaps.get(counter.key) ?? {};
    return { counter, past, edits };
  };
  const standing = predecessorsOf(books);
  const retired = changed.map((counter) => ({ ...lineageOf(counter), name: nameOf(counter), edit: head.seq }));
  const ancestry = [head.seq, ...retired.flatMap(({ edits }) => edits)];
  const elders = gone.map(lineageOf);

  // Limits that share a key share a gap, in which the longest window has the last word.
  for (const heir of born.sort((a, b) => a.lasts_ms - b.lasts_ms)) {
    if (heir.key === TOTAL_SPEND) continue;
    // An edit that is taken back finds its old limit still counting.
    const revived = standing.filter(({ counter }) => counter.meaning === heir.meaning)
      .map((old) => ({ ...old, past: [...old.past, continuationOf(old.counter)] }));
    const forebear = forebearOf(heir, [...revived, ...elders], keys);
    const isBlind = !(forebear && takesIn(forebear.counter, heir)) && gone.some((old) => isOfKind(old, heir));
    const own = lineageOf(heir);
    const past = forebear
      ? [...forebear.past, forebear.counter]
      : keys[0].has(heir.key)
      ? own.past
      : ringOf(books, heir);
    const isShared = after.some((other) => other !== heir && other.key === heir.key);
    gaps.set(heir.key, {
      key: heir.key,
      unit: heir.unit,
      past: distinct(past).filter(({ key }) => key !== heir.key),
      edits: [...new Set([...isShared ? own.edits : [], ...forebear?.edits ?? [], ...isBlind ? ancestry : []])],
      opened_ms: now,
      opened_seq: head.seq,
      until_ms: Math.max(endOf(heir, now), isShared && gaps.get(heir.key)?.until_ms || 0),
      // Each call that ran has left an entry in the chain.
      most_missed: { calls: head.seq, cost: head.spent, amount: NEVER }[heir.unit],
    });
  }
  // A limit that goes a second time stands for its earlier self, or policies that take turns would pile them up.
  const names = new Set(retired.map(({ name }) => name));
  const others = standing.filter(({ name }) => !names.has(name));
  storeSuccession(books, [...gaps.values()].filter(({ key }) => keys[1].has(key)), [...retired, ...others]);
}

/** Notes the policy that decides this command. Each policy gets one entry in the chain, however they alternate. */
export function notePolicy(books: Books, { policy_digest, counters }: Terms): void {
  const { head, tables } = books;
  if (policy_digest === head.policy_digest) return;
  const limits = fitting(counters);
  noteEdit(books, tables.get("known_policy", head.policy_digest)?.limits ?? [], limits);
  head.policy_digest = policy_digest;
  books.saveHead();
  if (tables.get("known_policy", policy_digest) !== undefined) return;
  books.record("policy", { policy_digest, timestamp_ms: books.now });
  tables.put("known_policy", policy_digest, { seq: head.seq, limits });
}
