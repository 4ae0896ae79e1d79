import type { Table } from "../../core/ledger/mod.ts";
import type { Changes, Run, Source } from "./draft.ts";
import type { KvLayout, Version } from "./kv-layout.ts";
import { RowCache } from "./row-cache.ts";
import type { FindKey } from "./sealed-holds.ts";

/** Each round follows one more link from row to row, and the rules follow only a few. */
const MAX_ROUNDS = 64;
/** A snapshot that has lasted this many commits is likely to last, and so worth teaching which rows exist. */
const COMMITS_BEFORE_INDEXING = 8;
const MAX_INDEX_LOAD = 256;
const MAX_INDEX_SIZE = 4_096;

const tableOf = (id: string) => id.slice(0, id.indexOf(":")) as Table;

/**
 * What this process knows of a workspace at one version. The rules are synchronous and KV is not, so a batch runs as if
 * unknown rows were absent, loads those that it asked for, and runs again if any was there. The result counts only
 * while the version stands.
 */
export class KvSnapshot {
  /** Null while the workspace is empty. */
  versionstamp: string | null;
  readonly #layout: KvLayout;
  readonly #findKey: FindKey | undefined;
  readonly #rows = new RowCache();
  /**
   * Every id of each small table, so that a new call or session costs no read. Null marks a table that is too large.
   */
  readonly #indexes = new Map<Table, Set<string> | null>();
  #commits = 0;

  constructor(layout: KvLayout, versionstamp: string | null, findKey: FindKey | undefined) {
    this.#layout = layout;
    this.#findKey = findKey;
    this.versionstamp = versionstamp;
  }

  async run(runOn: (source: Source) => Run): Promise<Run> {
    this.#rows.trim();
    const missing = new Set<string>();
    const lists = new Map<string, string[]>();
    /** Each load says whether it found anything. */
    const loads: (() => Promise<boolean>)[] = [];
    const source: Source = {
      row: (id) => {
        const json = this.#rows.get(id);
        if (json === undefined && this.#indexes.get(tableOf(id))?.has(id) !== false) missing.add(id);
        return json ?? undefined;
      },
      ids: (table, limit) => {
        const name = `${table} ${limit}`;
        if (lists.has(name)) return lists.get(name)!;
        loads.push(async () => lists.set(name, await this.#loadTable(table, limit)).get(name)!.length > 0);
        return lists.set(name, []).get(name)!;
      },
      findKey: this.#findKey,
    };
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const run = runOn(source);
      if (this.versionstamp === null) return run;
      if (missing.size > 0) loads.push(() => this.load([...missing]));
      const found = await Promise.all(loads.splice(0).map((load) => load()));
      if (!found.includes(true)) return run;
      missing.clear();
    }
    throw new Error("The ledger's rules kept asking for more rows");
  }

  /** Takes rows that were read at this version. */
  learn(rows: Version["rows"]): this {
    for (const [id, json] of rows) this.#rows.set(id, json);
    return this;
  }

  /** Loads those of the rows that it does not know yet. */
  async prefetch(ids: string[]): Promise<void> {
    await this.load(ids.filter((id) => this.#rows.get(id) === undefined));
  }

  /** Resolves with whether any of the rows exists. */
  async load(ids: string[]): Promise<boolean> {
    if (this.#commits >= COMMITS_BEFORE_INDEXING) { for (const id of ids) await this.#index(tableOf(id)); }
    const rows = await this.#layout.readRows(ids);
    rows.forEach((json, index) => this.#rows.set(ids[index], json));
    return rows.some((json) => json !== null);
  }

  async #index(table: Table): Promise<void> {
    if (this.#indexes.has(table)) return;
    const ids = await this.#loadTable(table, MAX_INDEX_LOAD);
    this.#indexes.set(table, ids.length < MAX_INDEX_LOAD ? new Set(ids) : null);
  }

  async #loadTable(table: Table, limit: number): Promise<string[]> {
    const rows = await this.#layout.readTable(table, limit);
    for (const [id, json] of rows) this.#rows.set(id, json);
    return rows.map(([id]) => id);
  }

  /** Moves on to the version that this process has just committed. */
  advance(versionstamp: string, { rows }: Changes): void {
    this.versionstamp = versionstamp;
    this.#commits++;
    for (const [id, json] of rows) {
      this.#rows.set(id, json ?? null);
      const index = this.#indexes.get(tableOf(id));
      if (json === undefined) index?.delete(id);
      else if (index && index.add(id).size > MAX_INDEX_SIZE) this.#indexes.set(tableOf(id), null);
    }
  }
}
