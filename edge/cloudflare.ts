/**
 * The service as a Cloudflare Worker: scanning in the Worker, and each workspace's ledger in a Durable Object.
 *
 * @module
 */
import { type PolicyDocument, Rulebook, warmUp } from "../core/policy/mod.ts";
import { createApp } from "./app.ts";
import type { Environment } from "./context.ts";
import { Problem } from "./problem.ts";
import { DurableObjectStore, Ledger, type LedgerNamespace, type LedgerState } from "./stores/durable-object.ts";

export { DurableObjectStore, Ledger, type LedgerNamespace, type LedgerState };

/** An isolate has 128 MB for all of its requests, and JSON parses into twenty times its size. */
const CLOUDFLARE_LIMITS = { max_bytes: 4 * 1024 * 1024, max_values: 200_000 };
const NO_BINDING = "No ledger is bound, so nothing is served. Bind the Durable Object class Ledger as LEDGER.";

/** A Worker's default export. */
export interface Worker {
  fetch(request: Request, env: object, context?: unknown): Response | Promise<Response>;
}

/**
 * Call it at module scope, so that the policy is compiled while the isolate starts. The Worker needs the secret
 * `TOLLGATE_ADMIN_KEY`, and `Ledger` bound as `LEDGER`.
 *
 * @throws {PolicyError} with every error in the document.
 */
export function createWorker(policy: PolicyDocument): Worker {
  let env: Environment = {};
  const rulebook = new Rulebook(policy, CLOUDFLARE_LIMITS);
  const app = createApp({
    policy: rulebook,
    limits: CLOUDFLARE_LIMITS,
    storeOf: (workspace) => new DurableObjectStore(env.LEDGER as LedgerNamespace, workspace),
    get env(): Environment {
      return env;
    },
  });
  app.router.match("POST", "/v1/check");
  warmUp(rulebook);
  return {
    fetch(request, bindings, context): Response | Promise<Response> {
      env = bindings as Environment;
      return env.LEDGER ? app.fetch(request, env, context as never) : new Problem(503, NO_BINDING).toResponse();
    },
  };
}
