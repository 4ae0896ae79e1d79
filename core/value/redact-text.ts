import type { Match } from "../detect/types.ts";
import { isEscaped, tokenEnd } from "./json-tokens.ts";

/** A part of a text, and what to put in its place. */
interface Edit {
  start: number;
  end: number;
  marker: string;
}

export const MARKER_PREFIX = "[REDACTED:";

const JSON_START = /^\s*[[{"]/;
const markers = new Map<string, string>();

export function markerOf({ detector, kind }: Match): string {
  const label = detector === "pii" ? kind : detector;
  let marker = markers.get(label);
  if (marker === undefined) markers.set(label, marker = `${MARKER_PREFIX}${label}]`);
  return marker;
}

/** Replaces matches, given in order of `start`, with markers. JSON text stays JSON, and no other byte changes. */
export function redactText(text: string, matches: readonly Match[]): string {
  if (matches.length === 1 && matches[0].end - matches[0].start === text.length && !JSON_START.test(text)) {
    return markerOf(matches[0]);
  }
  const json = JSON_START.test(text) ? redactJson(text, merge(matches)) : undefined;
  if (json !== undefined) return json;
  const output = new Output(text);
  for (const { start, end, marker } of merge(matches)) output.replace(start, end, marker);
  return output.finish();
}

/** A text with parts replaced, from left to right. */
class Output {
  /** How much of the text has been dealt with. */
  done = 0;
  private result = "";
  private readonly parts: string[] = [];

  constructor(private readonly text: string) {}

  replace(start: number, end: number, marker: string): void {
    const quote = marker[0] === '"' ? "" : quoteFor(this.text, start, end);
    this.parts.push(this.text.slice(this.done, start), quote ? quote + marker + quote : marker);
    this.done = end;
    // Joined in batches, since each piece kept apart takes more memory than its text.
    if (this.parts.length > 2048) this.result += this.parts.splice(0).join("");
  }

  finish(): string {
    return this.result + this.parts.join("") + this.text.slice(this.done);
  }
}

/** Overlapping matches become one edit, named for a secret if one is among them, and otherwise for the first. */
function* merge(matches: readonly Match[]): Generator<Edit, undefined> {
  for (let index = 0; index < matches.length;) {
    let named = matches[index];
    const start = named.start;
    let end = named.end;
    for (index++; index < matches.length && matches[index].start < end; index++) {
      end = Math.max(end, matches[index].end);
      if (matches[index].detector === "secret") named = matches[index];
    }
    yield { start, end, marker: markerOf(named) };
  }
}

/** Edits within tokens, splitting no escape. Gives nothing when the text is not made of JSON's tokens. */
function redactJson(text: string, edits: Generator<Edit, undefined>): string | undefined {
  const output = new Output(text);
  let edit = edits.next().value;
  for (let start = 0, end = 0; edit; start = end) {
    end = tokenEnd(text, start);
    if (end === start) return undefined;
    const char = text[start];
    for (; edit && edit.start < end; edit = edits.next().value) {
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

/** The quote that a marker needs in place of a key's number, in JSON that lies within prose or within a JSON string. */
function quoteFor(text: string, start: number, end: number): string {
  const before = text[start - 1];
  if ((before !== ":" && before !== " ") || !/^\d+$/.test(text.slice(start, end))) return "";
  if (!/^\s*(?:[,}]|\\+n)/.test(text.slice(end, end + 64))) return "";
  return /[\w-](\\*")\s?:\s?$/.exec(text.slice(Math.max(0, start - 24), start))?.[1] ?? "";
}
