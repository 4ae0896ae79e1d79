import { type KeyRow, keyStands, type Store } from "../core/ledger/mod.ts";
import { sha256 } from "../core/mod.ts";
import { isSameDigest, parseAgentKey } from "./agent-key.ts";
import type { EdgeContext, Principal } from "./context.ts";
import { Problem } from "./problem.ts";
import { DEFAULT_WORKSPACE, isWorkspace, WORKSPACE_HEADER, WORKSPACE_RULE } from "./workspace.ts";

/** Whose key a request carries, and where it acts. */
export interface Identity {
  principal: Principal;
  workspace: string;
  store: Store;
  /** Of the key. */
  digest: string;
}

export function keyRefusal(): Problem {
  return new Problem(401, "The key is unknown, has expired or has been revoked.");
}

async function standingKey(store: Store, key_id: string): Promise<KeyRow | undefined> {
  const now = Date.now();
  const { key } = await store.apply({ op: "get_key", now, key_id });
  return keyStands(key, now) ? key : undefined;
}

/** Whether the request's key has neither expired nor been revoked by now, for a request that lasts. */
export async function keyStillStands(c: EdgeContext): Promise<boolean> {
  const { principal: { key_id }, store } = await identify(c);
  return key_id === undefined || await standingKey(store, key_id) !== undefined;
}

/**
 * Identifies a request's key. The ledger is asked only about one that is new here, so the key may have expired or been
 * revoked: that it still stands is a precondition of the request's first command.
 *
 * @throws {Problem} when the key is refused.
 */
export async function identify(c: EdgeContext): Promise<Identity> {
  const service = c.get("service");
  const key = c.req.header("authorization")?.match(/^Bearer +(.+)$/i)?.[1];
  if (key === undefined) throw new Problem(401, 'Send a key in the header "Authorization: Bearer KEY".');
  const digest = sha256(key);
  const named = c.req.header(WORKSPACE_HEADER);
  if (service.isAdminDigest(digest)) {
    const workspace = named ?? DEFAULT_WORKSPACE;
    if (!isWorkspace(workspace)) throw new Problem(400, `A workspace's name is ${WORKSPACE_RULE}.`, WORKSPACE_HEADER);
    return { principal: { role: "admin" }, workspace, store: service.storeOf(workspace), digest };
  }
  const parts = parseAgentKey(key);
  if (!parts) throw keyRefusal();
  const { key_id, workspace } = parts;
  const store = service.storeOf(workspace);
  let principal = service.seenKeys.get(digest);
  if (!principal) {
    const row = await standingKey(store, key_id);
    if (!row || !isSameDigest(row.digest, digest)) throw keyRefusal();
    const { digest: _, role = "agent", ...grant } = row;
    service.seenKeys.set(digest, principal = { role, ...grant });
  }
  if ((named ?? workspace) !== workspace) {
    throw new Problem(403, `This key belongs to the workspace "${workspace}".`, WORKSPACE_HEADER);
  }
  return { principal, workspace, store, digest };
}
