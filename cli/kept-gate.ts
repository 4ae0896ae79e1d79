// A data folder's policies. They need the policy engine, which a command that only opens the ledger can do without.
import { Gate } from "../core/gate.ts";
import { type PolicyDocument, validatePolicy } from "../core/policy/mod.ts";
import { documentOf, keptForm } from "../edge/policy/kept-policy.ts";
import { KvStore } from "../edge/stores/kv-store.ts";

/** A gate whose policy is kept in the ledger, so that it can be read back by the digest in a receipt. */
export async function keptGate(document: PolicyDocument, store: KvStore): Promise<Gate> {
  const gate = new Gate(document, { store });
  await store.apply({ op: "keep_policy", now: Date.now(), policy: keptForm(gate.rulebook) });
  return gate;
}

/** The policy file that `serve`, or else a hook or gateway, last ran, so that a command on the folder sees what they do. */
export async function lastServedPolicy(kv: Deno.Kv): Promise<PolicyDocument | undefined> {
  const { policy } = await new KvStore(kv).apply({ op: "get_policy", now: Date.now(), which: "deployed" });
  const document = documentOf(policy);
  return document && validatePolicy(document).every(({ severity }) => severity !== "error") ? document : undefined;
}
