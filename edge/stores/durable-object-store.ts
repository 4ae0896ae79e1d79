// The Worker's side of a workspace's Durable Object.
import type { Command, Op, Reply, Store } from "../../core/ledger/mod.ts";
import { sleep } from "../../core/mod.ts";
import type { Waiter } from "./batching-store.ts";
import type { Resent } from "./draft.ts";
import type { Answer } from "./durable-object.ts";
import { StoreUnavailable } from "./store-unavailable.ts";

const RETRY_PAUSES_MS = [50, 250];

/** Applied again, each of these changes nothing more, or is recognised by the object. */
const REPEATABLE: ReadonlySet<Op> = new Set<Op>([
  "admit",
  "settle",
  "screen",
  "turn",
  "find_open",
  "freeze",
  "confirm",
  "state",
  "approvals",
  "get_key",
  "get_login",
  "renew_login",
  "own_task",
  "find_tasks",
  "list_keys",
  "get_policy",
  "policy_history",
  "deploy",
  "cursors",
  "approval_status",
  "secret",
  "signing_seed",
  "kept",
  "audit",
  "audit_counts",
]);

/** The binding of the `Ledger` class. */
export interface LedgerNamespace {
  getByName(
    name: string,
    options?: { locationHint?: never },
  ): { fetch(url: string, init: RequestInit): Promise<Response> };
  jurisdiction?(name: never): LedgerNamespace;
}

/** Where Cloudflare puts a workspace's object. */
export interface Placement {
  /** Such as `eu`. The same name in another jurisdiction is another, empty, workspace. */
  jurisdiction?: string;
  /** Such as `weur`. It counts only when the object is made. */
  location_hint?: string;
}

/** A Worker's way to one workspace's `Ledger`. */
export class DurableObjectStore implements Store {
  readonly #namespace: LedgerNamespace;
  readonly #workspace: string;
  readonly #placement: Placement;

  constructor(namespace: LedgerNamespace, workspace: string, placement: Placement = {}) {
    this.#namespace = namespace;
    this.#workspace = workspace;
    this.#placement = placement;
  }

  /** Resolves once the command is durable. */
  apply<Name extends Op>(command: Command<Name> & { op: Name }): Promise<Reply<Name>> {
    return new Promise((resolve, reject) => this.send([{ command, resolve, reject } as Waiter]));
  }

  /** Sends commands in one request, and settles each of them. */
  protected async send(waiters: Waiter[], retries = 0): Promise<void> {
    try {
      const commands = waiters.map(({ command }): Resent => retries > 0 ? { ...command, is_resent: true } : command);
      const answers = await this.#ask(commands);
      waiters.forEach(({ resolve, reject }, index) => {
        const answer = answers[index];
        if ("failure" in answer) reject(new StoreUnavailable(answer.failure));
        else resolve(answer);
      });
    } catch (error) {
      const { retryable, overloaded } = error as { retryable?: boolean; overloaded?: boolean };
      const mayRetry = retryable && !overloaded && retries < RETRY_PAUSES_MS.length;
      const isRetried = ({ command }: Waiter) => mayRetry && REPEATABLE.has(command.op);
      for (const waiter of waiters) if (!isRetried(waiter)) waiter.reject(new StoreUnavailable(error));
      if (!waiters.some(isRetried)) return;
      await sleep(RETRY_PAUSES_MS[retries] * (0.5 + Math.random()));
      await this.send(waiters.filter(isRetried), retries + 1);
    }
  }

  async #ask(commands: Command[]): Promise<Answer[]> {
    // Cloudflare's types list the places of the day, and Cloudflare refuses any other.
    const { jurisdiction, location_hint } = this.#placement as Record<keyof Placement, never>;
    const namespace = jurisdiction ? this.#namespace.jurisdiction!(jurisdiction) : this.#namespace;
    // A stub belongs to one request, and is useless after an error.
    const stub = namespace.getByName(this.#workspace, { locationHint: location_hint });
    return await (await stub.fetch("http://ledger/", { method: "POST", body: JSON.stringify(commands) })).json();
  }
}
