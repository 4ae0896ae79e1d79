// What a gate asks of the ledger. Commands and replies are plain JSON data, and hold no argument or result text
// beyond the masked copy that an approval shows.
import type {
  Approval,
  ApprovalAnswer,
  Finding,
  GateState,
  GovernanceDecision,
  GovernanceMode,
  Names,
  TEECReceipt,
  Verdict,
} from "../records.ts";
import type { Ruling } from "./decisions.ts";
import type { CursorCommands } from "./cursors.ts";
import type { KeyCommands } from "./keys.ts";
import type { PolicyCommands } from "./policies.ts";
import type { Sender } from "./sender.ts";

/** A limit on one session's spend, in money units. */
export interface BudgetStep {
  kind: "budget";
  limit: number;
  verdict: Verdict;
}

export interface RateStep {
  kind: "rate";
  /** Tells this limit's windows from every other's. */
  identity: string;
  per: "workspace" | "agent" | "session";
  max_calls: number;
  window_ms: number;
  verdict: Verdict;
}

/** One way for a value to be vouched for: as a whole, or by each of its parts. Both are digests. */
export interface Destination {
  whole: string;
  parts?: string[];
}

export interface FlowStep {
  kind: "flow";
  scope: string;
  holds: boolean;
  source: Finding;
  risk_score: number;
  /** `destinations` is null where nothing can vouch. */
  sinks: { argument: string; destinations: Destination[] | null }[];
}

/** One policy's say on a call. The ledger walks them in order, so stateless and stateful policies keep their places. */
export type Step = { kind: "deny" | "hold"; verdict: Verdict } | BudgetStep | RateStep | FlowStep;

/** The part of a decision that is known before the ledger is asked. */
export interface Subject extends Names {
  decision_id: string;
  mode: GovernanceMode;
  evaluation_time_ms: number;
}

/** The parts of the policy document that the ledger applies. */
export interface Terms {
  policy_digest: string;
  /** In money units. */
  budget_limit: number | null;
  session_idle_ms: number;
  approval_ttl_ms: number;
}

export interface Price {
  units: number;
  /** An exact price must fit in what remains; an estimate only needs something to remain. */
  exact: boolean;
}

/** What an approval needs of a call that may be held. */
export interface HoldRequest {
  args_digest: string;
  /** Absent when the arguments are too large to show. */
  display?: Pick<Approval, "args" | "shortened">;
}

/** A value from a trusted field: its digest, and those of its runs of letters and digits. */
export interface Voucher {
  digest: string;
  atoms: string[];
}

/** What a session learns from one result, for each policy that trusts some of it. */
export interface Lesson {
  scope: string;
  whole: boolean;
  vouchers: Voucher[];
}

/** A result that has been inspected and waits to be released. */
export interface Arrival {
  subject: Subject;
  terms: Terms;
  /** What the scan came to, if it found anything. */
  review?: Ruling;
  lessons: Lesson[];
}

/** Each command's fields, and its reply. */
export interface Commands extends KeyCommands, PolicyCommands, CursorCommands {
  admit: {
    command: {
      subject: Subject;
      terms: Terms;
      price: Price;
      steps: readonly Step[];
      /** A digest of the call with its id, when it has one. */
      retry_digest?: string;
      hold?: HoldRequest;
      /** The call has already run, so it is opened and charged whatever the verdict. */
      has_run?: true;
      /** The gate will ask a person and try again, so a hold is not yet the call's outcome. */
      will_retry?: true;
      /** The atoms of the arguments. The result vouches for no value made of them, and without them for nothing. */
      echoes?: string[];
    };
    reply: { decision: GovernanceDecision; receipt?: TEECReceipt; approval?: Approval; repeated?: true };
  };
  settle: {
    command: Arrival & {
      /** The caller's copy of the call's decision. */
      claimed: GovernanceDecision;
      failed: boolean;
      /** The gate does not enforce, and let this call run although the ledger may not have opened it. */
      may_be_unknown: boolean;
    };
    reply: { decision?: GovernanceDecision; receipt?: TEECReceipt };
  };
  screen: { command: Arrival & { taints: boolean }; reply: { decision?: GovernanceDecision } };
  turn: {
    command: { subject: Subject; terms: Terms; vouchers: string[]; fault?: Verdict };
    reply: { decision: GovernanceDecision; recorded: boolean };
  };
  find_open: { command: { retry_digest: string }; reply: { decision?: GovernanceDecision } };
  freeze: { command: { agent_name: string; frozen: boolean }; reply: object };
  reset: { command: object; reply: object };
  /** Does nothing itself, but like every command it first clears away what has expired. */
  sweep: { command: object; reply: { /** When there is next something to clear. */ next_ms: number | null } };
  /** Does nothing but check its sender's preconditions. */
  confirm: { command: object; reply: object };
  state: { command: object; reply: Omit<GateState, "mode" | "policy_digest" | "budget_limit"> };
  /** Each line is one entry's JSON. */
  audit: { command: { after: number; limit: number }; reply: { lines: string[] } };
  approvals: { command: object; reply: { approvals: Approval[] } };
  answer: { command: { approval_id: string } & ApprovalAnswer; reply: { answered: boolean } };
}

export type Op = keyof Commands;

/** A request to the ledger, with the time at which it is made. */
export type Command<Name extends Op = Op> = {
  [Each in Name]: { op: Each; now: number; sender?: Sender } & Commands[Each]["command"];
}[Name];

/** The ledger's answer, with the receipts of any calls that it closed as abandoned on the way. */
export type Reply<Name extends Op = Op> = Commands[Name]["reply"] & { abandoned?: TEECReceipt[] };

/** Where one workspace's ledger lives. It applies each command atomically, and answers only once that is durable. */
export interface Store {
  apply<Name extends Op>(command: Command<Name> & { op: Name }): Reply<Name> | Promise<Reply<Name>>;
}
