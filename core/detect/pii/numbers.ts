// Decides what a number of seven or more digits is: an SSN, a card, a phone or nothing.
import { NUMBER } from "../automaton.ts";
import { holdsAt, matchEnd, type Rule } from "../rule.ts";
import { DASH, DOT, EQUALS, isAlphanumeric, isDigit, isLetter, SLASH, SPACE, tableOf } from "../text/ascii.ts";
import type { View } from "../text/view.ts";
import { groupedCardEnd, isBareCard } from "./card.ts";
import { fieldCues, followsForeignCue, isAnnounced } from "./context.ts";
import { CARD_CUE, isTelling, OTHER_CUE, PHONE_CUE, SSN_CUE } from "./cues.ts";
import { markedName } from "./headings.ts";
import { formattedPhoneEnd, IN_NUMBER, internationalPhoneEnd, namedPhoneEnd } from "./phone.ts";

/** The seventh digit of a number, and the rest of its group, lie within this many characters of its start. */
const LOOK_BACK = 28;
const HEX = tableOf("0123456789abcdefABCDEF");
const OPEN = 40, CLOSE = 41, PLUS = 43, UNDERSCORE = 95;

const SSN =
  /(?<!(?<!(?:ssn|social)[^\n]{0,40})\b(?:part|sku|order|invoice|serial|meeting id|version|build|firmware)(?: no\.?| number)?[ :#]{1,3})\d{3}(?:-\d\d-\d{4}(?![a-z\d]|-\d)|(?<!(?<!\/\d{3})\d ...)([ .])\d\d\1\d{4}(?![a-z\d]|[ .-]\d(?!\d?\/)))/iy;
const LOOSE_SSN = /\d{3}[ .-]?\d\d(?:[ .-]?\d{4}|\d[ .-]\d{3})(?![a-z\d]|(?!\.0\b)[.-]\d)/iy;
/** A diff's sign before an SSN or a card, whose groups are no phone's. */
const ADDED_LINE = /(?<![^\n"])\+(?:\d{3}-\d\d-\d{4}(?![\d-])|\d{4}(?:(?:[ -]\d{4}){3}|[ -]\d{6}[ -]\d{5}))/y;
/** A line of three numbers, perhaps after a label. */
const ROW = /(?:^|")\W{0,8}(?:[a-z]+\W+){0,2}((?:0|[1-9]\d{0,5})(?: (?:0|[1-9]\d{0,5})){2})(?:\W{0,4}$|")/i;
/** An SSN, a phone number or a date, any of which may stand in a person's record. */
const PERSONAL = /^(?:\d{3} \d{2,3} \d{4}|\d\d? \d\d? (?:19|20)\d\d|(?:19|20)\d\d \d\d? \d\d?)$/;
const ROWS_REACH = 160;

/** Whether spaced groups are a row of a table: two of the rows next to it have three numbers of other widths. */
function isRowOfThree({ text, bytes, headings, key }: View, start: number): boolean {
  if (bytes[start + 3] !== SPACE || headings?.hasCue || key && isTelling(key)) return false;
  const above = text.slice(Math.max(0, start - ROWS_REACH), start).split("\n").reverse();
  const below = text.slice(start, start + ROWS_REACH).split("\n");
  if (!ROW.test(above[0] + below[0])) return false;
  // A line that is cut short would seem to have other widths.
  if (start > ROWS_REACH) above.pop();
  if (start + ROWS_REACH < text.length) below.pop();
  let others = 0;
  for (const lines of [above, below]) {
    for (let i = 1, row; i < lines.length && (row = ROW.exec(lines[i])); i++) others += +!PERSONAL.test(row[1]);
  }
  return others >= 2;
}

/** Whether a calling code or an area code, and then a closing bracket, stand at `start`. */
function isInBrackets(bytes: Uint8Array, start: number): boolean {
  let end = start;
  while (end - start < 5 && isDigit(bytes[end])) end++;
  return end > start && bytes[end] === CLOSE;
}

/** Whether a number may start here, rather than go on from a word, a decimal, a range or an id. */
function isStart(view: View, offset: number): boolean {
  const code = view.bytes[offset];
  const before = view.at(offset - 1);
  if (code === OPEN) return isInBrackets(view.bytes, view.bytes[offset + 1] === PLUS ? offset + 2 : offset + 1);
  if (isAlphanumeric(before)) return false;
  if (code === PLUS) return before !== PLUS && before !== CLOSE;
  return isDigit(code) && !((before === DOT || before === DASH) && isDigit(view.at(offset - 2)));
}

function isIsoDate(bytes: Uint8Array, start: number, groupEnd: number): boolean {
  return groupEnd - start === 4 && bytes[groupEnd] === DASH && bytes[start + 7] === DASH && bytes[start] !== 48 &&
    !isDigit(bytes[start + 10]) && bytes[start + 10] !== DASH;
}

/** Where a decimal ends whose fraction is longer than any dotted group of a phone or a card; or 0. */
function decimalEnd(bytes: Uint8Array, point: number): number {
  let end = point + 1;
  while (isDigit(bytes[end])) end++;
  return end - point > 7 ? end : 0;
}

/** Whether the two groups before this one are of its size, as in a table or a dump, and are no finding. */
function isInRow(view: View, start: number, size: number): boolean {
  const { bytes, lastEnd } = view;
  const rowStart = start - 2 * (size + 1);
  if (rowStart < lastEnd || bytes[start + size] !== SPACE) return false;
  for (let i = rowStart; i < start; i++) {
    const isGap = i === rowStart + size || i === start - 1;
    if (isGap ? bytes[i] > SPACE : !HEX[bytes[i]]) return false;
  }
  return !markedName(view, start);
}

/** How many digits the number has that starts with a group of `size`, counting no further than a card's twelve. */
function digitsAhead(bytes: Uint8Array, start: number, size: number): number {
  let count = size;
  for (let i = start + size, gap = 0, brackets = 0; count < 12 && gap < 4 && IN_NUMBER[bytes[i]]; i++) {
    if (isDigit(bytes[i])) count++, gap = 0;
    else if (bytes[i] === PLUS && count > 0 || bytes[i] === OPEN && ++brackets > 2) break;
    else gap++;
  }
  return count;
}

/** Reports the number that starts at `start`. Returns its end, or 0 if it is nothing. */
function classify(view: View, start: number): number {
  const { bytes } = view;
  let end = 0;
  if (bytes[start] === PLUS || bytes[start] === OPEN && bytes[start + 1] === PLUS) {
    if (digitsAhead(bytes, start, 0) < 7 || holdsAt(ADDED_LINE, view.text, start)) return 0;
    return (end = internationalPhoneEnd(view, start)) && view.report("pii", "phone", start, end);
  }

  let groupEnd = start;
  while (isDigit(bytes[groupEnd]) && groupEnd - start < 20) groupEnd++;
  const size = groupEnd - start;
  if (size === 20) return 0;
  const before = view.at(start - 1);
  if (isIsoDate(bytes, start, groupEnd)) return start + 10;
  if (bytes[groupEnd] === DOT && (end = decimalEnd(bytes, groupEnd))) return end;
  const isAreaCode = before === OPEN && size <= 5 && (bytes[groupEnd] === CLOSE || bytes[groupEnd] === OPEN);
  // What follows a plus sign was tried with it, but may be a line of a diff.
  const isCallingCode = before === PLUS && size < 3;
  const digits = isAreaCode || isCallingCode || isInRow(view, start, size) ? 0 : digitsAhead(bytes, start, size);
  if (digits < 7) return 0;
  if (size === 3 && (end = matchEnd(SSN, view.text, start)) && !isRowOfThree(view, start)) {
    return view.report("pii", "ssn", start, end);
  }
  if (size === 4 && digits >= 12 && (end = groupedCardEnd(view, start))) {
    return view.report("pii", "credit_card", start, end);
  }

  const isInName = before === UNDERSCORE || before === DASH && isLetter(view.at(start - 2));
  // Times in milliseconds and finer start with a 1, and cards that do have fifteen digits.
  if (size >= 12 && (bytes[start] !== 49 || size === 15)) {
    const after = bytes[groupEnd];
    const goesOn = isLetter(after) || (after === DOT || after === DASH) && isAlphanumeric(bytes[groupEnd + 1]);
    // A card that is called one may touch a sentence's stop or a dash, and a spreadsheet adds `.0`.
    const isApart = !goesOn && before !== DOT && !isInName;
    const mayTouch = before !== UNDERSCORE && (!goesOn || holdsAt(/\.(?:0\b|[A-Z][a-z])/y, view.text, groupEnd));
    if (isBareCard(view, start, groupEnd) && (isApart || mayTouch && isAnnounced(CARD_CUE, view, start))) {
      return view.report("pii", "credit_card", start, groupEnd);
    }
  }
  if (before === UNDERSCORE || before === SLASH && size > 5) return 0;
  if (size <= 5 && digits >= 8 && (end = formattedPhoneEnd(view, start, size))) {
    return view.report("pii", "phone", start, end);
  }
  return startsRun(view, start) ? classifyByCue(view, start, digits) : 0;
}

/** Whether a group is a cell or the first of its run, which is the only one that a cue can speak of. */
function startsRun(view: View, start: number): boolean {
  const before = view.at(start - 1);
  const gap = before === SPACE && view.at(start - 2) === SPACE ? 3 : 2;
  return !IN_NUMBER[before] || !isDigit(view.at(start - gap)) && view.at(start - 2) !== CLOSE ||
    markedName(view, start) !== undefined;
}

function classifyByCue(view: View, start: number, digits: number): number {
  const field = fieldCues(view, start, view.headings?.hasCue === true);
  // Lock files are full of `size = 4700209`.
  if (field[0] === OTHER_CUE && view.at(start - 2) === EQUALS) return 0;
  const ssnEnd = digits >= 9 && isAnnounced(SSN_CUE, view, start, field) ? matchEnd(LOOSE_SSN, view.text, start) : 0;
  if (ssnEnd) return view.report("pii", "ssn", start, ssnEnd);
  const phoneEnd = namedPhoneEnd(
    view,
    start,
    isAnnounced(PHONE_CUE, view, start, field) || followsForeignCue(view, start),
  );
  return phoneEnd && view.report("pii", "phone", start, phoneEnd);
}

export const NUMBER_RULE: Rule = {
  detector: "pii",
  triggers: [NUMBER],
  confirm(view, _start, end, done) {
    const earliest = Math.max(done, end - LOOK_BACK);
    let start = end;
    while (start > earliest && IN_NUMBER[view.bytes[start - 1]]) start--;
    // Numbers stand side by side, as in `2024-05-18 415-555-0132`, so each group may be the start of one.
    while (start < end) {
      const reached = isStart(view, start) ? classify(view, start) : 0;
      if (reached) start = reached;
      else if (isDigit(view.bytes[start++])) { while (isDigit(view.bytes[start])) start++; }
    }
    return start;
  },
};
