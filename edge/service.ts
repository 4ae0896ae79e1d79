import { Gate } from "../core/gate.ts";
import type { AgentKey, Store } from "../core/ledger/mod.ts";
import { sha256 } from "../core/mod.ts";
import { type PolicyDocument, Rulebook } from "../core/policy/mod.ts";
import { isSameDigest } from "./agent-key.ts";
import type { Environment, Service } from "./context.ts";
import { Problem } from "./problem.ts";
import { StoreUnavailable } from "./stores/store-unavailable.ts";

export const ADMIN_KEY_VARIABLE = "TOLLGATE_ADMIN_KEY";

/** What the service is made of. */
export interface ServiceOptions {
  policy: PolicyDocument | Rulebook;
  /** A workspace's store. It is asked on every request, with a valid name, and must store nothing by being asked. */
  storeOf(workspace: string): Store;
  /** Holds `TOLLGATE_ADMIN_KEY`, and the credentials of MCP servers. */
  env: Environment;
  /** The SHA-256, in hex, of each further admin key. */
  admin_key_digests?: readonly string[];
}

/** One line, since a failing store fails every request. A `Problem` is the caller's to hear of. */
function logFailure({ message, cause }: Error): void {
  if (!(cause instanceof Problem)) {
    console.error(cause instanceof StoreUnavailable ? cause.message : `${message}: ${cause}`);
  }
}

export class PolicyService implements Service {
  readonly rulebook: Rulebook;
  readonly seenKeys: Map<string, AgentKey> = new Map();
  readonly #options: ServiceOptions;
  readonly #gates = new WeakMap<Store, Gate>();
  #admin: { secret: unknown; digests: readonly string[] } | undefined;

  constructor(options: ServiceOptions) {
    const { policy } = options;
    this.rulebook = policy instanceof Rulebook ? policy : new Rulebook(policy);
    this.#options = options;
  }

  get env(): Environment {
    return this.#options.env;
  }

  storeOf(workspace: string): Store {
    return this.#options.storeOf(workspace);
  }

  /** Cloudflare can change a secret under a running isolate, so it is read each time. */
  #adminDigests(): readonly string[] {
    const secret = this.env[ADMIN_KEY_VARIABLE];
    if (!this.#admin || this.#admin.secret !== secret) {
      // A secret that was piped in often ends with a line break, which no header can carry.
      const key = typeof secret === "string" ? secret.trim() : "";
      const { admin_key_digests: further = [] } = this.#options;
      this.#admin = { secret, digests: key === "" ? further : [sha256(key), ...further] };
    }
    return this.#admin.digests;
  }

  hasAdminKey(): boolean {
    return this.#adminDigests().length > 0;
  }

  isAdminDigest(digest: string): boolean {
    return this.#adminDigests().some((known) => isSameDigest(known, digest));
  }

  gateOn(store: Store): Gate {
    let gate = this.#gates.get(store);
    if (!gate) this.#gates.set(store, gate = new Gate(this.rulebook, { store, onError: logFailure }));
    return gate;
  }
}
