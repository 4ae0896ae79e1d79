import { type KeptPolicy, MAX_KEPT_POLICY_LENGTH, type Store } from "../../core/ledger/mod.ts";
import { type Limits, sha256, stringifyJson } from "../../core/mod.ts";
import { type PolicyDocument, PolicyError, Rulebook } from "../../core/policy/mod.ts";
import { Problem } from "../problem.ts";
import { Recent } from "../recent.ts";

const MAX_COMPILED = 64;

/** The policy that a workspace was last known to be under. */
export interface InForce {
  rulebook: Rulebook;
  /** The fingerprint of the pushed policy, or null under the deployed one. */
  pushed: string | null;
  /** Why no call can be decided. The rulebook is then the deployed one, so that the policy can still be replaced. */
  fault?: Problem;
}

/** A policy in the form in which the ledger keeps it. */
export function keptForm({ document, terms }: Rulebook): KeptPolicy {
  const text = stringifyJson(document);
  const identity = { policy_digest: terms.policy_digest, fingerprint: sha256(text).slice(0, 32) };
  return text.length > MAX_KEPT_POLICY_LENGTH ? identity : { ...identity, document: JSON.parse(text) };
}

/** The deployed policy, and what this process knows of the ones that were pushed over it. */
export class ServedPolicies {
  readonly deployed: Rulebook;
  /** The deployed policy, as the ledger keeps it. */
  readonly kept: KeptPolicy;
  /** The fingerprint that a ledger must have on record before it is written to. */
  readonly toRecord: string | undefined;
  readonly #limits: Partial<Limits> | undefined;
  readonly #unpushed: InForce;
  readonly #pushed = new Recent<InForce>(MAX_COMPILED);

  constructor({ policy, limits, is_stand_in }: {
    policy: PolicyDocument | Rulebook;
    limits?: Partial<Limits>;
    is_stand_in?: boolean;
  }) {
    this.deployed = policy instanceof Rulebook ? policy : new Rulebook(policy, limits);
    this.kept = keptForm(this.deployed);
    this.toRecord = is_stand_in ? undefined : this.kept.fingerprint;
    this.#limits = limits;
    this.#unpushed = { rulebook: this.deployed, pushed: null };
  }

  inForce(workspace: string): InForce {
    return this.#pushed.get(workspace) ?? this.#unpushed;
  }

  /** @throws {PolicyError} with every error in the document. */
  compile(document: PolicyDocument): Rulebook {
    return new Rulebook(document, this.#limits);
  }

  /** Learns from the ledger which policy is in force. */
  async refresh(workspace: string, store: Store): Promise<void> {
    const { policy } = await store.apply({ op: "get_policy", now: Date.now(), which: "pushed" });
    if (!policy) return void this.#pushed.delete(workspace);
    const pushed = policy.fingerprint;
    if (this.inForce(workspace).pushed === pushed) return;
    try {
      this.#pushed.set(workspace, { pushed, rulebook: this.compile(policy.document!) });
    } catch (error) {
      if (!(error instanceof PolicyError)) throw error;
      const fault = new Problem(503, `This release refuses the pushed policy. Replace or remove it. ${error.message}`);
      this.#pushed.set(workspace, { pushed, rulebook: this.deployed, fault });
    }
  }

  /** Tells a ledger of the deployed policy. Resolves with whether a pushed one hides it. */
  async record(workspace: string, store: Store, origin?: string): Promise<boolean> {
    const address = { workspace, origin };
    return (await store.apply({ op: "deploy", now: Date.now(), policy: this.kept, cursors: [], address })).is_hidden;
  }
}
