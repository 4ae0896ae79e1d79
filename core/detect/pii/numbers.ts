// Decides what a number of seven or more digits is: an SSN, a card, a phone or nothing.
import { NUMBER } from "../automaton.ts";
import { matchEnd, type Rule } from "../rule.ts";
import { isAlphanumeric, isDigit, isLetter, SPACE, tableOf } from "../text/ascii.ts";
import type { View } from "../text/view.ts";
import { groupedCardEnd, isBareCard } from "./card.ts";
import { isAnnounced, keyOf, SSN_CUE } from "./context.ts";
import { announcedPhoneEnd, formattedPhoneEnd, internationalPhoneEnd } from "./phone.ts";

const IN_NUMBER = tableOf("0123456789 -./()+");
/** The seventh digit of a number, and the rest of its group, lie within this many characters of its start. */
const LOOK_BACK = 28;
const OPEN = 40, CLOSE = 41, PLUS = 43, DASH = 45, DOT = 46, SLASH = 47, UNDERSCORE = 95;

const SSN = /\d{3}(?:-\d\d-\d{4}(?![a-z\d]|-\d)|(?<!\d ...)([ .])\d\d\1\d{4}(?![a-z\d]|[ .-]\d))/iy;
const LOOSE_SSN = /\d{3}[ .-]?\d\d[ .-]?\d{4}(?![a-z\d]|[.-]\d)/iy;

/** Whether a number may start here, rather than go on from a word, a decimal, a range or an id. */
function isStart(view: View, offset: number): boolean {
  const code = view.bytes[offset];
  const before = view.at(offset - 1);
  if (code === OPEN) return isDigit(view.bytes[offset + 1]);
  if (isAlphanumeric(before)) return false;
  if (code === PLUS) return before !== PLUS && before !== CLOSE;
  return isDigit(code) && !((before === DOT || before === DASH) && isDigit(view.at(offset - 2)));
}

function isIsoDate(bytes: Uint8Array, start: number, groupEnd: number): boolean {
  return groupEnd - start === 4 && bytes[groupEnd] === DASH && bytes[start + 7] === DASH && bytes[start] !== 48 &&
    !isDigit(bytes[start + 10]) && bytes[start + 10] !== DASH;
}

/** Reports the number that starts at `start`. Returns its end, or 0 if it is nothing. */
function classify(view: View, start: number, isFirst: boolean): number {
  const { bytes } = view;
  let end = 0;
  if (bytes[start] === PLUS) {
    return (end = internationalPhoneEnd(view, start)) && view.report("pii", "phone", start, end);
  }

  let groupEnd = start;
  while (isDigit(bytes[groupEnd]) && groupEnd - start < 20) groupEnd++;
  const size = groupEnd - start;
  if (size === 20) return 0;
  if (isIsoDate(bytes, start, groupEnd)) return start + 10;
  if (size === 3 && (end = matchEnd(SSN, view.text, start))) return view.report("pii", "ssn", start, end);
  if (size === 4 && (end = groupedCardEnd(view, start))) return view.report("pii", "credit_card", start, end);

  const before = view.at(start - 1);
  const isInName = before === UNDERSCORE || before === DASH && isLetter(view.at(start - 2));
  if (size >= 12) {
    const after = bytes[groupEnd];
    const goesOn = isLetter(after) || (after === DOT || after === DASH) && isAlphanumeric(bytes[groupEnd + 1]);
    if (!goesOn && before !== DOT && !isInName && isBareCard(view, start, groupEnd)) {
      return view.report("pii", "credit_card", start, groupEnd);
    }
  }
  if (before === UNDERSCORE || before === SLASH && size > 5) return 0;
  if (size <= 5 && (end = formattedPhoneEnd(view, start))) return view.report("pii", "phone", start, end);
  if (!isFirst) return 0;

  const key = keyOf(view, start);
  if ((end = matchEnd(LOOSE_SSN, view.text, start)) && isAnnounced(SSN_CUE, view, start, key)) {
    return view.report("pii", "ssn", start, end);
  }
  return (end = announcedPhoneEnd(view, start, key)) && view.report("pii", "phone", start, end);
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
      const isFirst = view.at(start - 1) !== SPACE || !isDigit(view.at(start - 2));
      start = isStart(view, start) && classify(view, start, isFirst) || start + 1;
    }
    return start;
  },
};
