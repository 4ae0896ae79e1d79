import {
  type Command,
  type Op,
  type Reply,
  type Sender,
  type Store,
  type Unmet,
  UnmetPrecondition,
} from "../core/ledger/mod.ts";

/** A workspace's store as one request sees it. */
export class SendersStore implements Store {
  /** Whether the ledger has been sent the preconditions. */
  #hasAsked = false;
  #unmet: UnmetPrecondition | undefined;

  constructor(private readonly store: Store, private sender: Sender, private readonly onApplied?: () => void) {}

  async apply<Name extends Op>(command: Command<Name> & { op: Name }): Promise<Reply<Name>> {
    this.#hasAsked = true;
    const { sender } = this;
    const reply = await this.store.apply<Name>({ ...command, sender }) as Reply<Name> & Partial<Unmet>;
    if (reply.unmet) throw this.#unmet = new UnmetPrecondition(reply.unmet);
    // Finding an open call has no effect, and a store may have answered from a cache that is out of date.
    // Nor has a command that must be sent again.
    if (command.op === "find_open" || reply.unheard) return reply;
    // From here on the request may have had effects, so it ends under the policy with which it began.
    if (sender.requires) this.sender = { ...sender, requires: undefined };
    this.onApplied?.();
    return reply;
  }

  /**
   * Checks the preconditions, unless a command already has.
   *
   * @throws {UnmetPrecondition}
   */
  async confirm(): Promise<void> {
    if (!this.#hasAsked) await this.apply({ op: "confirm", now: Date.now() });
    if (this.#unmet) throw this.#unmet;
  }
}
