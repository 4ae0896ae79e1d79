import type { Match } from "../detect/types.ts";
import { isEscaped, stringEnd, tokenEnd } from "./json-tokens.ts";

/** A part of a text, and what to put in its place. */
interface Edit {
  start: number;
  end: number;
  text: string;
}

export const MARKER_PREFIX = "[REDACTED:";

const markers = new Map<string, string>();

export function markerOf({ detector, kind }: Match): string {
  const label = detector === "pii" ? kind : detector;
  let marker = markers.get(label);
  if (marker === undefined) markers.set(label, marker = `${MARKER_PREFIX}${label}]`);
  return marker;
}

/** Replaces matches, given in order of `start`, with markers. JSON text stays JSON, and no other byte changes. */
export function redactText(text: string, matches: readonly Match[]): string {
  const merged = merge(matches);
  const edits = (/^\s*[[{"]/.test(text) ? fitToJson(text, merged) : undefined) ?? merged;
  let result = "";
  let copied = 0;
  for (const edit of edits) {
    const quote = quoteFor(text, edit);
    result += text.slice(copied, edit.start) + (quote ? quote + edit.text + quote : edit.text);
    copied = edit.end;
  }
  return result + text.slice(copied);
}

/** Overlapping matches become one edit, named for a secret if one is among them, and otherwise for the first. */
function merge(matches: readonly Match[]): Edit[] {
  const edits: Edit[] = [];
  let last: Edit | undefined;
  for (const match of matches) {
    if (last && match.start < last.end) {
      last.end = Math.max(last.end, match.end);
      if (match.detector === "secret") last.text = markerOf(match);
    } else edits.push(last = { start: match.start, end: match.end, text: markerOf(match) });
  }
  return edits;
}

/** Edits that cross no token's edge and split no escape, or nothing when the text is not made of JSON's tokens. */
function fitToJson(text: string, edits: Edit[]): Edit[] | undefined {
  const fitted: Edit[] = [];
  let next = 0;
  for (let start = 0, end = 0; next < edits.length; start = end) {
    const char = text[start];
    if (char === '"') end = stringEnd(text, start);
    else if (char === ":" || char === "," || char === " ") end = start + 1;
    else end = tokenEnd(text, start);
    if (end === start) return undefined;
    const isNumber = char === "-" || (char >= "0" && char <= "9");
    for (; next < edits.length && edits[next].start < end; next++) {
      const edit = edits[next];
      const last = fitted.at(-1);
      if (char === '"') {
        const from = Math.max(escapeAround(text, edit.start)?.start ?? edit.start, start + 1, last?.end ?? 0);
        const to = Math.min(escapeAround(text, edit.end)?.end ?? edit.end, end - 1);
        if (from === edit.start && to === edit.end) fitted.push(edit);
        else if (from < to) fitted.push({ start: from, end: to, text: edit.text });
      } else if (isNumber) {
        // A number that is no whole value, as in `[415-555-0132]`, shows that this is not JSON.
        if (!/^\s*(?:[,\]}]|$)/.test(text.slice(end, end + 64))) return undefined;
        if (last?.end !== end) fitted.push({ start, end, text: `"${edit.text}"` });
      }
      if (edit.end > end) break;
    }
  }
  return fitted;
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
function quoteFor(text: string, { start, end, text: marker }: Edit): string | undefined {
  const before = text[start - 1];
  if ((before !== ":" && before !== " ") || marker[0] === '"' || !/^\d+$/.test(text.slice(start, end))) return;
  if (!/^\s*(?:[,}]|\\+n)/.test(text.slice(end, end + 64))) return;
  const quote = /[\w-](\\*")\s?:\s?$/.exec(text.slice(Math.max(0, start - 24), start))?.[1];
  return quote;
}
