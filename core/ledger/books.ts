import { GENESIS_HASH, link } from "../audit/chain.ts";
import { sha256 } from "../digest.ts";
import type { AuditRecords } from "../audit/records.ts";
import { DAY_MS, HOUR_MS } from "../time.ts";
import type { Sender } from "./sender.ts";
import type { Lapsing } from "./service-rows.ts";
import { FORMAT_VERSION, type Head, type LapsingTable, type Rows, type Tables } from "./tables.ts";

/** How long a row that lasts for days waits between the sweep's visits. Any other waits an hour at most. */
const LATE_VISIT_MS = 30 * DAY_MS;

const NEW_IN_FORMAT_2 = {
  format: FORMAT_VERSION,
  spend_round: 0,
  next_approval_expiry_ms: 0,
  gaps_until_ms: 0,
  readers_until_ms: 0,
};

function emptyHead(): Head {
  return {
    ...NEW_IN_FORMAT_2,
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

/** Format 1's other rows are read where they lie, so the migration is this one row. */
function readHead(tables: Tables, now: number): Head {
  const head = tables.get("head", "") ?? emptyHead();
  if (head.format === FORMAT_VERSION) return head;
  if (head.format !== 1) {
    throw new Error(`The ledger is in format ${head.format}, and this release reads format ${FORMAT_VERSION}`);
  }
  const upgraded = { ...head, ...NEW_IN_FORMAT_2, upgraded_ms: now, format_1_digest: head.policy_digest };
  tables.put("head", "", upgraded);
  return upgraded;
}

/** How a module's commands are applied. `Commands` gives each one's fields and its reply. */
export type Rules<Commands> = {
  [Op in keyof Commands]: Commands[Op] extends { command: infer Fields; reply: infer Reply }
    ? (books: Books, command: Fields) => Reply
    : never;
};

/** One workspace, as the rules see it during one command. */
export class Books {
  readonly head: Head;
  sender: Sender | undefined;

  constructor(readonly tables: Tables, readonly now: number) {
    this.head = readHead(tables, now);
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

  /** A digest under this workspace's key, so that guessing the text does not confirm it. */
  keyed(digest: string): string {
    return sha256(this.head.hash_key + digest).slice(0, 24);
  }

  /** The row, unless it has expired or dates from before a reset. */
  live<Row extends Lapsing>(row: Row | undefined): Row | undefined {
    return row !== undefined && row.epoch === this.head.epoch && row.expires_ms > this.now ? row : undefined;
  }

  /** The row under this key, if it is live. */
  find<Name extends LapsingTable>(table: Name, key: string): Rows[Name] | undefined {
    return this.live(this.tables.get(table, key));
  }

  /** Stores a row, and sees to it that the sweep removes it once it has lapsed. */
  keep<Name extends LapsingTable>(table: Name, key: string, row: Rows[Name]): void {
    const stored = this.tables.get(table, key);
    if (stored === undefined) this.enqueue(table, key, row.expires_ms);
    this.tables.put(table, key, row);
  }

  /** Asks the sweep to look at a row when it should have lapsed. */
  enqueue(table: LapsingTable, key: string, expires_ms: number): void {
    const queue = table === "session" ? "session_due" : expires_ms > this.now + 2 * DAY_MS ? "late_due" : "due";
    const at_ms = Math.ceil(queue === "late_due" ? this.now + LATE_VISIT_MS : Math.min(expires_ms, this.now + HOUR_MS));
    const place = `${String(at_ms).padStart(15, "0")}:${table}:${key}`;
    this.tables.put(queue, place, { table, key, epoch: this.head.epoch, at_ms });
    this.sweepBy(at_ms);
  }

  sweepBy(time_ms: number): void {
    this.head.next_sweep_ms = Math.min(this.head.next_sweep_ms, time_ms);
    this.saveHead();
  }
}
