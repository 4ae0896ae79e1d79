// A request's way from its key to the ledger. It acts on what this process remembers of the key and of the policy in
// force, and its first command has the ledger check both, so a request makes one trip and is never out of date.
import { Gate } from "../core/gate.ts";
import { type Sender, UnmetPrecondition } from "../core/ledger/mod.ts";
import type { Limits } from "../core/mod.ts";
import { identify, type Identity, keyRefusal } from "./auth.ts";
import type { EdgeContext } from "./context.ts";
import { ROLES, rolesWith } from "./permissions.ts";
import { Problem } from "./problem.ts";
import { type Route, run } from "./route.ts";
import { SendersStore } from "./senders-store.ts";
import { StoreUnavailable } from "./stores/store-unavailable.ts";

/** A new process may need two tries to learn of the policies, and a push may come between them. */
const MAX_TRIES = 8;
/** A policy's own limits are for calls. They must not keep a person from replacing it. */
const ADMIN_LIMITS: Limits = { max_bytes: 1024 * 1024, max_values: 200_000, max_depth: 64 };

/** One line, since a failing store fails every request. */
function logFailure({ message, cause }: Error): void {
  console.error(cause instanceof StoreUnavailable ? cause.message : `${message}: ${cause}`);
}

function senderOf({ principal: { key_id, name, turns } }: Identity, route: Route): Sender {
  if (!route.permissions.includes("call")) return { actor: { by: name ?? "admin", by_key: key_id ?? "admin" } };
  // A gateway sees a result for itself. Any other route is only told of it.
  return turns === false && !route.is_gateway ? { is_hearsay: true } : {};
}

/** One try, under the policy that was last known to be in force. */
async function attempt(c: EdgeContext, route: Route, identity: Identity): Promise<Response> {
  const { principal: { key_id, role }, workspace } = identity;
  const { policies, onWrite } = c.get("service");
  const { rulebook, pushed, fault } = policies.inForce(workspace);
  // A read must not bring a workspace into being.
  const deployed = route.method === "GET" ? undefined : policies.toRecord;
  const sender = senderOf(identity, route);
  sender.requires = { key_id, pushed: pushed?.fingerprint ?? null, deployed };
  const store = new SendersStore(identity.store, sender, () => {
    // The handler will not start again, and its answer may need the memory.
    const body = c.get("body");
    if (body?.text !== undefined) Object.assign(body, { fields: undefined, text: "" });
    if (route.method !== "GET") onWrite?.(workspace);
  });
  c.set("store", store);
  c.set("limits", route.permissions.includes("call") ? rulebook.limits : ADMIN_LIMITS);
  c.set("gate", new Gate(rulebook, { store, onError: logFailure, may_wait: false }));
  try {
    if (!route.permissions.some((permission) => ROLES[role].includes(permission))) {
      throw new Problem(
        403,
        `This key's role is ${role}. The route needs ${rolesWith(route.permissions).join(" or ")}.`,
      );
    }
    if (fault && route.permissions.every((permission) => permission === "call")) throw fault;
    const response = await run(route, c);
    await store.confirm();
    return response;
  } catch (error) {
    // A refusal may rest on a stale key or policy, so it is confirmed too, but without writing to the ledger.
    sender.requires.deployed = undefined;
    await store.confirm();
    throw error;
  }
}

/**
 * Serves a route that needs a key.
 *
 * @throws {Problem} when the key, its role or the request is refused.
 */
export async function visit(c: EdgeContext, route: Route): Promise<Response> {
  const { policies, seenKeys } = c.get("service");
  const identity = await identify(c);
  const { principal, workspace, store } = identity;
  c.set("principal", principal);
  c.set("workspace", workspace);
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    try {
      return await attempt(c, route, identity);
    } catch (error) {
      if (!(error instanceof UnmetPrecondition)) throw error;
      if (error.unmet === "key_id") {
        // From now on it is refused before its body is read.
        seenKeys.delete(identity.digest);
        throw keyRefusal();
      }
      if (error.unmet === "pushed") await policies.refresh(workspace, store);
      else await policies.record(workspace, store, trustedOrigin(c));
    }
  }
  throw new Problem(503, "The policy kept changing. Try again.");
}

/**
 * Where the service is reached. An agent could forge the Host header, unless a platform has routed the request by it.
 */
function trustedOrigin(c: EdgeContext): string | undefined {
  const { origin, protocol } = new URL(c.req.url);
  return protocol === "https:" || c.get("principal").role !== "agent" ? origin : undefined;
}
