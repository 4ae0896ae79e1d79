// Policies on their way into and out of a ledger.
import { type KeptPolicy, MAX_KEPT_POLICY_LENGTH } from "../../core/ledger/mod.ts";
import { DEFAULT_LIMITS, parseJson, sha256, stringifyJson } from "../../core/mod.ts";
import type { PolicyDocument, Rulebook } from "../../core/policy/mod.ts";

export function keptForm({ document, terms }: Rulebook): KeptPolicy {
  const json = stringifyJson(document);
  const identity = { policy_digest: terms.policy_digest, fingerprint: sha256(json).slice(0, 32) };
  return JSON.stringify(json).length > MAX_KEPT_POLICY_LENGTH ? identity : { ...identity, json };
}

/** Nothing, if the document was too long to keep. */
export function documentOf(policy: KeptPolicy | undefined): PolicyDocument | undefined {
  return policy?.json === undefined ? undefined : parseJson(policy.json, DEFAULT_LIMITS) as PolicyDocument;
}
