import { AsyncLocalStorage } from "node:async_hooks";
import { type Command, isLogQuery, type Op, type Reply } from "../../core/ledger/mod.ts";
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
        this.#queue.push({ command, resolve, reject } as Waiter);
        if (this.#underWay === 0) return this.#sendQueue(context);
        // Each has its own timers, since the runtime ends a request that waits for nothing but another's work.
        timer = setTimeout(() => {
          timer = setTimeout(() => reject(new StoreUnavailable("The object gave no answer")), PATIENCE_MS);
          this.#sendQueue(context);
        });
      });
    } finally {
      if (timer !== undefined) clearTimeout(timer);
    }
  }

  #sendQueue(context: RequestContext): void {
    while (this.#queue.length > 0) {
      this.#underWay++;
      // The others' answers must come even if this request's client has left.
      context.waitUntil!(this.send(this.#queue.splice(0, MAX_BATCH)).finally(() => this.#underWay--));
    }
  }
}
