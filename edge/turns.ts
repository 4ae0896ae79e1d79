// An isolate's memory holds one large body with all that is made of it, so such bodies take turns.
import { sleep } from "../core/mod.ts";
import type { Body } from "./context.ts";

/** A body of up to this size never waits. */
export const SMALL_BODY_BYTES = 65_536;
/** A larger one waits while those ahead of it add up to this. */
const CROWDED_BYTES = 1024 * 1024;
/** A slow sender must not hold up the others, and the runtime may end a request without a word. */
const LONGEST_TURN_MS = 5_000;
/** Cloudflare ends a request that waits only for another's promise, so each has a timer of its own. */
const POLL_MS = 10;

export class Turns {
  /** The bodies that are being read or answered, and when each one's turn lapses. */
  readonly #lapses = new Map<Body, number>();

  /** Resolves once there is room for the body, or at once if it is having its turn. */
  async take(body: Body): Promise<void> {
    if (this.#lapses.has(body)) return;
    while (this.#bytesUnderWay() >= CROWDED_BYTES) await sleep(POLL_MS);
    this.#lapses.set(body, Date.now() + LONGEST_TURN_MS);
  }

  /** The body's request has been answered. */
  end(body: Body): void {
    this.#lapses.delete(body);
  }

  #bytesUnderWay(): number {
    let bytes = 0;
    for (const [body, lapses_ms] of this.#lapses) {
      if (Date.now() > lapses_ms) this.end(body);
      // One that comes in chunks may grow to any size.
      else bytes += body.reader && body.text === undefined ? CROWDED_BYTES : body.size;
    }
    return bytes;
  }
}
