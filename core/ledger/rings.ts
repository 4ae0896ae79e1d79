// Format 1 counted a rate limit's calls in a ring with a place for each call that fits. It named the ring after the
// entry's very text, and kept no policy, so the ring of an entry that is edited during the upgrade must be looked for.
import type { Names } from "../records.ts";
import type { Books } from "./books.ts";
import { type Count, type Counter, keyOf, type Ring, type Terms } from "./steps.ts";

const PAGE_SIZE = 128;

/** The key of a ring's row: any page after the first, the ring's name, and the colon before any owner. */
const ROW_KEY = /^(?:(\d+)\/)?(\w+)(:)?/;

/** The time of the call that is so many back. */
export function ringTime(books: Books, ring: Ring, names: Names, back: number): number {
  if (back > ring.size) return -Infinity;
  const key = ring.per === "workspace" ? ring.key : keyOf(ring, names);
  const place = ((books.find("window", key)?.next ?? 0) + ring.size - back) % ring.size;
  const page = books.find("window", place < PAGE_SIZE ? key : `${Math.floor(place / PAGE_SIZE)}/${key}`);
  return page?.times[place % PAGE_SIZE] ?? -Infinity;
}

/** The rings that are still in use. One with owners may be each agent's or each session's, so it is both. */
function liveRings(books: Books): Ring[] {
  const rings = new Map<string, Ring>();
  for (const rowKey of books.tables.keys("window", Infinity)) {
    const row = books.find("window", rowKey);
    if (row === undefined) continue;
    const [, page = 0, key, hasOwner] = ROW_KEY.exec(rowKey)!;
    for (const per of hasOwner ? ["agent", "session"] as const : ["workspace"] as const) {
      const size = Math.max(Number(page) * PAGE_SIZE + row.times.length, rings.get(key + per)?.size ?? 0);
      rings.set(key + per, { key, per, size });
    }
  }
  return [...rings.values()];
}

/**
 * Tells where format 1 counted each limit of a policy that is about to take over, for as long as that matters. If the
 * policy is not the one that format 1 last saw, a rate limit with no ring may be the heir of any that no entry claims.
 */
export function ringFinder(books: Books, { counters, format_1_digest }: Terms): (counter: Counter) => Count[] {
  const { head: { upgraded_ms = -Infinity, policy_digest, format_1_digest: last }, now } = books;
  const isRecent = ({ format_1_key, lasts_ms }: Counter): boolean => !!format_1_key && upgraded_ms + lasts_ms > now;
  const isEdited = counters.some(isRecent) && policy_digest === last && last !== format_1_digest;
  const rings = isEdited ? liveRings(books) : [];
  const found = new Set(rings.map(({ key }) => key));
  const claimed = new Set(counters.map(({ format_1_key }) => format_1_key));
  const unclaimed = rings.filter(({ key }) => !claimed.has(key));
  return (counter) => {
    if (!isRecent(counter)) return [];
    const [key, { per, limit: size }] = [counter.format_1_key!, counter];
    return [{ key, per, rings: unclaimed.length > 0 && !found.has(key) ? unclaimed : [{ key, per, size }] }];
  };
}
