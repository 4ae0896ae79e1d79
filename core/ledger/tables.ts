// The stored form of a workspace. Every row is plain JSON, and under 32,000 characters of it.
import type { Approval, GovernanceDecision } from "../records.ts";
import type { KeyRows } from "./keys.ts";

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

export type ApprovalRow =
  & Lapsing
  & ({ state: "pending"; approval: Approval } | { state: "approved" | "rejected"; approval_id: string });

export interface Rows extends KeyRows {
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
  approval: ApprovalRow;
  history: { epoch: number; samples: [timestamp_ms: number, spent: number][] };
  /** The sweep's queue. Keys sort by `at_ms`. */
  due: { table: "session" | "window"; key: string; epoch: number; at_ms: number };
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
