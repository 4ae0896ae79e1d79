import type { AuditEntry, GateState, GovernanceDecision } from "../../../core/mod.ts";

const PAGE = 1000;
const MOST_ENTRIES = 20_000;

export type ReadEntries = (after: number, limit: number) => Promise<AuditEntry[]>;

/** An unbroken run of the newest audit entries. What it reads and keeps does not grow with the log. */
export class Feed {
  /** Newest first. */
  #entries: AuditEntry[] = [];
  /** Nothing at or before this sequence number is shown: it was reset, or the store has let it go. */
  #floor = 0;

  constructor(private read: ReadEntries) {}

  get decisions(): GovernanceDecision[] {
    return this.#entries.filter((entry) => entry.kind === "decision").map((entry) => entry.record);
  }

  /** Whether the log goes back further than what has been read. */
  get hasOlder(): boolean {
    return this.#oldestSeq > this.#floor + 1;
  }

  get isFull(): boolean {
    return this.#entries.length >= MOST_ENTRIES;
  }

  get #oldestSeq(): number {
    return this.#entries.at(-1)?.seq ?? 0;
  }

  /** Reads what is new, and resolves with it. After a burst of over a page, it starts again from the newest page. */
  async catchUp({ audit_seq, reset_seq }: Pick<GateState, "audit_seq" | "reset_seq">): Promise<AuditEntry[]> {
    // A log that is shorter than before is another one, as when a local data folder was deleted.
    if (audit_seq < (this.#entries[0]?.seq ?? this.#floor)) [this.#entries, this.#floor] = [[], 0];
    this.#floor = Math.max(this.#floor, reset_seq);
    const newestSeq = this.#entries[0]?.seq ?? 0;
    const after = Math.max(newestSeq, this.#floor, audit_seq - PAGE);
    const fresh = after < audit_seq ? await this.read(after, audit_seq - after) : [];
    const isUnbroken = (fresh[0]?.seq ?? after + 1) === newestSeq + 1;
    this.#entries = [...fresh.toReversed(), ...isUnbroken ? this.#entries : []].slice(0, MOST_ENTRIES);
    return fresh;
  }

  /** Reads one more page into the past. */
  async readOlder(): Promise<void> {
    const oldestSeq = this.#oldestSeq;
    const after = Math.max(this.#floor, oldestSeq - 1 - PAGE);
    const older = (await this.read(after, oldestSeq - 1 - after)).filter(({ seq }) => seq < oldestSeq);
    if (oldestSeq !== this.#oldestSeq) return;
    this.#entries.push(...older.toReversed());
    if (this.#oldestSeq > after + 1) this.#floor = this.#oldestSeq - 1;
  }
}
