// An edit that changes which calls a limit counts gives it a new counter. So that this is no way to a fresh count, the
// new counter also reads those that the edit removed, for the calls that they covered, until its window has passed.
import { GlobSet } from "../policy/glob.ts";
import type { Names } from "../records.ts";
import type { Books } from "./books.ts";
import type { Counter, Terms } from "./steps.ts";
import { type Bequest, NEVER } from "./tables.ts";

/** These keep a row within any store's limit. */
const MAX_COUNTERS = 600;
const MAX_HEIRS = 2000;

/** Whose count a call goes to. Calls with no user share one. */
export function ownerOf({ per }: Counter, names: Names): string {
  if (per === "workspace") return "";
  return per === "agent" ? names.agent_name : per === "user" ? names.user_id ?? "" : names.session_id;
}

function bequestsFor({ now, head }: Books, before: readonly Counter[], after: readonly Counter[], old: Bequest[]) {
  const [had, has] = [before, after].map((counters) => new Set(counters.map(({ key }) => key)));
  const born = after.filter(({ key }) => !had.has(key));
  const leaveTo = (from: Bequest["from"], heirs: Counter[]): Bequest => ({
    from,
    // Of two limits that share a counter, the longer window comes last, and stays.
    heirs: Object.fromEntries(
      heirs.filter(({ unit, key }) => unit === from.unit && key !== from.key).sort((a, b) => a.lasts_ms - b.lasts_ms)
        .map(({ key, lasts_ms }) => [key, Math.min(now + lasts_ms, NEVER)]),
    ),
  });
  const isGone = (key: string): boolean => had.has(key) && !has.has(key);
  const removed = [
    ...old.filter(({ heirs }) => Object.keys(heirs).some(isGone)).map(({ from }) => from),
    ...before.filter(({ key }) => isGone(key)),
  ];
  const fromFormat1 = born.filter(({ format_1_key, lasts_ms }) =>
    format_1_key !== undefined && (head.upgraded_ms ?? -Infinity) + lasts_ms > now
  );
  return [
    ...fromFormat1.map((heir) => leaveTo({ ...heir, key: heir.format_1_key!, is_format_1: true }, [heir])),
    ...removed.map((from) => leaveTo(from, born)),
  ];
}

function bequeath(books: Books, before: readonly Counter[], after: readonly Counter[]): void {
  const old = books.tables.get("succession", "")?.bequests ?? [];
  const byCounter = new Map<string, Bequest>();
  let room = MAX_HEIRS;
  for (const { from, heirs } of [...bequestsFor(books, before, after, old), ...old]) {
    const live = Object.entries(heirs).filter(([, until_ms]) => until_ms > books.now && room-- > 0);
    if (live.length === 0) continue;
    const known = byCounter.get(from.key);
    const strictest = known && known.from.limit <= from.limit ? known.from : from;
    byCounter.set(from.key, { from: strictest, heirs: { ...Object.fromEntries(live), ...known?.heirs } });
  }
  const bequests = [...byCounter.values()].slice(0, MAX_COUNTERS);
  if (bequests.length + old.length === 0) return;
  books.head.inherits_until_ms = Math.max(0, ...bequests.flatMap(({ heirs }) => Object.values(heirs)));
  books.tables.put("succession", "", { bequests });
}

/** Notes the policy that decides this command. Each policy gets one entry in the chain, however they alternate. */
export function notePolicy(books: Books, { policy_digest, counters }: Terms): void {
  const { head, tables } = books;
  if (policy_digest === head.policy_digest) return;
  bequeath(books, tables.get("known_policy", head.policy_digest)?.counters ?? [], counters);
  head.policy_digest = policy_digest;
  books.saveHead();
  if (tables.get("known_policy", policy_digest) !== undefined) return;
  books.record("policy", { policy_digest, timestamp_ms: books.now });
  tables.put("known_policy", policy_digest, { seq: head.seq, counters: counters.slice(0, MAX_COUNTERS) });
}

const covers = (globs: readonly string[] | undefined, name: string): boolean =>
  globs === undefined || new GlobSet(globs).matches(name);

const NONE: readonly never[] = [];

/** The removed counters that `heir` reads for a call. */
export function ancestorsOf(books: Books, heir: Counter, names: Names): readonly Bequest["from"][] {
  if (books.now >= books.head.inherits_until_ms) return NONE;
  return books.tables.get("succession", "")?.bequests.filter(({ from, heirs }) =>
    heirs[heir.key] > books.now && (from.meaning === heir.meaning || (
      covers(from.tools, names.tool_name) && covers(from.agents, names.agent_name) &&
      covers(from.servers, names.server_name ?? "")
    ))
  ).map(({ from }) => from) ?? NONE;
}

/**
 * What is left of a limit, given what each counter has counted. An ancestor that counted other calls than its heir is
 * held against the larger of their limits, so a wide old count does not use up a narrow new limit.
 */
export function roomLeft(
  heir: Counter,
  ancestors: readonly Bequest["from"][],
  countOf: (counter: Bequest["from"]) => number,
): number {
  let [same, other, limit] = [countOf(heir), 0, heir.limit];
  for (const ancestor of ancestors) {
    const count = countOf(ancestor);
    if (ancestor.meaning === heir.meaning) same += count;
    else if (count > 0) [other, limit] = [other + count, Math.max(limit, ancestor.limit)];
  }
  return Math.min(heir.limit - same, limit - same - other);
}
