// What the audit chain holds.
import type { ApprovalAnswer, Charge, GovernanceDecision, Names, TEECReceipt } from "../records.ts";

/** The person behind an entry of the audit chain, where they acted through the service. */
export interface Actor {
  /** The name of their key. */
  by: string;
  /** The id of their key, or `admin`. */
  by_key: string;
}

/** What each kind of audit entry records. */
export interface AuditRecords {
  decision: GovernanceDecision;
  receipt: TEECReceipt;
  freeze: { agent_name: string; frozen: boolean; timestamp_ms: number };
  charge: Omit<Names, "tool_name"> & Pick<Charge, "model" | "input_tokens" | "output_tokens"> & {
    cost: number;
    timestamp_ms: number;
  };
  approval: ApprovalAnswer & Omit<Names, "session_id"> & {
    approval_id: string;
    session_id?: string;
    timestamp_ms: number;
  };
  /** The user said something. Their words are not kept. */
  turn: Omit<Names, "tool_name"> & { timestamp_ms: number };
  /** This tool's output was the first that a `data_flow` entry does not trust. */
  taint: Names & { timestamp_ms: number };
  /** A remembered destination was withdrawn. */
  forget: { id: string; timestamp_ms: number };
  clear: { session_id: string; timestamp_ms: number };
  key: {
    key_id: string;
    agent_name?: string;
    role?: string;
    name?: string;
    change: "created" | "revoked";
    timestamp_ms: number;
  };
  policy: { policy_digest: string; change?: "pushed" | "rolled_back" | "removed"; timestamp_ms: number };
  login: { server_name: string; change: "logged_in" | "logged_out"; timestamp_ms: number };
  reset: { only?: "spend"[]; timestamp_ms: number };
  /** The entries up to `pruned_seq` were deleted. */
  prune: { pruned_seq: number; timestamp_ms: number };
}

/** One link of the audit chain. `hash` is the SHA-256 of the entry's compact JSON without `hash`. */
export type AuditEntry = {
  [Kind in keyof AuditRecords]: {
    seq: number;
    prev: string;
    kind: Kind;
    record: AuditRecords[Kind] & Partial<Actor>;
    hash: string;
  };
}[keyof AuditRecords];
