import type { Command } from "../../core/ledger/commands.ts";
import { BatchingStore } from "./batching-store.ts";
import { type Changes, idRange, isEmpty, type Pack, type Run, runBatch, type Source, unpack } from "./draft.ts";

/** The part of a SQLite Durable Object's storage that the ledger uses. */
export interface SqlStorage {
  sql: { exec(query: string, ...bindings: unknown[]): Iterable<object> };
  transactionSync(write: () => void): void;
}

const SCHEMA = `
  CREATE TABLE rows (id TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE audit (last_seq INTEGER PRIMARY KEY, text TEXT NOT NULL)`;

/** One workspace's ledger in a Durable Object, whose output gate holds each reply until the writes are durable. */
export class SqlStore extends BatchingStore {
  readonly #storage: SqlStorage;
  readonly #onWrite: () => void;
  /** The tables are made by the first write, because an object that has stored nothing does not exist. */
  #hasTables: boolean;

  /** `onWrite` hears of each commit that may have left something to sweep. */
  constructor(storage: SqlStorage, onWrite: () => void) {
    super();
    this.#storage = storage;
    this.#onWrite = onWrite;
    this.#hasTables = [...storage.sql.exec("SELECT name FROM sqlite_master WHERE name = 'audit'")].length > 0;
  }

  #select<Row>(query: string, ...bindings: unknown[]): Iterable<Row> {
    return this.#hasTables ? this.#storage.sql.exec(query, ...bindings) as Iterable<Row> : [];
  }

  readonly #source: Source = {
    row: (id) => [...this.#select<{ json: string }>("SELECT json FROM rows WHERE id = ?", id)][0]?.json,
    ids: (table, limit) => {
      const query = "SELECT id FROM rows WHERE id > ? AND id < ? ORDER BY id LIMIT ?";
      const rows = this.#select<{ id: string }>(query, ...idRange(table), Math.min(limit, Number.MAX_SAFE_INTEGER));
      return Array.from(rows, ({ id }) => id);
    },
    lines: (after, limit) => {
      const lines: string[] = [];
      for (const pack of this.#select<Pack>("SELECT * FROM audit WHERE last_seq > ? ORDER BY last_seq", after)) {
        if (lines.push(...unpack(pack, after)) >= limit) break;
      }
      return lines.slice(0, limit);
    },
  };

  protected override gather(): Promise<void> {
    return new Promise((resolve) => setTimeout(resolve));
  }

  protected override commit(commands: Command[]): Run["outcomes"] {
    const { outcomes, changes } = runBatch(this.#source, commands);
    if (isEmpty(changes)) return outcomes;
    this.#storage.transactionSync(() => this.#write(changes));
    this.#hasTables = true;
    if (commands.some(({ op }) => op !== "sweep")) this.#onWrite();
    return outcomes;
  }

  #write({ rows, packs }: Changes): void {
    const { sql } = this.#storage;
    if (!this.#hasTables) sql.exec(SCHEMA);
    for (const [id, json] of rows) {
      if (json === undefined) sql.exec("DELETE FROM rows WHERE id = ?", id);
      else sql.exec("INSERT OR REPLACE INTO rows VALUES (?, ?)", id, json);
    }
    for (const { last_seq, text } of packs) sql.exec("INSERT INTO audit VALUES (?, ?)", last_seq, text);
  }
}
