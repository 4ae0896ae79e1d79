/**
 * The service on Deno, with every workspace's ledger in Deno KV.
 *
 * @module
 */
import type { PolicyDocument } from "../core/policy/mod.ts";
import { createHandler, type Handler } from "./mod.ts";
import { whenUnlocked } from "./stores/kv-retry.ts";
import { KvWorkspaces } from "./stores/kv-workspaces.ts";

export { KvStore } from "./stores/kv-store.ts";

/**
 * A handler that takes `TOLLGATE_ADMIN_KEY` from the process's environment. Any number may share one database.
 *
 * @throws {PolicyError} with every error in the document.
 */
export function createKvHandler(policy: PolicyDocument, kv: Deno.Kv): Handler {
  const workspaces = new KvWorkspaces(kv);
  const handler = createHandler({ policy, storeOf: workspaces.storeOf, env: Deno.env.toObject() });
  workspaces.keepSwept();
  return handler;
}

/**
 * Serves a policy as Deno Deploy expects. Anywhere else it listens on loopback, and takes the variables `HOST`, `PORT`
 * and `TOLLGATE_KV` (a database's path or URL).
 */
export async function serveFromEnvironment(policy: PolicyDocument): Promise<Deno.HttpServer> {
  const { DENO_DEPLOYMENT_ID, HOST, PORT = "8000", TOLLGATE_KV } = Deno.env.toObject();
  const handler = createKvHandler(policy, await whenUnlocked(() => Deno.openKv(TOLLGATE_KV)));
  return Deno.serve({ hostname: HOST ?? (DENO_DEPLOYMENT_ID ? "0.0.0.0" : "127.0.0.1"), port: Number(PORT) }, handler);
}
