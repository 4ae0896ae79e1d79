import assert from "node:assert/strict";
import { scan } from "../../../core/detect/scanner.ts";
import type { Match } from "../../../core/detect/types.ts";

export const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
export const DIGITS = "0123456789";
export const B62 = LETTERS + DIGITS;
export const HEX = "0123456789abcdef";

let seed = 1;

/** Random characters, the same in every run. Keys are built with it so that none stands in the repository. */
export function random(length: number, alphabet = B62): string {
  return Array.from({ length }, () => alphabet[(seed = seed * 48271 % 0x7fffffff) % alphabet.length]).join("");
}

/** Each match as `kind: text`. */
export const found = (text: string, matches: readonly Match[] = scan(text)) =>
  matches.map(({ kind, start, end }) => `${kind}: ${text.slice(start, end)}`);

export function redact(text: string): string {
  let result = "";
  let position = 0;
  for (const { detector, kind, start, end } of scan(text)) {
    if (start >= position) result += `${text.slice(position, start)}[REDACTED:${detector === "pii" ? kind : detector}]`;
    position = Math.max(position, end);
  }
  return result + text.slice(position);
}

/** Each text marks what must be found of `kind`, and nothing else may be, with «». All failures are shown together. */
export function assertFinds(kind: string, texts: string[]): void {
  const wrong = texts.flatMap((marked) => {
    const text = marked.replace(/[«»]/g, "");
    const expected = Array.from(marked.matchAll(/«(.*?)»/gs), ([, part]) => `${kind}: ${part}`);
    return String(found(text)) === String(expected)
      ? []
      : `${JSON.stringify(marked)} gave ${JSON.stringify(found(text))}`;
  });
  assert.ok(wrong.length === 0, `\n${wrong.join("\n")}`);
}

export const assertClean = (texts: string[]) => assertFinds("", texts);
