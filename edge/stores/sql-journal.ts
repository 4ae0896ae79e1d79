// Cloudflare bills each row that is written or deleted. So a commit is one row, which overwrites a slot of a small
// ring, and what the ring holds is also kept in memory. When the ring is full, that is folded into the tables.
import type { Table } from "../../core/ledger/mod.ts";
import { type Changes, idRange, type Source } from "./draft.ts";
import { addToPacks, type Pack } from "./packs.ts";
import { RowCache } from "./row-cache.ts";

/** The part of a SQLite Durable Object's storage that the ledger uses. */
export interface SqlStorage {
  sql: { exec(query: string, ...bindings: unknown[]): Iterable<object>; readonly databaseSize: number };
  transactionSync(write: () => void): void;
}

const SLOTS = 64;
/** Characters in the ring. A row takes 2 MB, and a character up to three bytes. */
const MAX_LENGTH = 600_000;
/** Cloudflare allows a statement 100 parameters, and a tuple has up to two. */
const TUPLES_AT_ONCE = 50;

/** A format 1 ledger already has the first two tables. */
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS rows (id TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS audit (last_seq INTEGER PRIMARY KEY, text TEXT NOT NULL);
  CREATE TABLE journal (slot INTEGER PRIMARY KEY, lap INTEGER NOT NULL, text TEXT NOT NULL);
  CREATE TABLE shelf (series TEXT, at INTEGER, value NOT NULL, PRIMARY KEY (series, at));
  CREATE TABLE hold_keys (name TEXT PRIMARY KEY, key TEXT NOT NULL) WITHOUT ROWID`;

type Writes = Pick<Changes, "rows" | "packs">;

// Neither an id nor JSON holds a control character, so these can part them.
const BETWEEN = "\x1e";
const WITHIN = "\x1f";

function encode({ rows, packs }: Writes): string {
  let text = "";
  for (const [id, json] of rows) text += id + WITHIN + (json ?? "") + BETWEEN;
  for (const { last_seq, value } of packs) text += last_seq + WITHIN + value + BETWEEN;
  return text;
}

function decode(text: string): Writes {
  const writes: Writes = { rows: new Map(), packs: [] };
  for (const [name, value] of text.split(BETWEEN).slice(0, -1).map((part) => part.split(WITHIN))) {
    if (name.includes(":")) writes.rows.set(name, value || undefined);
    else writes.packs.push({ last_seq: Number(name), value });
  }
  return writes;
}

function merge(into: Writes, { rows, packs }: Writes): Writes {
  for (const [id, json] of rows) into.rows.set(id, json);
  for (const { last_seq, value } of packs) addToPacks(into.packs, last_seq, value);
  return into;
}

/** Runs a statement for many tuples at a time, since each run costs far more than a row does. */
function execEach(sql: SqlStorage["sql"], statement: (marks: string) => string, tuples: unknown[][]): void {
  for (let at = 0; at < tuples.length; at += TUPLES_AT_ONCE) {
    const some = tuples.slice(at, at + TUPLES_AT_ONCE);
    sql.exec(statement(some.map((tuple) => `(${tuple.map(() => "?")})`).join()), ...some.flat());
  }
}

/** One workspace's rows and newest audit lines. */
export class SqlJournal implements Source {
  readonly #storage: SqlStorage;
  /** The tables that exist. The first write makes them, because an object that has stored nothing does not exist. */
  #tables: Set<string>;
  /** Slot 0 holds the number of the ring's lap, and a slot of any other lap is spent. */
  #lap = 0;
  #slot = 0;
  #length = 0;
  #unfolded: Writes = { rows: new Map(), packs: [] };
  /** Of the table `rows`. */
  readonly #cache = new RowCache();

  constructor(storage: SqlStorage) {
    this.#storage = storage;
    this.#tables = this.#listTables();
    const query = "SELECT * FROM journal WHERE lap = (SELECT lap FROM journal WHERE slot = 0) ORDER BY slot";
    for (const { slot, lap, text } of this.select<{ slot: number; lap: number; text: string }>("journal", query)) {
      [this.#slot, this.#lap] = [slot, lap];
      this.#length += text.length;
      merge(this.#unfolded, decode(text));
    }
  }

  #listTables(): Set<string> {
    const rows = this.#storage.sql.exec("SELECT name FROM sqlite_master") as Iterable<{ name: string }>;
    return new Set(Array.from(rows, ({ name }) => name));
  }

  /** The rows of a query on one table, which need not exist. */
  select<Row>(table: string, query: string, ...bindings: unknown[]): Row[] {
    return this.#tables.has(table) ? [...this.#storage.sql.exec(query, ...bindings)] as Row[] : [];
  }

  /** The lines that are not yet in the table `audit`. */
  get packs(): Pack<string>[] {
    return this.#unfolded.packs;
  }

  row(id: string): string | undefined {
    if (this.#unfolded.rows.has(id)) return this.#unfolded.rows.get(id);
    let json = this.#cache.get(id);
    if (json === undefined) {
      json = this.select<{ json: string }>("rows", "SELECT json FROM rows WHERE id = ?", id)[0]?.json ?? null;
      this.#cache.trim();
      this.#cache.set(id, json);
    }
    return json ?? undefined;
  }

  ids(table: Table, limit: number): string[] {
    const [start, end] = idRange(table);
    const changed = [...this.#unfolded.rows.keys()].filter((id) => id.startsWith(start));
    const query = "SELECT id FROM rows WHERE id > ? AND id < ? ORDER BY id LIMIT ?";
    const count = Math.min(limit + changed.length, Number.MAX_SAFE_INTEGER);
    const ids = new Set(this.select<{ id: string }>("rows", query, start, end, count).map(({ id }) => id));
    for (const id of changed) this.#unfolded.rows.get(id) === undefined ? ids.delete(id) : ids.add(id);
    return [...ids].sort().slice(0, limit);
  }

  readonly findKey = (name: string): string | undefined =>
    this.select<{ key: string }>("hold_keys", "SELECT key FROM hold_keys WHERE name = ?", name)[0]?.key;

  commit(changes: Changes): void {
    const { sql } = this.#storage;
    const { made, spent } = changes.keys;
    const writeKeys = () => {
      for (const [name, key] of made) sql.exec("INSERT INTO hold_keys VALUES (?, ?)", name, key);
      // SQLite overwrites a value of the same length where it lies, and would leave a deleted one there.
      for (const name of spent) sql.exec("UPDATE hold_keys SET key = hex(zeroblob(32)) WHERE name = ?", name);
      for (const name of spent) sql.exec("DELETE FROM hold_keys WHERE name = ?", name);
    };
    const text = encode(changes);
    // The first commit is folded too. That puts the head where format 1's code finds it, and so refuses the ledger.
    if (this.#lap === 0 || this.#slot === SLOTS || this.#length + text.length > MAX_LENGTH) {
      return this.fold(writeKeys, changes);
    }
    const write = () => sql.exec("INSERT OR REPLACE INTO journal VALUES (?, ?, ?)", this.#slot + 1, this.#lap, text);
    if (made.size + spent.length === 0) write();
    else this.#storage.transactionSync(() => (write(), writeKeys()));
    this.#slot++;
    this.#length += text.length;
    merge(this.#unfolded, changes);
  }

  /** In one transaction: moves what the ring holds, and `further` writes, into the tables, and runs `alongside`. */
  fold(alongside: () => void, further: Writes = { rows: new Map(), packs: [] }): void {
    const { sql } = this.#storage;
    const { rows, packs } = merge(merge({ rows: new Map(), packs: [] }, this.#unfolded), further);
    this.#storage.transactionSync(() => {
      if (this.#lap === 0) sql.exec(SCHEMA);
      const stored = [...rows].filter(([, json]) => json !== undefined);
      const deleted = [...rows.keys()].filter((id) => rows.get(id) === undefined);
      execEach(sql, (marks) => `INSERT OR REPLACE INTO rows VALUES ${marks}`, stored);
      execEach(sql, (marks) => `DELETE FROM rows WHERE id IN (VALUES ${marks})`, deleted.map((id) => [id]));
      for (const { last_seq, value } of packs) sql.exec("INSERT INTO audit VALUES (?, ?)", last_seq, value);
      sql.exec("INSERT OR REPLACE INTO journal VALUES (0, ?, '')", this.#lap + 1);
      alongside();
    });
    if (this.#lap++ === 0) this.#tables = this.#listTables();
    this.#slot = this.#length = 0;
    this.#unfolded = { rows: new Map(), packs: [] };
    this.#cache.trim();
    for (const [id, json] of rows) this.#cache.set(id, json ?? null);
  }
}
