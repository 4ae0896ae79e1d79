// How the admin commands reach a workspace. With no URL they run the service in this process, on the data folder, so
// each command is written once, as a client.
import { parseAgentKey } from "../edge/agent-key.ts";
import { RemoteGate } from "../edge/client.ts";
import { ADMIN_KEY_VARIABLE, KEY_VARIABLE } from "../edge/variables.ts";
import { DEFAULT_WORKSPACE } from "../edge/workspace.ts";
import { UserError } from "./command.ts";
import { openAddressed, serviceUrl, WORKSPACE_OPTIONS, type WorkspaceAddress } from "./workspace-address.ts";

export { serviceUrl, WORKSPACE_OPTIONS, type WorkspaceAddress };

export interface Reached {
  gate: RemoteGate;
  /** For messages, since acting on the wrong workspace looks just like acting on the right one. */
  place: string;
  isLocal?: true;
}

export async function reachWorkspace({ url, data, workspace }: WorkspaceAddress): Promise<Reached> {
  url = serviceUrl({ url, data, workspace });
  if (url === undefined) {
    const { kv, place } = await openAddressed({ data, workspace });
    return { gate: await localGate(kv, workspace ?? DEFAULT_WORKSPACE), place, isLocal: true };
  }
  const key = Deno.env.get(ADMIN_KEY_VARIABLE) || Deno.env.get(KEY_VARIABLE);
  if (!key) {
    throw new UserError(`Set ${ADMIN_KEY_VARIABLE} to the service's admin key, or ${KEY_VARIABLE} to your own.`);
  }
  workspace ??= parseAgentKey(key.trim())?.workspace ?? DEFAULT_WORKSPACE;
  const gate = new RemoteGate({ url, key, workspace });
  return { gate, place: `the workspace "${workspace}" of ${new URL(url).origin}` };
}

async function localGate(kv: Deno.Kv, workspace: string): Promise<RemoteGate> {
  const [{ createApp }, { lastServedPolicy }, { KvStore }] = await Promise.all([
    import("../edge/app.ts"),
    import("./local-policy.ts"),
    import("../edge/stores/kv-store.ts"),
  ]);
  const store = new KvStore(kv, workspace);
  const key = crypto.randomUUID();
  const policy = await lastServedPolicy(kv) ?? {};
  const app = createApp({ policy, is_stand_in: true, storeOf: () => store, env: { [ADMIN_KEY_VARIABLE]: key } });
  return new RemoteGate({ url: "http://localhost", key, workspace, fetch: (url, init) => app.request(url, init) });
}
