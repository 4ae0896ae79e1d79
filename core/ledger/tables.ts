// The stored form of a workspace. Every row is plain JSON, and under 32,000 characters of it.
import type { Approval, GovernanceDecision } from "../records.ts";
import type { CursorRows } from "./cursors.ts";
import type { KeyRows } from "./keys.ts";
import type { PolicyRows } from "./policies.ts";

/** Raise this, and migrate, whenever a row or an audit entry changes shape. */
export const FORMAT_VERSION = 1;

export interface Head {
  format: number;
  /** Keys every hash of user data, so that a stored hash says nothing outside this workspace. */
  hash_key: string;
  seq: number;
  hash: string;
  policy_digest: string;
  /** The newest reset's sequence number. A row of an earlier epoch counts as absent, so a reset is one write. */
  epoch: number;
  /** In money units. */
  spent: number;
  deny_count: number;
  denials: Record<string, number>;
  approval_count: number;
  next_sweep_ms: number;
  next_sample_ms: number;
  last_charge_ms: number;
}

/** A row that lapses. It counts as absent from then on, and the sweep removes it later. */
export interface Lapsing {
  epoch: number;
  expires_ms: number;
}

export interface Session extends Lapsing {
  spent: number;
  /** The first tool whose output the session received. */
  first_source?: string;
  /** For each trust scope known at that moment: the tool that tainted it, or null while none has. */
  taint?: Record<string, string | null>;
  voucher_count: number;
  /** The `voucher` rows that this session has written. */
  buckets: string[];
}

export interface OpenCall {
  decision: GovernanceDecision;
  policy_digest: string;
  retry_key?: string;
  echoes?: string[];
}

/** The tables whose rows the sweep removes once they lapse. */
export type LapsingTable = "session" | "window" | "answer";

/** A place in one of the sweep's queues, whose keys sort by `at_ms`. */
export interface Due {
  table: LapsingTable;
  key: string;
  epoch: number;
  at_ms: number;
}

export interface Rows extends KeyRows, PolicyRows, CursorRows {
  head: Head;
  frozen: { epoch: number };
  session: Session;
  /** Keyed hashes, each with the scopes in which it vouches. */
  voucher: Record<string, string>;
  /** Keyed by decision id, which sorts by time. */
  open: OpenCall;
  retry: { decision_id: string };
  /** One page of a rate limit's ring of admission times. Page 0 also holds the ring's position. */
  window: Lapsing & { times: number[]; next?: number };
  /** A held call that waits, by what its approval is bound to. */
  approval: Lapsing & { approval: Approval };
  /** A person's answer, by the same key, until the retry. */
  answer: Lapsing & { approval_id: string; approved: boolean };
  history: { epoch: number; samples: [timestamp_ms: number, spent: number][] };
  /** Sessions queue apart, so that in a store which keeps insertion order no longer-lived row holds them up. */
  session_due: Due;
  due: Due;
}

export type Table = keyof Rows;

/**
 * A workspace's data during one atomic step. The rules may change a row that they got, and then always `put` it.
 * One command writes fewer than 500 rows.
 */
export interface Tables {
  get<Name extends Table>(table: Name, key: string): Rows[Name] | undefined;
  put<Name extends Table>(table: Name, key: string, row: Rows[Name]): void;
  delete(table: Table, key: string): void;
  /**
   * Up to `limit` keys, in key order or in order of insertion. It may miss the writes of commands that commit together
   * with this one, so the rules `get` each key.
   */
  keys(table: Table, limit: number): string[];
  /** Whether a bounded store can take one more row. */
  hasRoom(table: Table): boolean;
  /** Adds the next audit entry, as one line of JSON. */
  append(seq: number, line: string): void;
  /** The kept audit lines after `after`, oldest first. It may miss the same writes as `keys`. */
  lines(after: number, limit: number): string[];
}
