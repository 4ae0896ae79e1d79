import { copyOf } from "./ledger/claim.ts";
import type { Approval, ApprovalAnswer, GovernanceDecision, TEECReceipt } from "./records.ts";

/** What a program can hear from a gate. A callback that throws or rejects is reported, and changes no decision. */
export interface Callbacks {
  /** Called with each recorded decision. */
  onDecision?(decision: GovernanceDecision): unknown;
  /** Called with each receipt. */
  onReceipt?(receipt: TEECReceipt): unknown;
  /**
   * Asks a person about a held call, while `check` waits. The call is then checked once more, and with no answer
   * stays held.
   */
  onApproval?(approval: Approval): ApprovalAnswer | boolean | void | Promise<ApprovalAnswer | boolean | void>;
  /** Hears of a failing store or callback. Defaults to `console.error`. */
  onError?(error: Error): unknown;
}

/** Calls the callbacks, each with a copy of its own, and keeps their failures from the gate. */
export class Listeners {
  constructor(private readonly callbacks: Callbacks) {}

  get canApprove(): boolean {
    return this.callbacks.onApproval !== undefined;
  }

  decision(decision: GovernanceDecision | undefined): void {
    const { onDecision } = this.callbacks;
    if (!onDecision || !decision) return;
    this.#guard("onDecision", () => onDecision(copyOf(decision)));
  }

  receipt(receipt: TEECReceipt | undefined): void {
    const { onReceipt } = this.callbacks;
    if (!onReceipt || !receipt) return;
    this.#guard("onReceipt", () => onReceipt({ ...receipt, reason_codes: [...receipt.reason_codes] }));
  }

  async approval(approval: Approval): Promise<ApprovalAnswer | undefined> {
    const answer = await this.#guard("onApproval", () => this.callbacks.onApproval?.(approval));
    return typeof answer === "boolean" ? { approved: answer, by: "onApproval" } : answer ?? undefined;
  }

  async error(what: string, cause: unknown): Promise<void> {
    const error = new Error(`Tollgate: ${what} failed`, { cause });
    try {
      await (this.callbacks.onError ?? console.error)(error);
    } catch {
      console.error(error);
    }
  }

  async #guard<Answer>(name: string, call: () => Answer): Promise<Awaited<Answer> | undefined> {
    try {
      return await call();
    } catch (cause) {
      this.error(name, cause);
    }
  }
}
