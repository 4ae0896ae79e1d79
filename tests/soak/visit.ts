import assert from "node:assert/strict";
import { sha256 } from "../../core/digest.ts";
import { toUnits } from "../../core/money.ts";
import type { GovernanceDecision, TEECReceipt } from "../../mod.ts";
import { inTime } from "../support/in-time.ts";
import type { RequestOptions } from "../support/server.ts";
import type { Deployment } from "./deployment.ts";

const PATIENCE_MS = 60_000;

/** A kill took the answer to a request that is not safe to repeat. */
export class Cut extends Error {}

export const fingerprint = (record: GovernanceDecision | TEECReceipt) => sha256(JSON.stringify(record));

/** All that one runtime's clients were told. */
export class Told {
  requests = 0;
  /** Requests that a kill left without an answer. */
  cut = 0;
  readonly records = new Set<string>();
  /** The ids of decisions that came only inside a message. */
  readonly quoted = new Set<string>();
  /** By session, in the ledger's units. */
  readonly charges = new Map<string, number>();
  /** Sessions that ended in a `Cut`. Each may have one charge that its client never learnt of. */
  readonly doubted = new Set<string>();
}

/** One client's short session. It notes what it is told. */
export class Visit {
  /** Whether the last request had to be sent again. */
  wasRepeated = false;
  #calls = 0;

  constructor(readonly deployment: Deployment, readonly told: Told, readonly session: string) {
    told.charges.set(session, 0);
  }

  /** @throws {Cut} if the server is killed first. Any other failure is a fault. */
  async once(method: string, path: string, body?: unknown, options?: RequestOptions) {
    const running = this.deployment.server;
    const server = await running;
    this.told.requests++;
    try {
      return await inTime(server.request(method, path, body, options), PATIENCE_MS);
    } catch (error) {
      if (running === this.deployment.server) throw error;
      this.told.cut++;
      throw new Cut();
    }
  }

  /** Repeats a request until it has an answer. */
  async send(...request: Parameters<Visit["once"]>) {
    for (this.wasRepeated = false;; this.wasRepeated = true) {
      try {
        return await this.once(...request);
      } catch (error) {
        if (!(error instanceof Cut)) throw error;
      }
    }
  }

  charge(cost: number): void {
    this.told.charges.set(this.session, this.told.charges.get(this.session)! + toUnits(cost));
  }

  noteQuoted(message: string): void {
    const id = message.match(/decision ([\w-]+)/)?.[1];
    assert.ok(id, `No decision is named in: ${message}`);
    this.told.quoted.add(id);
  }

  /** A turn that meets no objection is not recorded, so there is nothing to note. */
  async turn(input: string): Promise<void> {
    const { body, text } = await this.send("POST", "/v1/turn", { session: this.session, input });
    assert.ok(body.allowed, text);
  }

  /** The call has an id, so repeating it after a kill must not charge twice. */
  async check(call: object, options?: RequestOptions): Promise<GovernanceDecision> {
    const fields = { session: this.session, id: `call-${this.#calls++}`, ...call };
    const { status, body, text } = await this.send("POST", "/v1/check", fields, options);
    assert.equal(status, 200, text);
    this.told.records.add(fingerprint(body));
    this.charge(body.cost_tracked);
    return body;
  }

  /** Asserts what reaches the model: `expected`, or nothing if that is null. */
  async complete(decision: GovernanceDecision, result: unknown, expected = result, options?: RequestOptions) {
    assert.ok(decision.allowed, JSON.stringify(decision));
    const { status, body, text } = await this.send("POST", "/v1/complete", { decision, result }, options);
    assert.equal(status, 200, text);
    for (const record of [body.decision, body.receipt]) if (record) this.told.records.add(fingerprint(record));
    // When the first attempt had closed the call, the second is withheld.
    assert.ok(body.receipt || this.wasRepeated, text);
    assert.deepEqual(body.result ?? null, body.receipt ? expected : null);
  }
}
