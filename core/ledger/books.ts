import { sha256 } from "../digest.ts";
import type { AuditRecords } from "../records.ts";
import { GENESIS_HASH, link } from "../audit/chain.ts";
import type { Sender } from "./sender.ts";
import { FORMAT_VERSION, type Head, type Lapsing, type LapsingTable, type Tables } from "./tables.ts";

/** A memory store's queue is in order of insertion, so a far-off entry would hold up those behind it. */
const LONGEST_WAIT_MS = 3_600_000;

function emptyHead(): Head {
  return {
    format: FORMAT_VERSION,
    hash_key: sha256(crypto.getRandomValues(new Uint8Array(32)).join()).slice(0, 32),
    seq: 0,
    hash: GENESIS_HASH,
    policy_digest: "",
    epoch: 0,
    spent: 0,
    deny_count: 0,
    denials: {},
    approval_count: 0,
    next_sweep_ms: 0,
    next_sample_ms: 0,
    last_charge_ms: 0,
  };
}

/** One workspace, as the rules see it during one command. */
export class Books {
  readonly head: Head;
  sender: Sender | undefined;

  constructor(readonly tables: Tables, readonly now: number) {
    this.head = tables.get("head", "") ?? emptyHead();
    if (this.head.format !== FORMAT_VERSION) {
      throw new Error(`The ledger is in format ${this.head.format}, and this release reads format ${FORMAT_VERSION}`);
    }
  }

  saveHead(): void {
    this.tables.put("head", "", this.head);
  }

  /** Adds a record to the audit chain. */
  record<Kind extends keyof AuditRecords>(kind: Kind, record: AuditRecords[Kind]): void {
    const { head } = this;
    const actor = this.sender?.actor;
    // A receipt here is of a call that was found abandoned on the way, which is nobody's doing.
    if (actor && kind !== "receipt") record = { ...record, ...actor, ...record };
    const { line, hash } = link(++head.seq, head.hash, kind, JSON.stringify(record));
    head.hash = hash;
    this.tables.append(head.seq, line);
    this.saveHead();
  }

  notePolicy(policy_digest: string): void {
    if (policy_digest === this.head.policy_digest) return;
    this.head.policy_digest = policy_digest;
    this.record("policy", { policy_digest, timestamp_ms: this.now });
  }

  /** A digest under this workspace's key, so that guessing the text does not confirm it. */
  keyed(digest: string): string {
    return sha256(this.head.hash_key + digest).slice(0, 24);
  }

  /** The row, unless it has expired or dates from before a reset. */
  live<Row extends Lapsing>(row: Row | undefined): Row | undefined {
    return row !== undefined && row.epoch === this.head.epoch && row.expires_ms > this.now ? row : undefined;
  }

  /** Asks the sweep to look at a row when it should have lapsed. */
  enqueue(table: LapsingTable, key: string, expires_ms: number): void {
    const at_ms = Math.ceil(Math.min(expires_ms, this.now + LONGEST_WAIT_MS));
    this.tables.put(table === "session" ? "session_due" : "due", `${String(at_ms).padStart(15, "0")}:${table}:${key}`, {
      table,
      key,
      epoch: this.head.epoch,
      at_ms,
    });
    this.sweepBy(at_ms);
  }

  sweepBy(time_ms: number): void {
    this.head.next_sweep_ms = Math.min(this.head.next_sweep_ms, time_ms);
    this.saveHead();
  }
}
