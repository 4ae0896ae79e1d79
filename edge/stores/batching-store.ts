import { type Command, LogKeeper, type Op, type Reply, type Store } from "../../core/ledger/mod.ts";
import { type Archive, PACKING_INTERVAL } from "./archive.ts";
import type { Changes, Run } from "./draft.ts";
import { StoreUnavailable } from "./store-unavailable.ts";

export const MAX_BATCH = 256;
/** How far the archive goes after a commit. A short-lived process must not be kept for a long log's sake. */
const STEPS_AFTER_COMMIT = 16;

export interface Waiter {
  command: Command;
  resolve(reply: Reply): void;
  reject(reason: unknown): void;
}

/** A store in which the commands that arrive together commit together. */
export abstract class BatchingStore implements Store {
  readonly #archive: Archive;
  readonly #keeper: LogKeeper;
  readonly #queue: Waiter[] = [];
  #isDraining = false;
  #isArchiving = false;

  constructor(archive: Archive) {
    this.#archive = archive;
    this.#keeper = new LogKeeper({ apply: (command) => this.#enqueue(command) }, archive);
  }

  /** Waits for the commands that are about to arrive. */
  protected abstract gather(): Promise<void>;

  /**
   * Makes the first commands durable, as many as fit in one commit, and says how each of those ended. It throws if the
   * database is of no use, and then every command that waits has failed.
   */
  protected abstract commit(commands: Command[]): Run | Promise<Run>;

  /** Resolves once the command is durable. */
  async apply<Name extends Op>(command: Command<Name> & { op: Name }): Promise<Reply<Name>> {
    try {
      return await this.#keeper.apply<Name>(command);
    } catch (reason) {
      throw new StoreUnavailable(reason);
    }
  }

  /** Deflates and indexes the log, in up to `maxSteps` steps, and resolves with whether more are left. */
  async tidy(maxSteps?: number): Promise<boolean> {
    const { kept } = await this.apply({ op: "kept", now: Date.now() });
    return await this.#archive.tidy(kept, maxSteps);
  }

  #enqueue<Name extends Op>(command: Command<Name>): Promise<Reply<Name>> {
    return new Promise((resolve, reject) => {
      this.#queue.push({ command, resolve, reject } as Waiter);
      if (!this.#isDraining) this.#drain();
    });
  }

  async #drain(): Promise<void> {
    this.#isDraining = true;
    while (this.#queue.length > 0) {
      await this.gather();
      try {
        const { outcomes, changes } = await this.commit(this.#queue.slice(0, MAX_BATCH).map(({ command }) => command));
        this.#queue.splice(0, outcomes.length).forEach(({ resolve, reject }, index) => {
          const outcome = outcomes[index];
          if (outcome.status === "fulfilled") resolve(outcome.value);
          else reject(outcome.reason);
        });
        this.#archiveIfDue(changes);
      } catch (reason) {
        for (const { reject } of this.#queue.splice(0)) reject(reason);
      }
    }
    this.#isDraining = false;
  }

  /** The commit that passes a round number starts it, so among several processes it falls to one. */
  #archiveIfDue({ packs }: Changes): void {
    if (packs.length === 0) return;
    const after = packs[0].last_seq - packs[0].value.split("\n").length;
    const through = packs.at(-1)!.last_seq;
    if (this.#isArchiving || Math.floor(after / PACKING_INTERVAL) === Math.floor(through / PACKING_INTERVAL)) return;
    this.#isArchiving = true;
    // Nothing waits for it, and after a failure the next round number or sweep tries again.
    this.#archive.tidy({ after: 0, through }, STEPS_AFTER_COMMIT).catch(() => {})
      .then(() => this.#isArchiving = false);
  }
}
