import type { Store } from "../core/ledger/mod.ts";
import { sha256 } from "../core/mod.ts";
import { isSameDigest } from "./agent-key.ts";
import type { Environment, Principal } from "./context.ts";
import { type PolicyOptions, ServedPolicies } from "./policy/served-policies.ts";
import { Recent } from "./recent.ts";
import type { Turns } from "./turns.ts";
import { ADMIN_KEY_VARIABLE } from "./variables.ts";

const MAX_SEEN_KEYS = 10_000;

/** What the service is made of. */
export interface ServiceOptions extends PolicyOptions {
  /** A workspace's store. It is asked on every request, with a valid name, and must store nothing by being asked. */
  storeOf(workspace: string): Store;
  /** Holds `TOLLGATE_ADMIN_KEY`, and the variables that the policy names. */
  env: Environment;
  /** The SHA-256, in hex, of each further admin key. */
  admin_key_digests?: readonly string[];
}

/** What all requests share. */
export class Service {
  readonly policies: ServedPolicies;
  /** The keys that have been valid, by digest. Any of them may have expired or been revoked since. */
  readonly seenKeys: Recent<Principal> = new Recent(MAX_SEEN_KEYS);
  /** Hears that a workspace's audit chain may have grown. */
  onWrite: ((workspace: string) => void) | undefined;
  /** Where memory is short, large bodies take turns. */
  turns: Turns | undefined;
  readonly #options: ServiceOptions;
  #admin: { secret: unknown; digests: readonly string[] } | undefined;

  constructor(options: ServiceOptions) {
    this.policies = new ServedPolicies(options);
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
}
