import { anyOf, holdsAt, list, matchEnd, pattern } from "../rule.ts";
import { DOT, isDigit } from "../text/ascii.ts";
import type { View } from "../text/view.ts";
import { fieldCues, isAnnounced } from "./context.ts";
import { CARD_CUE, OTHER_CUE, OTHER_THINGS } from "./cues.ts";
import { IBAN_BEFORE } from "./iban.ts";

/** The first digits and the lengths of each network's numbers. */
const ISSUERS = {
  visa: /4(?:\d{12}|\d{15}|\d{18})/,
  mastercard: /(?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}/,
  amex: /3[47]\d{13}/,
  diners: /3(?:0[0-59]|[689]\d)(?:\d{11}|\d{13})/,
  discover: /6(?:011|4[4-9]\d|5\d\d)(?:\d{12}|\d{15})/,
  jcb: /35\d{14}(?:\d{3})?|(?:2131|1800)\d{11}/,
  unionpay: /62\d{14,17}|81[0-7]\d{13}/,
  maestro: /(?:5018|5020|5038|5893|6304|6759|676[1-3])\d{8,15}/,
  others: /(?:220[0-5]|5019|50[6-9]\d|60\d\d|63[6-9]\d|9792)\d{12}/,
};
const ISSUED = new RegExp(`^(?:${Object.values(ISSUERS).map(({ source }) => source).join("|")})$`);
/** Ranges so wide that a number in them counts only when it is called a card: debit networks and UATP. */
const LOOSELY_ISSUED = /^(?:(?:5[06-9]|6\d|06)\d{10,17}|[3-5]\d{13,18}|1\d{14})$/;

const FOUR_BY_FOUR = /\d{4}([ .-]| {2}| - )\d{4}(?:[ -]|\1)\d{4}(?:[ -]|\1)\d{4}(?![a-z\d]|[.-]\d)/iy;
const NINETEEN_DIGITS = /\d{4}([ -])\d{4}\1\d{4}\1\d{4}\1\d{1,3}(?![a-z\d]|[./-]\d)/iy;
const OTHER_GROUPINGS =
  /\d{4}([ .-])(?:\d{6}\1\d{4,5}|\d{4}\1\d{4}\1\d{1,3}|\d{4}\1\d{4,5}|\d{5}\1\d{6}|\d{3}\1\d{3}\1\d{3})(?![a-z\d]|[.-]\d)/iy;
/**
 * Years, powers of two, dotted groups, an ORCID, an ISNI or code points, and an id in a path. They need a valid number
 * to be a card.
 */
const UNLIKELY =
  /(?:(?:19|20)\d\d\D{1,3}){3}(?:19|20)\d\d|1024 2048 4096|0\d{3}\.|\d{4}\.00|00(?![0 -]{17})|(?<=[a-z]\/)\d/y;
/** So do the items of a shell's loop, processes, ports, a picture's box and the hint in a form's empty field. */
const NO_CARD_BEFORE =
  /(?<=\b(?:for \w{1,24} in|kill(?: -\w{1,8}){0,2}|pids?|ports?|expose|viewbox|placeholder)["' :=(]{1,4})/iy;
/** More groups of the same size make it a row of numbers, a dump or an IBAN. */
const GROUP_BEFORE = /(?<=\b(?:(?:0[\da-f]{2,3})?[\da-f]{4}:?|[a-z]{2}\d\d(?: [a-z\d]{4})?) )/iy;
const GROUP_AFTER = / (?=[a-f]{0,3}\d)[\da-f]{4}\b| \d{3,} \d+(?![\d/])/iy;

export function passesLuhn(bytes: Uint8Array, start: number, end: number): boolean {
  let sum = 0;
  let isDoubled = false;
  for (let i = end - 1; i >= start; i--) {
    if (!isDigit(bytes[i])) continue;
    const digit = bytes[i] - 48;
    sum += isDoubled ? digit * 2 - (digit > 4 ? 9 : 0) : digit;
    isDoubled = !isDoubled;
  }
  return sum % 10 === 0;
}

const digitsOf = (view: View, start: number, end: number) => view.text.slice(start, end).replace(/\D/g, "");
const isValid = (view: View, start: number, end: number) =>
  passesLuhn(view.bytes, start, end) && ISSUED.test(digitsOf(view, start, end));

/** Visa issues few numbers of nineteen digits, as a 64-bit id has, or of thirteen, as a disk's bytes in a row of sizes. */
const SELDOM_ISSUED = /4\d{18}|\d{13}(?: {1,16}\d{12}|\b(?<=\d{12} {1,16}\d{13}))/y;
/** What has a page of its own. Not just any word, since a card may be sent to `/check/…` or `/collect/…`. */
const ADDRESSED = list(`${OTHER_THINGS} id transaction shipment product item listing feature issue bug ticket task job
  build project article story post comment thread message event photo video album track document file folder group`);
const BEFORE_ID = pattern(
  "y",
  "(?<=",
  anyOf(
    // A minus that is no diff's sign.
    /["\w]: -|[=,[(] ?-/,
    /[?&]o=|fbq\(.init., ?./, // a workspace of Databricks, a pixel of Meta
    // A path that leads to one of many things, or names the thing: `/groups/…`, `/feature/…`.
    `/(?![a-z]*(?:card|pay))${anyOf(/[a-z]{3,20}s|\d{5,20}/, ...ADDRESSED)}/`,
  ),
  ")",
);

/** Whether thirteen digits end in the check digit of an EAN. */
function isBarcode(digits: string): boolean {
  if (digits.length !== 13) return false;
  return [...digits].reduce((sum, digit, index) => sum + Number(digit) * (index % 2 ? 3 : 1), 0) % 10 === 0;
}

/** Whether spaced groups lie close together, as the ids of processes do, or start as no card and no sample does. */
function areSeparate(groups: string): boolean {
  const numbers = groups.split(" ").map(Number);
  return new Set(numbers).size === 4 &&
    (/^(?![3-6]|2[2-7]|1234|9876|(\d)\1{3})/.test(groups) || Math.max(...numbers) - Math.min(...numbers) < 100);
}

/** Whether an unbroken run of digits is a card number. */
export function isBareCard(view: View, start: number, end: number): boolean {
  if (end - start < 12 || end - start > 19 || !passesLuhn(view.bytes, start, end)) return false;
  const digits = view.text.slice(start, end);
  const isIssued = ISSUED.test(digits);
  if (!isIssued && !LOOSELY_ISSUED.test(digits)) return false;
  return isIssued && !holdsAt(SELDOM_ISSUED, view.text, start) && !isBarcode(digits) &&
      !holdsAt(BEFORE_ID, view.text, start) && !isAnnounced(OTHER_CUE, view, start) ||
    isAnnounced(CARD_CUE, view, start);
}

/** Where a card number ends that is written in groups from `start`, or 0. */
export function groupedCardEnd(view: View, start: number): number {
  const { text, bytes } = view;
  // A point before it makes it the rest of a dotted code.
  if (view.at(start - 1) === DOT && bytes[start + 4] === DOT) return 0;
  const fourByFour = matchEnd(FOUR_BY_FOUR, text, start);
  // Sixteen digits may be followed by a security code, or be the start of nineteen.
  const mayGoOn = !fourByFour || isDigit(bytes[fourByFour + 1]);
  const other = mayGoOn ? matchEnd(fourByFour ? NINETEEN_DIGITS : OTHER_GROUPINGS, text, start) : 0;
  if (other && passesLuhn(bytes, start, other) && !holdsAt(IBAN_BEFORE, text, start)) {
    if (ISSUED.test(digitsOf(view, start, other)) || !fourByFour && isAnnounced(CARD_CUE, view, start)) return other;
  }
  if (!fourByFour || holdsAt(IBAN_BEFORE, text, start)) return 0;
  const field = fieldCues(view, start);
  if (field.includes(OTHER_CUE) && !isAnnounced(CARD_CUE, view, start, field)) return 0;
  const isInRow = holdsAt(GROUP_BEFORE, text, start) || holdsAt(GROUP_AFTER, text, fourByFour);
  const isOther = isInRow || holdsAt(UNLIKELY, text, start) || holdsAt(NO_CARD_BEFORE, text, start) ||
    (areSeparate(text.slice(start, fourByFour)) || isAnnounced(OTHER_CUE, view, start, field)) &&
      !isAnnounced(CARD_CUE, view, start, field);
  return !isOther || isValid(view, start, fourByFour) ? fourByFour : 0;
}
