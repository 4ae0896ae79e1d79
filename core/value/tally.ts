import { type Limits, tooLarge, utf8Length } from "./limits.ts";

/** Counts what a walk has met, and throws once that is past a limit. */
export class Tally {
  /** Text so far: UTF-16 code units, which cost nothing to count, or bytes with `countsBytes`. */
  size = 0;
  #values = 0;

  constructor(readonly limits: Limits, private readonly countsBytes = false) {}

  addValues(count: number): void {
    if ((this.#values += count) > this.limits.max_values) throw tooLarge(this.limits, "max_values");
  }

  addSize(size: number): void {
    if ((this.size += size) > this.limits.max_bytes) throw tooLarge(this.limits, "max_bytes");
  }

  addText(text: string): void {
    this.addSize(this.countsBytes ? utf8Length(text) : text.length);
  }
}
