// deno-lint-ignore-file no-explicit-any -- one table serves both SDKs, whose types differ
// A server on the official SDKs: v1 with sessions for the 2025 revisions, v2 for 2026-07-28. Run it to get stdio.
import { InMemoryEventStore } from "@modelcontextprotocol/sdk/examples/shared/inMemoryEventStore.js";
import { Server as ServerV1 } from "@modelcontextprotocol/sdk/server/index.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { ResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { createMcpHandler, isLegacyRequest, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { serveOnLoopback } from "./fixtures.ts";
import { CAPABILITIES, HANDLERS } from "./handlers.ts";

const INFO = { name: "fixture", version: "1.0.0" };

function serverV1() {
  const server = new ServerV1(INFO, { capabilities: CAPABILITIES });
  server.fallbackRequestHandler = async ({ method, params }: any, extra: any) => {
    if (!HANDLERS[method]) throw Object.assign(new Error("Method not found"), { code: -32601 });
    return await HANDLERS[method](params, {
      notify: (method, params) => extra.sendNotification({ method, params }),
      ask: (method, params) => extra.sendRequest({ method, params }, ResultSchema),
      hangUp: extra.closeSSEStream,
      progressToken: extra._meta?.progressToken,
    });
  };
  return server;
}

function serverV2() {
  const server = new Server(INFO, { capabilities: CAPABILITIES });
  for (const [method, handle] of Object.entries(HANDLERS)) {
    server.setRequestHandler(method as any, ({ params }: any, { mcpReq }: any) =>
      handle(params, {
        notify: (method, params) => mcpReq.notify({ method, params }),
        ask: (method, params) => mcpReq.send({ method, params }),
        progressToken: mcpReq._meta?.progressToken,
        inputResponses: mcpReq.inputResponses,
        requestState: mcpReq.requestState(),
      }));
  }
  return server;
}

/** Gives a handler that keeps a session for each client, and hands each new session's transport to `connect`. */
export function withSessions(connect: (transport: WebStandardStreamableHTTPServerTransport) => Promise<void>) {
  const sessions = new Map<string, WebStandardStreamableHTTPServerTransport>();
  return async (request: Request) => {
    const id = request.headers.get("mcp-session-id");
    if (id !== null) return sessions.get(id)?.handleRequest(request) ?? new Response("No session", { status: 404 });
    const transport: WebStandardStreamableHTTPServerTransport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      eventStore: new InMemoryEventStore(),
      retryInterval: 200,
      onsessioninitialized: (id: string) => void sessions.set(id, transport),
      onsessionclosed: (id: string) => void sessions.delete(id),
    });
    await connect(transport);
    return await transport.handleRequest(request);
  };
}

export function sdkHandler() {
  const legacy = withSessions((transport) => serverV1().connect(transport));
  const modern = createMcpHandler(serverV2);
  return async (request: Request) => {
    const origin = request.headers.get("origin");
    if (origin && !/\/\/(localhost|127\.0\.0\.1)\b/.test(origin)) return new Response(null, { status: 403 });
    return await isLegacyRequest(request) ? legacy(request) : modern.fetch(request);
  };
}

export const startSdkServer = () => serveOnLoopback(sdkHandler());

if (import.meta.main) serveStdio(serverV2);
