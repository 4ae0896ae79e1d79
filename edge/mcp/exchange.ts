import { endsWithin, type Limits } from "../../core/mod.ts";
import { jsonText } from "../body.ts";
import { type FilterOptions, McpFilter, type Routing } from "../../adapters/mcp/filter.ts";
import { headersToClient } from "./headers.ts";
import {
  cancellation,
  ErrorCode,
  errorResponse,
  isRequest,
  type Message,
  type Packet,
  parsePacket,
  revisionOf,
  stringifyPacket,
} from "../../adapters/mcp/json-rpc.ts";
import { tooSlow } from "../../adapters/mcp/pending.ts";
import { hasData, isEventStream, SSE_HEADERS, sseEvent, type SseItem } from "./sse.ts";
import type { TaskOwnership } from "./tasks.ts";
import { NO_ANSWER, readBody, reasonFor, type Upstream } from "./upstream.ts";

const CLIENT_LEFT = "The client closed the connection.";
const KEY_LAPSED = "The key has been revoked, or could not be checked.";
/** How long a stream's headers wait for its first event. */
const FIRST_EVENT_MS = 100;

export interface ExchangeOptions extends Omit<FilterOptions, "onOverdue"> {
  upstream: Upstream;
  tasks: TaskOwnership;
  limits: Limits;
  /** Rejects unless the ledger has accepted the caller's key. A call's own check asks that, at no further cost. */
  confirm(): Promise<void>;
  /** Whether the caller's key still stands. */
  isAuthorised(): Promise<boolean>;
  /** Keeps the isolate alive for work that outlasts the response. */
  waitUntil(work: Promise<unknown>): void;
}

/** One HTTP request of a client's, from its body to the end of the response. Nothing is kept between exchanges. */
export class Exchange {
  readonly #options: ExchangeOptions;
  readonly #filter: McpFilter;
  /** What the filter answered by itself. */
  readonly #refusals: Message[] = [];
  #isBatch = false;
  /** Whether this is a GET or a subscription, which no answer ends. */
  #isEndless = false;
  #ending: { reason: string; status: number; answers: Promise<Message[]> } | undefined;

  constructor(options: ExchangeOptions) {
    this.#options = options;
    this.#filter = new McpFilter({ ...options, onOverdue: (_id, reason) => this.#giveUp(reason) });
  }

  async respond({ method, signal }: Request, packet?: Packet): Promise<Response> {
    const { upstream, timeout_ms } = this.#options;
    const forwarded: Message[] = [];
    this.#isBatch = packet?.isBatch ?? false;
    for (const routing of await this.#fromClient(packet?.messages ?? [])) {
      if (routing.toServer) forwarded.push(routing.toServer);
      if (routing.toClient) this.#refusals.push(routing.toClient);
    }
    if (packet && forwarded.length === 0) return this.#json([], this.#refusals.length > 0 ? 200 : 202);
    await this.#options.confirm();

    this.#isEndless = !this.#filter.pending.hasDeadline;
    const timer = this.#isEndless ? setTimeout(() => this.#giveUp(tooSlow(timeout_ms)), timeout_ms) : undefined;
    const leave = () => this.#end(CLIENT_LEFT);
    if (signal.aborted) leave();
    signal.addEventListener("abort", leave);
    try {
      const response = await upstream.send(method, packet && stringifyPacket(forwarded, this.#isBatch));
      return response.ok && isEventStream(response) ? await this.#stream(response) : await this.#whole(response);
    } catch (error) {
      return await this.#failure(reasonFor(error));
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", leave);
    }
  }

  async #fromClient(messages: Message[]): Promise<Routing[]> {
    const isForeign = await Promise.all(messages.map((each) => isRequest(each) && this.#options.tasks.isForeign(each)));
    return Promise.all(
      messages.map((message, index) =>
        isForeign[index]
          ? { toClient: errorResponse(message.id, ErrorCode.INVALID_PARAMS, "Task not found.") }
          : this.#filter.fromClient(message)
      ),
    );
  }

  async #fromServer(message: Message): Promise<Routing> {
    const { tasks } = this.#options;
    const { pending } = this.#filter;
    if (message.method === undefined) {
      message = await tasks.receive(message, pending.answeredBy(message.id)?.request.method);
    } // A request's own stream speaks of that request, whose task may have no owner yet. Any other may speak of anyone's.
    else if (this.#isEndless && !message.method.startsWith("tasks/") && await tasks.isForeign(message)) return {};
    return this.#filter.fromServer(message);
  }

  /** Stops listening to the server, and closes whatever is still open. The first reason stands. */
  #end(reason: string, status = 502): Promise<Message[]> {
    if (!this.#ending) {
      this.#options.upstream.abort();
      this.#ending = { reason, status, answers: this.#filter.failAll(reason) };
      this.#options.waitUntil(this.#ending.answers);
    }
    return this.#ending.answers;
  }

  #giveUp(reason: string): void {
    for (const { request } of this.#filter.pending.all()) {
      // From 2026-07-28 on, closing the connection says the same.
      if (revisionOf(request) === undefined) this.#tell(cancellation(request.id, reason));
    }
    this.#end(reason, 504);
  }

  #tell(message: Message): void {
    this.#options.waitUntil(this.#options.upstream.tell(message));
  }

  async #failure(reason: string): Promise<Response> {
    const answers = await this.#end(reason);
    const { status, reason: cause } = this.#ending!;
    if (answers.length === 0) return this.#json([errorResponse(null, ErrorCode.GATEWAY_FAILED, cause)], status);
    // Clients read a result only from a successful response.
    return this.#json(answers, this.#isBatch || answers[0].result ? 200 : status);
  }

  #json(answers: Message[], status: number, from?: Response): Response {
    const messages = [...this.#refusals, ...answers];
    const headers = from ? this.#headersOf(from) : {};
    if (messages.length === 0) return new Response(null, { status, headers });
    const isBatch = this.#isBatch && messages.some(({ id }) => id != null);
    const response = jsonText(stringifyPacket(messages, isBatch), status > 200 && status < 400 ? 200 : status);
    for (const name in headers) response.headers.set(name, headers[name]);
    return response;
  }

  #headersOf({ headers }: Response): Record<string, string> {
    return headersToClient(headers, (token) => this.#filter.screener.seal(token));
  }

  async #pass(messages: Message[]): Promise<Message[]> {
    const routings = await Promise.all(messages.map((message) => this.#fromServer(message)));
    for (const { toServer } of routings) if (toServer) this.#tell(toServer);
    return routings.flatMap(({ toClient }) => toClient ?? []);
  }

  /** Relays a response that is not a stream. Clients choose their revision and renew sessions by its status. */
  async #whole(response: Response): Promise<Response> {
    const { status, ok } = response;
    const { pending } = this.#filter;
    const text = this.#options.upstream.withoutToken(await readBody(response, this.#options.limits));
    if (ok && pending.size === 0) return this.#json([], status, response);
    if (ok && text === "") return this.#failure(NO_ANSWER);
    const messages = ok ? parsePacket(text, this.#options.limits).messages : this.#errorsIn(text, status);
    const answers = await this.#pass(messages.filter(({ id, method }) => method === undefined && (id != null || !ok)));
    if (pending.size === 0) return this.#json(answers, status, response);
    const failures = await this.#end(ok ? NO_ANSWER : `The MCP server answered with HTTP ${status}.`);
    return this.#json(!ok && answers.length > 0 ? answers : [...answers, ...failures], status, response);
  }

  #errorsIn(text: string, status: number): Message[] {
    try {
      const { messages } = parsePacket(text, this.#options.limits);
      // Some servers make up an id for an error that is about the whole request.
      return messages.map((each) => each.error && !this.#filter.pending.get(each.id) ? { ...each, id: null } : each);
    } catch {
      const detail = text.length <= 2_000 ? text : "";
      const message = `The MCP server answered with HTTP ${status}. ${detail}`.trim();
      return [errorResponse(null, ErrorCode.GATEWAY_FAILED, message)];
    }
  }

  async #stream(response: Response): Promise<Response> {
    const init = { status: response.status, headers: { ...this.#headersOf(response), ...SSE_HEADERS } };
    const texts = this.#events(response);
    let next: Promise<IteratorResult<string>> | undefined = texts.next();
    // Most streams are one event, the answer, and text is much cheaper to send than a stream.
    if (
      !this.#isEndless && await endsWithin(FIRST_EVENT_MS, next) && this.#filter.pending.size === 0 && !this.#ending
    ) {
      let text = "";
      for (let part = await next; !part.done; part = await texts.next()) text += part.value;
      return new Response(text, init);
    }
    const encoder = new TextEncoder();
    let isCancelled = false;
    // The server is read only as fast as the client reads.
    const body = new ReadableStream<Uint8Array>({
      async pull(controller): Promise<void> {
        const { done, value } = await (next ?? texts.next());
        next = undefined;
        if (isCancelled) return;
        if (done) controller.close();
        else controller.enqueue(encoder.encode(value));
      },
      cancel: async () => {
        isCancelled = true;
        await this.#end(CLIENT_LEFT);
      },
    });
    return new Response(body, init);
  }

  async *#events(response: Response): AsyncGenerator<string> {
    const { upstream, limits, isAuthorised, waitUntil } = this.#options;
    const { pending } = this.#filter;
    const awaitsAnswers = pending.size > 0;
    let reason = NO_ANSWER;
    for (const refusal of this.#refusals) yield sseEvent([refusal]);
    try {
      // The gateway resumes for the client, because only this exchange can close the call.
      for await (const items of upstream.events(response, limits, () => pending.size > 0)) {
        // Such a stream could otherwise outlast its key for ever.
        if (this.#isEndless && items.some(hasData) && !await isAuthorised()) this.#end(KEY_LAPSED);
        if (this.#ending) break;
        const relayed = await Promise.all(items.map((item) => this.#relay(item)));
        if (relayed.some(Boolean)) yield relayed.join("");
        if (this.#ending) break;
        if (awaitsAnswers && pending.size === 0) return waitUntil(upstream.finish());
      }
    } catch (error) {
      reason = reasonFor(error);
    }
    for (const answer of await this.#end(reason)) yield sseEvent([answer]);
  }

  async #relay(item: SseItem): Promise<string> {
    if (item === "comment") return ":\n\n";
    if ("retry_ms" in item) return `retry: ${item.retry_ms}\n`;
    // Any other event, such as the old transport's `endpoint`, could send the client around the gateway.
    if ((item.event ?? "message") !== "message") return "";
    const id = item.id && this.#filter.screener.seal(item.id);
    if (item.data === "") return sseEvent([], false, id);
    try {
      const { messages, isBatch } = parsePacket(this.#options.upstream.withoutToken(item.data), this.#options.limits);
      const passed = await this.#pass(messages);
      return passed.length > 0 ? sseEvent(passed, isBatch, id) : "";
    } catch (error) {
      // It may have been the answer.
      if (this.#filter.pending.size > 0) this.#end(reasonFor(error));
      return "";
    }
  }
}
