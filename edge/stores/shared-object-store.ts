import { AsyncLocalStorage } from "node:async_hooks";
import { type Command, isLogQuery, type Op, type Reply } from "../../core/ledger/mod.ts";
import { sleep } from "../../core/mod.ts";
import { MAX_BATCH, type Waiter } from "./batching-store.ts";
import { DurableObjectStore } from "./durable-object-store.ts";
import { StoreUnavailable } from "./store-unavailable.ts";

/** How long a command waits for a request that another made on its behalf. */
const PATIENCE_MS = 8_000;

/** What a Worker's request can ask of the runtime. */
export interface RequestContext {
  waitUntil?(work: Promise<unknown>): void;
}

/** The context of the request that is running. */
export const requestContexts: AsyncLocalStorage<RequestContext | undefined> = new AsyncLocalStorage();

/**
 * A store that all of an isolate's requests share. Commands that arrive while the object is being asked go together in
 * one request to it, which the first of their senders makes for all.
 */
export class SharedObjectStore extends DurableObjectStore {
  readonly #queue: Waiter[] = [];
  #underWay = 0;

  override async apply<Name extends Op>(command: Command<Name> & { op: Name }): Promise<Reply<Name>> {
    const context = requestContexts.getStore();
    // No call should wait for a query's answer.
    if (!context?.waitUntil || isLogQuery(command as Command)) return await super.apply<Name>(command);
    let timer: ReturnType<typeof setTimeout> | undefined;
    try {
      return await new Promise((resolve, reject) => {
        const isFirst = this.#queue.push({ command, resolve, reject } as Waiter) === 1;
        // The others' answers must come even if this request's client has left.
        if (isFirst) context.waitUntil!(this.#sendQueue());
        // Without a timer of its own, the runtime would end a request that waits only for another's work.
        else timer = setTimeout(() => this.#giveUp(command as Command, reject), PATIENCE_MS);
      });
    } finally {
      if (timer !== undefined) clearTimeout(timer);
    }
  }

  async #sendQueue(): Promise<void> {
    if (this.#underWay++ > 0) await sleep();
    const sends = [];
    while (this.#queue.length > 0) sends.push(this.send(this.#queue.splice(0, MAX_BATCH)));
    await Promise.all(sends);
    this.#underWay--;
  }

  /** If the command is still in the queue, the runtime has ended the request that was to send it. */
  #giveUp(command: Command, reject: Waiter["reject"]): void {
    const failure = new StoreUnavailable("The object gave no answer");
    reject(failure);
    if (!this.#queue.some((waiter) => waiter.command === command)) return;
    for (const waiter of this.#queue.splice(0)) waiter.reject(failure);
  }
}
