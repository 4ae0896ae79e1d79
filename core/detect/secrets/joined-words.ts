// Tells a passphrase whose words are joined up, as people and password managers make them, from a name in a program.
import { anyOf, list, pattern, snakeCase } from "../rule.ts";

/** No variable has hyphens. Apple's passwords are three groups of syllables. */
const WITH_HYPHENS =
  /^(?=.{20}|.*[A-Z\d])(?:[A-Za-z]{3,12}\d?-){2,7}(?:[A-Za-z]{3,12}\d?|\d{1,4})$|^(?:\w{6}-){2}\w{6}$/;
/** These could be names, but are seldom a variable's. */
const LIKE_A_NAME = pattern(
  "",
  "^",
  anyOf(
    /[A-Za-z]{3,20}(?:\.[A-Za-z]{3,20}){1,7}\.?\d{2,4}/, // dots and a number
    /(?=.{16})[A-Za-z]{3,64}(?:_[A-Za-z]{3,12}){0,7}_?\d{1,4}/, // a number
    /(?=.{16}|.{11,}!)(?:[A-Z][a-z]{2,11}){3,8}/, // a capital at the start, which a type has too
  ),
  "[!?.]?$",
);

/** These patterns are tried on snake case. */
const SAYS_WHAT_IT_IS =
  /(?:^|_)(?:(?:pass(?:w(?:or)?d|phrase)?|pwd|secret|token|(?:api)?key|auth|cred(?:ential)?)s?)(?![a-z])/;
const PROGRAM_WORDS = list(
  `base int float complex bytes? code sha aes utf crc hash str(?:ing)? type field input value data text config options?
  settings? provider manager helper client service`,
);
const NAME_IN_PROGRAM = pattern("", `^(?:self|this)_|(?:^|_)${anyOf(...PROGRAM_WORDS)}[\\d_]*$`);

export function isJoinedWords(value: string): boolean {
  const hasHyphens = WITH_HYPHENS.test(value);
  if (!hasHyphens && !LIKE_A_NAME.test(value)) return false;
  const words = snakeCase(value);
  return !SAYS_WHAT_IT_IS.test(words) && (hasHyphens || !NAME_IN_PROGRAM.test(words));
}
