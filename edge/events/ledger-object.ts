import type { Receiver } from "../../core/policy/mod.ts";
import type { Environment } from "../context.ts";
import { Ledger as StoredLedger, type LedgerState } from "../stores/durable-object.ts";
import { Outbox } from "./outbox.ts";

/** An object that is killed forgets its timers, so while it has traffic an alarm is never further off than this. */
const INSURANCE_MS = 10_000;

let deployedReceivers: readonly Receiver[] | undefined;

/**
 * Cloudflare constructs the objects, in an isolate that has run the Worker's module, so they learn of `notify` here.
 */
export function sendEventsTo(receivers: readonly Receiver[]): void {
  deployedReceivers = receivers;
}

/**
 * The Durable Object that holds one workspace's ledger, and sends its events. Export it from the Worker, and bind it as
 * `LEDGER`.
 */
export class Ledger extends StoredLedger {
  readonly #outbox: Outbox | undefined;

  constructor(state: LedgerState, env: Environment = {}) {
    super(state);
    this.#outbox = deployedReceivers && new Outbox(deployedReceivers, {
      store: () => this.store,
      env,
      holder: "object",
      flushAt: (time_ms) => this.wakeBy(time_ms),
    });
  }

  protected override onWritten(): void {
    if (!deployedReceivers?.length) return;
    this.wakeBy(Date.now() + INSURANCE_MS);
    this.#outbox?.wake();
  }

  /** Clears away what has expired and sends what is due, without any traffic. */
  override async alarm(): Promise<void> {
    await super.alarm();
    await this.#outbox?.tidy();
    await this.#outbox?.flush();
  }
}
