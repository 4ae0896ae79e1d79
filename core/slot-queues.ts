// Calls that wait for a rate limit's slot get one in the order in which they came.
import type { Wait } from "./ledger/admit.ts";
import { sleep } from "./time.ts";

/** One call's place in a queue. */
export interface Place {
  queue: string;
  /** Settles when the slot is due and the calls ahead have left, or else when the time is up. */
  waitForTurn(wait: Wait): Promise<void>;
  leave(): void;
}

export class SlotQueues {
  /** For each queue, what settles when all of its calls have left. */
  readonly #emptied = new Map<string, Promise<unknown>>();

  join(queue: string): Place {
    const ahead = this.#emptied.get(queue) ?? Promise.resolve();
    let leave!: () => void;
    const emptied = Promise.all([ahead, new Promise<void>((resolve) => leave = resolve)]).then(() => {
      if (this.#emptied.get(queue) === emptied) this.#emptied.delete(queue);
    });
    this.#emptied.set(queue, emptied);

    async function waitForTurn({ slot_in_ms, left_ms }: Wait): Promise<void> {
      await sleep(slot_in_ms);
      // A call ahead never leaves if its host has cancelled the request that made it.
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, left_ms - slot_in_ms);
        ahead.then(() => resolve(clearTimeout(timer)));
      });
    }
    return { queue, waitForTurn, leave };
  }
}
