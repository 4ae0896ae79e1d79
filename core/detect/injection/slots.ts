// Matches the slots of sentences against the tokens around a trigger.
import { foldWords } from "../text/fold.ts";
import { expand, idOf, MOST_WORDS, STOP } from "./lexicon.ts";
import { refreshTokens, startsLine, tokenAt } from "./tokens.ts";

export type Direction = 1 | -1;
export const FAILED = -1;

const IS_WORD = 1, STARTS_PHRASE = 2;
const JOINER = /[_'-]/;
const MOST_REPEATS = 5;
const NOT_COMPILED = new Uint8Array(MOST_WORDS).fill(STARTS_PHRASE);

/** The words and phrases of a slot, as `phrases.ts` writes it. */
export const phrasesOf = (slot: string): string[] => expand(foldWords(slot.replace(/^[>=!]|[?*]$/g, "")).split("|"));

/** One slot of a sentence, read in one direction. Its words are looked up when a text first gets that far. */
export class Slot {
  readonly fewest: number;
  readonly most: number;
  /** For a slot that only looks: 1 if it must match and -1 if it must not. Otherwise 0. */
  readonly looks: number;
  /** For each word's number: `IS_WORD` if the slot takes it alone, plus `STARTS_PHRASE` if a phrase starts with it. */
  words: Uint8Array = NOT_COMPILED;
  /** By their first word, in the order of travel, the longest first. */
  #phrases = new Map<number, number[][]>();

  constructor(readonly source: string, readonly direction: Direction) {
    const isGap = source[0] === "~";
    this.fewest = isGap || source.endsWith("?") || source.endsWith("*") ? 0 : 1;
    this.most = isGap ? Number(source.slice(1)) : source.endsWith("*") ? MOST_REPEATS : 1;
    this.looks = source[0] === "=" ? 1 : source[0] === "!" ? -1 : 0;
  }

  /** How many tokens the slot takes from `at` on, or 0. */
  take(at: number): number {
    const flags = this.words[tokenAt(at)];
    return flags < STARTS_PHRASE ? flags : this.#takePhrase(at);
  }

  /** Whether one of the slot's phrases starts with the token at `at`. */
  mayTakeMore(at: number): boolean {
    this.take(at);
    return this.words[tokenAt(at)] >= STARTS_PHRASE;
  }

  #takePhrase(at: number): number {
    if (this.words === NOT_COMPILED) {
      this.#compile();
      refreshTokens();
      return this.take(at);
    }
    const token = tokenAt(at);
    const phrases = this.#phrases.get(token)!;
    for (let i = 0; i < phrases.length; i++) {
      const phrase = phrases[i];
      let count = 1;
      while (count < phrase.length && phrase[count] === tokenAt(at + count * this.direction)) count++;
      if (count === phrase.length) return count;
    }
    return this.words[token] & IS_WORD;
  }

  #compile(): void {
    const words = this.words = new Uint8Array(MOST_WORDS);
    if (this.source[0] === "~") {
      words.fill(IS_WORD)[STOP] = 0;
      return;
    }
    for (const text of phrasesOf(this.source)) {
      if (!JOINER.test(text)) {
        words[idOf(text)] |= IS_WORD;
        continue;
      }
      const phrase = text.split(JOINER).map(idOf);
      if (this.direction < 0) phrase.reverse();
      words[phrase[0]] |= STARTS_PHRASE;
      const others = this.#phrases.get(phrase[0]) ?? [];
      this.#phrases.set(phrase[0], [phrase, ...others].sort((a, b) => b.length - a.length));
    }
  }
}

const knownSlots = new Map<string, Slot>();

/** Sentences share their slots, so that each is compiled once. */
export function slotOf(source: string, direction: Direction): Slot {
  let slot = knownSlots.get(direction + source);
  if (!slot) knownSlots.set(direction + source, slot = new Slot(source, direction));
  return slot;
}

/** Whether `slots` could match something that starts with the token at `at`, whatever comes after that token. */
export function mayStartWith(slots: Slot[], at: number): boolean {
  for (const slot of slots) {
    if (slot.looks !== 0) continue;
    slot.take(at);
    if (slot.words[tokenAt(at)] !== 0) return true;
    if (slot.fewest > 0) return false;
  }
  return true;
}

/** Whether a slot that only looks is satisfied at `at`. */
function holds(slot: Slot, at: number): boolean {
  const isThere = slot.take(at) > 0;
  if (isThere === slot.looks > 0) return true;
  // A line break ends a sentence: it stands for `^`, and a word beyond it says nothing about this one.
  return (isThere || slot.words[STOP] !== 0) && startsLine(slot.direction > 0 ? at : at + 1);
}

/** Matches `slots` from `index` on against the tokens from `at` on. Returns the first token left over, or `FAILED`. */
export function walk(slots: Slot[], index: number, at: number): number {
  for (; index < slots.length; index++) {
    const slot = slots[index];
    if (slot.looks !== 0) {
      if (!holds(slot, at)) return FAILED;
    } else if (slot.fewest > 0) {
      const count = slot.take(at);
      if (count === 0) return FAILED;
      at += count * slot.direction;
    } else {
      const next = index + 1 < slots.length ? slots[index + 1] : slot;
      const isNextRequired = next.fewest > 0 && next.looks === 0;
      for (let repeats = 0; repeats < slot.most; repeats++) {
        const count = slot.take(at);
        if (count === 0) break;
        const without = isNextRequired && next.take(at) === 0 ? FAILED : walk(slots, index + 1, at);
        if (without !== FAILED) return without;
        at += count * slot.direction;
      }
    }
  }
  return at;
}
