// The memory store's table of open calls. A `Map` reads the text of other keys to place a new one, which is a twelfth of a
// check's time once thousands are open. An id ends in random digits, so a number made of those can be the key instead.
import type { OpenCall } from "./tables.ts";

/** Small enough for the engine to keep it without a box. */
function numberOf(id: string): number {
  let number = 0;
  for (let index = Math.max(0, id.length - 8); index < id.length; index++) {
    number = number * 31 + id.charCodeAt(index) & 0x3fffffff;
  }
  return number;
}

export class OpenCalls {
  /** By its number or, if another call has that, by its id. */
  readonly #calls = new Map<number | string, OpenCall>();
  #hasClashed = false;

  get size(): number {
    return this.#calls.size;
  }

  #keyOf(id: string): number | string {
    const number = numberOf(id);
    return this.#calls.get(number)?.decision.decision_id === id ? number : id;
  }

  get(id: string): OpenCall | undefined {
    return this.#calls.get(this.#keyOf(id));
  }

  set(id: string, call: OpenCall): void {
    const number = numberOf(id);
    const isFree = !this.#calls.has(number) && !(this.#hasClashed && this.#calls.has(id));
    const key = isFree ? number : this.#keyOf(id);
    this.#hasClashed ||= key === id;
    this.#calls.set(key, call);
  }

  delete(id: string): void {
    this.#calls.delete(this.#keyOf(id));
  }

  *keys(): Iterable<string> {
    for (const { decision } of this.#calls.values()) yield decision.decision_id;
  }
}
