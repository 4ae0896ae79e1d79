import type { Range } from "../audit/search.ts";
import type { Command, Op, Reply, Store } from "./commands.ts";
import { type KeptLog, LogKeeper } from "./log-keeper.ts";
import { OpenCalls } from "./open-calls.ts";
import { applyCommand } from "./rules.ts";
import type { Rows, Table, Tables } from "./tables.ts";

/** How much a memory store holds. Old audit entries make way for new ones; everything else is refused when full. */
export interface MemoryStoreOptions {
  /** Defaults to 10,000. Totals stay exact whatever is dropped. */
  max_audit_entries?: number;
  /** Defaults to 100,000. */
  max_sessions?: number;
  /** Defaults to 1,000,000. */
  max_open_calls?: number;
}

const WINDOWS_PER_SESSION = 10;

class MemoryTables implements Tables {
  readonly #rows = new Map<Table, unknown>([["open", new OpenCalls()]]);

  constructor(private readonly log: MemoryLog, private readonly room: Partial<Record<Table, number>>) {}

  #rowsOf<Name extends Table>(table: Name): Map<string, Rows[Name]> {
    return (this.#rows.get(table) ?? this.#rows.set(table, new Map()).get(table)) as Map<string, Rows[Name]>;
  }

  get<Name extends Table>(table: Name, key: string): Rows[Name] | undefined {
    return this.#rowsOf(table).get(key);
  }

  put<Name extends Table>(table: Name, key: string, row: Rows[Name]): void {
    this.#rowsOf(table).set(key, row);
  }

  delete(table: Table, key: string): void {
    this.#rowsOf(table).delete(key);
  }

  keys(table: Table, limit: number): string[] {
    const keys: string[] = [];
    for (const key of this.#rowsOf(table).keys()) if (keys.push(key) >= limit) break;
    return keys;
  }

  hasRoom(table: Table): boolean {
    return this.#rowsOf(table).size < (this.room[table] ?? Infinity);
  }

  append(seq: number, line: string): void {
    this.log.append(seq, line);
  }
}

class MemoryLog implements KeptLog {
  /** A ring, by sequence number. */
  readonly #lines: string[] = [];
  #lastSeq = 0;

  constructor(private readonly maxLines: number) {}

  get dropped_seq(): number {
    return Math.max(0, this.#lastSeq - this.maxLines);
  }

  append(seq: number, line: string): void {
    this.#lines[(seq - 1) % this.maxLines] = line;
    this.#lastSeq = seq;
  }

  lines({ after, through }: Range): string[] {
    const start = Math.max(after, this.dropped_seq);
    const lines = Array.from({ length: through - start }, (_, offset) => this.#lines[(start + offset) % this.maxLines]);
    // Some may have been pruned since the range was read.
    return lines.filter((line) => line !== "");
  }

  forget({ after }: Range): void {
    for (let seq = after; seq > this.dropped_seq && this.#lines[(seq - 1) % this.maxLines] !== ""; seq--) {
      this.#lines[(seq - 1) % this.maxLines] = "";
    }
  }

  usage(): { max_audit_entries: number } {
    return { max_audit_entries: this.maxLines };
  }
}

/**
 * A ledger in this process's memory, and a gate's default. It is lost when the process ends.
 *
 * ```ts ignore
 * const gate = new Gate(policy, { store: new MemoryStore({ max_audit_entries: 100_000 }) });
 * ```
 */
export class MemoryStore implements Store {
  readonly appliesAtOnce = true;
  readonly #keeper: LogKeeper;

  constructor(
    { max_audit_entries = 10_000, max_sessions = 100_000, max_open_calls = 1_000_000 }: MemoryStoreOptions = {},
  ) {
    for (const [name, value] of Object.entries({ max_audit_entries, max_sessions, max_open_calls })) {
      if (!Number.isInteger(value) || value < 1) throw new TypeError(`${name} must be a whole number of at least 1`);
    }
    const room = { session: max_sessions, open: max_open_calls, rate: max_sessions * WINDOWS_PER_SESSION };
    const log = new MemoryLog(max_audit_entries);
    const tables = new MemoryTables(log, room);
    this.#keeper = new LogKeeper({ apply: (command) => applyCommand(tables, command) }, log);
  }

  /** Applies one command. It is atomic because it is synchronous. Only a reading of the log takes longer. */
  apply<Name extends Op>(command: Command<Name> & { op: Name }): Reply<Name> | Promise<Reply<Name>> {
    return this.#keeper.apply<Name>(command);
  }
}
