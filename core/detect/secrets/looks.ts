// How much a value looks like a credential by itself, where no name says that it is a password.
import { anyOf, pattern } from "../rule.ts";
import { isDrawn } from "./drawn.ts";
import { isJoinedWords } from "./joined-words.ts";
import { isScrambled } from "./speech.ts";

/** Both cases and a digit, as rules for passwords demand. */
const MIXED = /^(?=.*[a-z])(?=.*[A-Z])(?=.*\d).{8,40}$/;
/** What else has digits or signs in one word. */
const NO_PASSWORD = pattern(
  "",
  anyOf(
    /^[!@#$%&*.-]{1,2}[\w.#-]*$|^\$[\w$.]*$|^[%*].*[%*]$|^\$\w{1,12}\$/, // an anchor, a variable, emphasis, a hash
    /@[\w-]+\.[a-z]|@(?:[v^~]?\d+\.|[\da-f]{7})/, // an address, a version, an object with its hash
    /\.[a-z]{1,5}\d?$/, // a file or a host
    /Sheet\d*!|^[A-Z]+#\d|&&|a-z|0-9|%\d\$/, // a sheet's cell, a standard, code, a pattern, a format
  ),
);
const isMixed = (value: string): boolean => MIXED.test(value) && !NO_PASSWORD.test(value);

/** A star at the end is a glob's. */
export const hasSign = (value: string): boolean => /[!@#$%^&]|\*./.test(value) && isMixed(value);

/** Words and a number with an exclamation mark inside. */
const EXCLAIMED =
  /^(?:[A-Z][a-z\d]{2}[A-Za-z\d]*(?<!\d)!(?![A-Z]{1,2}\d)[A-Za-z]*(?!16|32|64)\d\d(?:\d\d[a-z]{0,2})?|\d\d?[A-Z][a-z]+![a-z]+)$/;
/** A formula, or Japanese in its old encoding for mail, has random-looking signs too. */
const OTHER_SIGNS = /^[\w*^+.-]*$|(?:\$.*){4}/;

/** Whether a word can be little but a password, wherever it stands. */
export const isUnmistakable = (value: string): boolean =>
  value.length >= 10 && hasSign(value) &&
  (EXCLAIMED.test(value) ||
    new Set(value.match(/[!@#%^&*]/g)).size > 1 && !OTHER_SIGNS.test(value) && isDrawn(value, 0));

/** Words, a number and a last sign, which only in quotes is no sentence's and no operator. */
export const endsInSign = (value: string): boolean =>
  /^(?:[A-Z][a-z]{2,12}){2,4}(?!16|32|64)\d{2,4}[!#$&@]$/.test(value);

/** A generator may draw any sign, and no digit. An address, a pattern and a login start otherwise. */
export const isDrawnWithSigns = (value: string): boolean =>
  /^(?![/^]|[a-z][a-z.-]{2,32}:)(?=.*[!#$%^&*?~@]).{12}/.test(value) && isDrawn(value, 0);

/** An id mostly says what it is of, as `cus_…` and Twilio's do, and a name has several short parts. */
const ID = /^(?:[a-z]{1,8}[_-]|[A-Z]{2}[\da-f]{32}$|(?:\w{1,8}-){2})/;

export const isRandom = (value: string): boolean =>
  /^(?=.*[a-z])(?=.*[A-Z])[\w+/-]{12,}=*$/.test(value) && !ID.test(value) && isScrambled(value) &&
  isDrawn(value.slice(0, 64), 0);

/** Forty digits are a commit. */
export const isHexadecimal = (value: string): boolean =>
  /^(?!.{40}$)(?:0x)?[\da-f]{32,}$/.test(value.toLowerCase()) && !ID.test(value);

/** One word and a year, or digits for letters. */
const YEAR_OR_LEET =
  /[a-z\d][+._-]?(?:19\d|20[0-3])\d[a-z]{0,2}[_*+-]?$|[a-z](?:19|20)\d\d[._-][a-z]|^[A-Z](?:[a-z]*[0134][a-z]){2}/;
/** A product or a machine has a single digit, a padded number or a word in capitals. */
const OWN_NUMBER = /^(?!.*[A-Z]{3}|[a-z][A-Z])\D*[1-9]\d/;
/** How machines, projects and their like are named. */
const RESOURCE =
  /(?:^|[^a-z])(?:prod|stage|staging|dev|test|db|sql|svc|app|web|vm)(?![a-z])|cluster|backup|build|release|project|report|server|group/i;

/** Whether a person may have made a value up from words and a number. */
export const isChosen = (value: string): boolean =>
  isMixed(value) && (YEAR_OR_LEET.test(value) || OWN_NUMBER.test(value) && isJoinedWords(value.replace("+", "-"))) &&
  !RESOURCE.test(value.replace(/(?<=[a-z])(?=[A-Z])/g, " "));
