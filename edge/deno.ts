/**
 * The service on Deno, with every workspace's ledger in Deno KV.
 *
 * @module
 */
import { sleep } from "../core/mod.ts";
import type { PolicyDocument } from "../core/policy/mod.ts";
import { createHandler, type Handler } from "./mod.ts";
import { Problem } from "./problem.ts";
import { stopOnSignal } from "./stop-on-signal.ts";
import { openKvFile } from "./stores/kv-file.ts";
import { patiently } from "./stores/kv-retry.ts";
import { KvWorkspaces } from "./stores/kv-workspaces.ts";

export { KvStore } from "./stores/kv-store.ts";

/**
 * A handler that takes `TOLLGATE_ADMIN_KEY` from the process's environment. Any number may share one database.
 *
 * ```ts ignore
 * Deno.serve(createKvHandler({ extends: ["tollgate:starter"] }, await Deno.openKv()));
 * ```
 *
 * @param policy What a policy file holds.
 * @param kv Holds the ledger of every workspace.
 * @throws {PolicyError} with every error in the document.
 */
export function createKvHandler(policy: PolicyDocument, kv: Deno.Kv): Handler {
  const workspaces = new KvWorkspaces(kv);
  const handler = createHandler({
    policy,
    storeOf: workspaces.storeOf,
    workspaces: () => workspaces.names(),
    env: Deno.env.toObject(),
  });
  workspaces.keepSwept();
  return handler;
}

/** On Deno Deploy, any database but an attached one would be each instance's own, and be lost with it. */
function openKv(location: string | undefined, isDeployed: boolean): Promise<Deno.Kv> {
  if (isDeployed) Deno.env.set("DENO_KV_REQUIRES_DISTRIBUTED_DATABASE", "error");
  const isFile = location && !isDeployed && !/^(https?:|:memory:$)/.test(location);
  return isFile ? openKvFile(location) : patiently(() => Deno.openKv(location || undefined));
}

/**
 * Serves a policy as Deno Deploy expects. Anywhere else it listens on loopback, and takes the variables `HOST`, `PORT`
 * and `TOLLGATE_KV` (a database's path or URL).
 */
export async function serveFromEnvironment(policy: PolicyDocument): Promise<Deno.HttpServer> {
  const { DENO_DEPLOYMENT_ID, DENO_DEPLOY, HOST, PORT = "8000", TOLLGATE_KV } = Deno.env.toObject();
  const isDeployed = Boolean(DENO_DEPLOYMENT_ID || DENO_DEPLOY);
  const handler = await openKv(TOLLGATE_KV, isDeployed).then((kv) => createKvHandler(policy, kv), (error): Handler => {
    if (!isDeployed) throw error;
    // An app must have been published once before a database can be attached to it.
    const detail = `There is no ledger, so nothing is served. ${error.message}`;
    console.error(detail);
    return () => new Problem(503, detail).toResponse();
  });
  // Deno Deploy stops an idle instance. Starting one is enough to send the events that still wait.
  if (isDeployed && policy.notify?.length) {
    Deno.cron?.("Send waiting events", "*/5 * * * *", () => sleep(20_000));
  }
  const server = Deno.serve({ hostname: HOST ?? (isDeployed ? "0.0.0.0" : "127.0.0.1"), port: Number(PORT) }, handler);
  stopOnSignal(server);
  return server;
}
