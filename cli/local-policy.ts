// A data folder's policies. They need the policy engine, which a command that only opens the ledger can do without.
import { resolve } from "node:path";
import { Gate } from "../core/gate.ts";
import { UnmetPrecondition } from "../core/ledger/mod.ts";
import type { BaseGate } from "../core/mod.ts";
import { type PolicyDocument, type Rulebook, validatePolicy } from "../core/policy/mod.ts";
import { documentOf } from "../edge/policy/kept-policy.ts";
import { ServedPolicies } from "../edge/policy/served-policies.ts";
import { SendersStore } from "../edge/senders-store.ts";
import { KvStore } from "../edge/stores/kv-store.ts";
import { DEFAULT_WORKSPACE } from "../edge/workspace.ts";

/** What a hook or a gateway on a data folder is under: its own file, unless a pushed policy hides that. */
export class LocalPolicy {
  private constructor(private readonly policies: ServedPolicies, private readonly store: KvStore) {}

  /** Keeps the document in the ledger, so that it can be read back by the digest in a receipt. */
  static async open(file: string, document: PolicyDocument, store: KvStore): Promise<LocalPolicy> {
    const policies = new ServedPolicies({ policy: document, holder: resolve(file) });
    await store.apply({ op: "keep_policy", now: Date.now(), policy: policies.kept });
    await policies.refresh(DEFAULT_WORKSPACE, store);
    return new LocalPolicy(policies, store);
  }

  /** The policy that was last known to be in force. */
  get rulebook(): Rulebook {
    return this.policies.inForce(DEFAULT_WORKSPACE).rulebook;
  }

  /** Runs `act` with a gate under the policy in force. If its first command finds a newer one, it starts again. */
  async use<Result>(act: (gate: Gate) => Promise<Result>): Promise<Result> {
    for (;;) {
      const { rulebook, pushed, fault } = this.policies.inForce(DEFAULT_WORKSPACE);
      const store = new SendersStore(this.store, { requires: { pushed: pushed?.fingerprint ?? null } });
      try {
        const result = fault ? undefined : await act(new Gate(rulebook, { store }));
        await store.confirm();
        if (fault) throw fault;
        return result!;
      } catch (error) {
        if (!(error instanceof UnmetPrecondition)) throw error;
        await this.policies.refresh(DEFAULT_WORKSPACE, this.store);
      }
    }
  }

  /** A gate that lasts through pushes: each of its methods is one `use`. */
  readonly gate: BaseGate = new Proxy({} as BaseGate, {
    get: (_, name: keyof BaseGate) => (...args: unknown[]) => this.use((gate) => Reflect.apply(gate[name], gate, args)),
  });
}

/**
 * The policy file that `serve`, or else a hook or gateway, last ran, so that a command on the folder sees what they do.
 */
export async function lastServedPolicy(kv: Deno.Kv): Promise<PolicyDocument | undefined> {
  const { policy } = await new KvStore(kv).apply({ op: "get_policy", now: Date.now(), which: "deployed" });
  const document = documentOf(policy);
  return document && validatePolicy(document).every(({ severity }) => severity !== "error") ? document : undefined;
}
