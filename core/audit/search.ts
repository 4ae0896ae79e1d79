// Finds the entries that meet a query's filters, by the columns of the log's blocks.
import { BLOCK_SIZE, BlockIndex, blockOf, type ColumnName, FacetColumn, numbersOf } from "./block-index.ts";
import { meets } from "./facets.ts";
import { type AuditFilters, type AuditQuery, MAX_AUDIT_PAGE, NAME_FILTERS, VERDICT_FILTERS } from "./query.ts";

/** Blocks whose columns are read at once. It bounds a query's memory. */
const WINDOW = 64;
/** Indexes kept in memory beside a log that stores its own. It lacks those of its newest and oldest blocks. */
const MAX_MADE = 4;
/** Matches this close together are read in one go. */
const NEAR = 100;
const DEFAULT_PAGE = 100;

/** The entries with a `seq` above `after`, and up to `through`. */
export interface Range {
  after: number;
  through: number;
}

/** Where a store keeps its entries. */
export interface Log {
  /** The lines in the range that it still has, oldest first. */
  lines(range: Range): string[] | Promise<string[]>;
  /** A column of each of these blocks for which it has stored one. They are given in order. */
  columns?(name: ColumnName, blocks: number[]): Promise<Map<number, Uint8Array>>;
}

/** A block with some matches. */
export interface Selection {
  block: number;
  /** For each of its entries, 1 if it matches. */
  mask: Uint8Array;
  /** Those that the search was asked to bring. */
  columns: Partial<Record<ColumnName, Uint8Array>>;
}

const seqOf = (line: string): number => parseInt(line.slice('{"seq":'.length));

function narrow(mask: Uint8Array, codes: Uint16Array, isWanted: boolean[]): void {
  const wanted = Uint8Array.from(isWanted, Number);
  for (let at = 0; at < BLOCK_SIZE; at++) mask[at] &= wanted[codes[at]];
}

function maskOf(block: number, range: Range, filters: AuditFilters, columns: Selection["columns"]): Uint8Array {
  const start = block * BLOCK_SIZE;
  const mask = new Uint8Array(BLOCK_SIZE).fill(1, Math.max(0, range.after - start), range.through - start);
  for (const name of NAME_FILTERS) {
    const wanted = filters[name];
    if (wanted === undefined) continue;
    const column = new FacetColumn<typeof name>(columns[name]!);
    const code = column.mayHold(wanted) ? column.values().indexOf(wanted) : -1;
    if (code < 0) return mask.fill(0);
    const { codes } = column;
    for (let at = 0; at < BLOCK_SIZE; at++) if (codes[at] !== code) mask[at] = 0;
  }
  if (VERDICT_FILTERS.some((name) => filters[name] !== undefined)) {
    const column = new FacetColumn<"verdict">(columns.verdict!);
    narrow(mask, column.codes, column.values().map((verdict) => verdict !== null && meets(verdict, filters)));
  }
  if (columns.time) {
    const { since = -Infinity, until = Infinity } = filters;
    const times = numbersOf(columns.time);
    for (let at = 0; at < BLOCK_SIZE; at++) if (times[at] < since || times[at] >= until) mask[at] = 0;
  }
  return mask;
}

function columnsFor(filters: AuditFilters): ColumnName[] {
  const names: ColumnName[] = NAME_FILTERS.filter((name) => filters[name] !== undefined);
  return VERDICT_FILTERS.some((name) => filters[name] !== undefined) ? [...names, "verdict"] : names;
}

function within(kept: Range, { after = 0, before = Infinity }: AuditFilters): Range {
  return { after: Math.max(kept.after, after), through: Math.min(kept.through, before - 1) };
}

/** Searches one log. Each method takes the range of entries that the log keeps at that moment. */
export class Search {
  readonly #log: Log;
  /** By block, the indexes that had to be made from lines. */
  readonly #made = new Map<number, BlockIndex>();

  constructor(log: Log) {
    this.#log = log;
  }

  /** The lines of one page of matches. */
  async page(kept: Range, query: AuditQuery): Promise<string[]> {
    const limit = Math.min(query.limit ?? DEFAULT_PAGE, MAX_AUDIT_PAGE);
    const isNewestFirst = query.order === "newest";
    let lines: string[];
    if (columnsFor(query).length === 0 && (query.since ?? query.until) === undefined) {
      const range = within(kept, query);
      if (isNewestFirst) range.after = Math.max(range.after, range.through - limit);
      else range.through = Math.min(range.through, range.after + limit);
      lines = await this.#log.lines(range);
    } else lines = await this.#linesOf((await this.find(kept, query, limit, isNewestFirst)).sort((a, b) => a - b));
    return isNewestFirst ? lines.reverse() : lines;
  }

  /** The sequence numbers of the first `limit` matches. */
  async find(kept: Range, filters: AuditFilters, limit: number, isNewestFirst: boolean): Promise<number[]> {
    const seqs: number[] = [];
    for await (const { block, mask } of this.select(kept, filters, isNewestFirst)) {
      for (let step = 0; step < BLOCK_SIZE; step++) {
        const at = isNewestFirst ? BLOCK_SIZE - 1 - step : step;
        if (mask[at] && seqs.push(block * BLOCK_SIZE + at + 1) === limit) return seqs;
      }
    }
    return seqs;
  }

  /** Each block that has matches, with the columns named in `bring`. */
  async *select(
    kept: Range,
    filters: AuditFilters,
    isNewestFirst: boolean,
    bring: ColumnName[] = [],
  ): AsyncIterable<Selection> {
    const range = within(kept, filters);
    if (range.after >= range.through) return;
    const first = blockOf(range.after + 1);
    const blocks = Array.from({ length: blockOf(range.through) - first + 1 }, (_, offset) => first + offset);
    const names = [...new Set([...columnsFor(filters), ...bring])];
    while (blocks.length > 0) {
      const window = await this.#read(kept, blocks.splice(isNewestFirst ? -WINDOW : 0, WINDOW), filters, names);
      for (const [block, columns] of isNewestFirst ? window.reverse() : window) {
        const mask = maskOf(block, range, filters, columns);
        if (mask.includes(1)) yield { block, mask, columns };
      }
    }
  }

  /** The columns of those blocks that reach into the filters' period, with `time` where it ends inside one. */
  async #read(
    kept: Range,
    blocks: number[],
    { since = -Infinity, until = Infinity }: AuditFilters,
    names: ColumnName[],
  ): Promise<[number, Selection["columns"]][]> {
    const window = new Map<number, Selection["columns"]>(blocks.map((block) => [block, {}]));
    const load = async (name: ColumnName, wanted: number[]) => {
      const stored = wanted.length > 0 ? await this.#log.columns?.(name, wanted) : undefined;
      return async () => {
        for (const block of wanted) {
          window.get(block)![name] = stored?.get(block) ?? (await this.#make(kept, block)).column(name);
        }
      };
    };
    const straddling: number[] = [];
    if (since > -Infinity || until < Infinity) {
      await (await load("span", blocks))();
      for (const [block, { span }] of window) {
        const [earliest, latest] = numbersOf(span!);
        if (latest < since || earliest >= until) window.delete(block);
        else if (earliest < since || latest >= until) straddling.push(block);
      }
    }
    const loads = names.map((name) => load(name, [...window.keys()]));
    if (!names.includes("time")) loads.push(...straddling.map((block) => load("time", [block])));
    // What is stored is read side by side. What is not is made one block at a time, and so only once.
    for (const fill of await Promise.all(loads)) await fill();
    for (const block of this.#made.keys()) {
      if (block < blockOf(kept.after + 1) || (this.#log.columns && this.#made.size > MAX_MADE)) {
        this.#made.delete(block);
      }
    }
    return [...window];
  }

  async #make(kept: Range, block: number): Promise<BlockIndex> {
    const index = this.#made.get(block) ?? new BlockIndex(block);
    this.#made.set(block, index);
    const after = Math.max(index.through, kept.after);
    const through = Math.min((block + 1) * BLOCK_SIZE, kept.through);
    return after < through ? index.add(await this.#log.lines({ after, through })) : index;
  }

  /** `seqs` is in order. */
  async #linesOf(seqs: number[]): Promise<string[]> {
    const runs: Range[] = [];
    for (const seq of seqs) {
      const run = runs.at(-1);
      if (run && seq - run.after <= NEAR) run.through = seq;
      else runs.push({ after: seq - 1, through: seq });
    }
    const wanted = new Set(seqs);
    const lines: string[] = [];
    while (runs.length > 0) {
      const read = await Promise.all(runs.splice(0, NEAR).map((run) => this.#log.lines(run)));
      lines.push(...read.flat().filter((line) => wanted.has(seqOf(line))));
    }
    return lines;
  }
}
