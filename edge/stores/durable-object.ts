import type { Command, Reply } from "../../core/ledger/mod.ts";
import type { SqlStorage } from "./sql-journal.ts";
import { SqlStore } from "./sql-store.ts";
import { sweep } from "./sweep.ts";

/** An alarm's CPU time is limited, so a long log is archived over several. */
const STEPS_PER_ALARM = 200;

/** The part of a Durable Object's state that the ledger uses. */
export interface LedgerState {
  storage: SqlStorage & { setAlarm(time: number): Promise<void> };
}

/** How a command ended, as the object sends it back. */
export type Answer = Reply | { failure: string };

/** The Durable Object that holds one workspace's ledger. Export it from the Worker, and bind it as `LEDGER`. */
export class Ledger {
  /** The workspace's ledger. */
  protected readonly store: SqlStore;
  readonly #storage: LedgerState["storage"];
  #alarmMs = Infinity;

  constructor({ storage }: LedgerState) {
    this.#storage = storage;
    this.store = new SqlStore(storage, (time) => {
      this.wakeBy(time);
      this.onWritten();
    });
  }

  /** Applies the list of commands in the request's body. */
  async fetch(request: Request): Promise<Response> {
    const answers = (await request.json() as Command[]).map((command): Promise<Answer> =>
      this.store.apply(command).catch(({ cause }) => ({ failure: String(cause?.message ?? cause) }))
    );
    return new Response(JSON.stringify(await Promise.all(answers)));
  }

  /** Clears away what has expired, and archives the log, without any traffic. */
  async alarm(): Promise<void> {
    this.#alarmMs = Infinity;
    this.wakeBy(await sweep(this.store) ?? Infinity);
    if (await this.store.tidy(STEPS_PER_ALARM)) this.wakeBy(Date.now());
  }

  /** Called after each commit of a command other than a sweep. */
  protected onWritten(): void {}

  /** Has `alarm` called at this time, or sooner. */
  protected wakeBy(time: number): void {
    if (time < this.#alarmMs) this.#storage.setAlarm(this.#alarmMs = time);
  }
}
