// A pin is compared only when a server lists its tools. A client may keep an old listing, so the gateway asks too.
import { type Message, metaOf } from "./json-rpc.ts";
import { screenResult } from "./results.ts";
import type { Screener } from "./screener.ts";

/** After any of these, a server's tools may not be what they were. */
const OUTDATING = ["initialize", "server/discover", "notifications/tools/list_changed"];
/** How long a listing counts, since a server need not announce a change. */
const FRESH_MS = 60_000;
const MAX_PAGES = 100;
/** How long a call waits for each page. */
export const PAGE_TIMEOUT_MS = 10_000;

/** What one process knows of a server. It holds no promise, so a Worker's requests can share it. */
export interface ListingMemory {
  /** Counts the messages that have outdated a listing. */
  generation: number;
  listed?: { generation: number; at_ms: number };
}

/** Sends the server a request of the gateway's own. It gives nothing if the server does not answer. */
export type Ask = (request: Message) => Promise<Message | undefined>;

/** Sees to it that no call is checked against the pins of an outdated listing. */
export class PinWatch {
  #underWay: { generation: number; done: Promise<void> } | undefined;

  constructor(private readonly ask: Ask, private readonly memory: ListingMemory = { generation: 0 }) {}

  /** Is told the method of each message, from either side. */
  note(method: string): void {
    if (OUTDATING.includes(method)) this.memory.generation++;
  }

  /** The listing that `call` must wait for, if one is due. */
  before(call: Message, screener: Screener): Promise<void> | undefined {
    const { generation, listed } = this.memory;
    if (listed?.generation === generation && Math.abs(Date.now() - listed.at_ms) < FRESH_MS) return undefined;
    if (this.#underWay?.generation !== generation) {
      const done = this.#list(call, screener)
        .then(() => void (this.memory.listed = { generation, at_ms: Date.now() }))
        .finally(() => this.#underWay = undefined);
      this.#underWay = { generation, done };
    }
    return this.#underWay.done;
  }

  /** A server that will not list its tools has shown the model no change, so the call goes on. */
  async #list(call: Message, screener: Screener): Promise<void> {
    // From 2026-07-28 on, each request names its revision and its client.
    const meta = Object.entries(metaOf(call)).filter(([key]) => /\/(?:protocolVersion|client\w+)$/.test(key));
    const _meta = meta.length > 0 ? Object.fromEntries(meta) : undefined;
    let cursor: unknown;
    for (let page = 0; page < MAX_PAGES; page++) {
      const request = { id: `tollgate-${crypto.randomUUID()}`, method: "tools/list", params: { _meta, cursor } };
      const result = (await this.ask(request))?.result;
      if (result) await screenResult(screener, "tools/list", { tools: result.tools });
      cursor = result?.nextCursor;
      if (typeof cursor !== "string") return;
    }
  }
}
