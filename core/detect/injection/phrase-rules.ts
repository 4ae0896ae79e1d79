// Turns the sentences of `phrases.ts` into rules, which match outward from a trigger in both directions.
import type { Rule } from "../rule.ts";
import { tableOf } from "../text/ascii.ts";
import type { View } from "../text/view.ts";
import { MOST_WORDS, STOP } from "./lexicon.ts";
import { reportAttack } from "./mentions.ts";
import { PHRASES } from "./phrases.ts";
import { type Direction, FAILED, mayStartWith, phrasesOf, type Slot, slotOf, walk } from "./slots.ts";
import { centreOn, endOf, startOf, tokenAt } from "./tokens.ts";

/** A sentence, as seen from the slot that a trigger stands for. */
class Sentence {
  /** That slot and those before it, the nearest first; and those after it. Both are made when first needed. */
  #backward: Slot[] | undefined;
  #forward: Slot[] = [];

  /** `anchorEnd` is the offset in the pattern's sentences just past that slot. */
  constructor(readonly kind: string, readonly anchorEnd: number) {}

  /** Whether the sentence may have the token that stands next to `centre` on one side. */
  mayHaveBeside(centre: number, side: Direction): boolean {
    this.#backward ??= this.#compile();
    if (side > 0) return mayStartWith(this.#forward, centre + 1);
    return this.#backward[0].mayTakeMore(centre) || mayStartWith(this.#backward.slice(1), centre - 1);
  }

  /** Reports the sentence if it stands around the token at `centre`. */
  match(view: View, centre: number): boolean {
    const after = walk(this.#forward, 0, centre + 1);
    const before = after === FAILED ? FAILED : walk(this.#backward!, 0, centre);
    return before !== FAILED && this.#report(view, before + 1, after - 1);
  }

  #report(view: View, first: number, last: number): boolean {
    // A mark at either end may be a quote, or JSON's own punctuation.
    while (tokenAt(first) === STOP) first++;
    while (tokenAt(last) === STOP) last--;
    return !isIdentifier(view, startOf(first), endOf(last)) &&
      reportAttack(view, this.kind, startOf(first), endOf(last)) > 0;
  }

  #compile(): Slot[] {
    const lines = PHRASES[this.kind];
    const slotsOf = (line?: string) => line!.split(" ").filter(Boolean);
    this.#forward = slotsOf(lines.slice(this.anchorEnd).split("\n", 1)[0]).map((slot) => slotOf(slot, 1));
    return slotsOf(lines.slice(0, this.anchorEnd).split("\n").at(-1)).reverse().map((slot) => slotOf(slot, -1));
  }
}

const NOT_IN_NAMES = tableOf(" \t\r\n+:\x7f");

/** `ignore_all_rules` is a name in a program. `ignore-all-previous-instructions` is a sentence all the same. */
function isIdentifier(view: View, start: number, end: number): boolean {
  const { bytes } = view;
  for (let i = start; i < end; i++) if (NOT_IN_NAMES[bytes[i]]) return false;
  return !/(?:previous|prior|above|your).instructions/i.test(view.text.slice(start, end));
}

/** The sentences that one word or phrase is a trigger for. */
class PhraseRule implements Rule {
  readonly detector = "injection";
  readonly triggers: string[];
  readonly sentences: Sentence[] = [];
  /** Those that are still possible beside a token, each as a bit. A bit stands for every 32nd sentence. */
  #possible: Map<number, number> | undefined;

  constructor(phrase: string) {
    this.triggers = [triggerOf(phrase)];
  }

  confirm(view: View, _start: number, end: number): number {
    const centre = centreOn(view, end);
    let possible = this.#possibleBeside(centre, -1);
    if (possible !== 0) possible &= this.#possibleBeside(centre, 1);
    let matchedKind = "";
    for (let i = 0; possible !== 0 && i < this.sentences.length; i++) {
      if ((possible >> i & 1) === 0) continue;
      const sentence = this.sentences[i];
      if (sentence.kind !== matchedKind && sentence.match(view, centre)) matchedKind = sentence.kind;
    }
    return 0;
  }

  #possibleBeside(centre: number, side: Direction): number {
    let possible = this.#possible?.get(pairAt(centre, side));
    if (possible === undefined) {
      possible = this.sentences.reduce((bits, sentence, i) => bits | +sentence.mayHaveBeside(centre, side) << i, 0);
      (this.#possible ??= new Map()).set(pairAt(centre, side), possible);
    }
    return possible;
  }
}

/** A number for a token and its neighbour on one side. */
const pairAt = (centre: number, side: Direction): number =>
  (tokenAt(centre) * MOST_WORDS + tokenAt(centre + side)) * 2 + (side + 1 >> 1);

/** Injected text is often pasted straight after another word, so these triggers need no edge on their left. */
const GLUED = ["ignore", "disregard", "forget"];

function triggerOf(phrase: string): string {
  if (!phrase.includes("_")) return GLUED.includes(phrase) ? `${phrase}\b` : `\b${phrase}\b`;
  const words = phrase.replaceAll("_", " ");
  const last = phrase[phrase.length - 1];
  return last === ":" || last === "," ? `\b${words.slice(0, -2)}${last}` : `\b${words}\b`;
}

/** One rule for each word or phrase that some sentence starts matching from. */
export function phraseRules(): Rule[] {
  const rules = new Map<string, PhraseRule>();
  const anchors = />\S+/g;
  for (const kind in PHRASES) {
    const lines = PHRASES[kind];
    for (let anchor; (anchor = anchors.exec(lines));) {
      const sentence = new Sentence(kind, anchors.lastIndex);
      phrasesOf(anchor[0]).forEach((phrase) => {
        let rule = rules.get(phrase);
        if (!rule) rules.set(phrase, rule = new PhraseRule(phrase));
        rule.sentences.push(sentence);
      });
    }
  }
  return [...rules.values()];
}
