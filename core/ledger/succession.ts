// An edit can give a limit a new counter, the heir, which has a gap: it has not counted the calls that came before.
// This file notes each gap and what stands in for it. `limits.ts` applies that to calls.
import { sha256 } from "../digest.ts";
import { GlobSet } from "../policy/glob.ts";
import { periodAt } from "../policy/periods.ts";
import type { Books } from "./books.ts";
import { type Counter, type Terms, TOTAL_SPEND } from "./steps.ts";
import { type Gap, NEVER, type Succession } from "./tables.ts";

/** This keeps a row within any store's limit. */
const MAX_ROW_LENGTH = 200_000;

const NO_GAPS: Succession = { gaps: {}, predecessors: {} };

/** The first of some items, for as long as they fit in a row with what they bring. */
function fitting<Item>(items: readonly Item[], brings: (item: Item) => unknown = (item) => item): Item[] {
  let room = MAX_ROW_LENGTH;
  return items.filter((item) => (room -= JSON.stringify(brings(item)).length) >= 0);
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

/** Whether an old count is the heir's too: it is of the same calls, or the heir has its `id`. */
const isKin = (old: Counter, heir: Counter): boolean => old.meaning === heir.meaning || old.key === heir.key;

const nameOf = ({ key, entry }: Counter): string => sha256(key + JSON.stringify(entry)).slice(0, 16);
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

/** The names of a replaced limit, once for each count that it read, and of those that stood in for its own gap. */
function retire({ head }: Books, old: Counter, { gaps, predecessors }: Succession): string[] {
  const { twins = [], predecessors: older = [] } = gaps[old.key] ?? {};
  const counts = [old, ...twins.map(({ key, limit, is_format_1 }) => ({ ...old, key, limit, is_format_1 }))];
  for (const counter of counts) predecessors[nameOf(counter)] ??= { ...counter, removed_seq: head.seq };
  return [...older, ...counts.map(nameOf)];
}

/** The gap of a limit that came as `gone` went. `replaced` are those of them whose count no heir carries on whole. */
function openGap(books: Books, heir: Counter, gone: Counter[], replaced: Counter[], succession: Succession): Gap {
  const { head, now } = books;
  const kin = gone.filter((old) => isKin(old, heir));
  const earlier = [heir, ...kin].flatMap(({ key }) => succession.gaps[key] ?? []);
  const twins: Gap["twins"] = [...earlier.flatMap((gap) => gap.twins), ...kin];
  if (heir.format_1_key !== undefined && (head.upgraded_ms ?? -Infinity) + heir.lasts_ms > now) {
    twins.push({ ...heir, key: heir.format_1_key, is_format_1: true });
  }
  const names = earlier.flatMap((gap) => gap.predecessors);
  if (!kin.some((old) => takesIn(old, heir))) {
    const ofItsKind = replaced.filter(({ unit }) => (unit === "calls") === (heir.unit === "calls"));
    names.push(...ofItsKind.flatMap((old) => retire(books, old, succession)));
  }
  // An edit that is taken back finds its old limit still counting, and needs no other.
  const revived = names.filter((name) => {
    const old = succession.predecessors[name];
    return old.meaning === heir.meaning && takesIn(old, heir);
  });
  return {
    unit: heir.unit,
    opened_ms: now,
    opened_seq: head.seq,
    until_ms: Math.max(endOf(heir, now), succession.gaps[heir.key]?.until_ms ?? 0),
    // Each call that ran has left an entry in the chain.
    most_missed: { calls: head.seq, cost: head.spent, amount: NEVER }[heir.unit],
    twins: [...new Map(twins.map((twin) => [twin.key, twin])).values()].filter(({ key }) => key !== heir.key),
    predecessors: [...new Set(revived.length > 0 ? revived : names)],
  };
}

/** The gaps for which `isKept` holds, as many as fit in a row, with the predecessors that they name. */
function pruned({ gaps, predecessors }: Succession, isKept: (gap: Gap, key: string) => boolean): Succession {
  const wanted = Object.entries(gaps)
    .filter(([key, gap]) => gap.twins.length + gap.predecessors.length > 0 && isKept(gap, key));
  const named = new Set<string>();
  const kept = fitting(wanted, ([, gap]) => {
    const unnamed = gap.predecessors.filter((name) => !named.has(name) && named.add(name));
    return [gap, unnamed.map((name) => predecessors[name])];
  });
  return {
    gaps: Object.fromEntries(kept),
    predecessors: Object.fromEntries(kept.flatMap(([, gap]) => gap.predecessors.map((n) => [n, predecessors[n]]))),
  };
}

/** The gaps, and their predecessors. Some of them may have closed since they were stored. */
export function successionOf({ tables, head, now }: Books): Succession {
  return now < head.gaps_until_ms && tables.get("succession", "") || NO_GAPS;
}

/** A limit's gap, while it is open. */
export function gapOf(books: Books, { key }: Counter): Gap | undefined {
  if (books.now >= books.head.gaps_until_ms) return undefined;
  const gap = successionOf(books).gaps[key];
  return gap?.until_ms > books.now ? gap : undefined;
}

/** Closes all gaps but those for which `isKept` holds. */
export function keepGaps(books: Books, isKept: (gap: Gap, key: string) => boolean, all = successionOf(books)): void {
  const kept = pruned(all, isKept);
  books.head.gaps_until_ms = Math.max(0, ...Object.values(kept.gaps).map(({ until_ms }) => until_ms));
  if (books.head.gaps_until_ms > 0) books.tables.put("succession", "", kept);
}

function noteEdit(books: Books, before: readonly Counter[], after: readonly Counter[]): void {
  const [gone, born] = unpaired(unpaired([before, after], nameOf), shapeOf);
  const replaced = gone.filter((old) => !born.some((heir) => isKin(old, heir) && takesIn(old, heir)));
  const succession = pruned(successionOf(books), ({ until_ms }) => until_ms > books.now);
  // Limits that share a counter share a gap, so each builds on the one before. The total has missed nothing.
  for (const heir of born) {
    if (heir.key !== TOTAL_SPEND) succession.gaps[heir.key] = openGap(books, heir, gone, replaced, succession);
  }
  keepGaps(books, (_, key) => after.some((counter) => counter.key === key), succession);
}

/** Notes the policy that decides this command. Each policy gets one entry in the chain, however they alternate. */
export function notePolicy(books: Books, { policy_digest, counters }: Terms): void {
  const { head, tables } = books;
  if (policy_digest === head.policy_digest) return;
  noteEdit(books, tables.get("known_policy", head.policy_digest)?.limits ?? [], counters);
  head.policy_digest = policy_digest;
  books.saveHead();
  if (tables.get("known_policy", policy_digest) !== undefined) return;
  books.record("policy", { policy_digest, timestamp_ms: books.now });
  tables.put("known_policy", policy_digest, { seq: head.seq, limits: fitting(counters) });
}
