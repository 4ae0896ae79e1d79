// What an operator does beside the load: export the log in parts, prune what has been exported, and receive events.
import { exportChain, fetchCheckpoint } from "../../edge/audit/export.ts";
import { type Checkpoint, verifyExport } from "../../core/audit/mod.ts";
import type { RemoteGate } from "../../edge/client.ts";
import { eventually, startReceiver } from "../support/receiver.ts";
import type { Claim } from "./reconcile.ts";

/** The receiver fails for the first part of each period. */
const OUTAGE = { ms: 4_000, period_ms: 20_000 };
/** A killed sender's lease must run out, and its pause end. */
const CATCH_UP_MS = 300_000;

export class Bookkeeper implements AsyncDisposable {
  /** Every part of the log, each verified against the one before. */
  readonly exported: Uint8Array[] = [];
  /** The key is the one that the workspace had before the first kill. */
  last: Checkpoint | undefined;
  readonly #receiver = startReceiver();
  /** The entries of which an event has come, in order of first arrival. */
  readonly #received = new Set<number>();
  #refusals = 0;
  #isOver = false;
  #prunings = 0;
  #heldBack = 0;

  constructor() {
    const started = Date.now();
    this.#receiver.answer = ({ body }) => {
      this.#receiver.attempts.length = 0;
      const isDown = !this.#isOver && (Date.now() - started) % OUTAGE.period_ms < OUTAGE.ms;
      if (isDown) this.#refusals++;
      else this.#received.add(body.data.seq);
      return new Response(null, { status: isDown ? 503 : 204 });
    };
  }

  get env(): Record<string, string> {
    return { EVENTS_URL: this.#receiver.url, EVENTS_SECRET: `whsec_${btoa("the soak's own secret of 32 bytes")}` };
  }

  async exportPart(gate: RemoteGate): Promise<void> {
    const head = await fetchCheckpoint(gate);
    const { seq: after, public_key } = this.last ?? { ...head, seq: 0 };
    const bytes = await Array.fromAsync(exportChain(gate, head, after));
    this.last = await verifyExport(bytes, { public_key, after, saved: this.last && [this.last] });
    this.exported.push(...bytes);
  }

  async prune(gate: RemoteGate): Promise<void> {
    const { pruned, held_back } = await gate.prune({ through: this.last!.seq });
    this.#prunings += Number(pruned > 0);
    this.#heldBack += Number(held_back);
  }

  /** `denials` are the entries that the receiver should have heard of. */
  async judge(gate: RemoteGate, denials: number[]): Promise<Claim[]> {
    this.#isOver = true;
    const missing = () => denials.filter((seq) => !this.#received.has(seq)).length;
    await eventually(() => missing() === 0, CATCH_UP_MS).catch(() => {});
    const isInOrder = [...this.#received].every((seq, index, all) => index === 0 || seq > all[index - 1]);
    const head = await fetchCheckpoint(gate);
    const { pruned_seq = 0 } = await verifyExport(exportChain(gate, head), {
      public_key: head.public_key,
    });
    return [
      [
        missing() === 0 && isInOrder && this.#refusals > 0,
        `${missing()} of ${denials.length} denials never reached a receiver that failed ${this.#refusals} times; ` +
        `they came ${isInOrder ? "in" : "out of"} order`,
      ],
      [
        pruned_seq > 0,
        `${pruned_seq} entries went in ${this.#prunings} prunings, ${this.#heldBack} were held back by the receiver, ` +
        "and the rest verifies",
      ],
    ];
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#receiver[Symbol.asyncDispose]();
  }
}
