// What the durable stores share: several commands run against one overlay of rows, and commit as one.
import { applyCommand, type Command, type Reply, type Rows, type Table, type Tables } from "../../core/ledger/mod.ts";
import { addToPacks, type Pack } from "./packs.ts";
import { type FindKey, type KeyChanges, seal, type StoredHold, unseal } from "./sealed-holds.ts";

/** What a store holds, before a batch. */
export interface Source {
  /** A row's JSON. */
  row(id: string): string | undefined;
  /** The first ids of a table, in order. */
  ids(table: Table, limit: number): string[];
  /** Present where the keys of sealed holds are kept apart from the rows. */
  findKey?: FindKey;
}

/** What a batch wrote. A deleted row's JSON is `undefined`. */
export interface Changes {
  rows: Map<string, string | undefined>;
  /** The JSON that the batch found stored, of each row that it read or deleted. */
  replaced: Map<string, string | undefined>;
  packs: Pack<string>[];
  keys: KeyChanges;
}

/** The key is quoted, so that a NUL or a lone surrogate in it survives any store's encoding. */
export function rowId(table: Table, key: string): string {
  return `${table}:${JSON.stringify(key)}`;
}

/** The bounds between which a table's ids sort. */
export function idRange(table: Table): [start: string, end: string] {
  return [`${table}:`, `${table};`];
}

const [HOLDS] = idRange("approval");

class Draft implements Tables {
  /** A commit to Deno KV holds 800 KB. Every durable store keeps to that, so that a policy can move between them. */
  readonly max_write_length = 700_000;
  readonly #source: Source;
  readonly #rows = new Map<string, unknown>();
  readonly #found: Changes["replaced"] = new Map();
  readonly #written = new Set<string>();
  readonly #packs: Pack<string>[] = [];

  constructor(source: Source) {
    this.#source = source;
  }

  get<Name extends Table>(table: Name, key: string): Rows[Name] | undefined {
    const id = rowId(table, key);
    if (!this.#rows.has(id)) {
      const json = this.#source.row(id);
      const row = json === undefined ? undefined : JSON.parse(json);
      this.#found.set(id, json);
      this.#rows.set(id, row && table === "approval" ? unseal(row, this.#source.findKey) : row);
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
    addToPacks(this.#packs, seq, line);
  }

  changes(): Changes {
    const rows: Changes["rows"] = new Map();
    const keys: KeyChanges = { made: new Map(), spent: [] };
    for (const id of this.#written) {
      let row = this.#rows.get(id);
      if (id.startsWith(HOLDS)) {
        const { sealed }: Partial<StoredHold> = JSON.parse(this.#found.get(id) ?? "{}");
        if (sealed?.key_name) keys.spent.push(sealed.key_name);
        row &&= seal(row as Rows["approval"], this.#source.findKey && keys.made);
      }
      rows.set(id, JSON.stringify(row));
    }
    return { rows, replaced: this.#found, packs: this.#packs, keys };
  }
}

/** How each command of a batch ended, and what they wrote between them. */
export interface Run {
  outcomes: PromiseSettledResult<Reply>[];
  changes: Changes;
}

/** A command that is sent again, because it is not known whether it was applied. */
export type Resent = Command & { is_resent?: true };

function applyOnce(draft: Draft, command: Resent): Reply {
  if (command.is_resent && command.op === "admit") {
    const call = draft.get("open", command.subject.decision_id);
    if (call) return { decision: call.decision };
  } else if (command.is_resent && command.op === "settle" && !draft.get("open", command.claimed.decision_id)) {
    throw new Error("The call was completed, but the answer was lost");
  }
  return applyCommand(draft, command);
}

/** Applies commands in order, and stores nothing. One that throws leaves no trace, and does not fail the others. */
export function runBatch(source: Source, commands: Command[]): Run {
  const outcomes: Run["outcomes"] = [];
  let draft = new Draft(source);
  for (let index = 0; index < commands.length; index++) {
    if (outcomes[index]?.status === "rejected") continue;
    try {
      outcomes[index] = { status: "fulfilled", value: applyOnce(draft, commands[index]) };
    } catch (reason) {
      outcomes[index] = { status: "rejected", reason };
      // It may have changed rows half way, so the others start again without it.
      draft = new Draft(source);
      index = -1;
    }
  }
  return { outcomes, changes: draft.changes() };
}

/**
 * For a store that could not write, for this `reason`: the commands that only read still succeed. They do without the
 * sweep, and the head's upkeep can wait.
 */
export function runReads(source: Source, commands: Command[], reason: unknown): Run {
  const outcomes = commands.map((command): Run["outcomes"][number] => {
    try {
      const draft = new Draft(source);
      const value = applyCommand(draft, command, false);
      const { rows, replaced, packs } = draft.changes();
      const isUpkeep = (id: string) => id === rowId("head", "") && replaced.get(id) !== undefined;
      if (packs.length === 0 && [...rows.keys()].every(isUpkeep)) return { status: "fulfilled", value };
    } catch {
      // A command that throws is rejected below, like those that write.
    }
    return { status: "rejected", reason };
  });
  return { outcomes, changes: new Draft(source).changes() };
}

export function isEmpty({ rows, packs }: Changes): boolean {
  return rows.size === 0 && packs.length === 0;
}
