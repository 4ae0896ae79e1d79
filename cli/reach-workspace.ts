// How the admin commands reach a workspace. With no URL they run the service in this process, on the data folder, so
// each command is written once, as a client.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { parseAgentKey } from "../edge/agent-key.ts";
import { RemoteGate } from "../edge/client.ts";
import { ADMIN_KEY_VARIABLE, KEY_VARIABLE, URL_VARIABLE } from "../edge/variables.ts";
import { checkWorkspace, DEFAULT_WORKSPACE } from "../edge/workspace.ts";
import { DATA_OPTION, UsageError, UserError } from "./command.ts";

export const WORKSPACE_OPTIONS = {
  url: {
    value: "URL",
    description: `A running service, with a key in ${ADMIN_KEY_VARIABLE} or ${KEY_VARIABLE} (default: ${URL_VARIABLE})`,
  },
  data: { value: "DIR", description: `With no URL, the folder of a local ledger (default: ${DATA_OPTION.default})` },
  workspace: { value: "NAME", description: `Which workspace (default: the key's own, or ${DEFAULT_WORKSPACE})` },
} as const;

export interface WorkspaceAddress {
  url?: string;
  data?: string;
  workspace?: string;
}

export interface Reached {
  gate: RemoteGate;
  /** For messages, since acting on the wrong workspace looks just like acting on the right one. */
  place: string;
  isLocal?: true;
}

/** The service that an address names, or nothing for a local ledger. */
export function serviceUrl({ url, data, workspace }: WorkspaceAddress): string | undefined {
  if (workspace !== undefined) checkWorkspace(workspace);
  if (url !== undefined && data !== undefined) throw new UsageError("Give --url or --data, not both.");
  return data === undefined ? url ?? (Deno.env.get(URL_VARIABLE) || undefined) : undefined;
}

export async function reachWorkspace({ url, data, workspace }: WorkspaceAddress): Promise<Reached> {
  url = serviceUrl({ url, data, workspace });
  if (url === undefined) {
    workspace ??= DEFAULT_WORKSPACE;
    const folder = resolve(data ?? DATA_OPTION.default);
    return {
      gate: await localGate(folder, workspace),
      place: `the workspace "${workspace}" of ${folder}`,
      isLocal: true,
    };
  }
  const key = Deno.env.get(ADMIN_KEY_VARIABLE) || Deno.env.get(KEY_VARIABLE);
  if (!key) {
    throw new UserError(`Set ${ADMIN_KEY_VARIABLE} to the service's admin key, or ${KEY_VARIABLE} to your own.`);
  }
  workspace ??= parseAgentKey(key.trim())?.workspace ?? DEFAULT_WORKSPACE;
  const gate = new RemoteGate({ url, key, workspace });
  return { gate, place: `the workspace "${workspace}" of ${new URL(url).origin}` };
}

async function localGate(folder: string, workspace: string): Promise<RemoteGate> {
  const [{ createApp }, { lastServedPolicy, ledgerPath, openLocalKv }, { KvStore }] = await Promise.all([
    import("../edge/app.ts"),
    import("./local-gate.ts"),
    import("../edge/stores/kv-store.ts"),
  ]);
  if (!existsSync(ledgerPath(folder))) {
    throw new UserError(
      `There is no ledger in ${folder}. Name the folder that serve, mcp or hook uses with --data, or a service with --url.`,
    );
  }
  const kv = await openLocalKv(folder);
  const store = new KvStore(kv, workspace);
  const key = crypto.randomUUID();
  const policy = await lastServedPolicy(kv) ?? {};
  const app = createApp({ policy, is_stand_in: true, storeOf: () => store, env: { [ADMIN_KEY_VARIABLE]: key } });
  return new RemoteGate({ url: "http://localhost", key, workspace, fetch: (url, init) => app.request(url, init) });
}
