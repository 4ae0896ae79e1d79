// The words and marks on either side of a trigger, read only as far as a pattern asks.
import { isAlphanumeric, NEWLINE, QUOTE, SPACE, tableOf } from "../text/ascii.ts";
import { COLON, COMMA, gluedWordStart, lookUp, STOP, UNKNOWN } from "./lexicon.ts";

/** The index of the token in which the trigger ends. No pattern reaches further than this from it. */
export const CENTRE = 48;

const ids = new Uint16Array(CENTRE * 2 + 1);
export const starts: Int32Array = new Int32Array(ids.length);
export const ends: Int32Array = new Int32Array(ids.length);

/** What may stand between the words of a sentence: white space, emphasis, joiners and symbols. */
const GAP = tableOf(" \t\r\n\v\f*_~'`+-&\\\x7f");
/** After a quote, these show that it closes a string of JSON. No match may cross that. */
const AFTER_STRING = tableOf(",:]}");
const DOT = 46;

let bytes: Uint8Array = new Uint8Array();
let length = 0;
let first = 0;
let last = 0;

/** Whether the quote at `offset` ends a JSON string, rather than marking a word. */
export function closesString(text: Uint8Array, offset: number, limit: number): boolean {
  do offset++; while (offset < limit && text[offset] <= SPACE);
  return offset >= limit || AFTER_STRING[text[offset]] === 1;
}

function isGap(offset: number): boolean {
  const code = bytes[offset];
  if (code === QUOTE) return !closesString(bytes, offset, length);
  return GAP[code] === 1;
}

function store(index: number, start: number, end: number): void {
  const code = bytes[start];
  starts[index] = start;
  ends[index] = end;
  if (isAlphanumeric(code)) ids[index] = lookUp(bytes, start, end);
  else if (code === 44) ids[index] = COMMA;
  else if (code === 58) ids[index] = COLON;
  // The dot in a host name, a file name or a decimal ends no sentence.
  else if (code === DOT && start > 0 && isAlphanumeric(bytes[start - 1]) && bytes[end] >= 97 && bytes[end] <= 122) {
    ids[index] = UNKNOWN;
  } else ids[index] = STOP;
}

function storeEdge(index: number, offset: number): void {
  starts[index] = ends[index] = offset;
  ids[index] = STOP;
}

function readForward(): void {
  let start = ends[last++];
  while (start < length && isGap(start)) start++;
  if (start >= length) return storeEdge(last, length);
  let end = start + 1;
  if (isAlphanumeric(bytes[start])) { while (isAlphanumeric(bytes[end])) end++; }
  store(last, start, end);
}

function readBackward(): void {
  let end = starts[first--];
  // What a word is glued to is another sentence.
  if (end > 0 && isAlphanumeric(bytes[end - 1]) && isAlphanumeric(bytes[end])) return storeEdge(first, end);
  while (end > 0 && isGap(end - 1)) end--;
  if (end === 0) return storeEdge(first, 0);
  storeEndingAt(first, end);
}

function storeEndingAt(index: number, end: number): void {
  let start = end - 1;
  if (isAlphanumeric(bytes[start])) { while (start > 0 && isAlphanumeric(bytes[start - 1])) start--; }
  store(index, start, end);
  const glued = ids[index] === UNKNOWN ? gluedWordStart(bytes, start, end) : 0;
  if (glued) store(index, glued, end);
}

/** Starts afresh, at the token that ends at `end`. */
export function centreOn(text: Uint8Array, textLength: number, end: number): void {
  bytes = text;
  length = textLength;
  first = last = CENTRE;
  storeEndingAt(CENTRE, end);
}

export function tokenAt(index: number): number {
  if (index < 0 || index >= ids.length) return STOP;
  while (index > last) readForward();
  while (index < first) readBackward();
  return ids[index];
}

/** Whether a line break or a quote lies between a token and the one before it. Both must have been read. */
export function startsLine(index: number): boolean {
  if (index <= 0 || index >= ids.length) return true;
  for (let i = ends[index - 1]; i < starts[index]; i++) {
    const code = bytes[i];
    if (
      code === NEWLINE || code === QUOTE ||
      code === 39 && i > 0 && !(isAlphanumeric(bytes[i - 1]) && isAlphanumeric(bytes[i + 1]))
    ) return true;
  }
  return false;
}
