import { GENESIS_HASH } from "./chain.ts";
import { type Checkpoint, SEGMENT_SIZE } from "./checkpoint.ts";
import { describeDamage, readEntry } from "./entry-line.ts";
import { AuditFault, entriesWere } from "./fault.ts";

/**
 * Follows an export's entries from `after` to its opening checkpoint, and throws an `AuditFault` at the first fault.
 */
export class ChainWalk {
  readonly #head: Checkpoint;
  readonly #after: number;
  readonly #saved: Map<number, string>;
  /** The last entry read. Its hash is not known at the start of a partial export. */
  #seq: number;
  #hash: string | undefined;
  /** The last entry that one of the export's checkpoints has vouched for. */
  #provedSeq: number;
  /** The same, of the saved checkpoints. */
  #agreedSeq = 0;
  /** The entry that came in place of the next. Only the rest of the file can tell whether that was dropped or moved. */
  #intruder: { seq: number; line: number } | undefined;

  constructor(head: Checkpoint, after: number, saved: Map<number, string>) {
    this.#head = head;
    this.#saved = saved;
    this.#after = this.#seq = this.#provedSeq = after;
    if (after === 0) this.#hash = GENESIS_HASH;
    if (after === head.seq) this.#holdToSaved(after, head.hash);
  }

  get #isCheckpointDue(): boolean {
    return this.#seq % SEGMENT_SIZE === 0 && this.#provedSeq < this.#seq;
  }

  entry(text: string, line: number): void {
    const seq = this.#seq + 1;
    if (this.#intruder) {
      if (!text.startsWith(`{"seq":${seq},`)) return;
      const message = `Entry ${seq} was reordered: it belongs on line ${this.#intruder.line} and is on line ${line}.`;
      throw this.#atIntruder(new AuditFault("reordered", seq, message));
    }
    const entry = readEntry(text);
    if (this.#isCheckpointDue && (entry === undefined || entry.seq === seq)) throw this.#missingCheckpoint();
    if (entry !== undefined && entry.seq < seq) {
      throw new AuditFault("reordered", entry.seq, `Entry ${entry.seq} is repeated or out of place.`);
    }
    if (seq > this.#head.seq) {
      throw new AuditFault("added", seq, `Lines were added after entry ${this.#head.seq}, where the export ends.`);
    }
    if (entry === undefined) throw new AuditFault("edited", seq, `Entry ${seq} was edited: ${describeDamage(text)}.`);
    if (entry.seq > seq) return void (this.#intruder = { seq: entry.seq, line });

    if (this.#hash === undefined) this.#holdToSaved(this.#after, entry.prev);
    else if (entry.prev !== this.#hash) {
      const edited = Math.max(this.#seq, this.#provedSeq + 1);
      const message = `Entry ${edited} was edited and given a new hash: the chain breaks before entry ${seq}.`;
      throw new AuditFault("edited", edited, message);
    }
    this.#seq = seq;
    this.#hash = entry.hash;
    this.#holdToSaved(seq, entry.hash);
  }

  /** Takes a checkpoint from among the entries, or nothing for one whose signature is not good. */
  checkpoint(checkpoint: Checkpoint | undefined, line: number): void {
    if (this.#intruder) return;
    if (checkpoint === undefined || checkpoint.newest || checkpoint.seq <= this.#provedSeq) {
      const message = `The checkpoint after entry ${this.#seq} was edited, or does not belong there.`;
      throw new AuditFault("bad_checkpoint", this.#provedSeq + 1, message);
    }
    if (checkpoint.seq > this.#seq) this.#intruder = { seq: checkpoint.seq + 1, line };
    else this.#prove(checkpoint);
  }

  end(): void {
    const seq = this.#seq + 1;
    if (this.#intruder) {
      const last = this.#intruder.seq - 1;
      const dropped = `${entriesWere(seq, last)} dropped`;
      if (this.#seq > this.#after) throw this.#atIntruder(new AuditFault("dropped", seq, `${dropped}.`));
      const hint = `If it was exported with --after ${last}, verify it with the same.`;
      throw this.#atIntruder(new AuditFault("cut_head", seq, `${dropped} from the start. ${hint}`));
    }
    if (seq <= this.#head.seq) {
      throw new AuditFault("cut_tail", seq, `${entriesWere(seq, this.#head.seq)} cut from the end.`);
    }
    if (this.#isCheckpointDue) throw this.#missingCheckpoint();
    if (this.#seq > this.#after) this.#prove(this.#head);
  }

  #prove({ seq, hash }: Checkpoint): void {
    if (hash !== this.#hash) throw rewritten(Math.max(this.#provedSeq, this.#agreedSeq) + 1, seq, "signed");
    this.#provedSeq = seq;
  }

  #holdToSaved(seq: number, hash: string): void {
    const saved = this.#saved.get(seq);
    if (saved === undefined) return;
    if (saved !== hash) throw rewritten(this.#agreedSeq + 1, seq, "saved");
    this.#agreedSeq = seq;
  }

  #missingCheckpoint(): AuditFault {
    const message = `The checkpoint after entry ${this.#seq} is missing or damaged.`;
    return new AuditFault("bad_checkpoint", this.#provedSeq + 1, message);
  }

  #atIntruder(fault: AuditFault): AuditFault {
    fault.line = this.#intruder!.line;
    return fault;
  }
}

function rewritten(first: number, last: number, witness: "signed" | "saved"): AuditFault {
  const where = first >= last ? `at entry ${last}` : `somewhere in entries ${first} to ${last}`;
  const message =
    `The chain was rewritten and rehashed ${where}: it differs from the ${witness} checkpoint of entry ${last}.`;
  return new AuditFault("rewritten", Math.min(first, last), message);
}
