/** The three families of things that the scanner finds. */
export type Detector = "pii" | "secret" | "injection";

/** One thing found in a text. */
export interface Match {
  detector: Detector;
  /** The PII category, the secret's format, or an injection's `technique/pattern`. */
  kind: string;
  /** UTF-16 offset of the first code unit, in the text as it was given. */
  start: number;
  /** UTF-16 offset just past the last code unit. */
  end: number;
  /** Set when more of it may lie outside the match, so that redacting the match is not enough. */
  isUnbounded?: true;
}

/** What a scanner looks for. */
export interface Selection {
  /** PII categories. */
  pii: readonly string[];
  secrets: boolean;
  /** Injection patterns, each as `technique/pattern`. */
  injection: readonly string[];
}

/** Finds everything of one selection in a single pass. */
export interface Scanner {
  /** Whether what it finds may be split over the parts of a message, which are then also read as one text. */
  joinsParts?: boolean;
  /** The part of it that finds secrets, if any. Those may be split over the items of any list. */
  secrets?: Scanner;
  /** The part that finds personal numbers, if any. A table's heading may stand in another item than they do. */
  numbers?: Scanner;
  /** Matches in order of `start`. `key` is the name of the field that holds `text`, and counts as context. */
  scan(text: string, key?: string): readonly Match[];
  /** Whether a key is mere words, with no match. Such keys recur in every call and row, so it remembers them. */
  isPlainName?(key: string): boolean;
  /** The same matches, handed over as they are found, so that those of a long text need not all be kept. */
  scanEach?(text: string, key: string | undefined, take: (match: Match) => void): void;
  /** What a number is when it stands under `key`, as in `{"phone": 4155550132}`. */
  scanNumber(value: number | bigint, key: string): Match | undefined;
}

/** A named way of attacking a model. */
export interface InjectionPattern {
  technique: string;
  name: string;
  /** From 0 to 1. A policy runs the patterns at or above its threshold. */
  confidence: number;
  description: string;
}

export type Span = [start: number, end: number];
