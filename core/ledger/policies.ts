// The policies that a workspace has been served under, and the pushed one that stands ahead of the deployed one.
import type { Actor } from "../records.ts";
import type { Books } from "./books.ts";
import type { Command, Reply } from "./commands.ts";
import { openCursor } from "./cursors.ts";

/** The longest JSON of a document that fits in a row, once it is quoted. */
export const MAX_KEPT_POLICY_LENGTH = 250_000;
/** Several deployments may share a ledger, as during a gradual rollout. */
const MAX_DEPLOYMENTS = 8;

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
  /** The number of changes so far. */
  version: number;
  /** What links in events are made of. */
  address?: { workspace: string; origin?: string };
}

export interface PolicyRows {
  deployment: Deployment;
  /** By fingerprint. */
  policy: KeptPolicy;
  /** By digest, the newest policy that has it. */
  policy_digest: { fingerprint: string };
  /** By version. */
  policy_change: PolicyChange;
}

export interface PolicyCommands {
  /** Keeps a deployed policy, and starts the cursors of its `notify`. */
  deploy: {
    command: { policy: KeptPolicy; cursors: string[]; address: Deployment["address"] };
    reply: object;
  };
  /** Keeps a policy for reading by its digest, and no more. */
  keep_policy: { command: { policy: KeptPolicy }; reply: object };
  /** Puts a policy in force. To remove the pushed one, `policy` is the deployed one. */
  change_policy: {
    command: { policy: KeptPolicy; change: Exclude<PolicyChange["change"], "deployed"> };
    reply: { version: number };
  };
  get_policy: {
    command: { which: "pushed" | "deployed" | Pick<PolicyIdentity, "policy_digest"> | { fingerprint: string } };
    reply: { policy?: KeptPolicy };
  };
  /** Newest first. */
  policy_history: { command: { before?: number; limit: number }; reply: { changes: PolicyChange[] } };
}

export function deploymentOf({ tables }: Books): Deployment {
  return tables.get("deployment", "") ?? { deployed: [], version: 0 };
}

export function keepPolicy(books: Books, { policy }: { policy: KeptPolicy }): Reply<"keep_policy"> {
  const { tables } = books;
  const { policy_digest, fingerprint } = policy;
  if (tables.get("policy_digest", policy_digest)?.fingerprint === fingerprint) return {};
  tables.put("policy", fingerprint, policy);
  tables.put("policy_digest", policy_digest, { fingerprint });
  books.saveHead();
  return {};
}

/** Saves `deployment` with one more change. */
function addChange(
  books: Books,
  deployment: Deployment,
  policy: KeptPolicy,
  fields: Partial<PolicyChange>,
): void {
  const { tables, now: timestamp_ms } = books;
  const { policy_digest, fingerprint } = policy;
  const version = ++deployment.version;
  const change: PolicyChange = { version, change: "deployed", policy_digest, fingerprint, timestamp_ms, ...fields };
  keepPolicy(books, { policy });
  tables.put("policy_change", String(version), change);
  tables.put("deployment", "", deployment);
}

export function deploy(books: Books, { policy, cursors, address }: Command<"deploy">): Reply<"deploy"> {
  const deployment = deploymentOf(books);
  const is_hidden = deployment.pushed !== undefined;
  if (address) deployment.address = { ...address, origin: address.origin ?? deployment.address?.origin };
  if (deployment.deployed[0] !== policy.fingerprint) {
    deployment.deployed = [...new Set([policy.fingerprint, ...deployment.deployed])].slice(0, MAX_DEPLOYMENTS);
    addChange(books, deployment, policy, is_hidden ? { hidden: true } : {});
  } else books.tables.put("deployment", "", deployment);
  for (const name of cursors) openCursor(books, name);
  books.saveHead();
  return {};
}

export function changePolicy(books: Books, { policy, change }: Command<"change_policy">): Reply<"change_policy"> {
  const deployment = deploymentOf(books);
  deployment.pushed = change === "removed" ? undefined : policy.fingerprint;
  books.record("policy", { policy_digest: policy.policy_digest, change, timestamp_ms: books.now });
  addChange(books, deployment, policy, { change, ...books.sender?.actor });
  return { version: deployment.version };
}

function fingerprintOf(books: Books, which: Command<"get_policy">["which"]): string | undefined {
  if (which === "pushed") return deploymentOf(books).pushed;
  // A ledger that no service has served is under the policy of whatever last used it.
  if (which === "deployed") return deploymentOf(books).deployed[0] ?? fingerprintOf(books, books.head);
  return ("fingerprint" in which ? which : books.tables.get("policy_digest", which.policy_digest))?.fingerprint;
}

export function getPolicy(books: Books, { which }: Command<"get_policy">): Reply<"get_policy"> {
  const fingerprint = fingerprintOf(books, which);
  const policy = fingerprint === undefined ? undefined : books.tables.get("policy", fingerprint);
  return { policy: policy && { ...policy } };
}

export function policyHistory(books: Books, command: Command<"policy_history">): Reply<"policy_history"> {
  const newest = Math.min(deploymentOf(books).version, (command.before ?? Infinity) - 1);
  const rows = Array.from(
    { length: Math.min(command.limit, newest) },
    (_, age) => books.tables.get("policy_change", String(newest - age)),
  );
  return { changes: rows.flatMap((row) => row ? { ...row } : []) };
}
