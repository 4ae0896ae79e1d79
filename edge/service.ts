import type { Store } from "../core/ledger/mod.ts";
import { type Limits, sha256 } from "../core/mod.ts";
import type { PolicyDocument, Rulebook } from "../core/policy/mod.ts";
import { isSameDigest } from "./agent-key.ts";
import type { Environment, Principal } from "./context.ts";
import { ServedPolicies } from "./policy/served-policies.ts";
import { Recent } from "./recent.ts";

export const ADMIN_KEY_VARIABLE = "TOLLGATE_ADMIN_KEY";
/** Where the service is reached. */
export const URL_VARIABLE = "TOLLGATE_URL";
const MAX_SEEN_KEYS = 10_000;

/** What the service is made of. */
export interface ServiceOptions {
  /** The deployed policy. */
  policy: PolicyDocument | Rulebook;
  /** A workspace's store. It is asked on every request, with a valid name, and must store nothing by being asked. */
  storeOf(workspace: string): Store;
  /** Holds `TOLLGATE_ADMIN_KEY`, and the variables that the policy names. */
  env: Environment;
  /** The SHA-256, in hex, of each further admin key. */
  admin_key_digests?: readonly string[];
  /** The limits that stand where a policy, deployed or pushed, sets none. */
  limits?: Partial<Limits>;
  /** The service only administers ledgers that another one serves, so its policy stays out of their history. */
  is_stand_in?: boolean;
}

/** What all requests share. */
export class Service {
  readonly policies: ServedPolicies;
  /** The keys that have been valid, by digest. Any of them may have expired or been revoked since. */
  readonly seenKeys: Recent<Principal> = new Recent(MAX_SEEN_KEYS);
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
