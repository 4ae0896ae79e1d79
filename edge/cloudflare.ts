/**
 * The service as a Cloudflare Worker: scanning in the Worker, and each workspace's ledger in a Durable Object.
 *
 * @module
 */
import { type PolicyDocument, warmUp } from "../core/policy/mod.ts";
import { createApp } from "./app.ts";
import type { Environment } from "./context.ts";
import { Ledger, sendEventsTo } from "./events/ledger-object.ts";
import { Problem } from "./problem.ts";
import { Recent } from "./recent.ts";
import { Service } from "./service.ts";
import type { LedgerState } from "./stores/durable-object.ts";
import { DurableObjectStore, type LedgerNamespace, type Placement } from "./stores/durable-object-store.ts";
import { type RequestContext, requestContexts, SharedObjectStore } from "./stores/shared-object-store.ts";
import { Turns } from "./turns.ts";

export { DurableObjectStore, Ledger, type LedgerNamespace, type LedgerState, type Placement };

/** An isolate has 128 MB. */
const ISOLATE_LIMITS = { max_costly: 200_000 };
const MAX_STORES = 1000;
const NO_BINDING = "No ledger is bound, so nothing is served. Bind the Durable Object class Ledger as LEDGER.";

/** A Worker's default export. */
export interface Worker {
  fetch(request: Request, env: object, context?: unknown): Response | Promise<Response>;
}

/**
 * Call it at module scope, so that the policy is compiled while the isolate starts. The Worker needs the secret
 * `TOLLGATE_ADMIN_KEY`, and `Ledger` bound as `LEDGER`. The variables `TOLLGATE_JURISDICTION` and
 * `TOLLGATE_LOCATION_HINT` say where the ledgers go.
 *
 * ```ts ignore
 * export { Ledger } from "@tollgate/tollgate/cloudflare";
 * export default createWorker({ extends: ["tollgate:starter"] });
 * ```
 *
 * @param policy What a policy file holds.
 * @throws {PolicyError} with every error in the document.
 */
export function createWorker(policy: PolicyDocument): Worker {
  let env: Environment = {};
  let stores = new Recent<SharedObjectStore>(MAX_STORES);
  function storeOf(workspace: string): SharedObjectStore {
    const placement = {
      jurisdiction: env.TOLLGATE_JURISDICTION,
      location_hint: env.TOLLGATE_LOCATION_HINT,
    } as Placement;
    if (!stores.has(workspace)) {
      stores.set(workspace, new SharedObjectStore(env.LEDGER as LedgerNamespace, workspace, placement));
    }
    return stores.get(workspace)!;
  }
  const service = new Service({
    policy,
    limits: ISOLATE_LIMITS,
    storeOf,
    get env(): Environment {
      return env;
    },
  });
  service.turns = new Turns();
  const rulebook = service.policies.deployed;
  sendEventsTo(rulebook.document.notify ?? []);
  const app = createApp(service);
  warmUp(rulebook);
  return {
    fetch(request, bindings, context): Response | Promise<Response> {
      if ((bindings as Environment).LEDGER !== env.LEDGER) stores = new Recent(MAX_STORES);
      env = bindings as Environment;
      if (!env.LEDGER) return new Problem(503, NO_BINDING).toResponse();
      return requestContexts.run(context as RequestContext, () => app.fetch(request, env, context as never));
    },
  };
}
