import { failure, isRequest, type Message, revisionOf, stringifyPacket } from "../../adapters/mcp/json-rpc.ts";
import { toolsOf } from "../../adapters/mcp/results.ts";
import { endsWithin, type Limits } from "../../core/mod.ts";
import { mirroredHeaders } from "../../edge/mcp/headers.ts";
import { ACCEPTS, type Credentials, NO_ANSWER, reasonFor, Upstream } from "../../edge/mcp/upstream.ts";
import type { Line } from "./lines.ts";
import type { Ending, ServerLink } from "./server-link.ts";

const GOODBYE_MS = 1_000;

export interface HostedOptions {
  url: string;
  credentials: Credentials;
  /** Sent with every request. */
  headers?: Record<string, string>;
  limits: Limits;
}

/** A Streamable HTTP server, made to look like one that speaks over its standard streams. */
export class HostedServer implements ServerLink {
  readonly #options: HostedOptions;
  readonly #pipe = new TransformStream<Line[], Line[]>();
  readonly #writer = this.#pipe.writable.getWriter();
  readonly #ending = Promise.withResolvers<Ending>();
  /** Each request under way, by its id. The stream of the server's own messages is under `undefined`. */
  readonly #open = new Map<unknown, Upstream>();
  /** Input schemas say which arguments must be repeated in headers. */
  readonly #schemas = new Map<unknown, unknown>();
  /** What started the session, for when it must be started again. */
  #handshake: Message | undefined;
  #session: Record<string, string> = {};
  #renewal: Promise<void> | undefined;
  /** Each request for a token that is under way. */
  readonly #awaitedTokens = new Set<Promise<unknown>>();

  readonly ended: Promise<Ending> = this.#ending.promise;

  constructor(options: HostedOptions) {
    this.#options = options;
  }

  lines(): AsyncIterable<Line[]> {
    return this.#pipe.readable;
  }

  async write(messages: Message[]): Promise<void> {
    for (const message of messages) {
      await this.#renewal;
      const { method, params } = message;
      const cancelled = method === "notifications/cancelled" ? this.#close(params?.requestId ?? null) : false;
      // With no session, closing the stream has said it all.
      if (cancelled && !this.#handshake) continue;
      if (method === "initialize") [this.#handshake, this.#session] = [message, {}];
      const done = this.#exchange(message, (each) => this.#emit(each));
      // Requests run side by side. All else must arrive before what follows it.
      if (method === "initialize" || !isRequest(message)) await done;
      if (method === "notifications/initialized") this.#listen();
    }
  }

  async stop(): Promise<void> {
    for (const id of [...this.#open.keys()]) this.#close(id);
    if (this.#session["mcp-session-id"]) await endsWithin(GOODBYE_MS, this.#upstream().send("DELETE").catch(() => {}));
    // To exit in the middle of a refresh would spend the refresh token and lose the new one.
    await Promise.allSettled(this.#awaitedTokens);
    this.#writer.close().catch(() => {});
    this.#ending.resolve({ code: 0, reason: "The connection to the MCP server was closed." });
  }

  #emit(message: Message): Promise<void> {
    return this.#writer.write([{ text: stringifyPacket([message]), isCut: false }]).catch(() => {});
  }

  #close(id: unknown): boolean {
    this.#open.get(id)?.abort();
    return this.#open.delete(id);
  }

  #upstream(message?: Message): Upstream {
    const { url, headers, credentials } = this.#options;
    const isModern = message !== undefined && revisionOf(message) !== undefined;
    const own = isModern ? mirroredHeaders(message, this.#schemas.get(message.params?.name)) : this.#session;
    return new Upstream(url, { ...headers, ...ACCEPTS, ...own }, {
      token: (refused) => {
        const token: Promise<string | undefined> = credentials.token(refused).finally(() =>
          this.#awaitedTokens.delete(token)
        );
        this.#awaitedTokens.add(token);
        return token;
      },
      get advice(): string {
        return credentials.advice;
      },
    });
  }

  /** Sends one message, and delivers what comes back. A request that is not cancelled always gets an answer. */
  async #exchange(message: Message, deliver: (message: Message) => unknown, mayRenew = true): Promise<void> {
    const { id, method } = message;
    const session = this.#session;
    const upstream = this.#upstream(message);
    const isAwaited = () => isRequest(message) && this.#open.get(id) === upstream;
    if (isRequest(message)) this.#open.set(id, upstream);
    let reason = NO_ANSWER;
    try {
      const response = await upstream.send("POST", stringifyPacket([message]));
      if (response.status === 404 && session["mcp-session-id"] && mayRenew) {
        await response.body?.cancel();
        if (session === this.#session) this.#renewal = this.#renewSession();
        await this.#renewal;
        return isAwaited() ? await this.#exchange(message, deliver, false) : undefined;
      }
      const sessionId = method === "initialize" && response.headers.get("mcp-session-id");
      if (sessionId) session["mcp-session-id"] = sessionId;
      if (!response.ok) reason = `The MCP server answered with HTTP ${response.status}.`;
      for await (const each of upstream.messages(response, this.#options.limits, isAwaited)) {
        const isAnswer = each.method === undefined && (String(each.id) === String(id) || !response.ok);
        if (isAnswer && isAwaited()) {
          this.#open.delete(id);
          this.#learn(method, each);
          upstream.finish();
          return void await deliver(response.ok ? each : { ...each, id });
        }
        if (each.method !== undefined) await deliver(each);
      }
    } catch (error) {
      reason = reasonFor(error);
    }
    if (!isAwaited()) return;
    this.#close(id);
    console.error(reason);
    await deliver(failure(message, reason));
  }

  #learn(method: string | undefined, { result }: Message): void {
    if (method === "initialize" && result) this.#session["mcp-protocol-version"] = String(result.protocolVersion);
    if (method !== "tools/list" || !result) return;
    for (const { name, inputSchema } of toolsOf(result)) this.#schemas.set(name, inputSchema);
  }

  /** A client of a stdio server knows of no session, so it cannot renew one that has expired. */
  async #renewSession(): Promise<void> {
    const expired = this.#session;
    this.#session = {};
    await this.#exchange({ ...this.#handshake, id: "tollgate-renewal" }, () => {}, false);
    // It failed, so the next request must meet the same 404 and try again.
    if (!this.#session["mcp-protocol-version"]) return void (this.#session = expired);
    await this.#exchange({ method: "notifications/initialized" }, () => {}, false);
    this.#listen();
  }

  /** Follows the stream on which a server of the 2025 revisions speaks unasked, if it has one. */
  async #listen(): Promise<void> {
    this.#close(undefined);
    const upstream = this.#upstream();
    this.#open.set(undefined, upstream);
    try {
      const response = await upstream.send("GET");
      for await (const each of upstream.messages(response, this.#options.limits, () => true, true)) {
        if (response.ok) await this.#emit(each);
      }
    } catch {
      // Requests work without it.
    }
  }
}
