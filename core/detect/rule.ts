import type { View } from "./text/view.ts";
import type { Detector, Span } from "./types.ts";

/** A way of finding something: cheap triggers that propose a place, and a bounded check that confirms it. */
export interface Rule {
  /** Absent when the rule serves every detector. */
  detector?: Detector;
  /** Whether it finds only categories that are off unless named. */
  isOnRequest?: boolean;
  /**
   * Literal ASCII, or one of the shapes in `automaton.ts`. Letter case is ignored, a digit stands for any digit, a
   * space for any white space, and `\b` at either end for the edge of a word.
   */
  triggers: readonly string[];
  /**
   * Looks at a trigger that lies from `start` to `end`, and reports what it finds to the view. Returns the offset up to
   * which the text is dealt with, or 0: triggers that end there or earlier are skipped, which keeps the work linear.
   * `done` is the greatest offset that it has returned so far.
   */
  confirm(view: View, start: number, end: number, done: number): number;
}

/**
 * A rule that tries a sticky pattern where its trigger starts. What the pattern's first group captures, in a
 * lookbehind, belongs to the match.
 */
export function patternRule(
  detector: Detector,
  kind: string,
  triggers: string[],
  sticky: RegExp,
  report = (view: View, kind: string, start: number, end: number): number =>
    view.reportUpToQuote(detector, kind, start, end),
): Rule {
  return {
    detector,
    triggers,
    confirm(view, start) {
      sticky.lastIndex = start;
      const match = sticky.exec(view.text);
      return match ? report(view, kind, start - (match[1]?.length ?? 0), sticky.lastIndex) : 0;
    },
  };
}

export type Part = RegExp | string;
const sourceOf = (part: Part) => typeof part === "string" ? part : part.source;

/**
 * The source of a pattern that matches any one of `parts`. Long patterns are written in parts, each with its reason.
 */
export const anyOf = (...parts: Part[]): string => `(?:${parts.map(sourceOf).join("|")})`;

/** The source of a pattern that matches `parts` one after another. */
export const join = (...parts: Part[]): string => parts.map(sourceOf).join("");

/** That pattern itself. */
export const pattern = (flags: string, ...parts: Part[]): RegExp => new RegExp(join(...parts), flags);

/** Where a sticky pattern's match at `start` ends, or 0. */
export function matchEnd(sticky: RegExp, text: string, start: number): number {
  sticky.lastIndex = start;
  return sticky.test(text) ? sticky.lastIndex : 0;
}

/** What the last group that takes part has captured, in a sticky pattern with the flag `d`. */
export function capturedAt(sticky: RegExp, text: string, position: number): Span | undefined {
  sticky.lastIndex = position;
  return sticky.exec(text)?.indices?.findLast(Boolean);
}

/** Whether a sticky pattern, which may be only a lookaround, holds at `position`. */
export function holdsAt(sticky: RegExp, text: string, position: number): boolean {
  sticky.lastIndex = position;
  return sticky.test(text);
}

/** `phoneNumber`, `Phone-Number` and `PHONE NUMBER` as `phone_number`. */
export function snakeCase(name: string): string {
  if (/^[a-z_]*$/.test(name)) return name;
  return name.replace(/([a-z\d])(?=[A-Z])|([A-Z])(?=[A-Z][a-z]{2})/g, "$1$2_").toLowerCase().replace(/[^a-z\d]+/g, "_");
}

/** Remembers what `compute` says of recent names, which recur in every row of a result and every call of a tool. */
export function rememberByName<Value>(compute: (name: string) => Value): (name: string) => Value {
  const known = new Map<string, Value>();
  return (name) => {
    let value = known.get(name);
    if (value === undefined) {
      if (known.size === 4096) known.clear();
      // The name is copied, since a slice would keep the whole text that it came from in memory.
      known.set(` ${name}`.slice(1), value = compute(name));
    }
    return value;
  };
}

/** Splits a list that is written as words with white space between them. */
export const list = (words: string): string[] => words.trim().split(/\s+/);
