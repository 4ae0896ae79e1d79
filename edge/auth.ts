import type { MiddlewareHandler } from "hono";
import { sha256 } from "../core/digest.ts";
import type { Store } from "../core/ledger/commands.ts";
import { isSameDigest, parseAgentKey } from "./agent-key.ts";
import type { EdgeContext, EdgeEnv, Principal } from "./context.ts";
import { Problem } from "./problem.ts";
import { DEFAULT_WORKSPACE, isWorkspace, WORKSPACE_HEADER, WORKSPACE_RULE } from "./workspace.ts";

function enter(c: EdgeContext, principal: Principal, workspace: string, store: Store): void {
  c.set("principal", principal);
  c.set("workspace", workspace);
  c.set("store", store);
  c.set("gate", c.get("service").gateOn(store));
}

/**
 * Gives the request its principal, workspace, store and gate.
 *
 * @throws {Problem} when the key is refused.
 */
export async function authenticate(c: EdgeContext): Promise<void> {
  const service = c.get("service");
  const key = c.req.header("authorization")?.match(/^Bearer +(.+)$/i)?.[1];
  if (key === undefined) throw new Problem(401, 'Send a key in the header "Authorization: Bearer KEY".');
  const named = c.req.header(WORKSPACE_HEADER);
  if (service.isAdminKey(key)) {
    const workspace = named ?? DEFAULT_WORKSPACE;
    if (!isWorkspace(workspace)) throw new Problem(400, `A workspace's name is ${WORKSPACE_RULE}.`, WORKSPACE_HEADER);
    return enter(c, { role: "admin" }, workspace, service.storeOf(workspace));
  }
  const refusal = () => new Problem(401, "The key is unknown or has been revoked.");
  const claimed = parseAgentKey(key);
  if (!claimed) throw refusal();
  const store = service.storeOf(claimed.workspace);
  // Looked up for every request, so that a revocation is in force as soon as it has returned.
  const { key: row } = await store.apply({ op: "get_key", now: Date.now(), key_id: claimed.key_id });
  if (!row || !isSameDigest(row.digest, sha256(key))) throw refusal();
  if (named !== undefined && named !== claimed.workspace) {
    throw new Problem(403, `This key belongs to the workspace "${claimed.workspace}".`, WORKSPACE_HEADER);
  }
  enter(c, { role: "agent", ...row }, claimed.workspace, store);
}

/** Lets in the admin key and agent keys. The route must then pass its names through `bindCaller`. */
export const authenticated: MiddlewareHandler<EdgeEnv> = async (c, next) => {
  await authenticate(c);
  await next();
};

/** Lets in the admin key alone. */
export const adminOnly: MiddlewareHandler<EdgeEnv> = async (c, next) => {
  await authenticate(c);
  if (c.get("principal").role !== "admin") throw new Problem(403, "Only the admin key may do this.");
  await next();
};
