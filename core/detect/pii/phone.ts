import { anyOf, holdsAt, matchEnd, pattern } from "../rule.ts";
import { isDigit, isLetter, NEWLINE, QUOTE, tableOf } from "../text/ascii.ts";
import type { View } from "../text/view.ts";
import { isAnnounced } from "./context.ts";
import { OTHER_CUE, PHONE_CUE } from "./cues.ts";

export const IN_NUMBER: Uint8Array = tableOf("0123456789 -./()+");

/** Calling codes, with the fewest and the most digits of a whole number that starts with them. */
const CALLING_CODES: [codes: RegExp, fewest: number, most: number][] = [
  [/[17]/y, 11, 11],
  [/2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]/y, 9, 15],
  [/247|29[0789]|376|500|508|597|67[2-9]|68\d|69[0-2]/y, 7, 11],
  [/21[12368]|2[2-6]\d|291|35\d|37\d|38\d|42[013]|50\d|59\d|670|80[08]|85[02356]|87[08]|88[0-368]|9[679]\d/y, 10, 15],
];

/** Those rows by a number's first three characters, filled in as they are met. */
const knownCodes = new Map<number, typeof CALLING_CODES[number] | null>();

function callingCodeAt({ bytes, text }: View, start: number) {
  const digits = bytes[start] << 16 | bytes[start + 1] << 8 | (isDigit(bytes[start + 2]) ? bytes[start + 2] : 0);
  let row = knownCodes.get(digits);
  if (row === undefined) {
    knownCodes.set(
      digits,
      row = CALLING_CODES.find(([codes]) => holdsAt(codes, text, start)) ?? null,
    );
  }
  return row;
}

/** What people type to try a scanner. */
const TRIED_OUT = "1234567";

const ENDS_CLAUSE = tableOf(".,;:)!?");
const EXTENSION = / ?(?:x|ext\.? ?|extension )\d{1,6}\b/iy;
/** What may not follow a number: more of a word, a decimal, a time or its thousands. */
const CONTINUES = /[a-z\d_%]|[.:/-]\d|(?<!\d{4}),\d{3}\b|-(?:[a-f\d]{4}|[a-f\d]{2}\b)/iy;

const INTERNATIONAL = /\(?\+ ?\(?\d{1,15}(?:(?:[.-]|(?<= \d{2,5})\/| - | ?\(|\)[ .-]?| )\d{1,12}){0,7}/y;
/** A sum or an amount: `+1234567.89`, `+12.345678`, `+1.234.567`. `+14680064512 bytes`. `+1.4155550132` is how WHOIS writes a phone. */
const SIGNED_AMOUNT =
  /\+(?: \d+(?![ .-]?\d)|\d{4,}\.\d|\d{1,3}\.\d{1,8}(?![.\d])|\d{4}-\d\d-\d\d\b|\d+ (?:bytes|[mnu]s|rows)\b)/y;
/** A date or a commit in a version: `1.2~+20210314093011`, `1.2+20210314`. */
const BUILD_STAMP = /(?<=~)\+|\+(?:19|20)\d\d[01]\d[0-3]\d(?:[0-2]\d{5})?\b|\+\d+[+~][\da-z]/y;
/** A diff's sign before a row's first cell, which may be an id if it is longer than most phones. */
const ADDED_ROW = /(?<=\n\+[^\n]{1,2000}\n)\+\d{14,15}[,;\t]/y;
/** A number that goes on from a point, or stands among the coordinates of a drawing. */
const IN_FIGURES =
  /(?<=(?:\d|[\d\s"][a-z])\.|\b(?:d|points)=["'][\d\s.,mlhvcsqtaz-]{0,200}|[\d.][mlhvcsqtaz][\d .,-]{0,40}\.\d[\d .,-]{0,40}|\d[mlcsq]-?\d[\d -]{1,60})/iy;
const NORTH_AMERICAN = /(?:(?:00)?1[ .-]?)?(?:\(\d{3}\)[ .-]?\d{3}[ .-]?|\d{3}(?:[ /-]\d{3}-|\.\d{3}\.|-\d{3} ))\d{4}/y;
/** With spaces alone it may be a row of numbers, so it must stand apart and not look like sizes. */
const SPACED_NORTH_AMERICAN = /(?<!\d )(?:1 )?(?!\d\d0 \d\d0)[2-9]\d\d \d{3} (?!1024|2048|4096|\d000)\d{4}(?! \d)/y;
/** Elsewhere, an area code stands in brackets or starts with the trunk prefix 0. */
const NATIONAL = pattern(
  "y",
  /(?<![\da-f]{2} |\d )/,
  anyOf(
    /\((?:0\d{1,4}|\d\d)\) ?\d{3,5}[ -]?\d{3,4}(?:[ -]\d{2,3})?/,
    /(?!01.02.03|(?<=[a-z]-)\d\d\.)0[1-9]([ .-])\d\d(?:\1\d\d){3}/,
    /(?!\d{4} \d{4} \d{4})0[1-9]\d{0,2}[ -]\d{3,4}[ -]\d{3,4}/,
    /0[1-9]\d{1,2} \d{2,3} \d\d \d\d/,
    /0[1-9]\d{3} \d{3} ?\d{3}|01[5-7]\d{1,2}[ /]\d{7,8}/,
    /00[1-9]\d{0,2}(?:(?: \d{2,4}){3,4}| \d{2,4} \d{6,8})/,
  ),
  /(?! \d| [\da-f]{2}\b)/,
);
const ANY_GROUPING =
  /[1-9]\d{9}(?= )|(?:\(\d{1,5}\)[ .-]?)?\d{1,15}(?:(?:[ ./-]| [/-] | ?\(\d{1,4}\) ?)\d{1,10}){0,6}/y;
/** Dates, counts, decimals, addresses and amounts, which are no phones even after a cue. A spreadsheet adds `.0` to one. */
const OTHER_NUMBER = pattern(
  "y",
  anyOf(
    /\d\d?([./-])\d\d?\1(?:19|20)\d\d|(?:19|20)\d\d([./-])\d\d?\2\d\d?|(?:19|20)\d\d ?- ?(?:19|20)\d\d/,
    /\d+ of \d+|(?!\d{7,15}\.0\b)\d+\.\d+|\d{1,3}(?:\.\d{1,3}){3}|[1-9]\d{0,2}[ .]?000[ .]?000/,
  ),
  /(?![.-]?\d)/,
);
/** "To order: …" may be a phone, but "Order #…" is not. */
const REFERENCE_BEFORE =
  /(?<=\b(?:(?:order|invoice|tracking|serial|part|model|sku)(?: ?#| no\.?| number)|(?:customer|account|meeting) id|version|build|firmware):? ?)/iy;
const LABEL_AFTER = /[ -]\(?(?:office|fax|mobile|cell|home|work|phone|tel)\b(?![ _-]?[a-z:])/iy;

function countDigits(bytes: Uint8Array, start: number, end: number): number {
  let count = 0;
  for (let i = start; i < end; i++) count += +isDigit(bytes[i]);
  return count;
}

/** Takes in an extension, and refuses a number that is only the start of something longer. */
function finish(view: View, end: number): number {
  if (!end || view.bytes[end] === QUOTE) return end;
  // Most numbers end a line, a clause or a sentence, which needs no pattern.
  if (view.bytes[end] === NEWLINE || ENDS_CLAUSE[view.bytes[end]] && view.bytes[end + 1] <= QUOTE) return end;
  return matchEnd(EXTENSION, view.text, end) || (holdsAt(CONTINUES, view.text, end) ? 0 : end);
}

/** Drops groups from the end, which belong to whatever follows, until the number has at most `most` digits. */
function finishWithin(view: View, start: number, end: number, fewest: number, most: number): number {
  for (let count = countDigits(view.bytes, start, end); count >= fewest;) {
    const finished = count <= most ? finish(view, end) : 0;
    if (finished) return finished;
    do count -= +isDigit(view.bytes[--end]); while (end > start && view.bytes[end] !== 32);
    if (view.bytes[end - 2] === 32 && !isDigit(view.bytes[end - 1])) end -= 2; // the sign between two numbers
  }
  return 0;
}

/** Where a phone number ends that starts at `start` with a plus sign, or 0. */
export function internationalPhoneEnd(view: View, start: number): number {
  const { text, bytes } = view;
  const end = matchEnd(INTERNATIONAL, text, start);
  if (!end) return 0;
  let first = start + 1;
  while (!isDigit(bytes[first])) first++;
  const lengths = callingCodeAt(view, first);
  const finished = lengths && finishWithin(view, start, end, lengths[1], lengths[2]) ||
    text.startsWith(TRIED_OUT, first) && finishWithin(view, start, end, 10, 12) ||
    isAnnounced(PHONE_CUE, view, start) && finishWithin(view, start, end, 7, 15);
  if (!finished || holdsAt(SIGNED_AMOUNT, text, start) || holdsAt(BUILD_STAMP, text, start)) return 0;
  return holdsAt(ADDED_ROW, text, start) && isAnnounced(OTHER_CUE, view, first) ? 0 : finished;
}

function isInFigures(view: View, start: number): boolean {
  return view.at(start - 1) !== QUOTE && holdsAt(IN_FIGURES, view.text, start);
}

/** Where a phone number ends that is known by its punctuation alone, or 0. `size` is that of its first group. */
export function formattedPhoneEnd(view: View, start: number, size: number): number {
  const { text, bytes } = view;
  const mayBeAmerican = size === 0 || size === 3 || size === 1 && bytes[start] === 49;
  const end = mayBeAmerican ? finish(view, matchEnd(NORTH_AMERICAN, text, start)) : 0;
  const isNational = bytes[start] === 48 || size === 0;
  if (end) return size === 3 && (holdsAt(REFERENCE_BEFORE, text, start) || isInFigures(view, start)) ? 0 : end;
  if (!isNational && !mayBeAmerican) return 0;
  const likely = finish(view, matchEnd(isNational ? NATIONAL : SPACED_NORTH_AMERICAN, text, start));
  if (!likely || countDigits(bytes, start, likely) < (bytes[start] === 40 ? 8 : 10)) return 0;
  return isAnnounced(OTHER_CUE, view, start) || isInFigures(view, start) ? 0 : likely;
}

/** Whether a word follows the digits and separators from `start` on, within the length of a phone number. */
function isBeforeWord(bytes: Uint8Array, start: number): boolean {
  let end = start;
  while (end - start < 24 && IN_NUMBER[bytes[end]]) end++;
  return isLetter(bytes[end]) && !isDigit(bytes[end - 1]);
}

/** Where a phone number in any grouping ends, if it is announced as one or labelled after it; or 0. */
export function namedPhoneEnd(view: View, start: number, isNamedBefore: boolean): number {
  if (!isNamedBefore && !isBeforeWord(view.bytes, start)) return 0;
  const { text } = view;
  const end = matchEnd(ANY_GROUPING, text, start);
  if (!end || !isNamedBefore && !holdsAt(LABEL_AFTER, text, end)) return 0;
  return holdsAt(OTHER_NUMBER, text, start) ? 0 : finishWithin(view, start, end, 7, 15);
}
