// A password that is known by its name in one place is the same password where it stands again with none, as in the
// trace of a script.
import { holdsAt } from "../detect/rule.ts";
import { GENERIC_SECRETS } from "../detect/scanner.ts";
import { mayBeDrawn } from "../detect/secrets/drawn.ts";
import { escape, readEscape } from "../detect/text/escapes.ts";
import type { Match } from "../detect/types.ts";

/** A shorter value may be there by chance. */
const SHORTEST = 8, LONGEST = 256;
/** So may a number or a few plain words, such as `postgres`, and their markers would give the password away. */
const WORDS = /^(?:[A-Z]?[a-z_.-]{1,19}|[A-Z_]{1,19}|\d+)$/;
/** Each value costs a pass over every string. */
const MOST_VALUES = 32;

/** Walks a value's strings, each with the number of its leaf. */
export type EachString = (take: (text: string, ordinal: number) => void) => void;

/** The letter of an escape, a colour or a short option is no part of the word after it. */
const IN_WORD_BEFORE = /(?<=\w)(?<!\\[nrt]|[\d[]m|\[K| -\w|%\w\w)/y, IN_WORD_AFTER = /-?\w/y;

/** A value as it was found, without its escapes, and as JSON and URLs write that. */
function spellingsOf(value: string): Set<string> {
  let plain = "";
  for (let at = 0; at < value.length; at = escape.end) {
    readEscape(value, at);
    plain += String.fromCharCode(escape.codePoint);
  }
  const spellings = [value, plain].flatMap((each) => [
    each,
    JSON.stringify(each).slice(1, -1),
    encodeURIComponent(each.toWellFormed()),
    new URLSearchParams({ "": each }).toString().slice(1),
  ]);
  return new Set(spellings.filter((each) => each === value || each.length >= SHORTEST && !each.includes(" ")));
}

export class Copies {
  /** How often each value was found, and as what. */
  readonly #values = new Map<string, { kind: string; count: number }>();

  /** Takes a match that was found in `text`. */
  add(text: string, { kind, start, end }: Match): void {
    if (!GENERIC_SECRETS.has(kind) || end - start < SHORTEST || end - start > LONGEST) return;
    const value = text.slice(start, end), known = this.#values.get(value);
    if (known) known.count++;
    else if (this.#values.size < MOST_VALUES && (!WORDS.test(value) || mayBeDrawn(value))) {
      this.#values.set(value, { kind, count: 1 });
    }
  }

  /** Hands over every place of the values that stand in more places than they were found in. */
  find(eachString: EachString, take: (ordinal: number, match: Match) => void): void {
    if (this.#values.size === 0) return;
    const searches = [...this.#values].flatMap(([found, { kind }]) =>
      Array.from(spellingsOf(found), (value) => {
        return { value, kind, count: this.#values.get(value)?.count ?? 0, places: [] as number[][] };
      })
    );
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
