import { setTimeout as delay } from "node:timers/promises";
import { endsWithin, type Limits, tooLarge } from "../../core/mod.ts";
import { type FilterOptions, McpFilter, type Routing } from "../../adapters/mcp/filter.ts";
import {
  cancellation,
  type Id,
  isRequest,
  type Message,
  type Packet,
  parsePacket,
  salvageId,
  stringifyPacket,
  unreadableRequest,
} from "../../adapters/mcp/json-rpc.ts";
import { unusable } from "../../adapters/mcp/pending.ts";
import { PAGE_TIMEOUT_MS, PinWatch } from "../../adapters/mcp/pin-watch.ts";
import { type Approver, Asker } from "./asker.ts";
import type { Line, LineWriter } from "./lines.ts";
import type { ServerLink } from "./server-link.ts";

/** How many lines, and how much text, each direction may have between reading and writing. */
const WINDOW = { lines: 64, length: 2 ** 20 };
/** A process that the server started may keep its streams open after it has exited. */
const DRAIN_MS = 500;
const LAST_WORDS_MS = 2_000;
const POLL_MS = 10;
const NOT_READING = "The MCP server has stopped reading its input.";

export interface GatewayOptions extends Omit<FilterOptions, "onOverdue" | "pinWatch"> {
  limits: Limits;
  server: ServerLink;
  /** Given when holds are to be put to the client's user. */
  approver?: Approver;
  input: AsyncIterable<Line[]>;
  output: LineWriter;
}

interface Routed {
  routings: Routing[];
  isBatch?: boolean;
}

/** Stands between a client on this process's standard streams and one server. */
export class StdioGateway {
  readonly #options: GatewayOptions;
  readonly #filter: McpFilter;
  readonly #asker: Asker | undefined;
  /** What waits for the answer to each request of the gateway's own. */
  readonly #ownRequests = new Map<unknown, (answer: Message) => void>();
  /** Resolves once the lines before the client's first call, and so its handshake, have reached the server. */
  #handshake: Promise<void> | undefined;
  /** How many messages are with the gate, or on their way from it. */
  #busy = 0;
  #isEnding = false;
  /** A write to the server has outlasted the timeout, and is still under way. */
  #isServerStuck = false;

  constructor(options: GatewayOptions) {
    this.#options = options;
    this.#filter = new McpFilter({
      ...options,
      pinWatch: new PinWatch((request) => this.#ask(request)),
      onOverdue: (id, reason) => this.#fail(id, reason, cancellation(id, reason)),
    });
    const tell = (toClient: Message) => this.#send(Promise.resolve({ routings: [{ toClient }] }));
    this.#asker = options.approver && new Asker(this.#filter, options.approver, tell);
  }

  /** Runs until either side has gone or `stopped` resolves, and gives the exit code. Every call is closed by then. */
  async run(stopped: Promise<unknown>): Promise<number> {
    const { server, input, limits } = this.#options;
    const output = this.#pump(server.lines(limits.max_bytes), (line) => this.#fromServer(line));
    const log = this.#relayLog();
    const clientGone = this.#pump(input, (line, earlier) => this.#fromClient(line, earlier)).then(() =>
      this.#lastAnswers()
    );
    const hasServerQuit = await Promise.race([
      Promise.race([server.ended, output]).then(() => true),
      Promise.race([clientGone, stopped]).then(() => false),
    ]);

    this.#isEnding = true;
    if (!hasServerQuit) await endsWithin(DRAIN_MS, this.#failAll("The gateway is stopping."));
    await server.stop();
    const { code, reason } = await server.ended;
    const finished = this.#drain(Promise.all([output, log])).then(() => this.#failAll(reason));
    // A client that has stopped reading must not keep a stopped gateway alive.
    await Promise.race([finished, stopped.then(() => endsWithin(LAST_WORDS_MS, finished))]);
    if (!hasServerQuit) return 0;
    console.error(reason);
    return code || 1;
  }

  /** A client may close its end and still read the answers. Each has a deadline. */
  async #lastAnswers(): Promise<void> {
    while (this.#filter.pending.hasDeadline && !this.#isEnding) await delay(POLL_MS);
  }

  async #drain(streams: Promise<unknown>): Promise<void> {
    while (!await endsWithin(DRAIN_MS, streams) && this.#busy > 0);
    while (this.#busy > 0) await delay(POLL_MS);
  }

  /** Filters lines side by side, so that their commits can be shared, and writes them in order. */
  async #pump(
    source: AsyncIterable<Line[]>,
    route: (line: Line, earlier: Promise<void>) => Promise<Routed>,
  ): Promise<void> {
    let written = Promise.resolve();
    const held = { lines: 0, length: 0 };
    for await (const lines of source) {
      for (const line of lines) {
        if (line.text.trim() === "") continue;
        const routed = route(line, written);
        held.lines++;
        held.length += line.text.length;
        written = this.#send(written.then(() => routed)).then(() => {
          held.lines--;
          held.length -= line.text.length;
        });
        if (held.lines >= WINDOW.lines || held.length >= WINDOW.length) await written;
      }
    }
    await written;
  }

  get #door(): Asker | McpFilter {
    return this.#asker ?? this.#filter;
  }

  #parse({ text, isCut }: Line): Packet {
    if (isCut) throw tooLarge(this.#options.limits, "max_bytes");
    return parsePacket(text, this.#options.limits);
  }

  async #fromClient(line: Line, earlier: Promise<void>): Promise<Routed> {
    if (this.#isEnding) return { routings: [] };
    try {
      const { messages, isBatch } = this.#parse(line);
      if (messages.some(({ method }) => method === "tools/call")) this.#handshake ??= earlier;
      return { routings: await Promise.all(messages.map((message) => this.#door.fromClient(message))), isBatch };
    } catch (error) {
      return { routings: [{ toClient: unreadableRequest(line.text, error as Error) }] };
    }
  }

  async #fromServer(line: Line): Promise<Routed> {
    try {
      const { messages, isBatch } = this.#parse(line);
      return { routings: await Promise.all(messages.map((message) => this.#routeOutput(message))), isBatch };
    } catch (error) {
      console.error(`A line of the MCP server's output was dropped. ${(error as Error).message}.`);
      return { routings: [{ toClient: await this.#filter.fail(salvageId(line.text), unusable(error as Error)) }] };
    }
  }

  #routeOutput(message: Message): Routing | Promise<Routing> {
    const resolve = message.method === undefined ? this.#ownRequests.get(message.id) : undefined;
    resolve?.(message);
    return resolve ? {} : this.#door.fromServer(message);
  }

  async #ask(request: Message): Promise<Message | undefined> {
    const { server, timeout_ms } = this.#options;
    let answer: Message | undefined;
    const answered = new Promise((resolve) => this.#ownRequests.set(request.id, (each) => resolve(answer = each)));
    this.#handshake!.then(() => server.write([request]));
    await endsWithin(Math.min(timeout_ms, PAGE_TIMEOUT_MS), Promise.race([answered, server.ended]));
    this.#ownRequests.delete(request.id);
    return answer;
  }

  async #send(routed: Promise<Routed>): Promise<void> {
    this.#busy++;
    const { routings, isBatch } = await routed;
    const answers = routings.flatMap(({ toClient }) => toClient ?? []);
    await Promise.all([
      answers.length > 0 && this.#options.output.write(stringifyPacket(answers, isBatch)),
      this.#tellServer(routings.flatMap(({ toServer }) => toServer ?? []), isBatch),
    ]);
    this.#busy--;
  }

  /** Waits no longer than the timeout, since everything else that the client has sent waits behind it. */
  async #tellServer(messages: Message[], isBatch?: boolean): Promise<void> {
    const { server, timeout_ms } = this.#options;
    if (this.#isServerStuck) await Promise.all(messages.filter(isRequest).map(({ id }) => this.#fail(id, NOT_READING)));
    // A call that has ended while it waited its turn has its receipt, and must not run.
    const wanted = messages.filter((message) => !isRequest(message) || this.#filter.pending.get(message.id));
    if (wanted.length === 0) return;
    const written = server.write(wanted, isBatch);
    if (this.#isServerStuck || await endsWithin(timeout_ms, written)) return;
    this.#isServerStuck = true;
    written.then(() => this.#isServerStuck = false);
  }

  #fail(id: Id, reason: string, toServer?: Message): Promise<void> {
    return this.#send(this.#filter.fail(id, reason).then((toClient) => ({ routings: [{ toClient, toServer }] })));
  }

  async #failAll(reason: string): Promise<void> {
    const failures = this.#filter.pending.all().map(({ request }) => this.#fail(request.id, reason));
    await Promise.all([...failures, this.#asker?.giveUp()]);
  }

  /** Clients show a server's stderr, and keep it in their logs. */
  async #relayLog(): Promise<void> {
    for await (const text of this.#options.server.log?.() ?? []) {
      const screened = await this.#filter.screener.screen("mcp/stderr", "plumbing", { text });
      console.error("%s", typeof screened === "string" ? screened : screened.text);
    }
  }
}
