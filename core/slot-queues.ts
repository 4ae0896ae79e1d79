// Calls that wait for a rate limit's slot get one in the order in which they came.
import type { Wait } from "./ledger/admit.ts";
import { endsWithin, sleep } from "./time.ts";

/** One call's place in a queue. */
export interface Place {
  queue: string;
  /** Settles when the slot is due and the calls ahead have left. Gives the time that counts against the call's limit. */
  waitForTurn(wait: Wait): Promise<number>;
  leave(): void;
}

interface Queue {
  /** Settles when all of its calls have left. */
  emptied?: Promise<void>;
  /**
   * How long its calls have been told to wait again, which holds up all behind them. A clock would add the lateness of
   * each timer, and so deny a call whose slot is due just at its limit.
   */
  delay_ms: number;
}

/** A call ahead never leaves if its host has cancelled its request. It is passed this long after the time is up. */
const PATIENCE_MS = 1000;

export class SlotQueues {
  readonly #queues = new Map<string, Queue>();

  join(name: string): Place {
    const queue = this.#queues.get(name) ?? { delay_ms: 0 };
    this.#queues.set(name, queue);
    let ahead = queue.emptied, isFirstWait = true, leave!: () => void;
    const left = new Promise<void>((resolve) => leave = resolve);
    const emptied: Promise<void> = queue.emptied = left.then(() => ahead).then(() => {
      if (queue.emptied === emptied) this.#queues.delete(name);
    });

    async function waitForTurn({ slot_in_ms, left_ms }: Wait): Promise<number> {
      if (!isFirstWait) queue.delay_ms += slot_in_ms;
      isFirstWait = false;
      const { delay_ms } = queue;
      // A timer may fire within the millisecond before its time.
      await sleep(slot_in_ms + 1);
      const hasTurn = !ahead || await endsWithin(left_ms - slot_in_ms + PATIENCE_MS, ahead);
      ahead = undefined;
      return hasTurn ? slot_in_ms + queue.delay_ms - delay_ms : left_ms;
    }
    return { queue: name, waitForTurn, leave };
  }
}
