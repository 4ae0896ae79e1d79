import { Hono } from "hono";
import { InputTooLarge } from "../../core/mod.ts";
import { DEFAULT_MCP_TIMEOUT_SECONDS, type McpServer } from "../../core/policy/mod.ts";
import { authenticate, authenticated } from "../auth.ts";
import { jsonText, readText } from "../body.ts";
import { bindCaller, type EdgeContext, type EdgeEnv, type Environment } from "../context.ts";
import { checkField, NAME, optional } from "../fields.ts";
import { Problem } from "../problem.ts";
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
    packet = parsePacket(text, wireLimits(c.get("service").rulebook.limits));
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

async function front(c: EdgeContext): Promise<Response> {
  const { rulebook: { document, limits }, env } = c.get("service");
  const request = c.req.raw;
  if (!isAcceptableOrigin(request)) throw new Problem(403, "Pages of this origin may not use the gateway.", "Origin");
  const { mcp_servers = {} } = document;
  const name = c.req.param("name")!;
  if (!Object.hasOwn(mcp_servers, name)) throw new Problem(404, "The policy's mcp_servers has no server of this name.");
  const server = mcp_servers[name];
  const named = (header: string) => checkField(header, c.req.header(header), optional(NAME));
  const caller = bindCaller(c, { agent: named("Tollgate-Agent"), session: named("Tollgate-Session") });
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
    isAuthorised: () => authenticate(c).then(() => true, () => false),
    waitUntil,
  }).respond(request, packet);
  // A client that leaves while the gate decides must not leave its call open.
  waitUntil(response);
  return response;
}

/** Streamable HTTP, for each server in the policy's `mcp_servers`. */
export const mcpRoutes: Hono<EdgeEnv> = new Hono<EdgeEnv>()
  .on(["POST", "GET", "DELETE"], "/mcp/:name", authenticated, front);
