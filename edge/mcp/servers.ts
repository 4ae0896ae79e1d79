// The servers that a deployment fronts, and its credentials for each.
import type { McpServer } from "../../core/policy/mod.ts";
import type { EdgeContext } from "../context.ts";
import { Problem } from "../problem.ts";
import { Recent } from "../recent.ts";
import type { Service } from "../service.ts";
import { ADMIN_KEY_VARIABLE } from "../variables.ts";
import { DEFAULT_WORKSPACE } from "../workspace.ts";
import { SEALING_KEY_VARIABLE } from "./credentials.ts";
import { Login, type LoginMemory } from "./login.ts";

const MAX_REMEMBERED_LOGINS = 1_000;
const memories = new WeakMap<Service, Recent<LoginMemory>>();

/** @throws {Problem} 404, unless the deployed policy names it. */
export function serverNamed(c: EdgeContext, name: string): McpServer {
  const { mcp_servers = {} } = c.get("service").policies.deployed.document;
  if (!Object.hasOwn(mcp_servers, name)) throw new Problem(404, "The policy's mcp_servers has no server of this name.");
  return mcp_servers[name];
}

/** The deployment's secret for sealing. It is empty where all of the admin keys were given as digests. */
export function sealingSecret(c: EdgeContext): string {
  const { env } = c.get("service");
  return String(env[SEALING_KEY_VARIABLE] || env[ADMIN_KEY_VARIABLE] || "").trim();
}

/** The request's workspace's login at a server, whether or not there is one yet. */
export function loginAt(c: EdgeContext, server: string): Login {
  const [service, workspace] = [c.get("service"), c.get("workspace")];
  if (!memories.has(service)) memories.set(service, new Recent(MAX_REMEMBERED_LOGINS));
  const remembered = memories.get(service)!;
  const key = `${server} ${workspace}`;
  if (!remembered.has(key)) remembered.set(key, {});
  const options = {
    store: c.get("store"),
    secret: sealingSecret(c),
    server,
    url: serverNamed(c, server).url,
    get flags(): string {
      // The URL up to this route, since the service may be mounted under a path.
      const base = c.req.url.replace(/\/mcp\/[^/]*$/, "");
      return `--url ${base}${workspace === DEFAULT_WORKSPACE ? "" : ` --workspace ${workspace}`}`;
    },
  };
  return new Login(options, remembered.get(key));
}
