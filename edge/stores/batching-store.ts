import type { Command, Op, Reply, Store } from "../../core/ledger/mod.ts";
import type { Run } from "./draft.ts";
import { StoreUnavailable } from "./store-unavailable.ts";

const MAX_BATCH = 256;

interface Waiter {
  command: Command;
  resolve(reply: Reply): void;
  reject(reason: unknown): void;
}

/** A store in which the commands that arrive together commit together. */
export abstract class BatchingStore implements Store {
  readonly #queue: Waiter[] = [];
  #isDraining = false;

  /** Waits for the commands that are about to arrive. */
  protected abstract gather(): Promise<void>;

  /** Makes the first commands durable, as many as fit in one commit, and says how each of those ended. */
  protected abstract commit(commands: Command[]): Run["outcomes"] | Promise<Run["outcomes"]>;

  /** Resolves once the command is durable. */
  apply<Name extends Op>(command: Command<Name> & { op: Name }): Promise<Reply<Name>> {
    return new Promise((resolve, reject) => {
      this.#queue.push({ command, resolve, reject } as Waiter);
      if (!this.#isDraining) this.#drain();
    });
  }

  async #drain(): Promise<void> {
    this.#isDraining = true;
    while (this.#queue.length > 0) {
      await this.gather();
      const commands = this.#queue.slice(0, MAX_BATCH).map(({ command }) => command);
      let outcomes: Run["outcomes"];
      try {
        outcomes = await this.commit(commands);
      } catch (reason) {
        outcomes = commands.map(() => ({ status: "rejected", reason }));
      }
      this.#queue.splice(0, outcomes.length).forEach(({ resolve, reject }, index) => {
        const outcome = outcomes[index];
        if (outcome.status === "fulfilled") resolve(outcome.value);
        else reject(new StoreUnavailable(outcome.reason));
      });
    }
    this.#isDraining = false;
  }
}
