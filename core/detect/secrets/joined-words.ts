// Tells a passphrase whose words are joined up, as people and password managers make them, from a name in a program.
import { anyOf, list, pattern, snakeCase } from "../rule.ts";

/** No variable has hyphens. */
const WITH_HYPHENS = pattern(
  "",
  "^",
  anyOf(
    /(?=.{20}|[A-Z][^-]+-[A-Z][^-]+-[A-Z])[A-Za-z]{3,9}(?:-[A-Za-z]{3,9}){2,23}/, // as dice pick them
    /(?=.*[A-Z])(?:[A-Za-z\d]{6}-){2}[A-Za-z\d]{6}/, // Apple's
  ),
  "$",
);
/** Capitals with underscores, or more words than most types have. */
const WITH_CAPITALS =
  /^(?:(?:[A-Z][a-z]{2,8}_){2,7}[A-Z][a-z]{2,8}|(?:[A-Z][a-z]{2,8}){4,8}|(?:[A-Z][a-z]{2,8}){3}(?=!))[!?.]?$/;
/** Words and one number, in any order, with whatever joins them and one other sign at most. The group is the number. */
const WITH_NUMBER = /^[A-Za-z!@#$%&*?._-]{0,64}(\d{1,4})[A-Za-z!@#$%&*?._-]{0,64}$(?<![!@#$%&*?].*[!@#$%&*?].*)/;

/** These patterns are tried on snake case. */
const SAYS_WHAT_IT_IS =
  /(?:^|_)(?:pass(?:w(?:or)?d|phrase)?|pwd|secret|token|(?:api)?key|auth|cred(?:ential)?)s?(?![a-z])/;
const PROGRAM_WORDS = list(
  `base int float complex bytes? code sha aes utf crc hash str(?:ing)? type field form input output value data text config
  options? settings? provider manager helper client service object ref(?:erence)? source scalar material validator rule
  handle default schema`,
);
const PROGRAM_WORD = pattern("", `(?:^|_)${anyOf(...PROGRAM_WORDS)}(?![a-z])`);
/** A name in a program has a width or one digit, if any. */
const PROGRAM_NUMBER = /^(?:\d|16|32|64|128|256|384|512|2048|4096)$/;

const isTelling = (value: string): boolean => SAYS_WHAT_IT_IS.test(snakeCase(value));
const isTechnical = (value: string): boolean => isTelling(value) || PROGRAM_WORD.test(snakeCase(value));

function hasWordsAndNumber(value: string, number: string): boolean {
  const words = snakeCase(value).match(/[a-z]+/g) ?? [];
  if (/^(?:[!@$&*#]|(?:self|this)\.)/.test(value) || words.some((word) => word.length < 3)) return false;
  const isOwnNumber = !PROGRAM_NUMBER.test(number), hasEnoughWords = words.length >= (isOwnNumber ? 2 : 3);
  if (/\.(?!$)/.test(value)) {
    if (/\d\d\W?$/.test(value) && words.length > 1) return isOwnNumber || !isTechnical(value);
    // A field is called `item1`, and never `1`.
    return hasEnoughWords && (isOwnNumber || /\.\d/.test(value)) && !isTechnical(value);
  }
  if (hasEnoughWords && isOwnNumber && /\d\W?$/.test(value)) return !isTelling(value);
  return (hasEnoughWords || value.length >= 16) && !isTechnical(value);
}

export function isJoinedWords(value: string): boolean {
  if (WITH_HYPHENS.test(value)) return !isTelling(value);
  const number = WITH_NUMBER.exec(value)?.[1];
  return number ? hasWordsAndNumber(value, number) : WITH_CAPITALS.test(value) && !isTechnical(value);
}
