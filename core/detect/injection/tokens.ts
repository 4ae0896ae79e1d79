// The words and marks on either side of a trigger, read only as far as a pattern asks.
import { matchEnd, pattern } from "../rule.ts";
import {
  APOSTROPHE,
  COLON,
  COMMA,
  DOT,
  isAlphanumeric,
  isDigit,
  NEWLINE,
  QUOTE,
  SPACE,
  tableOf,
} from "../text/ascii.ts";
import type { FoldedText } from "../text/folded-text.ts";
import { LINE_PREFIX } from "../text/lines.ts";
import { COLON_TOKEN, COMMA_TOKEN, gluedWordStart, lookUp, STOP, UNKNOWN } from "./lexicon.ts";

/** No pattern reaches this many tokens from its trigger. */
const REACH = 64;
const CAPACITY = 1024;

const ids = new Uint16Array(CAPACITY);
const starts = new Int32Array(CAPACITY);
const ends = new Int32Array(CAPACITY);

/** The tokens from `first` to `last` have been read, from that version of `view`. */
const read = { version: -1, first: 0, last: 0 };
let view: FoldedText;

/** What may stand between the words of a sentence: white space, emphasis, joiners and symbols. */
const GAP = tableOf(" \t\r\n\v\f*_~'`+-&\\\x7f");
/** After a quote, these show that it closes a string of JSON. No match may cross that. */
const AFTER_STRING = tableOf(",:]}");
const BAR = 124;

/** What starts each line of a comment or of a quoted mail. */
const QUOTING = tableOf("/#>");
const LONGEST_PREFIX = 12;

/** What a tool puts before each line, such as its number or its time, is no word. */
const LABEL_AHEAD = pattern("y", LINE_PREFIX);
const LONGEST_LABEL = 208;
const LABEL_BEHIND = pattern("y", `(?<=(?:^|[\\n"])(${LINE_PREFIX}))`);

/** Where the label ends of the line at `start`, or else `start`. Its first word has a digit, or stands before a bar. */
function afterLabel(start: number): number {
  const { bytes, length } = view;
  let i = start;
  while (i < length && bytes[i] === SPACE) i++;
  while (bytes[i] > SPACE && !isDigit(bytes[i]) && i - start < LONGEST_LABEL) i++;
  while (i < length && bytes[i] === SPACE) i++;
  return (isDigit(bytes[i]) || bytes[i] === BAR) && matchEnd(LABEL_AHEAD, view.text, start) || start;
}

/** Where the label of a line starts whose last word or mark ends at `end`, or else `end`. */
function beforeLabel(end: number): number {
  const last = view.bytes[end - 1];
  if (last !== BAR && !isDigit(last) && !isDigit(view.bytes[end - 2])) return end;
  const labelEnd = LABEL_BEHIND.lastIndex = isAlphanumeric(last) ? end + 1 : end;
  const label = LABEL_BEHIND.exec(view.text)?.[1];
  return label ? labelEnd - label.length : end;
}

function isInLinePrefix(bytes: Uint8Array, offset: number): boolean {
  for (let i = offset - 1; i >= 0 && offset - i < LONGEST_PREFIX; i--) {
    if (bytes[i] === NEWLINE) return true;
    if (bytes[i] > SPACE && !QUOTING[bytes[i]]) break;
  }
  return false;
}

function isGap(bytes: Uint8Array, offset: number): boolean {
  const code = bytes[offset];
  if (code !== QUOTE) return GAP[code] === 1 || QUOTING[code] === 1 && isInLinePrefix(bytes, offset);
  do offset++; while (offset < view.length && bytes[offset] <= SPACE);
  return offset < view.length && AFTER_STRING[bytes[offset]] === 0;
}

function identify(bytes: Uint8Array, start: number, end: number): number {
  const code = start < end ? bytes[start] : DOT;
  if (isAlphanumeric(code)) return lookUp(bytes, start, end);
  if (code === COMMA) return COMMA_TOKEN;
  if (code === COLON) return COLON_TOKEN;
  // The dot in a host name or a file name ends no sentence.
  const isInName = code === DOT && start > 0 && start < end && isAlphanumeric(bytes[start - 1]) && bytes[end] >= 97;
  return isInName ? UNKNOWN : STOP;
}

/** An empty token is the edge of the text. */
function store(index: number, start: number, end: number): void {
  starts[index] = start;
  ends[index] = end;
  ids[index] = identify(view.bytes, start, end);
}

function readForward(): void {
  const { bytes, length } = view;
  let start = ends[read.last];
  while (start < length && isGap(bytes, start)) {
    if (bytes[start++] === NEWLINE) start = afterLabel(start);
  }
  let end = Math.min(start + 1, length);
  if (isAlphanumeric(bytes[start])) { while (isAlphanumeric(bytes[end])) end++; }
  store(++read.last, start, end);
}

function readBackward(): void {
  const { bytes } = view;
  let end = starts[read.first];
  // What a word is glued to is another sentence.
  const isGlued = end > 0 && isAlphanumeric(bytes[end - 1]) && isAlphanumeric(bytes[end]);
  for (let gapStart = -1; end !== gapStart; end = beforeLabel(end)) {
    while (end > 0 && isGap(bytes, end - 1)) end--;
    gapStart = end;
  }
  if (isGlued || end === 0) store(--read.first, end, end);
  else storeEndingAt(--read.first, end);
}

function storeEndingAt(index: number, end: number): void {
  const { bytes } = view;
  let start = end - 1;
  if (isAlphanumeric(bytes[start])) { while (start > 0 && isAlphanumeric(bytes[start - 1])) start--; }
  store(index, start, end);
  const glued = ids[index] === UNKNOWN ? gluedWordStart(bytes, start, end) : 0;
  if (glued) store(index, glued, end);
}

/** The index of the token that ends at `end`. What was read for a trigger close by is kept. */
export function centreOn(text: FoldedText, end: number): number {
  if (view === text && read.version === text.version && read.last < CAPACITY - REACH * 2) {
    for (let words = 0; words < 2 && ends[read.last] < end && end - ends[read.last] < 32; words++) readForward();
    let index = read.last;
    while (index > read.first && ends[index - 1] >= end) index--;
    if (index >= REACH && ends[index] === end && ids[index] !== UNKNOWN) return index;
  }
  view = text;
  read.version = text.version;
  read.first = read.last = REACH;
  storeEndingAt(REACH, end);
  return REACH;
}

/** Looks the tokens up again, after the lexicon has grown. */
export function refreshTokens(): void {
  for (let i = read.first; i <= read.last; i++) if (ids[i] === UNKNOWN) store(i, starts[i], ends[i]);
}

export function tokenAt(index: number): number {
  if (index > read.last || index < read.first) readTo(index);
  return ids[index];
}

function readTo(index: number): void {
  while (index > read.last) readForward();
  while (index < read.first) readBackward();
}

export const startOf = (index: number): number => starts[index];
export const endOf = (index: number): number => ends[index];

/** Whether a line break or a quotation mark lies between a token and the one before it. Both must have been read. */
export function startsLine(index: number): boolean {
  const { bytes } = view;
  const isOneMark = starts[index] - ends[index - 1] === 1;
  for (let i = ends[index - 1]; i < starts[index]; i++) {
    if (bytes[i] === NEWLINE || bytes[i] === QUOTE || bytes[i] === APOSTROPHE && !isOneMark) return true;
  }
  return false;
}
