// Tells a passphrase whose words are joined up, as people and password managers make them, from a name in a program.
import { anyOf, list, pattern, snakeCase } from "../rule.ts";

/** No variable has hyphens. */
const WITH_HYPHENS = pattern(
  "",
  "^",
  anyOf(
    /(?=.{20})[a-z]{3,9}(?:-[a-z]{3,9}){2,23}/, // as dice pick them
    /(?=.*\d|.{20}|[^-]+-[A-Z][^-]+-[A-Z])(?=.*[A-Z\d])(?:[A-Za-z]{3,9}\d?-){2,23}(?:[A-Za-z]{3,9}\d?|\d{2,4})/,
    /(?=.*[A-Z])(?:[A-Za-z\d]{6}-){2}[A-Za-z\d]{6}/, // Apple's
  ),
  "$",
);
/** These could be names, but are seldom a variable's. */
const LIKE_A_NAME = pattern(
  "",
  "^",
  anyOf(
    /[A-Za-z]{3,20}(?:\.[A-Za-z]{3,20}){1,7}\.?\d{2,4}/, // dots and a number
    /(?=.{16})[A-Za-z]{3,64}(?:_[A-Za-z]{3,12}){0,7}_?\d{1,4}/, // a number
    /(?:[A-Z][a-z]{2,8}_){2,7}[A-Z][a-z]{2,8}/, // capitals and underscores
    /(?:[A-Z][a-z]{2,8}){4,8}|(?:[A-Z][a-z]{2,8}){3}(?=!)/, // more words than most types have
  ),
  "[!?.]?$",
);

/** These patterns are tried on snake case. */
const SAYS_WHAT_IT_IS =
  /(?:^|_)(?:pass(?:w(?:or)?d|phrase)?|pwd|secret|token|(?:api)?key|auth|cred(?:ential)?)s?(?![a-z])/;
const PROGRAM_WORDS = list(
  `self this base int float complex bytes? code sha aes utf crc hash str(?:ing)? type field form input output value data
  text config options? settings? provider manager helper client service object ref(?:erence)? source scalar material validator rule handle default`,
);
const PROGRAM_WORD = pattern("", `(?:^|_)${anyOf(...PROGRAM_WORDS)}(?![a-z])`);
/** A name in a program ends in a width or one digit, if in any. */
const WIDTH = /\D(?:16|32|64|128|256|512|2048|4096)\W?$/, OWN_NUMBER = /^(?!self|this).*\d\d\W?$/;

export function isJoinedWords(value: string): boolean {
  const hasHyphens = WITH_HYPHENS.test(value);
  if (!hasHyphens && !LIKE_A_NAME.test(value)) return false;
  const words = snakeCase(value), hasOwnNumber = OWN_NUMBER.test(value) && !WIDTH.test(value);
  if (SAYS_WHAT_IT_IS.test(words)) return hasOwnNumber && value.includes(".");
  return hasHyphens || hasOwnNumber || !PROGRAM_WORD.test(words);
}
