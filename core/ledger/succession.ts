// An edit that changes which calls a limit counts gives it a new counter, the heir. So that this is no way to a fresh
// count, the counters that the edit removed, its ancestors, go on counting the calls that both cover, and can refuse
// them, until the heir's window has passed.
import { GlobSet } from "../policy/glob.ts";
import type { Names } from "../records.ts";
import { DAY_MS } from "../time.ts";
import type { Books } from "./books.ts";
import { type Counter, type Terms, TOTAL_SPEND } from "./steps.ts";
import { type Bequest, NEVER } from "./tables.ts";

/** These keep a row within any store's limit. */
const MAX_COUNTERS = 600;
const MAX_HEIRS = 2000;

/** Whose count a call goes to. Calls with no user share one. */
export function ownerOf({ per }: Counter, names: Names): string {
  if (per === "workspace") return "";
  return per === "agent" ? names.agent_name : per === "user" ? names.user_id ?? "" : names.session_id;
}

function entriesByKey(counters: readonly Counter[]): Map<string, number> {
  const entries = new Map<string, number>();
  for (const { key } of counters) entries.set(key, (entries.get(key) ?? 0) + 1);
  return entries;
}

/**
 * How long an ancestor stands beside its heir. One that goes on counting what the heir does not, such as the whole
 * workspace's spend beside each agent's, would in the end refuse everybody. Beside a budget that never renews, it gets
 * a day.
 */
function termOf(ancestor: Counter, { per, lasts_ms }: Counter): number {
  const outgrowsHeir = ancestor.key === TOTAL_SPEND || (per !== "workspace" && per !== ancestor.per);
  return lasts_ms === NEVER && outgrowsHeir ? DAY_MS : lasts_ms;
}

function bequestsFor(
  { now, head }: Books,
  before: readonly Counter[],
  after: readonly Counter[],
  old: Bequest[],
): Bequest[] {
  // Entries that mean the same share a counter, so one can come or go while its counter stays.
  const [had, has] = [before, after].map(entriesByKey);
  const born = after.filter(({ key }) => has.get(key)! > (had.get(key) ?? 0));
  const leaveTo = (from: Bequest["from"], heirs: Counter[]): Bequest => ({
    from,
    made_ms: now,
    // Of two limits that share a counter, the longer window comes last, and stays.
    heirs: Object.fromEntries(
      heirs.filter(({ unit, key }) => unit === from.unit && key !== from.key).sort((a, b) => a.lasts_ms - b.lasts_ms)
        .map((heir) => [heir.key, Math.min(now + termOf(from, heir), NEVER)]),
    ),
  });
  const isGone = (key: string): boolean => (has.get(key) ?? 0) < (had.get(key) ?? 0);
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
  for (const { from, made_ms, heirs } of [...bequestsFor(books, before, after, old), ...old]) {
    const live = Object.entries(heirs).filter(([, until_ms]) => until_ms > books.now && room-- > 0);
    if (live.length === 0) continue;
    const known = byCounter.get(from.key);
    const strictest = known && known.from.limit <= from.limit ? known.from : from;
    byCounter.set(from.key, {
      from: strictest,
      made_ms: known?.made_ms ?? made_ms,
      heirs: { ...Object.fromEntries(live), ...known?.heirs },
    });
  }
  const bequests = [...byCounter.values()].slice(0, MAX_COUNTERS);
  if (bequests.length + old.length === 0) return;
  books.head.inherits_until_ms = Math.max(0, ...bequests.flatMap(({ heirs }) => Object.values(heirs)));
  books.tables.put("succession", "", { bequests });
}

/** Drops the ancestors whose counts a reset has cleared, since their heirs have then counted all that matters. */
export function endBequests({ tables }: Books, isCleared: (ancestor: Counter) => boolean): void {
  const bequests = tables.get("succession", "")?.bequests;
  if (bequests) tables.put("succession", "", { bequests: bequests.filter(({ from }) => !isCleared(from)) });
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

/** The counters that stand beside `heir` for a call. Those removed before `since_ms`, its period's start, do not. */
export function ancestorsOf(
  books: Books,
  heir: Counter,
  names: Names,
  since_ms = -Infinity,
): readonly Bequest["from"][] {
  if (books.now >= books.head.inherits_until_ms) return NONE;
  return books.tables.get("succession", "")?.bequests.filter(({ from, made_ms, heirs }) =>
    heirs[heir.key] > books.now && made_ms >= since_ms && (from.meaning === heir.meaning || (
      covers(from.tools, names.tool_name) && covers(from.agents, names.agent_name) &&
      covers(from.servers, names.server_name ?? "")
    ))
  ).map(({ from }) => from) ?? NONE;
}

/** Those of a counter's ancestors that nothing else counts for, and that a call must therefore be added to. */
export function orphansOf(books: Books, heir: Counter, names: Names, { counters }: Terms): readonly Counter[] {
  const ancestors = ancestorsOf(books, heir, names);
  if (ancestors.length === 0) return NONE;
  return ancestors.filter(({ key, is_format_1 }) => !is_format_1 && !counters.some((counter) => counter.key === key));
}

/**
 * The limit against which an ancestor's count is held. Where it counted other calls than its heir, that is the larger
 * of their limits, so that a wide old count does not use up a narrow new limit.
 */
export function limitOn(ancestor: Counter, heir: Counter): number {
  return ancestor.meaning === heir.meaning ? heir.limit : Math.max(ancestor.limit, heir.limit);
}
