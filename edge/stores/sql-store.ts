import type { Command, Head } from "../../core/ledger/mod.ts";
import { BatchingStore } from "./batching-store.ts";
import { type Changes, idRange, isEmpty, type Pack, rowId, type Run, runBatch, type Source, unpack } from "./draft.ts";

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
  readonly #onDue: (time: number) => void;
  /** The tables are made by the first write, because an object that has stored nothing does not exist. */
  #hasTables: boolean;

  /** After a commit, `onDue` hears when to sweep. A sweep's own reply says that. */
  constructor(storage: SqlStorage, onDue: (time: number) => void) {
    super();
    this.#storage = storage;
    this.#onDue = onDue;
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
    const head = changes.rows.get(rowId("head", ""));
    if (head && commands.some(({ op }) => op !== "sweep")) this.#onDue((JSON.parse(head) as Head).next_sweep_ms);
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
