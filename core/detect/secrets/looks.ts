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
    /^[!@#$%&*.-]{1,2}[\w.#-]*$|^\$[\w$.]*$|^[%*].*[%*]$|^\$\w{1,12}\$|\$\d$/, // an anchor, a variable, emphasis, a hash
    /@[\w-]+\.[a-z]|@(?:[v^~]?\d(?:\.|$)|[\da-f]{7})/, // an address, a version, an object with its hash
    /\.[a-z]{1,5}\d?$/, // a file or a host
    /^(?=.*\*\*|.*[*^].*[*^]|\d[*^]|.*[*^]\d$)[\w*^+.-]*$/, // a formula
    /![A-Z$]{1,4}\d+\b|&&|a-z|0-9|%(?:[sd]\b|\d\$)|(?:\$.*){4}/, // a sheet's cell, code, a pattern, a format
  ),
);
/** How machines, projects and their like are named. */
const RESOURCE =
  /(?:^|[^a-z])(?:prod|stage|staging|dev|test|db|sql|svc|app|web|vm|v(?=\d))(?![a-z])|cluster|backup|build|release|project|report|server|group|\D0\d$/i;
/** A word, a sign and a number, or another word too. A type's width is no such number. */
const WORDS_AND_SIGN =
  /^(?:[A-Z][a-z\d]{2,}[A-Za-z\d]*[!&%*][A-Za-z]*(?!16|32|64)\d\d(?:\d\d[a-z]{0,2})?|\d\d?[A-Z][a-z]+[!#$&@][a-z]+)$/;

const isMixed = (value: string): boolean => MIXED.test(value) && !NO_PASSWORD.test(value);

export const hasSign = (value: string): boolean => isMixed(value) && /[!@#$%^&]|[*+]./.test(value);
/** In a sentence the sign could be the sentence's, and in code an operator. */
export const endsInSign = (value: string): boolean =>
  /^(?:[A-Z][a-z]{2,12}){2,4}(?!16|32|64)\d{2,4}[!#$&@]$/.test(value);
export const isUnmistakable = (value: string): boolean =>
  hasSign(value) && value.length >= 10 &&
  (WORDS_AND_SIGN.test(value) || new Set(value.match(/[!@#%^&*]/g)).size > 1 && isDrawn(value, 0));

/** An id mostly says what it is of, as `cus_…` does, and a name has several short parts. */
export const isRandom = (value: string): boolean =>
  /^(?![a-z]{1,8}[_-]|(?:\w{1,8}-){2})(?=.*[a-z])(?=.*[A-Z])[\w+/-]{12,}=*$/.test(value) && isScrambled(value) &&
  isDrawn(value.slice(0, 64), 0);

export const isChosen = (value: string): boolean =>
  isMixed(value) && !RESOURCE.test(value.replace(/(?<=[a-z])(?=[A-Z])/g, " "));

export const isHexadecimal = (value: string): boolean => /^(?:0x)?[\da-f]{32,}$/i.test(value);

/** Whether a value is a credential under a name such as `token`, which mostly holds an issued one or a word. */
export const isStrong = (value: string): boolean =>
  hasSign(value) || isRandom(value) ||
  /^(?=.{10}).*[a-z][._-]?(?!16|32|64)\d{2,4}[a-z]{0,2}$/.test(value) && isChosen(value) ||
  /\d|!$/.test(value) && isJoinedWords(value) && !RESOURCE.test(value);
