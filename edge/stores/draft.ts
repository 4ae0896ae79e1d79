// What the durable stores share: several commands run against one overlay of rows, and commit as one.
import { applyCommand, type Command, type Reply, type Rows, type Table, type Tables } from "../../core/ledger/mod.ts";

/** The most characters in one stored value. Deno KV takes 64 KiB, and a character may take two bytes. */
export const MAX_PACK_LENGTH = 32_000;
/** Each line holds two hashes of 64 characters. */
export const MAX_PACK_LINES = MAX_PACK_LENGTH / 128;

/** Consecutive audit lines, stored as one value under the sequence number of the last. */
export interface Pack {
  last_seq: number;
  text: string;
}

/** What a store holds, before a batch. */
export interface Source {
  /** A row's JSON. */
  row(id: string): string | undefined;
  /** The first ids of a table, in order. */
  ids(table: Table, limit: number): string[];
  lines(after: number, limit: number): string[];
}

/** What a batch wrote. A deleted row's JSON is `undefined`. */
export interface Changes {
  rows: Map<string, string | undefined>;
  /** The JSON that the batch found stored, of each row that it read or deleted. */
  replaced: Map<string, string | undefined>;
  packs: Pack[];
}

/** The key is quoted, so that a NUL or a lone surrogate in it survives any store's encoding. */
export function rowId(table: Table, key: string): string {
  return `${table}:${JSON.stringify(key)}`;
}

/** The bounds between which a table's ids sort. */
export function idRange(table: Table): [start: string, end: string] {
  return [`${table}:`, `${table};`];
}

/** The lines of a pack that come after the sequence number `after`. */
export function unpack({ last_seq, text }: Pack, after: number): string[] {
  return text.split("\n").slice(after - last_seq);
}

class Draft implements Tables {
  readonly #source: Source;
  readonly #rows = new Map<string, unknown>();
  readonly #found: Changes["replaced"] = new Map();
  readonly #written = new Set<string>();
  readonly #packs: Pack[] = [];

  constructor(source: Source) {
    this.#source = source;
  }

  get<Name extends Table>(table: Name, key: string): Rows[Name] | undefined {
    const id = rowId(table, key);
    if (!this.#rows.has(id)) {
      const json = this.#source.row(id);
      this.#found.set(id, json);
      this.#rows.set(id, json === undefined ? undefined : JSON.parse(json));
    }
    return this.#rows.get(id) as Rows[Name] | undefined;
  }

  put<Name extends Table>(table: Name, key: string, row: Rows[Name] | undefined): void {
    const id = rowId(table, key);
    this.#rows.set(id, row);
    this.#written.add(id);
  }

  delete(table: Table, key: string): void {
    // A store may keep more for a row than its one value, and must know what to remove.
    this.get(table, key);
    this.put(table, key, undefined);
  }

  keys(table: Table, limit: number): string[] {
    return this.#source.ids(table, limit).map((id) => JSON.parse(id.slice(table.length + 1)));
  }

  hasRoom(): boolean {
    return true;
  }

  append(seq: number, line: string): void {
    const pack = this.#packs.at(-1);
    if (pack && pack.text.length + line.length < MAX_PACK_LENGTH) {
      pack.text += `\n${line}`;
      pack.last_seq = seq;
    } else this.#packs.push({ last_seq: seq, text: line });
  }

  lines(after: number, limit: number): string[] {
    return this.#source.lines(after, limit);
  }

  changes(): Changes {
    const rows: Changes["rows"] = new Map();
    for (const id of this.#written) rows.set(id, JSON.stringify(this.#rows.get(id)));
    return { rows, replaced: this.#found, packs: this.#packs };
  }
}

/** How each command of a batch ended, and what they wrote between them. */
export interface Run {
  outcomes: PromiseSettledResult<Reply>[];
  changes: Changes;
}

/** Applies commands in order, and stores nothing. One that throws leaves no trace, and does not fail the others. */
export function runBatch(source: Source, commands: Command[]): Run {
  const outcomes: Run["outcomes"] = [];
  let draft = new Draft(source);
  for (let index = 0; index < commands.length; index++) {
    if (outcomes[index]?.status === "rejected") continue;
    try {
      outcomes[index] = { status: "fulfilled", value: applyCommand(draft, commands[index]) };
    } catch (reason) {
      outcomes[index] = { status: "rejected", reason };
      // It may have changed rows half way, so the others start again without it.
      draft = new Draft(source);
      index = -1;
    }
  }
  return { outcomes, changes: draft.changes() };
}

export function isEmpty({ rows, packs }: Changes): boolean {
  return rows.size === 0 && packs.length === 0;
}
