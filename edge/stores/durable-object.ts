import type { Command, Op, Reply, Store } from "../../core/ledger/mod.ts";
import { type SqlStorage, SqlStore } from "./sql-store.ts";
import { StoreUnavailable } from "./store-unavailable.ts";
import { sweep } from "./sweep.ts";

/** The part of a Durable Object's state that the ledger uses. */
export interface LedgerState {
  storage: SqlStorage & { setAlarm(time: number): Promise<void> };
}

/** The binding of the `Ledger` class. */
export interface LedgerNamespace {
  getByName(name: string): { fetch(url: string, init: RequestInit): Promise<Response> };
}

/** The Durable Object that holds one workspace's ledger. Export it from the Worker, and bind it as `LEDGER`. */
export class Ledger {
  readonly #storage: LedgerState["storage"];
  readonly #store: SqlStore;
  #alarmMs = Infinity;

  constructor({ storage }: LedgerState) {
    this.#storage = storage;
    this.#store = new SqlStore(storage, (time) => this.#wakeBy(time));
  }

  /** Applies the command in the request's body. */
  async fetch(request: Request): Promise<Response> {
    return new Response(JSON.stringify(await this.#store.apply(await request.json() as Command)));
  }

  /** Clears away what has expired, without any traffic. */
  async alarm(): Promise<void> {
    this.#alarmMs = Infinity;
    this.#wakeBy(await sweep(this.#store) ?? Infinity);
  }

  #wakeBy(time: number): void {
    if (time < this.#alarmMs) this.#storage.setAlarm(this.#alarmMs = time);
  }
}

/** A Worker's way to one workspace's `Ledger`. */
export class DurableObjectStore implements Store {
  readonly #namespace: LedgerNamespace;
  readonly #workspace: string;

  constructor(namespace: LedgerNamespace, workspace: string) {
    this.#namespace = namespace;
    this.#workspace = workspace;
  }

  /** It never retries, because a command that failed may still have been applied. */
  async apply<Name extends Op>(command: Command<Name> & { op: Name }): Promise<Reply<Name>> {
    try {
      // A stub belongs to one request, and is useless after an error.
      const stub = this.#namespace.getByName(this.#workspace);
      const response = await stub.fetch("http://ledger/", { method: "POST", body: JSON.stringify(command) });
      return await response.json();
    } catch (error) {
      throw new StoreUnavailable(error);
    }
  }
}
