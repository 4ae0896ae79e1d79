// Pushing, rolling back and removing a workspace's policy.
import { type KeptPolicy, MAX_KEPT_POLICY_LENGTH, type PolicyChange } from "../../core/ledger/mod.ts";
import {
  describeFailedTests,
  type PolicyDifference,
  policyDifference,
  type PolicyDocument,
  PolicyError,
  type Rulebook,
} from "../../core/policy/mod.ts";
import type { EdgeContext } from "../context.ts";
import { Problem } from "../problem.ts";
import { documentOf, keptForm } from "./kept-policy.ts";

/** These name secrets and addresses, so whoever may only push must not choose them. */
const DEPLOYED_ONLY = ["notify", "mcp_servers"] as const;
export const HISTORY_PAGE = 100;

/** What came of a push, a rollback or a removal. */
export interface PolicyUpdate {
  /** Of the policy that is now in force, or after a dry run would be. */
  policy_digest: string;
  /** From the policy that was in force. */
  difference: PolicyDifference[];
  /** Its number in the history. Absent after a dry run, and when nothing had to change. */
  version?: number;
}

function deployedOnly(document: PolicyDocument): PolicyDocument {
  // An empty list or map says the same as none.
  const isSet = (key: typeof DEPLOYED_ONLY[number]) => Object.keys(document[key] ?? {}).length > 0;
  return Object.fromEntries(DEPLOYED_ONLY.map((key) => [key, isSet(key) ? document[key] : undefined]));
}

/** @throws {Problem} unless the document may be put in force. */
async function vet(c: EdgeContext, document: PolicyDocument): Promise<Rulebook> {
  const { policies } = c.get("service");
  const refusal = (detail: string) => new Problem(400, detail, "document");
  let rulebook: Rulebook;
  try {
    rulebook = policies.compile(document);
  } catch (error) {
    throw error instanceof PolicyError ? refusal(error.message) : error;
  }
  const [changed] = policyDifference(deployedOnly(policies.deployed.document), deployedOnly(rulebook.document));
  if (changed) {
    throw refusal(
      `"${changed.where}" differs from the deployed policy's. It names secrets or addresses, so it needs a deploy.`,
    );
  }
  if (keptForm(rulebook).json === undefined) {
    throw new Problem(413, `A pushed policy may have ${MAX_KEPT_POLICY_LENGTH} characters of JSON.`, "document");
  }
  const failures = await describeFailedTests(rulebook);
  if (failures) throw refusal(failures);
  return rulebook;
}

/**
 * Retention prunes, and pruning is the admin's. @throws {Problem} if another key would have the log kept for less long.
 */
function guardRetention(c: EdgeContext, from: PolicyDocument, to: PolicyDocument): void {
  const [before, after] = [from, to].map(({ audit_retention_days }) => audit_retention_days ?? Infinity);
  if (after >= before || c.get("principal").role === "admin") return;
  const kept = before === Infinity ? "for ever" : `for ${before} days`;
  throw new Problem(
    403,
    `The audit log is kept ${kept}. Only the admin key may add or shorten "audit_retention_days", which deletes entries.`,
    "audit_retention_days",
  );
}

async function putInForce(
  c: EdgeContext,
  rulebook: Rulebook,
  change: Exclude<PolicyChange["change"], "deployed">,
  isDryRun = false,
): Promise<PolicyUpdate> {
  const { service: { policies }, workspace, store } = c.var;
  const { pushed } = policies.inForce(workspace);
  const policy = keptForm(rulebook);
  const present = documentOf(pushed) ?? policies.deployed.document;
  guardRetention(c, present, rulebook.document);
  const difference = policyDifference(present, rulebook.document);
  const update = { policy_digest: policy.policy_digest, difference };
  const isInForce = change === "removed" ? !pushed : pushed?.fingerprint === policy.fingerprint;
  if (isDryRun || isInForce) return update;
  const { version } = await store.apply({ op: "change_policy", now: Date.now(), policy, change });
  await policies.refresh(workspace, store);
  return { ...update, version };
}

export async function push(c: EdgeContext, document: PolicyDocument, isDryRun?: boolean): Promise<PolicyUpdate> {
  return putInForce(c, await vet(c, document), "pushed", isDryRun);
}

export function remove(c: EdgeContext, isDryRun?: boolean): Promise<PolicyUpdate> {
  return putInForce(c, c.get("service").policies.deployed, "removed", isDryRun);
}

/** The version with this number or, without one, the last that was in force before the present one. */
async function earlierPolicy(c: EdgeContext, version: number | undefined): Promise<KeptPolicy | undefined> {
  const { service: { policies }, workspace, store } = c.var;
  const { pushed } = policies.inForce(workspace);
  const page = version === undefined ? { limit: HISTORY_PAGE } : { before: version + 1, limit: 1 };
  const { changes } = await store.apply({ op: "policy_history", now: Date.now(), ...page });
  const present = (pushed ?? policies.kept).fingerprint;
  const target = changes.find((each) =>
    version ? each.version === version : !each.hidden && each.fingerprint !== present
  );
  if (!target) return pushed && !version ? policies.kept : undefined;
  return (await store.apply({ op: "get_policy", now: Date.now(), which: { fingerprint: target.fingerprint } })).policy;
}

export async function rollBack(c: EdgeContext, version: number | undefined, isDryRun?: boolean): Promise<PolicyUpdate> {
  const { policies } = c.get("service");
  const policy = await earlierPolicy(c, version);
  if (policy?.fingerprint === policies.kept.fingerprint) return remove(c, isDryRun);
  const document = documentOf(policy);
  if (!document) {
    throw new Problem(404, `There is no ${version ? "such" : "earlier"} version to go back to.`, "version");
  }
  const rulebook = await vet(c, { ...document, ...deployedOnly(policies.deployed.document) });
  return putInForce(c, rulebook, "rolled_back", isDryRun);
}
