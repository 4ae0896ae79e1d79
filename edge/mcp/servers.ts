// The servers that a deployment fronts, and its credentials for each.
import type { ListingMemory } from "../../adapters/mcp/pin-watch.ts";
import type { Caller } from "../../core/mod.ts";
import type { McpServer } from "../../core/policy/mod.ts";
import type { EdgeContext } from "../context.ts";
import { Problem } from "../problem.ts";
import { Recent } from "../recent.ts";
import type { Service } from "../service.ts";
import { ADMIN_KEY_VARIABLE } from "../variables.ts";
import { DEFAULT_WORKSPACE } from "../workspace.ts";
import { SEALING_KEY_VARIABLE } from "./credentials.ts";
import { Login, type LoginMemory } from "./login.ts";

const MAX_REMEMBERED = 1_000;

/** Gives what this process remembers for a request's service and workspace under some names, or else `blank()`. */
function memories<Memory>(blank: () => Memory): (c: EdgeContext, ...names: unknown[]) => Memory {
  const byService = new WeakMap<Service, Recent<Memory>>();
  return (c, ...names) => {
    const service = c.get("service");
    if (!byService.has(service)) byService.set(service, new Recent(MAX_REMEMBERED));
    const [remembered, key] = [byService.get(service)!, JSON.stringify([c.get("workspace"), ...names])];
    if (!remembered.has(key)) remembered.set(key, blank());
    return remembered.get(key)!;
  };
}

const loginMemory = memories<LoginMemory>(() => ({}));
const listingMemory = memories<ListingMemory>(() => ({ generation: 0 }));

/** Each caller has its own, since only the tools that it may run are compared with their pins. */
export function listingMemoryOf(c: EdgeContext, { server, agent, user }: Caller): ListingMemory {
  return listingMemory(c, server, agent, user);
}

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
  const workspace = c.get("workspace");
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
  return new Login(options, loginMemory(c, server));
}
