import { type Limits, tooLarge } from "../../core/mod.ts";
import { type Message, stringifyPacket } from "../../adapters/mcp/json-rpc.ts";

/** How long a message that nobody waits for may take, and the end of a stream that has said everything. */
const GRACE_MS = 2_000;
/** A shorter token could be a word that an answer holds by chance. */
const MIN_HIDDEN_LENGTH = 12;

/** The HTTP requests that one exchange makes of an MCP server. A redirect is never followed. */
export class Upstream {
  readonly #controller = new AbortController();

  constructor(private readonly url: string, private readonly headers: Record<string, string>) {}

  send(method: string, body?: string, headers = this.headers): Promise<Response> {
    return fetch(this.url, { method, headers, body, redirect: "manual", signal: this.#controller.signal });
  }

  /** Servers quote a token that they refuse, and no detector knows every form of one. */
  withoutToken(text: string): string {
    const token = this.headers.authorization?.slice("Bearer ".length) ?? "";
    return token.length < MIN_HIDDEN_LENGTH ? text : text.replaceAll(token, "[REDACTED:secret]");
  }

  /** Asks for the rest of a stream that the server closed early. */
  async resume(lastEventId: string, delayMs: number): Promise<Response> {
    await new Promise<void>((resolve) => {
      const { signal } = this.#controller;
      const wake = () => {
        clearTimeout(timer);
        signal.removeEventListener("abort", wake);
        resolve();
      };
      const timer = setTimeout(wake, signal.aborted ? 0 : delayMs);
      signal.addEventListener("abort", wake);
    });
    return this.send("GET", undefined, { ...this.headers, "last-event-id": lastEventId });
  }

  /** Sends a message of the gateway's own, at best effort. */
  async tell(message: Message): Promise<void> {
    const { "mcp-method": _method, "mcp-name": _name, "last-event-id": _id, ...kept } = this.headers;
    const headers = { ...kept, "content-type": "application/json", accept: "application/json, text/event-stream" };
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(), GRACE_MS);
    const body = stringifyPacket([message]);
    await fetch(this.url, { method: "POST", headers, body, redirect: "manual", signal: controller.signal })
      .then((response) => response.body?.cancel()).catch(() => {});
    clearTimeout(timer);
  }

  /** Lets a stream end by itself, which keeps its connection for the next request, or else cuts it off. */
  async finish(reader: ReadableStreamDefaultReader<Uint8Array>): Promise<void> {
    const timer = setTimeout(() => this.abort(), GRACE_MS);
    const { done } = await reader.read().catch(() => ({ done: true }));
    clearTimeout(timer);
    if (!done) this.abort();
  }

  abort(): void {
    this.#controller.abort();
  }
}

/** @throws {InputTooLarge} as soon as the body passes the limit. */
export async function readBody({ body }: Response, limits: Limits): Promise<string> {
  if (body === null) return "";
  const reader = body.getReader();
  const decoder = new TextDecoder();
  let text = "";
  for (let size = 0;;) {
    const { done, value } = await reader.read();
    if (done) return text + decoder.decode();
    if ((size += value.length) > limits.max_bytes) throw tooLarge(limits, "max_bytes");
    text += decoder.decode(value, { stream: true });
  }
}
