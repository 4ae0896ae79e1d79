// Text as far as it can be known before a line runs.
import type { Source } from "./language.ts";

/** Stands for a stretch that is known only at run time. Unicode keeps this character for a program's inner use. */
export const GAP = "\uFDD0";
/** Stands between two words that one expansion gives. */
export const BREAK = "\uFDD1";

/** A word, a variable's value, a file's content or a command's output. */
export interface Text {
  text: string;
  sources: readonly Source[];
}

const NO_SOURCES: readonly Source[] = [];

export function literal(text: string): Text {
  return { text, sources: NO_SOURCES };
}

export const EMPTY = literal("");
export const UNKNOWN = literal(GAP);

export function sourcesOf(texts: readonly Text[]): readonly Source[] {
  let all = NO_SOURCES;
  for (const { sources } of texts) if (sources.length > 0) all = [...new Set([...all, ...sources])];
  return all;
}

export function joined(texts: readonly Text[], separator = ""): Text {
  if (texts.length === 1) return texts[0];
  return { text: texts.map(({ text }) => text).join(separator), sources: sourcesOf(texts) };
}

/** Unknown text that is made from these. */
export function derived(texts: readonly Text[]): Text {
  return { text: GAP, sources: sourcesOf(texts) };
}

export function split({ text, sources }: Text, separator: string | RegExp): Text[] {
  return text.split(separator).filter((piece) => piece !== "").map((piece) => ({ text: piece, sources }));
}

/** A table from text that the model wrote. A key may give several names, parted by `|`. */
export function table<Value>(rows: Record<string, Value>): ReadonlyMap<string, Value> {
  return new Map(Object.entries(rows).flatMap(([names, value]) => names.split("|").map((name) => [name, value])));
}
