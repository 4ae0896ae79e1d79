import type { Match } from "../detect/types.ts";
import { JsonNumbers } from "./json-numbers.ts";
import { isEscaped, tokenEnd } from "./json-tokens.ts";
import type { Matches } from "./matches.ts";

export const MARKER_WORD = "REDACTED";
export const MARKER_PREFIX = `[${MARKER_WORD}:`;
/** The prefix at each of its three places in a group of base64. */
export const MARKER_IN_BASE64: RegExp = /W1JFREFDVEVEO|tSRURBQ1RFRD|bUkVEQUNURUQ6/;
export const SECRET_MARKER = `${MARKER_PREFIX}secret]`;

const JSON_START = /^\s*[[{"]/;
const markers = new Map<string, string>();

export function markerOf({ detector, kind }: Match): string {
  const label = detector === "pii" ? kind : detector;
  let marker = markers.get(label);
  if (marker === undefined) markers.set(label, marker = `${MARKER_PREFIX}${label}]`);
  return marker;
}

/** Replaces matches, given in order of `start`, with markers. JSON text stays JSON, and no other byte changes. */
export function redactText(text: string, matches: Matches): string {
  const json = JSON_START.test(text) ? redactJson(text, new Edits(matches)) : undefined;
  if (json !== undefined) return json;
  const first = matches.at(0)!;
  if (matches.length === 1 && first.end - first.start === text.length) return markerOf(first);
  const output = new Output(text);
  for (const edit = new Edits(matches); edit.advance();) output.replace(edit.start, edit.end, edit.marker);
  return output.finish();
}

/** A text with parts replaced, from left to right. */
class Output {
  /** How much of the text has been dealt with. */
  done = 0;
  #result = "";
  #batch = "";
  #count = 0;
  readonly #numbers: JsonNumbers;

  constructor(private readonly text: string) {
    this.#numbers = new JsonNumbers(text);
  }

  replace(start: number, end: number, marker: string): void {
    const quote = marker[0] === '"' ? "" : this.#numbers.quoteFor(start, end);
    this.#batch += this.text.slice(this.done, start) + (quote ? quote + marker + quote : marker);
    this.done = end;
    if (++this.#count % 256 > 0) return;
    // Reading a string joins its pieces, each of which takes more memory than its text while it is kept apart.
    this.#batch.charCodeAt(0);
    this.#result += this.#batch;
    this.#batch = "";
  }

  finish(): string {
    return this.#result + this.#batch + this.text.slice(this.done);
  }
}

/** Overlapping matches become one edit, named for a secret if one is among them, and otherwise for the first. */
class Edits {
  /** The present edit: a part of the text, and what to put in its place. */
  start = 0;
  end = 0;
  marker = "";
  #index = 0;
  #upcoming: Match | undefined;

  constructor(private readonly matches: Matches) {
    this.#upcoming = matches.at(0);
  }

  /** Moves to the next edit, and says whether there is one. */
  advance(): boolean {
    let named = this.#upcoming;
    if (named === undefined) return false;
    this.start = named.start;
    this.end = named.end;
    for (;;) {
      const match = this.#upcoming = ++this.#index < this.matches.length ? this.matches.at(this.#index) : undefined;
      if (match === undefined || match.start >= this.end) break;
      this.end = Math.max(this.end, match.end);
      if (match.detector === "secret") named = match;
    }
    this.marker = markerOf(named);
    return true;
  }
}

/** Edits within tokens, splitting no escape. Gives nothing when the text is not made of JSON's tokens. */
function redactJson(text: string, edit: Edits): string | undefined {
  const output = new Output(text);
  let hasEdit = edit.advance();
  for (let start = 0, end = 0; hasEdit; start = end) {
    end = tokenEnd(text, start);
    if (end === start) return undefined;
    const char = text[start];
    for (; hasEdit && edit.start < end; hasEdit = edit.advance()) {
      if (char === '"') {
        const from = Math.max(escapeAround(text, edit.start)?.start ?? edit.start, start + 1, output.done);
        const to = Math.min(escapeAround(text, edit.end)?.end ?? edit.end, end - 1);
        if (from < to) output.replace(from, to, edit.marker);
      } else if (char === "-" || (char >= "0" && char <= "9")) {
        // A number that is no whole value, as in `[415-555-0132]`, shows that this is not JSON.
        if (!/^\s*(?:[,\]}]|$)/.test(text.slice(end, end + 64))) return undefined;
        if (output.done < end) output.replace(start, end, `"${edit.marker}"`);
      }
      if (edit.end > end) break;
    }
  }
  return output.finish();
}

/** The escape that `at` falls inside, if any. */
function escapeAround(text: string, at: number): { start: number; end: number } | undefined {
  for (let start = at - 1; start >= 0 && start > at - 6; start--) {
    if (text[start] !== "\\" || isEscaped(text, start)) continue;
    const end = start + (text[start + 1] === "u" ? 6 : 2);
    return end > at ? { start, end } : undefined;
  }
}
