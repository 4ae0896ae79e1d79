// Where a server's login is kept: in a data folder, or in a running service.
import { resolve } from "node:path";
import type { Store } from "../../core/ledger/mod.ts";
import type { McpServer, PolicyDocument } from "../../core/policy/mod.ts";
import { Connection, type Exchange } from "../../edge/client/connection.ts";
import type { NewGrant } from "../../edge/mcp/grant.ts";
import { Login } from "../../edge/mcp/login.ts";
import { ADMIN_KEY_VARIABLE } from "../../edge/variables.ts";
import { DEFAULT_WORKSPACE } from "../../edge/workspace.ts";
import { loadPolicyFile } from "../../policy-file/load.ts";
import { DATA_OPTION, didYouMean, POLICY_OPTION, UsageError, UserError } from "../command.ts";
import { openLocalStore } from "../local-gate.ts";
import { serviceUrl, WORKSPACE_OPTIONS, type WorkspaceAddress } from "../reach-workspace.ts";
import { localSealingKey } from "../sealing-key.ts";

export const LOGIN_OPTIONS = { policy: POLICY_OPTION, ...WORKSPACE_OPTIONS } as const;

type Address = WorkspaceAddress & { policy: string };

export interface ReachedLogin {
  name: string;
  server: McpServer;
  place: string;
  /** Stores a grant, or with none removes the present one and says whether there was one. */
  save(grant?: NewGrant): Promise<boolean>;
}

export function serverIn({ mcp_servers = {} }: PolicyDocument, name: string, policy: string): McpServer {
  if (Object.hasOwn(mcp_servers, name)) return mcp_servers[name];
  throw new UserError(
    `${policy} has no server ${name} under mcp_servers.${didYouMean(name, Object.keys(mcp_servers))}`,
  );
}

/** The login in a data folder, which `store` has open. */
export function localLogin(store: Store, server: string, url: string, paths: { policy: string; data: string }): Login {
  const secret = localSealingKey(paths.data);
  if (secret === undefined) throw new UserError(`Cannot write a sealing key in ${paths.data}.`);
  const quoted = (path: string) => /^[\w/.-]+$/.test(path) ? path : `'${path}'`;
  const flags = `--policy ${quoted(resolve(paths.policy))} --data ${quoted(resolve(paths.data))}`;
  return new Login({ store, secret, server, url, flags });
}

async function inFolder(
  name: string,
  { policy, data = DATA_OPTION.default, workspace }: Address,
): Promise<ReachedLogin> {
  const server = serverIn(await loadPolicyFile(policy), name, policy);
  const login = localLogin(await openLocalStore(data, workspace), name, server.url, { policy, data });
  return { name, server, place: `the workspace "${workspace}" of ${resolve(data)}`, save: (grant) => login.set(grant) };
}

async function inService(name: string, url: string, workspace: string): Promise<ReachedLogin> {
  const key = Deno.env.get(ADMIN_KEY_VARIABLE);
  if (!key) throw new UserError(`Set ${ADMIN_KEY_VARIABLE} to the service's admin key.`);
  const connection = new Connection({ url, key, workspace });
  const ask = async (method: Exchange["method"], rest: string, body?: object) => {
    const path = `/v1/mcp/${encodeURIComponent(name)}${rest}`;
    const exchange = { method, path, body: JSON.stringify(body), isRepeatable: true };
    return JSON.parse(await connection.send(exchange, (response) => response.text()) || "{}");
  };
  return {
    name,
    server: await ask("GET", ""),
    place: `the workspace "${workspace}" of ${new URL(url).origin}`,
    save: async (grant) => (await ask(grant ? "PUT" : "DELETE", "/login", grant)).existed === true,
  };
}

export function reachLogin([name, ...others]: string[], address: Address): Promise<ReachedLogin> {
  if (name === undefined || others.length > 0) throw new UsageError("Give one NAME, that of a server in mcp_servers.");
  const url = serviceUrl(address);
  const { workspace = DEFAULT_WORKSPACE } = address;
  return url === undefined ? inFolder(name, { ...address, workspace }) : inService(name, url, workspace);
}
