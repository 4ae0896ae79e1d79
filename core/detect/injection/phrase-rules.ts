// Turns the sentences of `phrases.ts` into rules, which match outward from a trigger in both directions.
import type { Rule } from "../rule.ts";
import { SPACE } from "../text/ascii.ts";
import type { View } from "../text/view.ts";
import { expand, idOf, loadLexicon, STOP } from "./lexicon.ts";
import { PHRASES } from "./phrases.ts";
import { reportInjection } from "./report.ts";
import { CENTRE, centreOn, ends, starts, startsLine, tokenAt } from "./tokens.ts";

type Direction = 1 | -1;

interface Step {
  /** For each word's number: `IS_WORD` if the step takes it alone, plus `STARTS_PHRASE` if a phrase starts with it. */
  words: Uint8Array;
  /** In the order of travel, the longest first. */
  phrases: number[][];
  fewest: number;
  most: number;
  /** For a step that only looks: 1 if it must match and -1 if it must not. Otherwise 0. */
  looks: number;
}

/** A sentence, and the step of it that a trigger stands for. Its steps are compiled when first needed. */
interface Sentence {
  kind: string;
  steps: string[];
  anchor: number;
  backward: Step[] | undefined;
  forward: Step[] | undefined;
}

const IS_WORD = 1, STARTS_PHRASE = 2;
const FAILED = -1000;
const MOST_REPEATS = 5;
/** Injected text is often pasted straight after another word, so these triggers need no edge on their left. */
const GLUED = new Set(["ignore", "disregard", "forget"]);

const alternativesOf = (step: string) => step.replace(/^[>=!]|[?*]$/g, "").split("|").flatMap(expand);

const compiledSteps = new Map<string, Step>();

function compileStep(source: string, direction: Direction): Step {
  let step = compiledSteps.get(direction + source);
  if (step) return step;
  const words = new Uint8Array(loadLexicon());
  const looks = source[0] === "=" ? 1 : source[0] === "!" ? -1 : 0;
  const most = source[0] === "~" ? Number(source.slice(1)) : source.endsWith("*") ? MOST_REPEATS : 1;
  step = { words, phrases: [], fewest: /^~|[?*]$/.test(source) ? 0 : 1, most, looks };
  if (source[0] === "~") words.fill(IS_WORD)[STOP] = 0;
  else {
    for (const alternative of alternativesOf(source)) {
      const phrase = alternative.split(/[_']/).map(idOf);
      if (direction < 0) phrase.reverse();
      words[phrase[0]] |= phrase.length > 1 ? STARTS_PHRASE : IS_WORD;
      if (phrase.length > 1) step.phrases.push(phrase);
    }
    step.phrases.sort((a, b) => b.length - a.length);
  }
  compiledSteps.set(direction + source, step);
  return step;
}

/** How many tokens a step takes from `at` on, or 0. */
function take({ words, phrases }: Step, at: number, direction: Direction): number {
  const token = tokenAt(at);
  if (words[token] & STARTS_PHRASE) {
    for (let i = 0; i < phrases.length; i++) {
      const phrase = phrases[i];
      if (phrase[0] !== token) continue;
      let count = 1;
      while (count < phrase.length && phrase[count] === tokenAt(at + count * direction)) count++;
      if (count === phrase.length) return count;
    }
  }
  return words[token] & IS_WORD;
}

/** Matches `steps` from `index` on against the tokens from `at` on. Returns the first token left over, or `FAILED`. */
function walk(steps: Step[], index: number, at: number, direction: Direction): number {
  for (; index < steps.length; index++) {
    const step = steps[index];
    if (step.looks !== 0) {
      const isThere = take(step, at, direction) > 0;
      const isAtEdge = (isThere ? step.looks < 0 : step.words[STOP] !== 0) && startsLine(direction > 0 ? at : at + 1);
      // A line break ends a sentence: it stands for `^`, and a word beyond it says nothing about this one.
      if (!isAtEdge && isThere !== step.looks > 0) return FAILED;
    } else if (step.fewest > 0) {
      const count = take(step, at, direction);
      if (count === 0) return FAILED;
      at += count * direction;
    } else {
      for (let repeats = 0; repeats < step.most; repeats++) {
        const count = take(step, at, direction);
        if (count === 0) break;
        const without = walk(steps, index + 1, at, direction);
        if (without !== FAILED) return without;
        at += count * direction;
      }
    }
  }
  return at;
}

/** `ignore_all_rules` is a name in a program. `ignore-all-previous-instructions` is a sentence all the same. */
function isIdentifier(view: View, start: number, end: number): boolean {
  for (let i = start; i < end; i++) {
    if (view.bytes[i] <= SPACE || view.bytes[i] === 43 || view.bytes[i] === 0x7f) return false;
  }
  return !/(?:previous|prior|above|your).instructions/i.test(view.text.slice(start, end));
}

function confirm(sentences: Sentence[], view: View, triggerEnd: number): number {
  loadLexicon();
  centreOn(view.bytes, view.length, triggerEnd);
  let matchedKind = "";
  for (let i = 0; i < sentences.length; i++) {
    const sentence = sentences[i];
    const { kind, steps, anchor } = sentence;
    if (kind === matchedKind) continue;
    sentence.forward ??= compile(steps.slice(anchor + 1), 1);
    const after = walk(sentence.forward, 0, CENTRE + 1, 1);
    if (after === FAILED) continue;
    sentence.backward ??= compile(steps.slice(0, anchor + 1).reverse(), -1);
    const before = walk(sentence.backward, 0, CENTRE, -1);
    if (before === FAILED) continue;

    let first = before + 1, last = after - 1;
    // A mark at either end may be a quote, or JSON's own punctuation.
    while (tokenAt(first) === STOP) first++;
    while (tokenAt(last) === STOP) last--;
    if (isIdentifier(view, starts[first], ends[last])) continue;
    reportInjection(view, kind, starts[first], ends[last]);
    matchedKind = kind;
  }
  return 0;
}

function compile(steps: string[], direction: Direction): Step[] {
  return steps.map((step) => compileStep(step, direction));
}

function triggerOf(phrase: string): string {
  const text = phrase.replace(/_(?=[,:])/g, "").replaceAll("_", " ");
  return `${GLUED.has(text) ? "" : "\b"}${text}${/\w$/.test(text) ? "\b" : ""}`;
}

/** One rule for each word or phrase that some sentence starts matching from. */
export function phraseRules(): Rule[] {
  const byPhrase = new Map<string, Sentence[]>();
  for (const [technique, patterns] of Object.entries(PHRASES)) {
    for (const [name, lines] of Object.entries(patterns)) {
      const kind = `${technique}/${name}`;
      for (const line of lines.trim().split("\n")) {
        const steps = line.trim().split(" ");
        steps.forEach((step, anchor) => {
          if (step[0] !== ">") return;
          const sentence = { kind, steps, anchor, backward: undefined, forward: undefined };
          for (const phrase of alternativesOf(step)) {
            byPhrase.get(phrase)?.push(sentence) ?? byPhrase.set(phrase, [sentence]);
          }
        });
      }
    }
  }
  return Array.from(byPhrase, ([phrase, sentences]) => ({
    detector: "injection",
    triggers: [triggerOf(phrase)],
    confirm: (view, _start, end) => confirm(sentences, view, end),
  }));
}
