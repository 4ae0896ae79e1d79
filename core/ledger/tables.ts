// The stored form of a workspace. Every row is plain JSON, and under 256,000 characters of it unless it lists limits.
import type { Approval, DecisionAction, GovernanceDecision, Remembered } from "../records.ts";
import type { Lapsing, ServiceRows } from "./service-rows.ts";
import type { Count, Counter, EntryVersion, Tally, Terms } from "./steps.ts";

/** Raise this, and migrate, whenever a row or an audit entry changes shape. */
export const FORMAT_VERSION = 2;

/** The expiry of a row that only a reset ends. */
export const NEVER: number = Number.MAX_SAFE_INTEGER;

export interface Head {
  format: number;
  /** When the workspace left format 1, if it was ever in it. */
  upgraded_ms?: number;
  /** Keys every hash of user data, so that a stored hash says nothing outside this workspace. */
  hash_key: string;
  seq: number;
  hash: string;
  /** The policy that format 1 saw last, by that format's digest. */
  format_1_digest?: string;
  /** The policy of the latest call, and its holder. */
  policy_digest: string;
  holder?: string;
  /** The newest reset's sequence number. A row of an earlier epoch counts as absent, so a reset is one write. */
  epoch: number;
  /** How often spend alone has been reset. A tally of an earlier round counts as nothing. */
  spend_round: number;
  /** In money units. */
  spent: number;
  /** The decisions that have been recorded, by action. No reset clears it. */
  decided?: Partial<Record<DecisionAction, number>>;
  deny_count: number;
  denials: Record<string, number>;
  /** The places that waiting approvals take up. */
  approval_count: number;
  next_approval_expiry_ms: number;
  /** Until these times, the `gaps` row and the `readers` rows have something to say. */
  gaps_until_ms: number;
  readers_until_ms: number;
  next_sweep_ms: number;
  next_sample_ms: number;
  last_charge_ms: number;
}

/** What a session has read. */
export interface Taint {
  /** The first tool whose output the session received. */
  first_source?: string;
  /** For each trust scope known at that moment: the tool that tainted it, or null while none has. */
  taint?: Record<string, string | null>;
}

export interface Session extends Lapsing, Taint {
  /** Noted only while some limit has a gap. */
  began_ms?: number;
  /** By counter. */
  tallies?: Record<string, Tally>;
  /** Format 1's one tally. */
  spent?: number;
  /** The `voucher` rows that this session has written. */
  buckets: string[];
  /** How many `source` rows it has written. */
  source_pages?: number;
}

export interface OpenCall {
  decision: GovernanceDecision;
  policy_digest: string;
  retry_key?: string;
  /** A retry has been given this decision too. */
  is_repeated?: true;
  /** Keyed hashes of the words of the arguments. A result that only echoes them vouches for nothing. */
  echoes?: string[];
}

/** A rate limit's log of admission times for one owner. Full pages move to rows of their own. */
export interface RateLog extends Lapsing {
  /** How many times it has taken since it began. */
  count: number;
  /** Those that are in no full page. */
  times: number[];
  /** The longest window of any limit that shares it. */
  window_ms: number;
  /** What the log adds to the clock, once that has stepped back. */
  offset_ms: number;
}

export interface WaitingApproval extends Lapsing {
  approval: Approval;
  /** The entries that held it. Format 1 did not say. */
  held_by?: EntryVersion[];
  /** The chain's length when it was made, and the holder of the policy that made it. */
  seq?: number;
  holder?: string;
  places?: number;
  /** The keyed hash of each of `approval.unvouched`. */
  destinations?: string[];
  /** Whether vouching for those would lift the hold. */
  is_vouchable?: boolean;
}

export interface Answer extends Lapsing, Pick<WaitingApproval, "held_by"> {
  approval_id: string;
  approved: boolean;
  /** It has let its call through, or was refused as stale, and stays only to be asked about. */
  ended?: "used" | "stale";
  agent_name?: string;
  session_id?: string;
}

/** A limit, and what stands in for the calls that came before it. */
export interface Lineage {
  counter: Counter;
  /** Older counts of the very same calls, the oldest first. */
  past: Count[];
  /** The digests of the policies whose calls it has not counted. Their predecessors apply to it. */
  missed: string[];
}

/** What a limit has not counted, because it came with an edit. */
export interface Gap extends Omit<Lineage, "counter">, Pick<Counter, "key" | "unit"> {
  opened_ms: number;
  opened_seq: number;
  /** When the calls from before the edit will have left its window or period. */
  until_ms: number;
  /** The most that they can have come to. */
  most_missed: number;
}

/** A limit that an edit changed, and that stays in force for a time. */
export interface Predecessor extends Lineage {
  /** A digest of its entry. */
  name: string;
  /** The digests of the policies for which it stands. */
  policies: string[];
  /** The chain's length when it was last in force. */
  retired_seq: number;
}

/** A place in one of the sweep's queues, whose keys sort by `at_ms`. */
export interface Due {
  table: LapsingTable;
  key: string;
  epoch: number;
  at_ms: number;
}

export interface Rows extends ServiceRows {
  head: Head;
  /** Each policy that has decided anything, by its digest, with its chain entry. */
  known_policy: { seq: number; limits: readonly Counter[] };
  /** Each recent holder's policy, the latest last. */
  holders: Pick<Terms, "holder" | "policy_digest">[];
  gaps: Gap[];
  predecessors: Predecessor[];
  frozen: { epoch: number };
  session: Session;
  /** What is left of a named session that has gone idle. */
  taint: Lapsing & Taint;
  /** A session that has had a redaction. */
  redaction: Lapsing;
  /** Short hashes of the names of sessions that read something while no rule asked. */
  readers: Lapsing & { marks: number[] };
  /** A session's keyed hashes, each with a note: the scopes in which it vouches, or when it was given. */
  voucher: Record<string, string>;
  /** Short hashes of the words of a session's results, oldest first. */
  source: { tool: string; marks: number[] }[];
  remembered: Lapsing & { destination: Remembered };
  /** Keyed by decision id, which sorts by time. */
  open: OpenCall;
  retry: { decision_id: string };
  tally: Lapsing & Tally;
  rate: RateLog;
  rate_page: Lapsing & { times: number[] };
  /** One page of format 1's ring of admission times. Page 0 also holds the ring's position. */
  window: Lapsing & { times: number[]; next?: number };
  /** A held call that waits, by what its approval is bound to. */
  approval: WaitingApproval;
  /** The places that one agent's waiting approvals take up. */
  waiting: { places: number };
  /** A person's answer, by the same key as the approval. */
  answer: Answer;
  history: { epoch: number; samples: [timestamp_ms: number, spent: number][] };
  /** The sweep's queues. They are apart so that, in a store which keeps insertion order, none holds another up. */
  session_due: Due;
  due: Due;
  late_due: Due;
}

export type Table = keyof Rows;

/** The tables whose rows the sweep can remove once they lapse. */
export type LapsingTable = { [Name in Table]: Rows[Name] extends Lapsing ? Name : never }[Table];

/**
 * A workspace's data during one atomic step. The rules may change a row that they got, and then always `put` it.
 * One command writes fewer than 500 rows.
 */
export interface Tables {
  /** How many characters of JSON one command can write, where there is a limit. */
  readonly max_write_length?: number;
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
}
