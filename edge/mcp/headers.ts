// Which HTTP headers cross the gateway. Any other, the caller's key and cookies among them, stops here.
import { Buffer } from "node:buffer";
import { type Message, revisionOf } from "../../adapters/mcp/json-rpc.ts";
import type { Sealer } from "../../adapters/mcp/sealer.ts";
import { isRecord } from "../../core/mod.ts";

const TO_SERVER = /^(?:accept|content-type|last-event-id|traceparent|tracestate|mcp-.+)$/;
const SEALED = ["mcp-session-id", "last-event-id"];
/** Each in a form that leaves no room for text. */
const TO_CLIENT = {
  "mcp-protocol-version": /^\d{4}-\d\d-\d\d$/,
  "retry-after": /^\d{1,6}$/,
  "allow": /^(?:(?:GET|POST|DELETE|HEAD|OPTIONS)(?:, ?|$))+$/,
};
const LOOPBACK = /^https?:\/\/(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$/;

export function headersToServer(given: Headers, sealer: Sealer): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const [name, value] of given) {
    if (TO_SERVER.test(name)) headers[name] = SEALED.includes(name) ? sealer.unseal(value) : value;
  }
  // The body is sent on as UTF-8, and a server that read it in another charset would see what the gate did not.
  if ("content-type" in headers) headers["content-type"] = headers["content-type"].split(";")[0];
  return headers;
}

export function headersToClient(given: Headers, seal: (token: string) => string): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const [name, form] of Object.entries(TO_CLIENT)) {
    const value = given.get(name);
    if (value !== null && form.test(value)) headers[name] = value;
  }
  const session = given.get("mcp-session-id");
  if (session !== null) headers["mcp-session-id"] = seal(session);
  return headers;
}

/** A page whose name was rebound to this address has the request's own origin too, but no certificate for it. */
export function isAcceptableOrigin(request: Request): boolean {
  const origin = request.headers.get("origin");
  if (origin === null || LOOPBACK.test(origin)) return true;
  return origin.startsWith("https://") && origin === new URL(request.url).origin;
}

function nameOf({ method, params }: Message): unknown {
  if (method === "resources/read") return params?.uri;
  if (method?.startsWith("tasks/")) return params?.taskId;
  return method === "tools/call" || method === "prompts/get" ? params?.name : undefined;
}

const mirrorOf = (message: Message) => ({
  "Mcp-Method": message.method,
  "Mcp-Name": nameOf(message),
  "MCP-Protocol-Version": revisionOf(message),
});

/** The arguments that a tool's schema marks with `x-mcp-header`, each under its header's name. */
function markedArguments(schema: unknown, value: unknown): [string, unknown][] {
  if (!isRecord(schema)) return [];
  if (typeof schema["x-mcp-header"] === "string") return [[`Mcp-Param-${schema["x-mcp-header"]}`, value]];
  if (!isRecord(schema.properties) || !isRecord(value)) return [];
  return Object.entries(schema.properties).flatMap(([key, property]) => markedArguments(property, value[key]));
}

/** The headers that repeat parts of a request of 2026-07-28, for a client that did not speak HTTP itself. */
export function mirroredHeaders(message: Message, inputSchema: unknown): Record<string, string> {
  const parts = [...Object.entries(mirrorOf(message)), ...markedArguments(inputSchema, message.params?.arguments)];
  return Object.fromEntries(
    parts.filter(([, value]) => value != null && typeof value !== "object").map(([name, value]) => {
      const text = String(value);
      const isPlain = /^[ -~]+$/.test(text) && text === text.trim() && !text.startsWith("=?base64?");
      return [name, isPlain ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`];
    }),
  );
}

/** The header, if any, that tells whatever routes on it something other than the body tells the gate. */
export function mismatchedHeader(headers: Headers, message: Message): string | undefined {
  return Object.entries(mirrorOf(message)).find(([name, expected]) => {
    const value = headers.get(name);
    if (value === null || typeof expected !== "string") return false;
    const encoded = name === "Mcp-Name" ? /^=\?base64\?(.*)\?=$/.exec(value)?.[1] : undefined;
    return (encoded === undefined ? value : Buffer.from(encoded, "base64").toString()) !== expected;
  })?.[0];
}
