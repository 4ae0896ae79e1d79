// What can be asked of the audit log, and what comes back.
import type { AuditEntry } from "./records.ts";
import type { DecisionAction } from "../records.ts";

/** The most entries in one page. */
export const MAX_AUDIT_PAGE = 1000;

/** What an entry came to. The `would_` outcomes are what `MONITOR` let by, and `ENFORCE` would not have. */
export const AUDIT_OUTCOMES = [
  // A decision about a call or a turn.
  "allowed",
  "denied",
  "held",
  "would_deny",
  "would_hold",
  // A decision about a result.
  "flagged",
  "redacted",
  "withheld",
  "would_withhold",
  // A receipt.
  "executed",
  "blocked",
  "error",
  "abandoned",
] as const;
/** One of the outcomes. */
export type AuditOutcome = typeof AUDIT_OUTCOMES[number];

/** The filters that name a caller or a tool. */
export const NAME_FILTERS = ["agent", "session", "user", "server", "tool"] as const;
/** The filters on what was decided. */
export const VERDICT_FILTERS = ["kind", "action", "outcome", "reason", "policy_id", "entry"] as const;
/** What counts can be grouped by. */
export const AUDIT_GROUPINGS = [...NAME_FILTERS, ...VERDICT_FILTERS] as const;
/** One of the groupings. */
export type AuditGrouping = typeof AUDIT_GROUPINGS[number];

/** Which entries are meant. Each filter is exact, an entry must meet all of them, and a list means any of its items. */
export interface AuditFilters {
  agent?: string;
  session?: string;
  user?: string;
  server?: string;
  tool?: string;
  kind?: AuditEntry["kind"] | AuditEntry["kind"][];
  action?: DecisionAction;
  outcome?: AuditOutcome | AuditOutcome[];
  /** A reason code, whole or up to its colon: `PII_DETECTED` meets `PII_DETECTED:ssn`. */
  reason?: string;
  /** The `id` of a policy entry that objected. */
  policy_id?: string;
  /** The same or, for an entry with no `id`, its type and position, as in `rate_limit#2`. */
  entry?: string;
  /** The earliest `timestamp_ms`. */
  since?: number;
  /** The first `timestamp_ms` that is too late. */
  until?: number;
  /** Only entries with a higher `seq`. */
  after?: number;
  /** Only entries with a lower `seq`. */
  before?: number;
}

/** A page of entries. For the next, give the last one's `seq` as `after` or, newest first, as `before`. */
export interface AuditQuery extends AuditFilters {
  /** Defaults to 100, and is at most 1,000. */
  limit?: number;
  /** Which come first. Defaults to `oldest`. */
  order?: "oldest" | "newest";
}

/** What to count. */
export interface CountQuery extends AuditFilters {
  by?: AuditGrouping;
  /** Also groups by periods of this length, which start at `since`, or at 1970 without it. */
  every_ms?: number;
}

/** Some entries, summed up. */
export interface Tally {
  entries: number;
  /** What they charged. */
  spend: number;
  /** How many came to each outcome. One that none came to is left out. */
  outcomes: { [Outcome in AuditOutcome]?: number };
}

/** The answer to a `CountQuery`. */
export interface AuditCounts {
  /** Of all matches. */
  total: Tally;
  /** By time, and then the largest first. An entry counts under each of its keys, and with none, under none. */
  groups: (Tally & { key?: string; start_ms?: number })[];
  /** Whether there were too many groups. Those given are the most recently active, and are exact. */
  truncated: boolean;
}

/** Which entries to delete: the oldest, as far as both bounds allow. */
export interface PruneRequest {
  /** Only those older than this. Without either bound, it is the policy's `audit_retention_days`. */
  older_than_days?: number;
  /** Only those up to this `seq`. */
  through?: number;
}

/** What pruning did. */
export interface Pruning {
  /** How many entries it deleted. */
  pruned: number;
  /** The newest entry that is gone, or 0. */
  pruned_seq: number;
  /** Whether it stopped short, at an event that has not been delivered. */
  held_back: boolean;
}
