import type { MiddlewareHandler } from "hono";
import type { AgentKey, Store } from "../core/ledger/mod.ts";
import { sha256 } from "../core/mod.ts";
import { isSameDigest, parseAgentKey } from "./agent-key.ts";
import type { EdgeContext, EdgeEnv, Principal } from "./context.ts";
import { Problem } from "./problem.ts";
import { guardsKeys, isKeyRevoked } from "./stores/key-guard.ts";
import { DEFAULT_WORKSPACE, isWorkspace, WORKSPACE_HEADER, WORKSPACE_RULE } from "./workspace.ts";

const MAX_SEEN_KEYS = 10_000;

/** An agent key as a request presents it, not yet verified. */
interface Claim {
  key_id: string;
  workspace: string;
  digest: string;
  store: Store;
}

const refusal = () => new Problem(401, "The key is unknown or has been revoked.");
const seenAs = ({ workspace, key_id }: Claim) => key_id + workspace;

function enter(c: EdgeContext, principal: Principal, workspace: string, store: Store): void {
  c.set("principal", principal);
  c.set("workspace", workspace);
  c.set("store", store);
  c.set("gate", c.get("service").gateOn(store));
}

/** Lets the admin key in, and gives the claim of any other. */
function readKey(c: EdgeContext): Claim | undefined {
  const service = c.get("service");
  const key = c.req.header("authorization")?.match(/^Bearer +(.+)$/i)?.[1];
  if (key === undefined) throw new Problem(401, 'Send a key in the header "Authorization: Bearer KEY".');
  const digest = sha256(key);
  if (service.isAdminDigest(digest)) {
    const workspace = c.req.header(WORKSPACE_HEADER) ?? DEFAULT_WORKSPACE;
    if (!isWorkspace(workspace)) throw new Problem(400, `A workspace's name is ${WORKSPACE_RULE}.`, WORKSPACE_HEADER);
    return void enter(c, { role: "admin" }, workspace, service.storeOf(workspace));
  }
  const parts = parseAgentKey(key);
  if (!parts) throw refusal();
  return { ...parts, digest, store: service.storeOf(parts.workspace) };
}

function enterAsAgent(c: EdgeContext, { workspace }: Claim, key: AgentKey, store: Store): void {
  if ((c.req.header(WORKSPACE_HEADER) ?? workspace) !== workspace) {
    throw new Problem(403, `This key belongs to the workspace "${workspace}".`, WORKSPACE_HEADER);
  }
  enter(c, { role: "agent", ...key }, workspace, store);
}

async function lookUp(c: EdgeContext, claim: Claim): Promise<AgentKey> {
  const { seenKeys } = c.get("service");
  const { key } = await claim.store.apply({ op: "get_key", now: Date.now(), key_id: claim.key_id });
  if (!key) seenKeys.delete(seenAs(claim));
  if (!key || !isSameDigest(key.digest, claim.digest)) throw refusal();
  if (seenKeys.size >= MAX_SEEN_KEYS) seenKeys.clear();
  seenKeys.set(seenAs(claim), key);
  return key;
}

/**
 * Gives the request its principal, workspace, store and gate. The ledger is asked about an agent key every time, so a
 * revocation is in force as soon as it has returned.
 *
 * @throws {Problem} when the key is refused.
 */
export async function authenticate(c: EdgeContext): Promise<void> {
  const claim = readKey(c);
  if (claim) enterAsAgent(c, claim, await lookUp(c, claim), claim.store);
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

/**
 * As `authenticated`, for a route whose only effect is a ledger command. A key that was seen before is checked for
 * revocation in the same atomic step as that command, so the request makes one trip to the ledger.
 */
export const authenticatedInStep: MiddlewareHandler<EdgeEnv> = async (c, next) => {
  const claim = readKey(c);
  if (!claim) return await next();
  const { seenKeys } = c.get("service");
  const seen = seenKeys.get(seenAs(claim));
  if (!seen || !guardsKeys(claim.store) || !isSameDigest(seen.digest, claim.digest)) {
    enterAsAgent(c, claim, await lookUp(c, claim), claim.store);
    return await next();
  }
  let standing = "unasked" as "unasked" | "asked" | "revoked";
  enterAsAgent(c, claim, seen, {
    async apply(command) {
      standing = "asked";
      const reply = await claim.store.apply({ ...command, if_key: claim.key_id });
      if (!isKeyRevoked(reply)) return reply;
      standing = "revoked";
      seenKeys.delete(seenAs(claim));
      throw refusal();
    },
  });
  await next();
  // A revoked key is refused, whatever the route has answered.
  if (standing === "unasked") await lookUp(c, claim);
  if (standing === "revoked") throw refusal();
};
