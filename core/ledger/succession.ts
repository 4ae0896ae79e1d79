// What an edit does to limits. A new limit, the heir, has a gap in its count: the calls that came before it.
//
// - Where an older limit counted the very same calls, that count is the heir's past, and is added to its own.
// - Otherwise it has missed the calls of the old policy. The limits of that policy which this edit changes, or a later
//   one removes, are its predecessors. They go on counting, and can still refuse.
//
// This file notes both at each edit. `limits.ts` applies them to calls.
import { sha256 } from "../digest.ts";
import { groupBy } from "../group-by.ts";
import { GlobSet } from "../policy/glob.ts";
import { periodAt } from "../policy/periods.ts";
import type { Books } from "./books.ts";
import { openGaps, predecessorsOf, standingFor, storeGaps } from "./gaps.ts";
import { ringFinder } from "./rings.ts";
import { spentSince } from "./spend.ts";
import { type BudgetStep, type Count, type Counter, type LimitStep, type Terms, TOTAL_SPEND } from "./steps.ts";
import { type Gap, type Lineage, NEVER, type Predecessor } from "./tables.ts";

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
export const kindOf = ({ unit }: Counter): LimitStep["kind"] => unit === "calls" ? "rate" : "budget";

/** Where a predecessor goes on counting, so that its earlier count stays as the edit found it. */
export const continuationOf = ({ key, meaning, per }: Counter): Count => ({ key: `${key}+${meaning}`, per });

/** Counts that may be added up: each once, and with no more than a reader needs. */
export function distinct(counts: Count[]): Count[] {
  return [...new Map(counts.map(({ key, per, rings, tally }) => [key, { key, per, rings, tally }])).values()];
}

const nameOf = ({ entry }: Counter): string => sha256(JSON.stringify(entry)).slice(0, 16);
const shapeOf = ({ key, meaning, lasts_ms }: Counter): string => `${key} ${meaning} ${lasts_ms}`;

/** What is left of two lists once each counter has been paired off with one like it in the other. */
function unpaired(lists: (readonly Counter[])[], likeness: (counter: Counter) => string): Counter[][] {
  return lists.map((counters, side) => {
    const others = groupBy(lists[1 - side], likeness);
    return counters.filter((counter) => others.get(likeness(counter))?.pop() === undefined);
  });
}

function periodOf({ entry: { period, time_zone = "UTC" } }: Counter, now: number): BudgetStep["period"] {
  return period && periodAt(period, time_zone, now);
}

/** What two limits have in common if one may carry on the other's count: its place, its calls, or its `id`. */
function kinshipsOf({ key, meaning, entry: { id }, unit, per }: Counter): string[] {
  return id === undefined ? [key, meaning] : [key, meaning, `${id} ${unit} ${per}`];
}

/** Looks up the limits that are akin to one, in the order given. */
function kinFinder<Elder extends Lineage>(elders: readonly Elder[]): (heir: Counter) => Elder[] {
  const ties = elders.flatMap(({ counter }, place) => kinshipsOf(counter).map((kinship) => ({ kinship, place })));
  const byKinship = groupBy(ties, ({ kinship }) => kinship);
  return (heir) =>
    kinshipsOf(heir).flatMap((kinship) => byKinship.get(kinship) ?? []).sort((a, b) => a.place - b.place)
      .map(({ place }) => elders[place]);
}

/**
 * The one of its kin whose count an heir carries on, if any. Their counts are added up, so they must never count a call
 * twice, as they would if either were shared with a limit that stays.
 */
function forebearOf(heir: Counter, kin: Lineage[], [before, after]: Map<string, Counter[]>[]): Lineage | undefined {
  const apart = kin.filter(({ counter: { key } }) => key === heir.key || !(after.has(key) || before.has(heir.key)));
  return apart.find(({ counter }) => takesIn(counter, heir)) ?? apart[0];
}

const union = (...lists: (readonly string[])[]): string[] => [...new Set(lists.flat())];

const limitsOf = ({ tables }: Books, digest: string): readonly Counter[] =>
  tables.get("known_policy", digest)?.limits ?? [];

/**
 * The predecessors, once the limits that an edit has changed have joined them. One that is `gone` stands for each
 * policy that it was part of. One with new numbers stands only for the last, so that a raise ends an earlier wait.
 */
function retire(
  books: Books,
  previous: string,
  changed: Lineage[],
  gone: Set<Counter>,
  standing: readonly Predecessor[],
): Predecessor[] {
  const earlier = union(...standing.map(({ policies }) => policies))
    .map((digest) => ({ digest, shapes: new Set(limitsOf(books, digest).map(shapeOf)) }));
  const predecessors = new Map(standing.map((old) => [old.name, old]));
  for (const lineage of changed) {
    const { counter } = lineage;
    const name = nameOf(counter);
    const partOf = earlier.filter(({ shapes }) => gone.has(counter) && shapes.has(shapeOf(counter)));
    // A limit that goes a second time stands for its earlier self, or policies that take turns would pile them up.
    const policies = union([previous], partOf.map(({ digest }) => digest), predecessors.get(name)?.policies ?? []);
    predecessors.set(name, { ...lineage, name, policies, retired_seq: books.head.seq });
  }
  return [...predecessors.values()];
}

/** Adds to each gap what its predecessors had missed in their turn, and drops the policies that have none. */
function deepened(gaps: Gap[], predecessors: Predecessor[]): Gap[] {
  const behind = new Map<string, string[]>();
  for (const { policies, missed } of predecessors) {
    for (const digest of policies) behind.set(digest, union(behind.get(digest) ?? [], missed));
  }
  return gaps.map((gap) => {
    const missed = new Set(gap.missed);
    // The loop also visits what it adds.
    for (const digest of missed) for (const further of behind.get(digest) ?? []) missed.add(further);
    return { ...gap, missed: [...missed].filter((digest) => behind.has(digest)) };
  });
}

function legacyOf(
  books: Books,
  terms: Terms,
  previous: string,
  others: string[],
): { gaps: Gap[]; predecessors: Predecessor[] } {
  const { head, now } = books;
  const lists = [limitsOf(books, previous), terms.counters];
  const [changed, rewritten] = unpaired(lists, nameOf);
  // A limit of which only the numbers have changed has missed nothing.
  const [gone, born] = unpaired([changed, rewritten], shapeOf);
  const [before, after] = lists.map((counters) => groupBy(counters, ({ key }) => key));
  const elsewhere = new Set(others.flatMap((digest) => limitsOf(books, digest).map(({ key }) => key)));
  const gaps = new Map(openGaps(books).map((gap) => [gap.key, gap]));
  const lineageOf = (counter: Counter): Lineage => {
    const { past = [], missed = [] } = gaps.get(counter.key) ?? {};
    return { counter, past, missed };
  };
  const standing = predecessorsOf(books, openGaps(books));
  const predecessors = retire(books, previous, changed.map(lineageOf), new Set(gone), standing);
  const [standingKin, goneKin] = [kinFinder(standing), kinFinder(gone.map(lineageOf))];
  const goneKinds = new Set(gone.map(kindOf));
  const ringsOf = ringFinder(books, terms);

  // Limits that share a key share a gap, in which the longest window has the last word.
  for (const heir of born.sort((a, b) => a.lasts_ms - b.lasts_ms)) {
    if (heir.key === TOTAL_SPEND) continue;
    // An edit that is taken back finds its old limit still counting.
    const revived = standingKin(heir).filter(({ counter }) => counter.meaning === heir.meaning)
      .map((old) => ({ ...old, past: [...old.past, continuationOf(old.counter)] }));
    const forebear = forebearOf(heir, [...revived, ...goneKin(heir)], [before, after]);
    const isBlind = !(forebear && takesIn(forebear.counter, heir)) && goneKinds.has(kindOf(heir));
    const own = lineageOf(heir);
    const { start_ms = -Infinity, end_ms = Math.min(now + heir.lasts_ms, NEVER) } = periodOf(heir, now) ?? {};
    const spent = spentSince(books, start_ms);
    // The workspace's total goes on growing, so it is handed down as it stands.
    const handedDown = (count: Count): Count =>
      count.key === TOTAL_SPEND ? { ...count, tally: { units: spent, round: head.spend_round, last_ms: now } } : count;
    const past = forebear
      ? [...forebear.past, handedDown(forebear.counter)]
      : before.has(heir.key)
      ? own.past
      : ringsOf(heir);
    const isShared = after.get(heir.key)!.length > 1 || elsewhere.has(heir.key);
    gaps.set(heir.key, {
      key: heir.key,
      unit: heir.unit,
      past: distinct([...elsewhere.has(heir.key) ? own.past : [], ...past]).filter(({ key }) => key !== heir.key),
      missed: union(isShared ? own.missed : [], forebear?.missed ?? [], isBlind ? [previous] : []),
      opened_ms: now,
      opened_seq: head.seq,
      until_ms: Math.max(end_ms, isShared && gaps.get(heir.key)?.until_ms || 0),
      // Each call that ran has left an entry in the chain.
      most_missed: { calls: head.seq, cost: spent, amount: NEVER }[heir.unit],
    });
  }
  const open = deepened([...gaps.values()].filter(({ key }) => after.has(key) || elsewhere.has(key)), predecessors)
    .filter(({ past, missed }) => past.length + missed.length > 0);
  return { gaps: open, predecessors: standingFor(open, predecessors) };
}

/** @throws if the store cannot take all that it must remember of limits. To keep only some would empty the others. */
function requireRoom({ tables: { max_write_length } }: Books, rows: object): void {
  if (max_write_length === undefined || JSON.stringify(rows).length <= max_write_length) return;
  throw new Error(
    "This policy's rate limits and budgets, with those that edits have replaced, are more than the store can hold. " +
      "Have fewer, or change fewer at once.",
  );
}

/**
 * Notes the gaps and the predecessors that there are once a policy has replaced another.
 *
 * @param previous The digest of that policy.
 * @param others Those of the policies that other gates go on with.
 */
export function succeed(books: Books, terms: Terms, previous: string, others: string[]): void {
  const { gaps, predecessors } = legacyOf(books, terms, previous, others);
  const isKnown = books.tables.get("known_policy", terms.policy_digest) !== undefined;
  requireRoom(books, [gaps, predecessors, isKnown || terms.counters]);
  storeGaps(books, gaps);
  if (predecessors.length > 0) books.tables.put("predecessors", "", predecessors);
}
