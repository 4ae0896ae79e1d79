import { type Caller, InputTooLarge } from "../../core/mod.ts";
import { DEFAULT_MCP_TIMEOUT_SECONDS, type McpServer } from "../../core/policy/mod.ts";
import { keyStillStands } from "../auth.ts";
import { jsonText, readText } from "../body.ts";
import { bindCaller } from "../caller.ts";
import type { EdgeContext, Environment } from "../context.ts";
import { NAME, optional } from "../fields.ts";
import { Problem } from "../problem.ts";
import { type Route, route } from "../route.ts";
import { ADMIN_KEY_VARIABLE } from "../service.ts";
import { Exchange } from "./exchange.ts";
import { headersToServer, isAcceptableOrigin, mismatchedHeader } from "./headers.ts";
import {
  ErrorCode,
  errorResponse,
  type Message,
  type Packet,
  parsePacket,
  stringifyPacket,
  unreadableRequest,
  wireLimits,
} from "../../adapters/mcp/json-rpc.ts";
import { scansOutput } from "../../adapters/mcp/screener.ts";
import { Sealer } from "../../adapters/mcp/sealer.ts";
import { Upstream } from "./upstream.ts";

/** For a server whose admin key is not in its environment. That is a local one, which is a single process. */
let processSecret: string | undefined;

function sealerFor(env: Environment): Sealer {
  return new Sealer(String(env[ADMIN_KEY_VARIABLE] || (processSecret ??= crypto.randomUUID())));
}

function tokenOf({ token_env }: McpServer, env: Environment): string | undefined {
  if (token_env === undefined) return undefined;
  const token = env[token_env];
  if (typeof token === "string" && /^[ -~]+$/.test(token.trim())) return token.trim();
  throw new Problem(503, `This MCP server's token is missing. Set the secret ${token_env}.`);
}

function waitUntilOf(c: EdgeContext): (work: Promise<unknown>) => void {
  // Only Cloudflare has an execution context, and only there does work stop with the response.
  const isCloudflare = globalThis.navigator?.userAgent === "Cloudflare-Workers";
  return (work) => isCloudflare && c.executionCtx.waitUntil(work);
}

function reject(error: Message, status = 400): Response {
  return jsonText(stringifyPacket([error]), status);
}

/** The messages of a POST, or the response that refuses them. */
async function readPacket(c: EdgeContext): Promise<Packet | Response> {
  const text = await readText(c);
  let packet: Packet;
  try {
    packet = parsePacket(text, wireLimits(c.get("gate").rulebook.limits));
  } catch (error) {
    return reject(unreadableRequest(text, error as Error), error instanceof InputTooLarge ? 413 : 400);
  }
  for (const message of packet.messages) {
    const header = mismatchedHeader(c.req.raw.headers, message);
    if (header) {
      return reject(errorResponse(message.id, ErrorCode.HEADER_MISMATCH, `${header} disagrees with the body.`));
    }
  }
  return packet;
}

async function front(c: EdgeContext, name: string, claimed: Caller): Promise<Response> {
  await c.get("store").confirm();
  const { env, policies } = c.get("service");
  const { document, limits } = c.get("gate").rulebook;
  const request = c.req.raw;
  if (!isAcceptableOrigin(request)) throw new Problem(403, "Pages of this origin may not use the gateway.", "Origin");
  const { mcp_servers = {} } = policies.deployed.document;
  if (!Object.hasOwn(mcp_servers, name)) throw new Problem(404, "The policy's mcp_servers has no server of this name.");
  const server = mcp_servers[name];
  const caller = bindCaller(c, claimed);
  const sealer = sealerFor(env);
  const upstream = new Upstream(server.url, headersToServer(request.headers, sealer, tokenOf(server, env)));

  const packet = request.method === "POST" ? await readPacket(c) : undefined;
  if (packet instanceof Response) return packet;
  const waitUntil = waitUntilOf(c);
  const response = new Exchange({
    gate: c.get("gate"),
    caller,
    scansOutput: scansOutput(document),
    sealer,
    timeout_ms: (server.timeout_seconds ?? DEFAULT_MCP_TIMEOUT_SECONDS) * 1000,
    resumes: request.method === "GET" && request.headers.has("last-event-id"),
    upstream,
    limits: wireLimits(limits),
    isAuthorised: () => keyStillStands(c).catch(() => false),
    waitUntil,
  }).respond(request, packet);
  // A client that leaves while the gate decides must not leave its call open.
  waitUntil(response);
  return response;
}

const OPERATIONS = [
  ["POST", "mcpSend", "Send MCP messages"],
  ["GET", "mcpListen", "Open or resume an MCP stream"],
  ["DELETE", "mcpEnd", "End an MCP session"],
] as const;

/** Streamable HTTP, for each server in the policy's `mcp_servers`. */
export const mcpRoutes: Route[] = OPERATIONS.map(([method, name, summary]) =>
  route(`${method} /mcp/{name}`, {
    name,
    summary,
    permissions: ["call"],
    is_gateway: true,
    params: { name: NAME },
    headers: {
      "Tollgate-Agent": optional(NAME, "Defaults to the key's agent, or `unknown`."),
      "Tollgate-Session": optional(NAME, "Defaults to the key's pinned session, or `default`."),
    },
    foreign_body: method === "POST" ? "JSON-RPC messages." : undefined,
    answers: [
      { description: "JSON-RPC messages. An error may come under the server's own status.", type: "unknown" },
      { description: "The same, as a stream.", type: "string", media_type: "text/event-stream" },
      { status: 202, description: "The notifications or responses were accepted." },
    ],
    handle: (c, { params, headers }) =>
      front(c, params.name, { agent: headers["Tollgate-Agent"], session: headers["Tollgate-Session"] }),
  })
);
