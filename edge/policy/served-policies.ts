import type { KeptPolicy, Store } from "../../core/ledger/mod.ts";
import type { Limits } from "../../core/mod.ts";
import { type PolicyDocument, PolicyError, receiverName, Rulebook } from "../../core/policy/mod.ts";
import { Problem } from "../problem.ts";
import { Recent } from "../recent.ts";
import { documentOf, keptForm } from "./kept-policy.ts";

const MAX_COMPILED = 256;

export interface PolicyOptions {
  /** The deployed policy. */
  policy: PolicyDocument | Rulebook;
  /** The limits that stand where a policy sets none. */
  limits?: Partial<Limits>;
  /** Names this gate among those that share a ledger, each with a policy of its own. Defaults to `service`. */
  holder?: string;
  /** The service only administers ledgers that another one serves, so its policy stays out of their history. */
  is_stand_in?: boolean;
  /** Hears that a pushed policy hides the deployed one in a workspace or, with no digest, that it no longer does. */
  onPushed?(workspace: string, policy_digest: string | undefined): void;
}

/** The policy that a workspace was last known to be under. */
export interface InForce {
  rulebook: Rulebook;
  /** The pushed policy, if one hides the deployed one. */
  pushed?: KeptPolicy;
  /** Why no call can be decided. The rulebook is then the deployed one, so that the policy can still be replaced. */
  fault?: Problem;
}

/** The deployed policy, and what this process knows of the ones that were pushed over it. */
export class ServedPolicies {
  readonly deployed: Rulebook;
  /** The deployed policy, as a ledger keeps it. */
  readonly kept: KeptPolicy;
  /** The fingerprint that a ledger must have on record before it is written to. */
  readonly toRecord: string | undefined;
  readonly #options: PolicyOptions;
  readonly #inForce = new Recent<InForce>(MAX_COMPILED);

  constructor(options: PolicyOptions) {
    const { policy } = this.#options = options;
    this.deployed = policy instanceof Rulebook ? policy : this.compile(policy);
    this.kept = keptForm(this.deployed);
    this.toRecord = options.is_stand_in ? undefined : this.kept.fingerprint;
  }

  inForce(workspace: string): InForce {
    return this.#inForce.get(workspace) ?? { rulebook: this.deployed };
  }

  /** @throws {PolicyError} with every error in the document. */
  compile(document: PolicyDocument): Rulebook {
    return new Rulebook(document, this.#options.limits, this.#options.holder ?? "service");
  }

  /** Learns from the ledger which policy is in force. */
  async refresh(workspace: string, store: Store): Promise<void> {
    const { policy: pushed } = await store.apply({ op: "get_policy", now: Date.now(), which: "pushed" });
    if (pushed?.fingerprint === this.inForce(workspace).pushed?.fingerprint) return;
    if (pushed) this.#inForce.set(workspace, this.#load(pushed));
    else this.#inForce.delete(workspace);
    this.#options.onPushed?.(workspace, pushed?.policy_digest);
  }

  #load(pushed: KeptPolicy): InForce {
    try {
      return { pushed, rulebook: this.compile(documentOf(pushed)!) };
    } catch (error) {
      if (!(error instanceof PolicyError)) throw error;
      const fault = new Problem(503, `This release refuses the pushed policy. Replace or remove it. ${error.message}`);
      return { pushed, rulebook: this.deployed, fault };
    }
  }

  /** Tells a ledger of the deployed policy, and of where the service is reached. */
  async record(workspace: string, store: Store, origin?: string): Promise<void> {
    const cursors = (this.deployed.document.notify ?? []).map(receiverName);
    await store.apply({ op: "deploy", now: Date.now(), policy: this.kept, cursors, address: { workspace, origin } });
  }
}
