import { sleep } from "../../core/mod.ts";
import type { Item, Progress, Series, Shelf, Size, Step } from "./shelf.ts";
import type { SqlJournal, SqlStorage } from "./sql-journal.ts";

const PROGRESS = "progress";
/** Cloudflare's limit on one object, on the paid plan. */
const MAX_BYTES = 10e9;

type Stored = { at: number; value: string | ArrayBuffer };

/** The archive's series in a Durable Object. The packs have a table of their own, as in format 1. */
export class SqlShelf implements Shelf {
  readonly #sql: SqlStorage["sql"];
  readonly #journal: SqlJournal;

  constructor({ sql }: SqlStorage, journal: SqlJournal) {
    this.#sql = sql;
    this.#journal = journal;
  }

  #select(series: Series | typeof PROGRESS, ...bounds: [from: number, to: number, limit: number]): Stored[] {
    const range = "at >= ? AND at < ? ORDER BY at LIMIT ?";
    if (series !== "audit") {
      return this.#journal.select(
        "shelf",
        `SELECT at, value FROM shelf WHERE series = ? AND ${range}`,
        series,
        ...bounds,
      );
    }
    const query = `SELECT last_seq AS at, text AS value FROM audit WHERE ${range}`;
    const [from, to, limit] = bounds;
    const newest = this.#journal.packs.map(({ last_seq, value }) => ({ at: last_seq, value }));
    return [
      ...this.#journal.select<Stored>("audit", query, ...bounds),
      ...newest.filter(({ at }) => at >= from && at < to),
    ]
      .slice(0, limit);
  }

  read(series: Series, from: number, to: number, limit: number): Promise<Required<Item>[]> {
    const items = this.#select(series, from, to, limit);
    return Promise.resolve(
      items.map(({ at, value }) => ({ at, value: typeof value === "string" ? value : new Uint8Array(value) })),
    );
  }

  size(): Size {
    return { bytes: this.#sql.databaseSize, max_bytes: MAX_BYTES };
  }

  progress(): Promise<Progress | undefined> {
    const [stored] = this.#select(PROGRESS, 0, 1, 1);
    return Promise.resolve(stored && JSON.parse(stored.value as string));
  }

  /** No other process shares an object, and nothing comes between the plan and the step, which wait for no I/O. */
  async advance(plan: (progress: Progress | undefined) => Promise<Step | undefined>): Promise<boolean> {
    // Lets requests in between steps.
    await sleep();
    const before = await this.progress();
    const step = await plan(before);
    if (step === undefined) return false;
    this.#journal.fold(() => {
      for (const [series, item] of step.edits) this.#write(series, item);
      this.#write(PROGRESS, { at: 0, value: JSON.stringify(step.progress) });
      // Spent slots may still hold entries that have been pruned.
      if (step.progress.removed > (before?.removed ?? 0)) this.#sql.exec("DELETE FROM journal WHERE slot > 0");
    });
    return true;
  }

  #write(series: Series | typeof PROGRESS, { at, value }: Item): void {
    const sql = this.#sql;
    if (series === "audit") {
      if (value === undefined) sql.exec("DELETE FROM audit WHERE last_seq = ?", at);
      else sql.exec("INSERT OR REPLACE INTO audit VALUES (?, ?)", at, value);
    } else if (value === undefined) sql.exec("DELETE FROM shelf WHERE series = ? AND at = ?", series, at);
    else sql.exec("INSERT OR REPLACE INTO shelf VALUES (?, ?, ?)", series, at, value);
  }
}
