// A password that is known by its name in one place is the same password where it stands again with none, as in the
// trace of a script.
import { holdsAt } from "../detect/rule.ts";
import { GENERIC_SECRETS } from "../detect/scanner.ts";
import type { Match } from "../detect/types.ts";

/** A shorter value may be there by chance. */
const SHORTEST = 8, LONGEST = 256;
/** So may a number or plain words, such as `postgres`, and their markers would give the password away. */
const WORDS = /^[A-Z]?[a-z_.-]+$|^[A-Z_]+$|^\d+$/;
/** Each value costs a pass over every string. */
const MOST_VALUES = 32;

/** Walks a value's strings, each with the number of its leaf. */
export type EachString = (take: (text: string, ordinal: number) => void) => void;

/** The letter of an escape, a colour or a short option is no part of the word after it. */
const IN_WORD_BEFORE = /(?<=\w)(?<!\\[nrt]|[\d[]m| -\w|%\w\w)/y, IN_WORD_AFTER = /-?\w/y;

export class Copies {
  /** How often each value was found, and as what. */
  readonly #values = new Map<string, { kind: string; count: number }>();

  /** Takes a match that was found in `text`. */
  add(text: string, { kind, start, end }: Match): void {
    if (!GENERIC_SECRETS.has(kind) || end - start < SHORTEST || end - start > LONGEST) return;
    const value = text.slice(start, end), known = this.#values.get(value);
    if (known) known.count++;
    else if (this.#values.size < MOST_VALUES && !WORDS.test(value)) this.#values.set(value, { kind, count: 1 });
  }

  /** Hands over every place of the values that stand in more places than they were found in. */
  find(eachString: EachString, take: (ordinal: number, match: Match) => void): void {
    if (this.#values.size === 0) return;
    const searches = Array.from(this.#values, ([value, known]) => ({ value, ...known, places: [] as number[][] }));
    eachString((text, ordinal) => {
      for (const { value, places } of text.length < SHORTEST ? [] : searches) {
        for (let start = 0; (start = text.indexOf(value, start)) >= 0; start += value.length) {
          const isInWord = holdsAt(IN_WORD_BEFORE, text, start) || holdsAt(IN_WORD_AFTER, text, start + value.length);
          if (!isInWord) places.push([ordinal, start]);
        }
      }
    });
    for (const { value, kind, count, places } of searches) {
      if (places.length <= count) continue;
      for (const [ordinal, start] of places) {
        take(ordinal, { detector: "secret", kind, start, end: start + value.length });
      }
    }
  }
}
