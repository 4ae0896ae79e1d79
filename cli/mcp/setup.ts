// What a stdio gateway answers to and what it fronts, by whether it has a service's URL and a server's command.
import { wireLimits } from "../../adapters/mcp/json-rpc.ts";
import { pinsTools, scansOutput } from "../../adapters/mcp/screener.ts";
import { Gate } from "../../core/gate.ts";
import { type BaseGate, type Caller, DEFAULT_LIMITS } from "../../core/mod.ts";
import { RemoteGate } from "../../edge/client.ts";
import { configuredToken, fixedToken } from "../../edge/mcp/credentials.ts";
import { loadPolicyFile } from "../../policy-file/load.ts";
import { UserError } from "../command.ts";
import { LocalPolicy } from "../local-policy.ts";
import { openLocalStore } from "../local-gate.ts";
import { type GatewayFlags, KEY_VARIABLE } from "./gateway-options.ts";
import { HostedServer } from "./hosted-server.ts";
import { localLogin, serverIn } from "./reach-login.ts";
import type { ServerLink } from "./server-link.ts";
import { ServerProcess } from "./server-process.ts";
import type { GatewayOptions } from "./stdio-gateway.ts";

export const APPROVER_KEY_VARIABLE = "TOLLGATE_APPROVER_KEY";

export interface Setup extends Pick<GatewayOptions, "gate" | "scansOutput" | "pinsTools" | "limits"> {
  /** A gate that may answer holds, unless the service itself is the gateway. */
  approverGate?: BaseGate;
  /** A hosted server's own `timeout_seconds`. */
  timeout_seconds?: number;
  start(): ServerLink;
}

async function local({ policy, data, server: name }: GatewayFlags, command: string[]): Promise<Setup> {
  const document = await loadPolicyFile(policy);
  const hosted = command.length > 0 ? undefined : serverIn(document, name!, policy);
  const store = await openLocalStore(data);
  const inForce = await LocalPolicy.open(policy, document, store);
  const { gate } = inForce;
  const limits = wireLimits(inForce.rulebook.limits);
  const governed = {
    gate,
    approverGate: gate,
    scansOutput: () => scansOutput(inForce.rulebook.document),
    pinsTools: () => pinsTools(inForce.rulebook.document),
    limits,
  };
  if (!hosted) return { ...governed, start: () => new ServerProcess(command) };
  const { url, timeout_seconds } = hosted;
  const credentials = configuredToken(hosted, Deno.env.toObject()) ?? localLogin(store, name!, url, { policy, data });
  return { ...governed, timeout_seconds, start: () => new HostedServer({ url, credentials, limits }) };
}

function headersOf({ agent, session, user, context }: Caller): Record<string, string> {
  const escaped = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const values = { agent, session, user, context: JSON.stringify(context)?.replace(/[^ -~]/g, escaped) };
  return Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) => value === undefined ? [] : [[`tollgate-${name}`, value]]),
  );
}

function served(url: string, caller: Caller, command: string[]): Setup {
  const key = Deno.env.get(KEY_VARIABLE)?.trim();
  if (!key) throw new UserError(`Set ${KEY_VARIABLE} to a key of the service.`);
  const gate = new RemoteGate({ url, key });
  const limits = wireLimits(DEFAULT_LIMITS);
  if (command.length > 0) {
    const approverGate = new RemoteGate({ url, key: Deno.env.get(APPROVER_KEY_VARIABLE) || key });
    // The service's policy is not known here, and can change at any time.
    const assumed = { scansOutput: () => true, pinsTools: () => true };
    return { gate, approverGate, ...assumed, limits, start: () => new ServerProcess(command) };
  }
  const route = {
    url: `${url.replace(/\/$/, "")}/mcp/${encodeURIComponent(caller.server!)}`,
    credentials: fixedToken(key, `Check ${KEY_VARIABLE}.`),
    headers: headersOf(caller),
    limits,
  };
  // The service's own gateway governs this server, and nothing may be charged twice.
  return {
    gate: new Gate({ mode: "OBSERVE" }),
    scansOutput: () => false,
    pinsTools: () => false,
    limits,
    start: () => new HostedServer(route),
  };
}

/** With no `command`, the server is the one that `--server` names in `mcp_servers`. */
export async function setUp(flags: GatewayFlags, caller: Caller, command: string[]): Promise<Setup> {
  return flags.url === undefined ? await local(flags, command) : served(flags.url, caller, command);
}
