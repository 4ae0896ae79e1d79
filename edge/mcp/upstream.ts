import { unusable } from "../../adapters/mcp/pending.ts";
import { InputTooLarge, type Limits, tooLarge, UnreadableInput } from "../../core/mod.ts";
import { type Message, parsePacket, revisionOf, stringifyPacket } from "../../adapters/mcp/json-rpc.ts";
import { hideToken } from "./hide-token.ts";
import { hasData, isEventStream, type SseItem, sseReader } from "./sse.ts";

export const NO_ANSWER = "The MCP server ended its response without an answer.";
export const ACCEPTS = { accept: "application/json, text/event-stream", "content-type": "application/json" };
const ABOUT_ONE_MESSAGE = /^(?:mcp-(?:method|name|param-.*)|last-event-id)$/;
const USUAL_RETRY_MS = 500;
/** How long a message that nobody waits for may take, and the end of a stream that has said everything. */
const GRACE_MS = 2_000;

/** A failure whose message is safe for the client to read. */
export class UpstreamFailure extends Error {}

/** The gateway's own way into a server. A caller's key is never one. */
export interface Credentials {
  /** The bearer token to send, if any. `refused` names one to which the server has just answered 401. */
  token(refused?: { token?: string }): Promise<string | undefined>;
  /** What to do when the server refuses the last token too. */
  readonly advice: string;
}

/** Why a request failed, in words that quote neither the server's answer nor, as the runtime's would, its address. */
export function reasonFor(error: unknown): string {
  if (error instanceof UpstreamFailure) return error.message;
  const isBabble = error instanceof InputTooLarge || error instanceof UnreadableInput;
  return isBabble ? unusable(error) : "The connection to the MCP server failed.";
}

/** The HTTP requests that one exchange makes of an MCP server. A redirect is never followed. */
export class Upstream {
  readonly #controller = new AbortController();
  #token: string | undefined;
  readonly #tokensSent = new Set<string>();
  /** The read of a stream's next chunk, unless the stream is known to have ended. */
  #nextChunk: Promise<Uint8Array | undefined> | undefined;

  constructor(
    private readonly url: string,
    private readonly headers: Record<string, string>,
    private readonly credentials: Credentials,
  ) {}

  /** @throws {UpstreamFailure} for a redirect, and for a 401, which a client would take to be about its own key. */
  async send(method: string, body?: string, headers = this.headers): Promise<Response> {
    const request = { method, body, signal: this.#controller.signal };
    const token = this.#token = await this.credentials.token();
    let response = await this.#fetch(request, headers);
    if (response.status === 401) {
      await response.body?.cancel();
      this.#token = await this.credentials.token({ token });
      if (this.#token !== token) response = await this.#fetch(request, headers);
    }
    const { status } = response;
    if (status !== 401 && (status < 300 || status >= 400)) return response;
    if (!response.bodyUsed) await response.body?.cancel();
    throw new UpstreamFailure(
      status === 401
        ? `The MCP server refused the gateway's credentials (HTTP 401). ${this.credentials.advice}`
        : `The MCP server redirects (HTTP ${status}). Give its final URL.`,
    );
  }

  #fetch(request: RequestInit, headers: Record<string, string>): Promise<Response> {
    if (this.#token !== undefined) {
      this.#tokensSent.add(this.#token);
      headers = { ...headers, authorization: `Bearer ${this.#token}` };
    }
    return fetch(this.url, { ...request, headers, redirect: "manual" });
  }

  /** Servers quote a token that they refuse, and no detector knows every form of one. */
  withoutToken(text: string): string {
    return [...this.#tokensSent].reduce(hideToken, text);
  }

  /**
   * The items of an event stream, as they come. When it breaks off while it `isWanted`, and has given an event id or
   * `isEndless`, the rest is asked for.
   */
  async *events(
    response: Response,
    limits: Limits,
    isWanted: () => boolean,
    isEndless = false,
  ): AsyncGenerator<SseItem[]> {
    let delayMs = USUAL_RETRY_MS;
    let lastEventId: string | undefined;
    while (response.ok && isEventStream(response)) {
      const reader = response.body!.getReader();
      const itemsOf = sseReader(limits);
      this.#readAhead(reader);
      for (let chunk; (chunk = await this.#nextChunk);) {
        this.#readAhead(reader);
        const items = itemsOf(chunk);
        for (const item of items.filter((item) => item !== "comment")) {
          if ("retry_ms" in item) delayMs = item.retry_ms;
          else lastEventId = item.id ?? lastEventId;
        }
        yield items;
      }
      if (!isWanted() || !(lastEventId || isEndless)) return;
      await this.#pause(delayMs);
      response = await this.send("GET", undefined, {
        ...this.headers,
        ...lastEventId && { "last-event-id": lastEventId },
      });
    }
  }

  /** Most streams end with their answer. To learn that while the gate scans it spares `finish` a timer. */
  #readAhead(reader: ReadableStreamDefaultReader<Uint8Array>): void {
    this.#nextChunk = reader.read().then(({ value }) => value, () => undefined)
      .then((chunk) => chunk ?? (this.#nextChunk = undefined));
  }

  /** The messages of a response, be it a stream or not. */
  async *messages(
    response: Response,
    limits: Limits,
    isWanted: () => boolean,
    isEndless = false,
  ): AsyncGenerator<Message> {
    const parse = (text: string) => parsePacket(this.withoutToken(text), limits).messages;
    if (!isEventStream(response)) {
      const text = await readBody(response, limits);
      // An error's body is as often a web page.
      if (response.ok ? text !== "" : text.includes('"jsonrpc"')) yield* parse(text);
    }
    for await (const items of this.events(response, limits, isWanted, isEndless)) {
      for (const { event = "message", data } of items.filter(hasData)) if (event === "message") yield* parse(data);
    }
  }

  #pause(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const { signal } = this.#controller;
      const wake = () => {
        clearTimeout(timer);
        signal.removeEventListener("abort", wake);
        resolve();
      };
      const timer = setTimeout(wake, signal.aborted ? 0 : ms);
      signal.addEventListener("abort", wake);
    });
  }

  /** The client's headers, with those that describe its message made to describe this one. */
  #headersFor(message: Message): Record<string, string> {
    const kept = Object.entries(this.headers).filter(([name]) => !ABOUT_ONE_MESSAGE.test(name));
    if (revisionOf(message) !== undefined) kept.push(["mcp-method", message.method!]);
    return { ...Object.fromEntries(kept), ...ACCEPTS };
  }

  /** Sends a message of the gateway's own, at best effort. */
  async tell(message: Message): Promise<void> {
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(), GRACE_MS);
    const body = stringifyPacket([message]);
    await this.#fetch({ method: "POST", body, signal: controller.signal }, this.#headersFor(message))
      .then((response) => response.body?.cancel()).catch(() => {});
    clearTimeout(timer);
  }

  /** Sends a request of the gateway's own, and gives its answer if one comes in time. */
  async ask(request: Message, limits: Limits, timeoutMs: number): Promise<Message | undefined> {
    const own = new Upstream(this.url, this.#headersFor(request), this.credentials);
    const timer = setTimeout(() => own.abort(), timeoutMs);
    try {
      for await (
        const message of own.messages(await own.send("POST", stringifyPacket([request])), limits, () => true)
      ) {
        if (message.id === request.id && message.method === undefined) return message;
      }
    } catch {
      // The client's own request will meet the same failure, and report it.
    } finally {
      clearTimeout(timer);
      own.abort();
    }
  }

  /** Lets a stream end by itself, which keeps its connection for the next request, or else cuts it off. */
  async finish(): Promise<void> {
    if (!this.#nextChunk) return;
    const timer = setTimeout(() => this.abort(), GRACE_MS);
    if (await this.#nextChunk) this.abort();
    clearTimeout(timer);
  }

  abort(): void {
    this.#controller.abort();
  }
}

/** @throws {InputTooLarge} as soon as the body passes the limit. */
export async function readBody(response: Response, limits: Limits): Promise<string> {
  const { headers } = response;
  // The runtime reads a body of known size faster than a loop can. A compressed one's size is not known.
  const size = headers.has("content-encoding") ? NaN : Number(headers.get("content-length") ?? NaN);
  if (size <= limits.max_bytes) return response.text();
  const { body } = response;
  if (body === null) return "";
  const reader = body.getReader();
  const decoder = new TextDecoder();
  let text = "";
  for (let read = 0;;) {
    const { done, value } = await reader.read();
    if (done) return text + decoder.decode();
    if ((read += value.length) > limits.max_bytes) throw tooLarge(limits, "max_bytes");
    text += decoder.decode(value, { stream: true });
  }
}
