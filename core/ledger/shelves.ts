// A session's keyed hashes. Each purpose has a shelf of its own, so that no result can crowd out the user's words, and
// each shelf is spread over rows, so that a check reads a small one however long the session.
import type { Books } from "./books.ts";
import { sideKey } from "./sessions.ts";
import type { Rows, Session } from "./tables.ts";

/** How many values one turn or result adds to a shelf at most. A shelf holds a little more, and then drops its oldest. */
export const SHELF_SIZE = 16_384;
const HEADROOM = 1.25;

const SHELVES = {
  trusted: { prefix: "", rows: 64 },
  said: { prefix: "u", rows: 16 },
  seen: { prefix: "s", rows: 16 },
  given: { prefix: "g", rows: 16 },
} as const;

type Shelf = keyof typeof SHELVES;

function bucketOf(shelf: Shelf, hash: string): string {
  const { prefix, rows } = SHELVES[shelf];
  return prefix + parseInt(hash.slice(0, 2), 16) % rows;
}

function rowOf({ tables }: Books, name: string, session: Session | undefined, bucket: string) {
  return session?.buckets.includes(bucket) ? tables.get("voucher", sideKey(bucket, name)) : undefined;
}

/** The note beside a keyed hash, if the shelf holds it. */
export function noteOn(books: Books, name: string, shelf: Shelf, hash: string): string | undefined {
  return rowOf(books, name, books.find("session", name), bucketOf(shelf, hash))?.[hash];
}

/** Gives each digest the note that `change` makes of its present one, or removes it. The caller saves `session`. */
export function shelve(
  books: Books,
  name: string,
  session: Session,
  shelf: Shelf,
  digests: readonly string[],
  change: (note: string | undefined) => string | undefined,
): void {
  const changed = new Map<string, Rows["voucher"]>();
  for (const digest of digests) {
    const hash = books.keyed(digest);
    const bucket = bucketOf(shelf, hash);
    const row = changed.get(bucket) ?? rowOf(books, name, session, bucket) ?? {};
    const note = change(row[hash]);
    if (note === row[hash]) continue;
    if (note === undefined) delete row[hash];
    else row[hash] = note;
    changed.set(bucket, row);
  }
  const room = SHELF_SIZE * HEADROOM / SHELVES[shelf].rows;
  for (const [bucket, row] of changed) {
    for (const oldest of Object.keys(row).slice(0, -room)) delete row[oldest];
    if (!session.buckets.includes(bucket)) session.buckets.push(bucket);
    books.tables.put("voucher", sideKey(bucket, name), row);
  }
}
