import { InputTooLarge, isRecord, type Limits, parseJson, stringifyJson, UnreadableInput } from "../../core/mod.ts";

export type Id = string | number | bigint;
export type Fields = Record<string, unknown>;

/** A request, a notification or a response. It has no other members, so none can carry text past the scan. */
export interface Message {
  readonly id?: Id | null;
  readonly method?: string;
  readonly params?: Fields;
  readonly result?: Fields;
  readonly error?: Fields;
}

/** What one line, body or event holds. */
export interface Packet {
  messages: Message[];
  isBatch: boolean;
}

/** The gateway's own codes lie outside the range that JSON-RPC and MCP reserve. */
export const ErrorCode = {
  PARSE_ERROR: -32700,
  INVALID_REQUEST: -32600,
  INVALID_PARAMS: -32602,
  HEADER_MISMATCH: -32020,
  DENIED: -31001,
  GATEWAY_FAILED: -31002,
} as const;

class NotJsonRpc extends UnreadableInput {}

const MAX_BATCH = 256;

/** The text that a message came as. A changed message is a new object, and so has none. */
const originals = new WeakMap<Message, string>();

/** The limits on arguments or a result, with room for the message around them. */
export function wireLimits({ max_bytes, max_values, max_depth, ...rest }: Limits): Limits {
  return { ...rest, max_bytes: max_bytes + 65_536, max_values: max_values + 4_096, max_depth: max_depth + 8 };
}

function isId(value: unknown): value is Id {
  return typeof value === "string" || typeof value === "number" || typeof value === "bigint";
}

function toMessage(value: unknown): Message {
  if (isRecord(value) && value.jsonrpc === "2.0") {
    const { id, method, params, result, error } = value;
    if (typeof method === "string") {
      const isWellFormed = (id === undefined || isId(id)) && (params == null || isRecord(params));
      if (isWellFormed) return { id, method, params: params ?? undefined };
    } else if (isRecord(error) && (id == null || isId(id))) return { id, error };
    else if (isRecord(result) && isId(id)) return { id, result };
  }
  throw new NotJsonRpc("The JSON is not a JSON-RPC 2.0 message");
}

/**
 * @throws {InputTooLarge} past a limit.
 * @throws {UnreadableInput} when the text is not JSON-RPC.
 */
export function parsePacket(text: string, limits: Limits): Packet {
  const value = parseJson(text, limits);
  if (Array.isArray(value)) {
    if (value.length > 0 && value.length <= MAX_BATCH) return { messages: value.map(toMessage), isBatch: true };
    throw new NotJsonRpc(`A batch holds 1 to ${MAX_BATCH} messages`);
  }
  const message = toMessage(value);
  const isWhole = Object.keys(value as Fields).every((key) => key === "jsonrpc" || Object.hasOwn(message, key));
  if (isWhole) originals.set(message, text);
  return { messages: [message], isBatch: false };
}

function stringifyMessage(message: Message): string {
  // Between tokens a line break is only white space, but a reader of lines would find a second message after it.
  return originals.get(message)?.replace(/[\r\n]/g, " ") ?? stringifyJson({ jsonrpc: "2.0", ...message });
}

/** One line of JSON. An unchanged message keeps its bytes. */
export function stringifyPacket(messages: readonly Message[], isBatch = false): string {
  return isBatch ? `[${messages.map(stringifyMessage).join(",")}]` : stringifyMessage(messages[0]);
}

const ID_MEMBER = String.raw`"id"\s*:\s*(-?\d{1,15}|"[\w.:-]*")\s*`;
const SHORT_MEMBER = String.raw`\s*"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*`;
const LEADING_ID = new RegExp(String.raw`^\s*\{(?:${SHORT_MEMBER},)*\s*${ID_MEMBER},`);
const TRAILING_ID = new RegExp(String.raw`,\s*${ID_MEMBER}(?:,${SHORT_MEMBER})*\}\s*$`);

/** The id of a message that cannot be parsed, so that its request need not wait. SDKs write it first or last. */
export function salvageId(text: string): Id | undefined {
  const token = (LEADING_ID.exec(text.slice(0, 256)) ?? TRAILING_ID.exec(text.slice(-256)))?.[1];
  return token === undefined ? undefined : token.startsWith('"') ? token.slice(1, -1) : Number(token);
}

export function errorResponse(id: Message["id"], code: number, message: string): Message {
  return { id: id ?? null, error: { code, message } };
}

export function isRequest(message: Message): message is Message & { id: Id } {
  return message.method !== undefined && message.id !== undefined;
}

export function metaOf({ params }: Message): Fields {
  return isRecord(params?._meta) ? params._meta : {};
}

/** The revision that a request names. Only those from 2026-07-28 on name one. */
export function revisionOf(request: Message): unknown {
  return metaOf(request)["io.modelcontextprotocol/protocolVersion"];
}

/** An answer that stands in for the server's. Clients may hide an error from the model, so a tool's is a result. */
export function refusal(request: Message, code: number, text: string): Message {
  // A client that asked for a task accepts nothing but a task or an error.
  const isModern = revisionOf(request) !== undefined;
  const awaitsResult = request.method === "tools/call" && (isModern || request.params?.task === undefined);
  if (!awaitsResult) return errorResponse(request.id, code, text);
  const result = { content: [{ type: "text", text }], isError: true };
  return { id: request.id, result: isModern ? { ...result, resultType: "complete" } : result };
}

/** The answer to a request that the server did not answer. */
export function failure(request: Message, reason: string): Message {
  return refusal(request, ErrorCode.GATEWAY_FAILED, `[GATEWAY ERROR] ${reason}`);
}

/** The answer to a request that `parsePacket` refused with `error`. */
export function unreadableRequest(text: string, error: Error): Message {
  const isJson = error instanceof InputTooLarge || error instanceof NotJsonRpc;
  return errorResponse(
    salvageId(text),
    isJson ? ErrorCode.INVALID_REQUEST : ErrorCode.PARSE_ERROR,
    `${error.message}.`,
  );
}

export function cancellation(requestId: Id, reason: string): Message {
  return { method: "notifications/cancelled", params: { requestId, reason } };
}
