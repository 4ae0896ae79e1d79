// What inspection hands the ledger about a call. It is plain JSON, and values travel only as digests.
import type { PeriodName } from "../policy/periods.ts";
import type { Approval, DecisionAction, Finding, GovernanceDecision, Names, Verdict } from "../records.ts";

/** The part of a decision that is known before the ledger is asked. */
export type Subject =
  & Names
  & Pick<GovernanceDecision, "decision_id" | "mode" | "evaluation_time_ms" | "exempt_from" | "audit_fields">;

/** A verdict with the mode applied. */
export interface Ruling {
  action: DecisionAction;
  allowed: boolean;
  verdict: Verdict;
  approval_id?: string;
  retry_after_ms?: number;
  /** Whether it is about a result, not a call. */
  of_result?: boolean;
}

/** The parts of the policy document that the ledger applies to every call. */
export interface Terms {
  policy_digest: string;
  /** Who enforces the policy, through all its edits: a service, a file or a named gate. Empty for any other gate. */
  holder: string;
  /** Format 1 knew a policy by this digest of the whole document, and bound approvals to it. */
  format_1_digest: string;
  session_idle_ms: number;
  approval_ttl_ms: number;
  audit_retention_days?: number;
  /** Whether any rule remembers something about a session. */
  keeps_sessions: boolean;
  /** Whether any rule asks what a session has read. */
  tracks_flow: boolean;
  counters: readonly Counter[];
}

export interface Price {
  /** In money units. */
  units: number;
  /** An exact price must fit in what remains; an estimate only needs something to remain. */
  exact: boolean;
}

export type Per = "workspace" | "agent" | "user" | "session";

/** What a rate limit or a budget counts. */
export interface Counter {
  /** Where its counts are stored. It follows from the entry's `id` or, without one, is its `meaning`. */
  key: string;
  /** A digest of which calls it counts, and for whom. */
  meaning: string;
  unit: "calls" | "cost" | "amount";
  per: Per;
  /** Calls, or money units. */
  limit: number;
  /** The longest that a count matters: a window or a period. */
  lasts_ms: number;
  tools?: readonly string[];
  entry: LimitEntry;
  /** Where format 1 kept this rate limit's count. */
  format_1_key?: string;
}

/** What one budget has counted for one owner. */
export interface Tally {
  units: number;
  round: number;
  /** The latest charge, which tells whether the tally belongs to the present period. */
  last_ms: number;
}

/** Where a count is stored. */
export interface Count extends Pick<Counter, "key" | "per"> {
  /** It lies in format 1's rings. Where there are several that it may be in, the fullest counts. */
  rings?: Ring[];
  /** It has stopped, at this. */
  tally?: Tally;
}

export interface Ring extends Pick<Counter, "key" | "per"> {
  /** It has a place for so many calls. */
  size: number;
}

/** A limit's entry as it was written. These are the parts that the ledger reads. */
export interface LimitEntry {
  type: string;
  id?: string;
  agents?: readonly string[];
  servers?: readonly string[];
  when?: string;
  unless?: string;
  amount?: string;
  period?: PeriodName;
  time_zone?: string;
}

/** The key of the counter of everything that the workspace has spent. */
export const TOTAL_SPEND = "total";

/** What any step may carry. */
interface Say {
  verdict: Verdict;
  /** What an objection does to the call. Without it, a `hold` step holds and any other denies. */
  action?: "DENY" | "HOLD";
  /** The entry is in `MONITOR`: its objection is only recorded. */
  is_trial?: boolean;
  /** The entry, as it was written, to which an approval is bound. */
  entry?: EntryVersion;
}

/** `name` is an entry's `id` or, without one, its type. `digest` changes with anything that it enforces. */
export interface EntryVersion {
  name: string;
  digest: string;
}

export interface BudgetStep extends Say {
  kind: "budget";
  counter: Counter;
  /** Without it, the call's own price. */
  amount?: Price;
  /** The present period, if the budget renews. */
  period?: { start_ms: number; end_ms: number };
}

export interface RateStep extends Say {
  kind: "rate";
  counter: Counter;
  /** How long a call may wait for its slot, if it may. */
  max_wait_ms?: number;
}

export type LimitStep = BudgetStep | RateStep;

/** A value that must be vouched for. `marks` find the result in which it first appeared. */
export interface Destination {
  digest: string;
  marks: number[];
  /** The digest of the value exactly as written, where having stood in a result is enough. */
  verbatim?: string;
  /** A value that names several destinations is also vouched for when each of them is. */
  parts?: Destination[];
}

export interface FlowStep extends Say {
  kind: "flow";
  /** The names of this entry's idea of trust. New rows use the first. */
  scopes: string[];
  /** `destinations` is null where nothing can vouch. */
  sinks: { argument: string; destinations: Destination[] | null }[];
}

export interface PrerequisiteStep extends Say {
  kind: "prerequisite";
  /** The digests of what earlier results must have given. */
  needs: string[];
  /** One of them is enough. */
  any?: boolean;
  once?: boolean;
  within_ms?: number;
}

/**
 * One entry's say on a call. The ledger walks them in order, so stateless and stateful entries keep their places.
 *
 * `deny` and `hold` always object. `after_redaction` objects in a session that has had a redaction. `note` never does:
 * its verdict stands for that of a call which is allowed. `pin` objects to a tool that has changed.
 */
export type Step =
  | Say & { kind: "deny" | "hold" | "after_redaction" | "note" | "pin" }
  | LimitStep
  | FlowStep
  | PrerequisiteStep;

/** What a step finds against a call. */
export interface Objection {
  verdict: Verdict;
  retry_after_ms?: number;
  /** The destinations that nothing vouches for. */
  unvouched?: (Pick<Finding, "source_tool"> & { path: string; digest: string })[];
  /** Whether vouching for those would lift the objection. */
  is_vouchable?: boolean;
}

/** Where a counter keeps the count of a call's owner. Calls with no user share one. */
export function keyOf({ key, per }: Count, names: Names): string {
  if (per === "workspace") return `${key}:`;
  return `${key}:${per === "agent" ? names.agent_name : per === "user" ? names.user_id ?? "" : names.session_id}`;
}

/** Whether a count lies in its session's own row, and so needs sessions to be kept. */
export const isSessionBudget = ({ per, unit }: Counter): boolean => per === "session" && unit !== "calls";

export const isLimit = (step: Step): step is LimitStep => step.kind === "rate" || step.kind === "budget";

export function actionOf(step: Step): "DENY" | "HOLD" {
  return step.action ?? (step.kind === "hold" ? "HOLD" : "DENY");
}

/** Whether an enforced step denies or holds a call whatever the ledger has counted. */
export function alwaysObjects({ kind, is_trial }: Step): boolean {
  return (kind === "deny" || kind === "hold") && !is_trial;
}

/** Whether a step stops a call for good, whatever the ledger has counted. */
export function isDenial(step: Step): boolean {
  return alwaysObjects(step) && actionOf(step) === "DENY";
}

/** What an approval needs of a call that may be held. */
export interface HoldRequest {
  args_digest: string;
  context_digest: string;
  /** Absent when the arguments are too large to show. `destinations` has the text of each, by its digest. */
  display?: Pick<Approval, "args" | "shortened"> & { destinations: Record<string, string> };
}

/** A value that may vouch for a destination: its digest, and those of its first words. */
export interface Voucher {
  digest: string;
  words: string[];
}

/** How far one `data_flow` entry believes a result. */
export interface Belief {
  scopes: string[];
  /** Whether all of the result is trusted, so that it does not taint. */
  whole: boolean;
  vouchers: Voucher[];
}

/** What a session keeps from one result. */
export interface Gleanings {
  beliefs: Belief[];
  /** The URLs in it, exactly as written. */
  links?: Voucher[];
  /** Short hashes of its words. */
  marks?: number[];
  /** Digests of what it gives later calls, and of what it takes back. */
  given?: string[];
  withdrawn?: string[];
}
