// Sends events from a process that has timers. On Cloudflare each workspace's object sends its own.
import type { Receiver } from "../../core/policy/mod.ts";
import type { Service } from "../service.ts";
import { later, Outbox } from "./outbox.ts";

const VISIT_INTERVAL_MS = 60_000;
const NO_ALARM: { time_ms: number; timer?: ReturnType<typeof later> } = { time_ms: Infinity };

export interface DispatcherOptions {
  /** Where the service is reached, for links. No two processes may share it, since it also names this one's leases. */
  url?: string;
  /** Every workspace, so that events which were left waiting go out after a restart. */
  workspaces?(): AsyncIterable<string>;
}

export class Dispatcher {
  readonly #receivers: readonly Receiver[];
  readonly #outboxes = new Map<string, Outbox>();
  readonly #holder: string;
  #isStopped = false;

  /** Starts at once. */
  constructor(private readonly service: Service, private readonly options: DispatcherOptions = {}) {
    this.#receivers = service.policies.deployed.document.notify ?? [];
    this.#holder = options.url ?? crypto.randomUUID();
    if (this.#receivers.length > 0) {
      service.onWrite = (workspace) => this.#isStopped || this.#outboxOf(workspace).wake();
    }
    if (options.workspaces) this.#keepVisiting();
  }

  #outboxOf(workspace: string): Outbox {
    let outbox = this.#outboxes.get(workspace);
    if (outbox) return outbox;
    const { service } = this;
    let alarm = NO_ALARM;
    outbox = new Outbox(this.#receivers, {
      store: () => service.storeOf(workspace),
      env: service.env,
      url: this.options.url,
      holder: this.#holder,
      flushAt: (time_ms) => {
        if (time_ms >= alarm.time_ms) return;
        clearTimeout(alarm.timer);
        const timer = later(time_ms - Date.now(), () => {
          alarm = NO_ALARM;
          outbox!.flush();
        });
        alarm = { time_ms, timer };
      },
    });
    if (this.#receivers.length > 0) this.#outboxes.set(workspace, outbox);
    return outbox;
  }

  /** Sends what is due in one workspace. */
  async flush(workspace: string): Promise<void> {
    if (!this.#isStopped) await this.#outboxOf(workspace).flush();
  }

  /** Sends what is due in every workspace. */
  async visitAll(): Promise<void> {
    const flushes: Promise<void>[] = [];
    for await (const workspace of this.options.workspaces?.() ?? []) {
      if (this.#isStopped) break;
      const outbox = this.#outboxOf(workspace);
      await outbox.tidy();
      flushes.push(outbox.flush());
    }
    await Promise.all(flushes);
  }

  async #keepVisiting(): Promise<void> {
    if (this.#isStopped) return;
    await this.visitAll().catch((error: Error) => console.error(`Events will be sent later. ${error.message}`));
    later(VISIT_INTERVAL_MS, () => this.#keepVisiting());
  }

  /** Starts no further round, and waits for those under way, so that a successor sends nothing out of order. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    await Promise.all([...this.#outboxes.values()].map((outbox) => outbox.close()));
  }
}
