// The rows that no check of a call needs to understand: keys, pushed policies, events, and what hosts keep.
import type { Actor } from "../audit/records.ts";
import type { CallContext, GovernanceDecision } from "../records.ts";

/** A row that lapses. It counts as absent from then on, and the sweep removes it later. */
export interface Lapsing {
  epoch: number;
  expires_ms: number;
}

export const PERSON_ROLES = ["viewer", "approver", "operator", "deployer"] as const;

/** What a person's key is for. */
export type PersonRole = typeof PERSON_ROLES[number];

/** What a key may do. It is all that is ever shown of one. */
export interface KeyGrant {
  key_id: string;
  /** An agent key has none. */
  role?: PersonRole;
  /** Whose it is. A person's key signs with it. */
  name?: string;
  /** The only agent that an agent key can act as. */
  agent_name?: string;
  /** The one session that it may use, if it is pinned. */
  session_id?: string;
  /** The one user that it may act for, if it is pinned. */
  user_id?: string;
  /** The entries of `context` that it pins. */
  context?: CallContext;
  /** Whether an agent key may speak for the user: send turns, and supply `user` and `context`. */
  turns?: boolean;
  created_ms: number;
  expires_ms?: number;
}

export interface KeyRow extends KeyGrant {
  /** The SHA-256 of the key. */
  digest: string;
}

/** Which policy is meant. Documents that differ only in what is not enforced share a digest, but not a fingerprint. */
export interface PolicyIdentity {
  /** As in receipts. */
  policy_digest: string;
  /** A digest of the whole document. */
  fingerprint: string;
}

/** A policy on its way into or out of the ledger. One that is too long to keep has no `json`. */
export interface KeptPolicy extends PolicyIdentity {
  json?: string;
}

/** One line of a workspace's history of policies. */
export interface PolicyChange extends PolicyIdentity, Partial<Actor> {
  /** Counts from 1. */
  version: number;
  /** After `removed`, the policy is the deployed one. */
  change: "deployed" | "pushed" | "rolled_back" | "removed";
  /** It was deployed while a pushed policy was in force. */
  hidden?: true;
  timestamp_ms: number;
}

export interface Deployment {
  /** The fingerprint of the pushed policy in force. */
  pushed?: string;
  /** The fingerprints of the deployed policies, newest first. */
  deployed: string[];
  /** The policy file with which a hook or a gateway last started. */
  local?: string;
  /** The number of changes so far. */
  version: number;
  /** What links in events are made of. */
  address?: { workspace: string; origin?: string };
}

/** Why a receiver is behind. */
export interface DeliveryFailure {
  /** It quotes neither the address nor the answer. */
  error: string;
  /** How many attempts in a row have failed. */
  attempts: number;
  since_ms: number;
  /** When the next attempt is due. */
  retry_ms: number;
}

export interface Cursor {
  /** Every entry up to this one has been dealt with. */
  seq: number;
  delivered: number;
  /** The events that the receiver refused as malformed. */
  rejected: number;
  failure?: DeliveryFailure;
  lease?: { holder: string; until_ms: number };
  unwanted_since_ms?: number;
}

/** A tool's definition. The digest covers all of it, and `parts` is for a person to read, with secrets masked. */
export interface Definition {
  digest: string;
  parts: [path: string, json: string][];
}

/** The decision on an output that its host could not withhold. */
export type Exposure = Pick<GovernanceDecision, "decision_id" | "mode" | "tool_name" | "reason_codes">;

export interface ServiceRows {
  key: KeyRow;
  secret: { value: string };
  deployment: Deployment;
  /** By fingerprint. */
  policy: KeptPolicy;
  /** By digest, the newest policy that has it. */
  policy_digest: { fingerprint: string };
  /** By version. */
  policy_change: PolicyChange;
  cursor: Cursor;
  /** The newest entry that has been pruned. It counts as gone from then on, and the store removes it later. */
  pruned: { seq: number };
  /** By the server's name. Until `leased_until_ms`, one process alone may spend the refresh token. */
  login: { sealed: string; leased_until_ms?: number };
  /** By server and tool. Neither this nor the next lapses or goes with a reset, which would accept a change unseen. */
  pin: Definition;
  /** What the server lists now, while that is not what is pinned. */
  tool_change: Definition;
  exposure: Lapsing & { exposure: Exposure };
  task: Lapsing;
}
