import { type Receiver, receiverName } from "../../core/policy/mod.ts";
import { Courier, type CourierOptions } from "./courier.ts";

/** Lets the request that made an event return first, and gathers its neighbours into the same round. */
const GATHER_MS = 100;
const AFTER_STORE_FAILURE_MS = 5_000;

export interface OutboxOptions extends CourierOptions {
  /** Arranges for `flush` to be called no later than this time. */
  flushAt(time_ms: number): void;
}

/** A timer that keeps no process alive. */
export function later(delay_ms: number, work: () => void): ReturnType<typeof setTimeout> {
  const timer = setTimeout(work, delay_ms);
  (timer as { unref?(): void }).unref?.();
  return timer;
}

/** Runs one courier's rounds, one at a time. */
class Lane {
  #running: Promise<void> | undefined;
  #hasNews = false;
  #isClosed = false;
  #pausedUntil = 0;

  constructor(private readonly courier: Courier, private readonly flushAt: OutboxOptions["flushAt"]) {}

  run(isFlush: boolean): Promise<void> | undefined {
    this.#hasNews = true;
    // New events cannot go ahead of those that wait.
    if (this.#isClosed || (!isFlush && Date.now() < this.#pausedUntil)) return undefined;
    return this.#running ??= this.#round(isFlush);
  }

  close(): Promise<void> | undefined {
    this.#isClosed = true;
    return this.#running;
  }

  async #round(isFlush: boolean): Promise<void> {
    this.#hasNews = false;
    const next_ms = await this.courier.round(isFlush).catch((error: Error) => {
      console.error(`Events will be sent later. ${error.message}`);
      return Date.now() + AFTER_STORE_FAILURE_MS;
    });
    this.#running = undefined;
    this.#pausedUntil = next_ms ?? 0;
    if (next_ms !== undefined) this.flushAt(next_ms);
    else if (this.#hasNews) later(GATHER_MS, () => this.run(false));
  }
}

/** One workspace's events. Each receiver has a lane of its own, so one that is down holds up no other. */
export class Outbox {
  readonly #lanes: Lane[];
  #isWaking = false;

  constructor(private readonly receivers: readonly Receiver[], private readonly options: OutboxOptions) {
    this.#lanes = receivers.map((receiver) => new Lane(new Courier(receiver, options), options.flushAt));
  }

  /** The chain may have grown. It returns at once. */
  wake(): void {
    if (this.#isWaking || this.#lanes.length === 0) return;
    this.#isWaking = true;
    later(GATHER_MS, () => {
      this.#isWaking = false;
      for (const lane of this.#lanes) lane.run(false);
    });
  }

  /** Sends what is due, and stores how far each receiver has come. It never rejects. */
  async flush(): Promise<void> {
    await Promise.all(this.#lanes.map((lane) => lane.run(true)));
  }

  /** Starts no further round, and waits for those under way. */
  async close(): Promise<void> {
    await Promise.all(this.#lanes.map((lane) => lane.close()));
  }

  /** Lets go of the cursors of receivers that have left the policy. */
  async tidy(): Promise<void> {
    await this.options.store().apply({ op: "keep_cursors", now: Date.now(), names: this.receivers.map(receiverName) });
  }
}
