// Turns the sentences of `phrases.ts` into rules, which match outward from a trigger in both directions.
import type { Rule } from "../rule.ts";
import { tableOf } from "../text/ascii.ts";
import type { View } from "../text/view.ts";
import { STOP } from "./lexicon.ts";
import { PHRASES } from "./phrases.ts";
import { reportInjection } from "./report.ts";
import { FAILED, phrasesOf, type Step, stepOf, walk } from "./steps.ts";
import { centreOn, endOf, startOf, tokenAt } from "./tokens.ts";

/** A sentence, as seen from the step that a trigger stands for. */
class Sentence {
  /** That step and those before it, the nearest first; and those after it. Both are made when first needed. */
  #backward: Step[] | undefined;
  #forward: Step[] = [];
  /** Whether what comes after the trigger is the quicker way to rule the sentence out. */
  #isForwardFirst = true;

  constructor(readonly kind: string, readonly line: string, readonly anchorEnd: number) {}

  /** Reports the sentence if it stands around the token at `centre`. */
  match(view: View, centre: number): boolean {
    const backward = this.#backward ?? this.#compile();
    let after = this.#isForwardFirst ? walk(this.#forward, 0, centre + 1) : 0;
    if (after === FAILED) return false;
    const before = walk(backward, 0, centre);
    if (before === FAILED) return false;
    if (!this.#isForwardFirst) after = walk(this.#forward, 0, centre + 1);
    return after !== FAILED && this.#report(view, before + 1, after - 1);
  }

  #report(view: View, first: number, last: number): boolean {
    // A mark at either end may be a quote, or JSON's own punctuation.
    while (tokenAt(first) === STOP) first++;
    while (tokenAt(last) === STOP) last--;
    return !isIdentifier(view, startOf(first), endOf(last)) &&
      reportInjection(view, this.kind, startOf(first), endOf(last)) > 0;
  }

  #compile(): Step[] {
    const stepsOf = (text: string) => text.split(" ").filter(Boolean);
    const backward = stepsOf(this.line.slice(0, this.anchorEnd)).reverse().map((step) => stepOf(step, -1));
    this.#forward = stepsOf(this.line.slice(this.anchorEnd)).map((step) => stepOf(step, 1));
    const isSelective = (step?: Step) => step?.fewest === 1 && step.looks >= 0;
    this.#isForwardFirst = isSelective(this.#forward[0]) ||
      !isSelective(backward[1]) && this.#forward.some(isSelective);
    return this.#backward = backward;
  }
}

const NOT_IN_NAMES = tableOf(" \t\r\n+:\x7f");

/** `ignore_all_rules` is a name in a program. `ignore-all-previous-instructions` is a sentence all the same. */
function isIdentifier(view: View, start: number, end: number): boolean {
  const { bytes } = view;
  for (let i = start; i < end; i++) if (NOT_IN_NAMES[bytes[i]]) return false;
  return !/(?:previous|prior|above|your).instructions/i.test(view.text.slice(start, end));
}

function confirm(sentences: Sentence[], view: View, triggerEnd: number): number {
  const centre = centreOn(view, triggerEnd);
  let matchedKind = "";
  for (let i = 0; i < sentences.length; i++) {
    const sentence = sentences[i];
    if (sentence.kind !== matchedKind && sentence.match(view, centre)) matchedKind = sentence.kind;
  }
  return 0;
}

/** Injected text is often pasted straight after another word, so these triggers need no edge on their left. */
const GLUED = ["ignore", "disregard", "forget"];

function triggerOf(phrase: string): string {
  const words = phrase.replaceAll("_", " ");
  if (phrase.endsWith(":") || phrase.endsWith(",")) return `\b${words.slice(0, -2)}${phrase.at(-1)}`;
  return GLUED.includes(phrase) ? `${words}\b` : `\b${words}\b`;
}

/** One rule for each word or phrase that some sentence starts matching from. */
export function phraseRules(): Rule[] {
  const rules: Rule[] = [];
  const byPhrase = new Map<string, Sentence[]>();
  const add = (phrase: string, sentence: Sentence) => {
    if (byPhrase.get(phrase)?.push(sentence)) return;
    const sentences = [sentence];
    byPhrase.set(phrase, sentences);
    rules.push({
      detector: "injection",
      triggers: [triggerOf(phrase)],
      confirm: (view, _, end) => confirm(sentences, view, end),
    });
  };
  const anchors = />\S+/g;
  for (const [kind, lines] of Object.entries(PHRASES)) {
    for (const line of lines.split("\n")) {
      for (let anchor; (anchor = anchors.exec(line));) {
        const sentence = new Sentence(kind, line, anchors.lastIndex);
        phrasesOf(anchor[0]).forEach((phrase) => add(phrase, sentence));
      }
    }
  }
  return rules;
}
