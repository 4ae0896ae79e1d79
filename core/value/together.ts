// What the strings of a value show when they are read together, and how that changes what each shows alone.
import type { Match, Scanner } from "../detect/types.ts";

/** Strings are known by their number among the leaves of the value. */
export class Together {
  readonly #parts = new Map<number, Match[]>();
  readonly #tableLines = new Set<number>();

  constructor(private readonly scanner: Scanner) {}

  /** Takes the part of a match that lies in one string. */
  addPart(ordinal: number, part: Match): void {
    this.#partsOf(ordinal).push(part);
  }

  /** Takes a line of a table. Plain digits in it are a card only if the table as a whole has given them as a part. */
  addTableLine(ordinal: number): void {
    this.#partsOf(ordinal);
    this.#tableLines.add(ordinal);
  }

  /** Whether a match that a string has by itself does not count. */
  overrules(text: string, ordinal: number, { kind, start, end }: Match): boolean {
    return kind === "credit_card" && this.#tableLines.has(ordinal) && /^\d+$/.test(text.slice(start, end));
  }

  /** All matches of a string in order, unless the other strings say nothing about it. */
  matchesIn(text: string, ordinal: number, context: string | undefined): Match[] | undefined {
    const parts = this.#parts.get(ordinal);
    if (!parts) return undefined;
    // The strings together show where a key ends, which one of them alone may not.
    const isBounded = parts.some(({ kind }) => kind === "private_key");
    return this.scanner.scan(text, context).filter((match) => !this.overrules(text, ordinal, match))
      .map((match) => isBounded ? { ...match, isUnbounded: undefined } : match)
      .concat(parts).sort((a, b) => a.start - b.start);
  }

  #partsOf(ordinal: number): Match[] {
    if (!this.#parts.has(ordinal)) this.#parts.set(ordinal, []);
    return this.#parts.get(ordinal)!;
  }
}
