// What a gate asks of the ledger. Commands and replies are plain JSON data, and hold no argument or result text
// beyond the masked copy that an approval shows.
import type {
  Approval,
  ApprovalStatus,
  BudgetState,
  GateState,
  GovernanceDecision,
  Remembered,
  TEECReceipt,
} from "../records.ts";
import type { Admission, Admitted } from "./admit.ts";
import type { Answering } from "./answers.ts";
import type { CursorCommands } from "./cursors.ts";
import type { ExposureCommands } from "./exposures.ts";
import type { Figures } from "./figures.ts";
import type { KeyCommands } from "./keys.ts";
import type { LogCommands, LogQueries } from "./log.ts";
import type { LoginCommands } from "./logins.ts";
import type { Listing } from "./pins.ts";
import type { PolicyCommands } from "./policies.ts";
import type { Sender } from "./sender.ts";
import type { Arrival, Settled, Settlement } from "./settle.ts";
import type { BudgetStep, LimitEntry } from "./steps.ts";
import type { TaskCommands } from "./tasks.ts";
import type { Turning } from "./turn.ts";

/** Each command's fields, and its reply. */
export interface Commands
  extends
    ExposureCommands,
    KeyCommands,
    PolicyCommands,
    CursorCommands,
    LogCommands,
    LogQueries,
    LoginCommands,
    TaskCommands {
  admit: { command: Admission; reply: Admitted };
  settle: { command: Settlement; reply: Settled };
  screen: { command: Arrival & { listing?: Listing }; reply: { decision?: GovernanceDecision } };
  turn: { command: Turning; reply: { decision: GovernanceDecision; recorded: boolean } };
  /** With `will_complete`, a store may answer from what it last knew: completing the call proves that. */
  find_open: { command: { retry_digest: string; will_complete?: boolean }; reply: { decision?: GovernanceDecision } };
  freeze: { command: { agent_name: string; frozen: boolean }; reply: object };
  reset: { command: { only_spend?: boolean }; reply: object };
  clear_session: { command: { session_id: string }; reply: { cleared: boolean } };
  /** Does nothing itself, but like every command it first clears away what has expired. */
  sweep: { command: object; reply: { /** When there is next something to clear. */ next_ms: number | null } };
  /** Does nothing but check its sender's preconditions. */
  confirm: { command: object; reply: object };
  /** The store adds `store` to what the rule gives. */
  figures: { command: object; reply: Figures };
  state: { command: object; reply: Omit<GateState, "mode" | "policy_digest" | "budget_limit"> };
  budgets: { command: { steps: BudgetStep[] }; reply: { budgets: BudgetState[] } };
  approvals: { command: object; reply: { approvals: Approval[] } };
  approval_status: { command: { approval_id: string }; reply: ApprovalStatus };
  answer: { command: Answering; reply: { answered: boolean } };
  remembered: { command: object; reply: { destinations: Remembered[] } };
  forget: { command: { id: string }; reply: { forgotten: boolean } };
}

export type Op = keyof Commands;

/** A request to the ledger, with the time at which it is made. */
export type Command<Name extends Op = Op> = {
  [Each in Name]: { op: Each; now: number; sender?: Sender } & Commands[Each]["command"];
}[Name];

/**
 * The ledger's answer, with the receipts of any calls that it closed as abandoned on the way. With `unheard` there is
 * no answer yet: the command must be sent again with the say of those limits, by their names.
 */
export type Reply<Name extends Op = Op> = Commands[Name]["reply"] & {
  abandoned?: TEECReceipt[];
  unheard?: Record<string, LimitEntry>;
};

/** Where one workspace's ledger lives. It applies each command atomically, and answers only once that is durable. */
export interface Store {
  /** Says that `apply` is done with a command by the time that it returns, so that parts of one may be lazy. */
  readonly appliesAtOnce?: boolean;
  apply<Name extends Op>(command: Command<Name> & { op: Name }): Reply<Name> | Promise<Reply<Name>>;
}
