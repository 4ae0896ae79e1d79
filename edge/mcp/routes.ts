import { type Caller, InputTooLarge } from "../../core/mod.ts";
import { DEFAULT_MCP_TIMEOUT_SECONDS } from "../../core/policy/mod.ts";
import { keyStillStands } from "../auth.ts";
import { jsonText, readText } from "../body.ts";
import { bindCaller, CONTEXT } from "../caller.ts";
import type { EdgeContext } from "../context.ts";
import { badField, checkField, type Field, NAME, optional, STRING } from "../fields.ts";
import { Problem } from "../problem.ts";
import { type Route, route } from "../route.ts";
import { configuredToken } from "./credentials.ts";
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
import { PAGE_TIMEOUT_MS, PinWatch } from "../../adapters/mcp/pin-watch.ts";
import { pinsTools, scansOutput } from "../../adapters/mcp/screener.ts";
import { Sealer } from "../../adapters/mcp/sealer.ts";
import { listingMemoryOf, loginAt, sealingSecret, serverNamed } from "./servers.ts";
import { TaskOwnership } from "./tasks.ts";
import { Upstream } from "./upstream.ts";

const CONTEXT_HEADER = "Tollgate-Context";

/** For a service with no secret in its environment. That is a local one, which is a single process. */
let processSecret: string | undefined;

const DECODERS = { JSON: JSON.parse, "percent-encoded": decodeURIComponent };

/** A header must be ASCII. Clients send other letters as UTF-8 or as Latin-1, so a rule could not rely on them. */
function decoded<Value>(
  name: string,
  header: string | undefined,
  format: keyof typeof DECODERS,
  field: Field<Value>,
): Value | undefined {
  if (header === undefined) return undefined;
  try {
    return checkField(name, /^[\t -~]*$/.test(header) ? DECODERS[format](header) : undefined, field);
  } catch {
    throw badField(name, `${format}, in ASCII: ${field.expected}`);
  }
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

async function front(c: EdgeContext, claimed: Caller & { server: string }): Promise<Response> {
  const [gate, store, request] = [c.get("gate"), c.get("store"), c.req.raw];
  const { document, limits } = gate.rulebook;
  if (!isAcceptableOrigin(request)) throw new Problem(403, "Pages of this origin may not use the gateway.", "Origin");
  const server = serverNamed(c, claimed.server);
  const caller = bindCaller(c, claimed);
  const sealer = new Sealer(sealingSecret(c) || (processSecret ??= crypto.randomUUID()));
  const credentials = configuredToken(server, c.get("service").env) ?? loginAt(c, claimed.server);

  const packet = request.method === "POST" ? await readPacket(c) : undefined;
  if (packet instanceof Response) return packet;
  // The handler may start again until the key and the policy are confirmed, so no call of a batch may be admitted yet.
  if (packet?.isBatch) await store.confirm();
  if (request.method === "GET") {
    const { allowed, message } = await gate.reach(caller);
    if (!allowed) return reject(errorResponse(null, ErrorCode.DENIED, message!), 403);
  }
  const waitUntil = waitUntilOf(c);
  const upstream = new Upstream(server.url, headersToServer(request.headers, sealer), credentials);
  const isPinned = pinsTools(document);
  const pinWatch = new PinWatch(async (listing) => {
    await store.confirm();
    return upstream.ask(listing, wireLimits(limits), PAGE_TIMEOUT_MS);
  }, isPinned ? listingMemoryOf(c, caller) : undefined);
  const response = new Exchange({
    gate,
    caller,
    scansOutput: () => scansOutput(document),
    pinsTools: () => isPinned,
    pinWatch,
    sealer,
    timeout_ms: (server.timeout_seconds ?? DEFAULT_MCP_TIMEOUT_SECONDS) * 1000,
    resumes: request.method === "GET" && request.headers.has("last-event-id"),
    upstream,
    tasks: new TaskOwnership(store, caller),
    limits: wireLimits(limits),
    confirm: () => store.confirm(),
    isAuthorised: () => keyStillStands(c).catch(() => false),
    waitUntil,
  }).respond(request, packet);
  // A client that leaves while the gate decides must not leave its call open.
  waitUntil(response.catch(() => {}));
  return response;
}

const OPERATIONS = [
  ["POST", "mcpSend"],
  ["GET", "mcpListen"],
  ["DELETE", "mcpEnd"],
] as const;

/** Streamable HTTP, for each server in the policy's `mcp_servers`. */
export const mcpRoutes: Route[] = OPERATIONS.map(([method, name]) =>
  route(`${method} /mcp/{name}`, {
    name,
    permissions: ["call"],
    is_gateway: true,
    params: { name: NAME },
    headers: {
      "Tollgate-Agent": optional(NAME, "Defaults to the key's agent, or `unknown`."),
      "Tollgate-Session": optional(NAME, "Defaults to the key's pinned session, or `default`."),
      "Tollgate-User": optional(NAME, "Whom the agent acts for, percent-encoded. Defaults to the key's pinned user."),
      [CONTEXT_HEADER]: optional(STRING, "Facts for the policy's conditions, as a JSON object in ASCII."),
    },
    foreign_body: method === "POST" ? "JSON-RPC messages." : undefined,
    answers: [
      { description: "JSON-RPC messages. An error may come under the server's own status.", type: "unknown" },
      { description: "The same, as a stream.", type: "string", media_type: "text/event-stream" },
      { status: 202, description: "The notifications or responses were accepted." },
    ],
    handle: (c, { params, headers }) =>
      front(c, {
        agent: headers["Tollgate-Agent"],
        session: headers["Tollgate-Session"],
        user: decoded("Tollgate-User", headers["Tollgate-User"], "percent-encoded", NAME),
        server: params.name,
        context: decoded(CONTEXT_HEADER, headers[CONTEXT_HEADER], "JSON", CONTEXT),
      }),
  })
);
