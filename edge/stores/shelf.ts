// What the archive needs of a database, and how it reads packs and columns from one.
import type { ColumnName, Range } from "../../core/audit/mod.ts";
import type { StoreUsage } from "../../core/mod.ts";
import { linesOf, MAX_VALUE_BYTES, type Pack } from "./packs.ts";

/** `audit` holds the packs. Each column of the index is a series too. */
export type Series = "audit" | ColumnName;

/** A value at a position in a series. Without a value, it is a deletion. */
export interface Item {
  at: number;
  value?: string | Uint8Array;
}

/** How far the archive has come. */
export interface Progress {
  /** The newest entry that has been removed. */
  removed: number;
  /** The newest entry that has been deflated. */
  packed: number;
  /** The first block that has no index. */
  indexed: number;
  /** Of the deflated packs and the index. */
  bytes: number;
}

/** Changes that the archive makes together. */
export interface Step {
  progress: Progress;
  edits: [Series, Item][];
}

export type Size = Pick<StoreUsage, "bytes" | "max_bytes">;

/** One workspace's series in a database. */
export interface Shelf {
  /** In order, up to `limit` items from the position `from` and below `to`, as they all stood at one moment. */
  read(series: Series, from: number, to: number, limit: number): Promise<Required<Item>[]>;
  /** Of the whole database, where that holds one workspace and knows its size. */
  size?(): Size;
  progress(): Promise<Progress | undefined>;
  /**
   * Makes the step that `plan` gives for the progress as it stands, unless another process has made one meanwhile.
   * Resolves with false if `plan` gave none.
   */
  advance(plan: (progress: Progress | undefined) => Promise<Step | undefined>): Promise<boolean>;
}

/** A column takes up to this many positions, as a value holds only so much. */
export const PARTS = 12;
const MAX_READ = 1000;
const USUAL_PACK_LINES = 64;

/** Packs that hold the range's entries. The first and the last may reach beyond it, and one may repeat another's. */
export async function readPacks(shelf: Shelf, { after, through }: Range): Promise<Pack[]> {
  const packs: Pack[] = [];
  // A pack holds one line or hundreds, so each read is sized by what the last one found.
  for (let linesEach = USUAL_PACK_LINES; after < through;) {
    const limit = Math.min(MAX_READ, Math.ceil((through - after) / linesEach));
    const items = await shelf.read("audit", after + 1, Number.MAX_SAFE_INTEGER, limit);
    if (items.length === 0) break;
    const start = after;
    for (const { at, value } of items) if (after < through) packs.push({ last_seq: after = at, value });
    linesEach = (after - start) / items.length;
  }
  return packs;
}

export function linesIn(packs: Pack[], { after, through }: Range): string[] {
  return packs.flatMap((pack) => {
    const lines = linesOf(pack);
    const before = pack.last_seq - lines.length;
    const wanted = lines.slice(Math.max(0, after - before), Math.max(0, through - before));
    after = Math.max(after, pack.last_seq);
    return wanted;
  });
}

export function columnItems(block: number, bytes: Uint8Array): Required<Item>[] {
  return Array.from({ length: Math.ceil(bytes.length / MAX_VALUE_BYTES) }, (_, part) => ({
    at: block * PARTS + part,
    value: bytes.slice(part * MAX_VALUE_BYTES, (part + 1) * MAX_VALUE_BYTES),
  }));
}

/** The parts of a column in the blocks from `first` to `last`, which are few enough for one read. */
export function readColumnItems(
  shelf: Shelf,
  name: ColumnName,
  first: number,
  last: number,
): Promise<Required<Item>[]> {
  return shelf.read(name, first * PARTS, (last + 1) * PARTS, MAX_READ);
}
