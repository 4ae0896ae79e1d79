// The policies that a workspace has been served under, and the pushed one that stands ahead of the deployed one.
import type { Books, Rules } from "./books.ts";
import { openCursor } from "./cursors.ts";
import type { Deployment, KeptPolicy, PolicyChange, PolicyIdentity } from "./service-rows.ts";

/** The longest JSON of a document that fits in a row, once it is quoted. */
export const MAX_KEPT_POLICY_LENGTH = 250_000;
/** Several deployments may share a ledger, as during a gradual rollout. */
const MAX_DEPLOYMENTS = 8;

type WhichPolicy = "pushed" | "deployed" | Pick<PolicyIdentity, "policy_digest"> | { fingerprint: string };

export interface PolicyCommands {
  /** Keeps a deployed policy, and starts the cursors of its `notify`. */
  deploy: {
    command: { policy: KeptPolicy; cursors: string[]; address: Deployment["address"] };
    reply: object;
  };
  /** Keeps the policy that a hook or a gateway starts with. It is no part of the history. */
  keep_policy: { command: { policy: KeptPolicy }; reply: object };
  /** Puts a policy in force. To remove the pushed one, `policy` is the deployed one. */
  change_policy: {
    command: { policy: KeptPolicy; change: Exclude<PolicyChange["change"], "deployed"> };
    reply: { version: number };
  };
  get_policy: {
    command: { which: WhichPolicy };
    reply: { policy?: KeptPolicy };
  };
  /** Newest first. */
  policy_history: { command: { before?: number; limit: number }; reply: { changes: PolicyChange[] } };
}

export function deploymentOf({ tables }: Books): Deployment {
  return tables.get("deployment", "") ?? { deployed: [], version: 0 };
}

function keepPolicy(books: Books, policy: KeptPolicy): void {
  const { tables } = books;
  const { policy_digest, fingerprint } = policy;
  if (tables.get("policy_digest", policy_digest)?.fingerprint === fingerprint) return;
  tables.put("policy", fingerprint, policy);
  tables.put("policy_digest", policy_digest, { fingerprint });
  books.saveHead();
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
  keepPolicy(books, policy);
  tables.put("policy_change", String(version), change);
  tables.put("deployment", "", deployment);
}

function fingerprintOf(books: Books, which: WhichPolicy): string | undefined {
  if (which === "pushed") return deploymentOf(books).pushed;
  if (which === "deployed") return deploymentOf(books).deployed[0] ?? deploymentOf(books).local;
  return ("fingerprint" in which ? which : books.tables.get("policy_digest", which.policy_digest))?.fingerprint;
}

export const POLICY_RULES: Rules<PolicyCommands> = {
  keep_policy(books, { policy }) {
    const deployment = deploymentOf(books);
    keepPolicy(books, policy);
    if (deployment.local !== policy.fingerprint) {
      books.tables.put("deployment", "", { ...deployment, local: policy.fingerprint });
    }
    return {};
  },

  deploy(books, { policy, cursors, address }) {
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
  },

  change_policy(books, { policy, change }) {
    const deployment = deploymentOf(books);
    deployment.pushed = change === "removed" ? undefined : policy.fingerprint;
    books.record("policy", { policy_digest: policy.policy_digest, change, timestamp_ms: books.now });
    addChange(books, deployment, policy, { change, ...books.sender?.actor });
    return { version: deployment.version };
  },

  get_policy(books, { which }) {
    const fingerprint = fingerprintOf(books, which);
    const policy = fingerprint === undefined ? undefined : books.tables.get("policy", fingerprint);
    return { policy: policy && { ...policy } };
  },

  policy_history(books, command) {
    const newest = Math.min(deploymentOf(books).version, (command.before ?? Infinity) - 1);
    const rows = Array.from(
      { length: Math.min(command.limit, newest) },
      (_, age) => books.tables.get("policy_change", String(newest - age)),
    );
    return { changes: rows.flatMap((row) => row ? { ...row } : []) };
  },
};
