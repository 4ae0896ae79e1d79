// Tells a value that a generator drew from words and code. Its brackets, dollars and commas then mean nothing.
import { anyOf, pattern } from "../rule.ts";
import { oddPairs } from "./speech.ts";

const every = (...parts: RegExp[]): RegExp => pattern("g", anyOf(...parts));
const whole = (code: RegExp): RegExp => pattern("g", /^[!&*$@([]{0,2}[A-Za-z_][\w$]*/, code, /[)\]},;:!]*$/);

/** What a variable for a credential would be called. People also put a monkey or hockey in a password. */
const TELLING_NAME: RegExp = /pass|pwd|secret|token|(?<!mon|hoc)key|auth/i;

/** What each match adds to the evidence that a value was drawn. docs/accuracy.md says how the weights were found. */
const EVIDENCE: [weight: number, each: RegExp][] = [
  [12, /\([^()[\]{}]*[\]}]|\[[^()[\]{}]*[)}]|\{[^()[\]{}]*[)\]]/g], // a bracket that another kind closes
  [7.5, /[a-z](?=[A-Z](?![a-z]{2}))/g], // a capital inside a word, that starts no other
  [10, every(/(?<=[^\W_])[~^@#%!$]/, /[)\]}](?=\w)/)], // a sign where code has none
  [8, /[A-Z](?=[A-Z][a-z](?![a-z]))/g], // a lone small letter after capitals
  [4, every(/\d(?=[A-Za-z])/, /[A-Za-z](?=\d)/)], // a digit beside a letter
  [2.5, /[A-Z~^@#%!*$+|?&<>=;]/g], // a capital or an operator
  [3, /(?:\((?!.*\))|\[(?!.*\])|\{(?!.*\}))(?=.*\w)/g], // a bracket that stays open, and not for the next line
  [-2, every(/\d(?=\d)/, /[A-Z](?=[A-Z]{2})/)], // more of a number, or of a word in capitals
  [-3, /[aeiou](?=[cdlmnrst])|[bcdfghlmnprstvBCDFGHLMNPRSTV](?=[aeiou])/g], // a common syllable
  [-1.5, /[AEIOU](?=[CDLMNRST])|[BCDFGHLMNPRSTV](?=[AEIOU])/g], // the same in capitals
  [-4.5, /(\W)(?=\1)/g], // a doubled sign
  [-4, /[,;)\]}]$/g], // the end of a statement or an argument
  [-16, pattern("gi", TELLING_NAME)],
  [
    -12,
    every(
      /\b0x[\da-f]|%[sd]\b|a-z|A-Z|0-9|[A-Z]{2}_[A-Z]{2}|\[\]\w{3}|\(\)|\b_[a-z]{3,}\$[a-z]/,
      /\w(?:&&|\|\||->|::)[\w{]|,[a-z]{4,}:/,
    ),
  ], // an idiom
  [-15, /\b(?:return|else|catch|finally|function|var|let|const|if|for|case|break|throw|new|void|typeof|this)\b/g], // a keyword
  [-15, /^&lt;(?=[a-z]{3})|&(?:quot|rdquo);|<\/\w{1,8}>/g], // markup
  [-10, whole(/(?:(?:\??\.|->|::|[([<,])[A-Za-z_$][\w$]*|[)\]>](?!\w))*[({[]{0,2}/)], // all of it reads as code
  [-20, whole(/(?:\.\w+)*(?:\([\w$.,'"]*\)|\[[\w$.'"]+\]|<[\w.]+>|(?<=\.[a-z]+)\(\{)/)], // and is a whole call, index or type
];
const PER_ODD_PAIR = 4.5;
/** Each character counts one against. A value under a telling name may be left owing so much. */
const BENEFIT_OF_DOUBT = 7.5;

export const LONGEST_DRAWN = 128;
/** Small letters alone cannot be told from a word. */
const MIXED_WORD = pattern(
  "",
  `^(?=[!-~]{8,${LONGEST_DRAWN}}$)`,
  /(?![$#]{1,3}[A-Z]{3,20}(?:[_-][A-Z]{3,20}){2,9}#{0,3}$)/, // a variable or a mark, whose capitals are slow to weigh
  /(?=.*[A-Za-z]|(?!.*(.)\1\1)\D{9})[a-z_.=]*[^a-z_.=]/,
);

export function isDrawn(value: string, doubt = BENEFIT_OF_DOUBT): boolean {
  if (!MIXED_WORD.test(value)) return false;
  let evidence = doubt - value.length + PER_ODD_PAIR * oddPairs(value);
  for (const [weight, each] of EVIDENCE) {
    // All that speaks for it comes first.
    if (weight < 0 && evidence <= 0) return false;
    while (each.test(value)) evidence += weight;
  }
  return evidence > 0;
}

const LONG_PASSWORD = 12, DOUBT_FOR_PASSWORD = 24;
const PLAIN_CODE = pattern(
  "",
  anyOf(
    /[Pp]w|PW|&quot/,
    /^[!&*$@([]{0,2}[A-Za-z_][\w$]*(?:[.([][\w$.,'"+*/()[\]-]*[;:{]?|[;,)]+)$/, // a field, a call, a statement's end
    /^[!&*$@]?[A-Za-z][a-z]{2}\w*[<>|?&=+*:.([-][\w$.,'"+*/()[\]<>|?:&=-]*;?$/, // a word, and then operators or types
  ),
);
const PLAIN_WORDS = /^(?:(?:[A-Z]?[a-z]+|[A-Z]+)(?:[-_./']|[,;:!?)]*$))+$/;

/** The same for a value in a password's place. Little but plain code stands there, so a long word may owe more. */
export function mayBeDrawn(value: string): boolean {
  if (value.length < LONG_PASSWORD || TELLING_NAME.test(value) || PLAIN_CODE.test(value)) return isDrawn(value);
  if (/^[a-z]+$/.test(value)) return oddPairs(value) * 4 >= value.length;
  return isDrawn(value, PLAIN_WORDS.test(value) ? BENEFIT_OF_DOUBT : DOUBT_FOR_PASSWORD);
}
