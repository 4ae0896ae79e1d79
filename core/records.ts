import type { Detector } from "./detect/types.ts";

/** How far a gate goes: block, only record, or let everything by. */
export const GovernanceMode = { ENFORCE: "ENFORCE", MONITOR: "MONITOR", OBSERVE: "OBSERVE" } as const;
/** One of the three modes. */
export type GovernanceMode = keyof typeof GovernanceMode;

/** What `output_scan` does about a finding. */
export const OutputAction = { REDACT: "REDACT", BLOCK: "BLOCK", FLAG: "FLAG" } as const;
/** One of the three output actions. */
export type OutputAction = keyof typeof OutputAction;

/** What the policy says of a call. Whether the caller may go on is `allowed`, which also depends on the mode. */
export type DecisionAction = "ALLOW" | "DENY" | "HOLD";

/** Facts about a call that only the host knows, such as the user's role. Conditions read them, and no record does. */
export type CallContext = Readonly<Record<string, string | number | boolean | readonly string[]>>;

/** The reason code of an allowed call for which a host need not ask its user. */
export const PRE_APPROVED = "PRE_APPROVED";

/** Who is acting. All of it comes from the host program, never from the model. */
export interface Caller {
  /** Defaults to `unknown`. */
  agent?: string;
  /** Defaults to `default`. */
  session?: string;
  /** The person for whom the agent acts. */
  user?: string;
  /** Where the tool lives, such as an MCP server's name. */
  server?: string;
  context?: CallContext;
  /** The W3C `traceparent` of the caller's span, which exported spans join. A malformed one is dropped. */
  traceparent?: string;
}

/** Who did what, as records name it. */
export interface Names {
  agent_name: string;
  session_id: string;
  /** `*` for a turn. */
  tool_name: string;
  user_id?: string;
  server_name?: string;
  traceparent?: string;
}

/** A tool call that an agent wants to make. */
export interface ToolCall<Args = unknown> extends Caller {
  tool: string;
  args?: Args;
  /** Makes a retry safe: while the call is open, the same id and arguments get the same decision and one charge. */
  id?: string;
}

/** The start of an agent's turn. */
export interface Turn extends Caller {
  /** The user's own words, which vouch for destinations under `data_flow`. */
  input?: unknown;
}

/** Money that is already spent: a `cost`, or a model's tokens, which the policy's `model_costs` prices. */
export interface Charge extends Caller {
  cost?: number;
  model?: string;
  input_tokens?: number;
  output_tokens?: number;
  /** Where the policy has no `model_costs` at all, charges nothing instead of failing. */
  if_priced?: boolean;
}

/** Where output that closes no call came from. */
export interface OutputSource extends Caller {
  tool: string;
  /**
   * What it is, if not a tool's data. None of these taints the session.
   *
   * - `plumbing`: a protocol's own messages, scanned as results are.
   * - `description`: what a server says of itself and its tools. Injection is withheld unless a policy says otherwise.
   * - `definition`: one tool as a server lists it. It is a description, and is held against `tool_pinning` too.
   * - `answer`: what the agent sends to a tool outside its arguments, held against the detectors for arguments.
   */
  as?: "plumbing" | "description" | "definition" | "answer";
}

/** How a tool ended. */
export type Outcome<Result = unknown> = ({ result: Result } | { error: unknown }) & {
  /** For a `Gate` whose host cannot replace the output: it can only withhold it whole, or do nothing about it. */
  host_can?: "withhold" | "nothing";
};

/** Which check objected, and where. It never holds the text that was matched. */
export interface Finding {
  /** A policy's type, or `kill_switch`, `budget_limit`, `approval`, `tool_description` or `gate`. */
  policy: string;
  /** The position in `policies`, from 0. */
  policy_index?: number;
  /** The entry's `id`, if it has one. */
  policy_id?: string;
  detector?: Detector;
  /** The PII category, secret format, `technique/pattern` or argument check. */
  kind?: string;
  /** Where in the arguments or the result, as in `rows[0].owner.mail`. */
  path?: string;
  /** The tool whose result tainted the session. */
  tainted_by?: string;
  /** The tool in whose result the value at fault first appeared. */
  source_tool?: string;
  /** The gate's own words: why it could not decide, what the call lacks, or what a shell rule advises. */
  detail?: string;
  /** The entry's `message`. */
  message?: string;
  /** What `ENFORCE` would have done, where `MONITOR` did less and the decision's `action` does not say. */
  would?: "DENY" | "HOLD";
}

/** An objection, before the mode is applied. */
export interface Verdict {
  reason_codes: string[];
  risk_score: number;
  findings: Finding[];
}

/** The gate's answer about one call, turn or result. */
export interface GovernanceDecision extends Verdict, Names {
  decision_id: string;
  action: DecisionAction;
  /** What the caller must do, once the mode is applied. */
  allowed: boolean;
  mode: GovernanceMode;
  evaluation_time_ms: number;
  /** What this decision charged. */
  cost_tracked: number;
  /** The workspace's spend, this decision included. */
  cumulative_cost: number;
  timestamp_ms: number;
  /** The approval that a held call waits for, or that a retry met. */
  approval_id?: string;
  /** How long until a rate limit or a budget has room again. */
  retry_after_ms?: number;
  /** It is about a result, not a call. */
  of_result?: true;
  /** The arguments that the policy's `audit_fields` chose, with secrets masked. */
  audit_fields?: Record<string, unknown>;
  /** Digests of the `output_scan` entries whose conditions excused this call. */
  exempt_from?: string[];
  /** Text for the model to read, whenever `allowed` is false. */
  message?: string;
}

/** The final outcome of one call. Each call gets exactly one. */
export interface TEECReceipt extends Names {
  receipt_id: string;
  decision_id: string;
  action: DecisionAction;
  execution_outcome: "executed" | "blocked" | "error" | "abandoned";
  reason_codes: string[];
  risk_score: number;
  /** The policy that scanned the result or, where there was none, that decided the call. */
  policy_digest: string;
  /** The policy that admitted the call, if it was another. */
  admitted_under?: string;
  timestamp_ms: number;
}

/** What may be passed on to the model once a tool has ended. */
export interface Completion<Result = unknown> {
  /** False when the result is withheld. */
  allowed: boolean;
  /** The sanitised result, when the tool gave one and it may pass. */
  result?: Result;
  /** The tool's sanitised error or, when `allowed` is false, the denial's message. */
  error?: unknown;
  /** Absent when no open call was closed. */
  receipt?: TEECReceipt;
  /** Present when the scan found something, or the gate could not decide. */
  decision?: GovernanceDecision;
}

/** One part of a tool's definition that has changed, as JSON text. A part that is new has no `was`. */
export interface Difference {
  path: string;
  was?: string;
  now?: string;
}

/** A held call that waits for a person. */
export interface Approval extends Names {
  approval_id: string;
  reason_codes: string[];
  findings: Finding[];
  /** The arguments, with secrets masked. */
  args: unknown;
  /** Whether long strings in `args` were shortened to fit. */
  shortened: boolean;
  /** Under `data_flow`: each value that nothing vouches for, and the tool in whose result it first appeared. */
  unvouched?: { path: string; value: string; source_tool?: string }[];
  /** Under `tool_pinning`: how the tool has changed. Approving accepts that, and no call's arguments are shown. */
  difference?: Difference[];
  requested_ms: number;
  expires_ms: number;
}

/** A person's answer to a held call. */
export interface ApprovalAnswer {
  approved: boolean;
  /** Who decided, for the audit chain. */
  by: string;
  /** Also vouches for the hold's `unvouched` values, in its session or everywhere. */
  remember?: "session" | "always";
}

/** What has become of a hold. It is `stale` when its entry changed, and `unknown` once it has expired. */
export interface ApprovalStatus {
  status: "pending" | "approved" | "rejected" | "stale" | "unknown";
  agent_name?: string;
  session_id?: string;
}

/** A destination for which a person has vouched. */
export interface Remembered {
  id: string;
  /** With secrets masked. */
  value: string;
  by: string;
  timestamp_ms: number;
  /** Both are absent when it is remembered always. */
  session_id?: string;
  expires_ms?: number;
}

/** A budget, named as findings name it, in its present period. */
export interface BudgetState extends Finding {
  per: "workspace" | "agent" | "user" | "session";
  limit: number;
  /** Null if it never renews. */
  renews_ms: number | null;
  /** For each agent, user or session that has spent anything, most first. The workspace's `owner` is empty. */
  counts: { owner: string; spent: number; left: number }[];
}

/** A workspace at a glance. */
export interface GateState {
  mode: GovernanceMode;
  policy_digest: string;
  budget_limit: number | null;
  total_cost: number;
  deny_count: number;
  /** Denials since the last reset, by reason code. */
  denials: Record<string, number>;
  /** `[timestamp_ms, total_cost]` samples since the last reset, oldest first. */
  spend_history: [number, number][];
  frozen_agents: string[];
  /** The newest audit entry's sequence number. */
  audit_seq: number;
  /** That entry's hash. */
  audit_hash: string;
  /** The newest reset's sequence number, or 0. */
  reset_seq: number;
  store: StoreUsage;
}

/** How full a workspace's store is. Each store gives what it knows. */
export interface StoreUsage {
  /** The entries that it keeps. */
  audit_entries: number;
  /** In memory, where the oldest then make way. */
  max_audit_entries?: number;
  /** A Durable Object's whole size. On Deno KV, about that of the audit log. */
  bytes?: number;
  max_bytes?: number;
}
