import type { View } from "./text/view.ts";
import type { Detector } from "./types.ts";

/** A way of finding something: cheap triggers that propose a place, and a bounded check that confirms it. */
export interface Rule {
  /** Absent when the rule serves every detector. */
  detector?: Detector;
  /**
   * Literal ASCII, or one of the shapes in `automaton.ts`. Letter case is ignored, a digit stands for any digit, a space
   * for any white space, and `\b` at either end for the edge of a word.
   */
  triggers: readonly string[];
  /**
   * Looks at a trigger that lies from `start` to `end`, and reports what it finds to the view. Returns the offset up to
   * which the text is dealt with, or 0: triggers that end there or earlier are skipped, which keeps the work linear.
   * `done` is the greatest offset that it has returned so far.
   */
  confirm(view: View, start: number, end: number, done: number): number;
}

/** Where a sticky pattern's match at `start` ends, or 0. */
export function matchEnd(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

/** Whether a sticky pattern, which may be only a lookaround, holds at `position`. */
export function holdsAt(pattern: RegExp, text: string, position: number): boolean {
  pattern.lastIndex = position;
  return pattern.test(text);
}

/** Splits a list that is written as words with white space between them. */
export const list = (words: string): string[] => words.trim().split(/\s+/);
