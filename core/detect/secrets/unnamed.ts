// Finds a credential that has neither a prefix nor a name. The less it looks like anything else, the less its place must say.
import { anyOf, holdsAt, list, matchEnd, pattern, type Rule } from "../rule.ts";
import { ALPHANUMERICS, isDigit, isLetter, isUpper, NEWLINE, tableOf } from "../text/ascii.ts";
import type { View } from "../text/view.ts";
import { isDrawn } from "./drawn.ts";
import { AFTER_KEY_FLAG, AFTER_USER, DUE, IN_LOGIN, IN_LOGIN_CALL, NEAR_NAME, PLACE_TRIGGERS } from "./places.ts";
import { isScrambled } from "./speech.ts";
import { spellingAt } from "./spelling.ts";
import { isMadeUp, isStandIn } from "./stand-ins.ts";
import { isCode } from "./values.ts";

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

const hasSign = (value: string): boolean => MIXED.test(value) && /[!@#$%^&]|[*+]./.test(value);
/** In a sentence the sign could be the sentence's, and in code an operator. */
const endsInSign = (value: string): boolean => /^(?:[A-Z][a-z]{2,12}){2,4}(?!16|32|64)\d{2,4}[!#$&@]$/.test(value);
const isUnmistakable = (value: string): boolean =>
  hasSign(value) && value.length >= 10 &&
  (WORDS_AND_SIGN.test(value) || new Set(value.match(/[!@#%^&*]/g)).size > 1 && isDrawn(value, 0));

/** An id mostly says what it is of, as `cus_…` does, and a name has several short parts. */
const isRandom = (value: string): boolean =>
  /^(?![a-z]{1,8}[_-]|(?:\w{1,8}-){2})(?=.*[a-z])(?=.*[A-Z])[\w+/-]{12,}=*$/.test(value) && isScrambled(value) &&
  isDrawn(value.slice(0, 64), 0);

const isChosen = (value: string): boolean =>
  MIXED.test(value) && !RESOURCE.test(value.replace(/(?<=[a-z])(?=[A-Z])/g, " "));

const isHexadecimal = (value: string): boolean => /^(?:0x)?[\da-f]{32,}$/i.test(value);

/** A value counts if it has one of these looks, in the place that goes with it. */
const LOOKS = ([
  [isUnmistakable, /(?<![^\s"'`:=])/.source],
  [endsInSign, /(?<=["'`])(?=[^\s"'`]+[\r\n]?["'`])/.source],
  [hasSign, anyOf(DUE, AFTER_KEY_FLAG, AFTER_USER, IN_LOGIN, NEAR_NAME)],
  [isRandom, anyOf(DUE, AFTER_KEY_FLAG, IN_LOGIN)],
  [isChosen, anyOf(DUE, AFTER_USER) + IN_LOGIN],
  [isHexadecimal, anyOf(IN_LOGIN_CALL, anyOf(DUE, AFTER_USER) + IN_LOGIN)],
] as const).map(([hasLook, place]) => ({ hasLook, place: pattern("iy", place) }));

const IN_WORD = tableOf(`${ALPHANUMERICS}_!@#$%^&*+.?~-`);
/** A whole argument: base64, or a word up to any host. A full stop after it is a sentence's. */
const VALUE = pattern(
  "y",
  anyOf(/[\w+/-]{20,256}={1,2}/, /[\w!@#$%^&*+.?~-]{8,128}?/),
  anyOf(/(?=@[\w-]{1,64}\.[a-z])/, /(?=[.,;)\]}]{0,3}(?:[\s"'`\x7f]|<\/|$))/),
);

function confirmValue(view: View, start: number): number {
  const spelling = spellingAt(view, start);
  const value = spelling.slice(0, matchEnd(VALUE, spelling, 0));
  // A rule that knows the tool knows better where the credential starts.
  if (!value || view.lastEnd === start + value.length || NO_PASSWORD.test(value)) return 0;
  const isLikely = LOOKS.some(({ hasLook, place }) => hasLook(value) && holdsAt(place, view.text, start));
  if (!isLikely || isCode(value) || isStandIn(value) || isMadeUp(value)) return 0;
  return view.report("secret", "assignment", start, start + value.length);
}

const SHORTEST = 8, SHORTEST_HEXADECIMAL = 32;

/** Looks at the words of a line that start from `from` up to `to`. Counting their characters rules most of them out. */
function confirmWords(view: View, from: number, to: number): number {
  const { bytes } = view;
  let end = from;
  for (to = Math.min(to, view.length); end < to && bytes[end] !== NEWLINE;) {
    const start = end;
    let digits = 0, capitals = 0, smalls = 0;
    for (let code; IN_WORD[code = bytes[end]]; end++) {
      if (isDigit(code)) digits++;
      else if (isUpper(code)) capitals++;
      else if (isLetter(code)) smalls++;
    }
    const length = end - start;
    const isMixed = capitals > 0 && smalls > 0 && (digits > 0 || capitals * 4 >= length);
    if (length === 0) end++;
    else if (isMixed ? length >= SHORTEST : digits > 4 && length >= SHORTEST_HEXADECIMAL) {
      end = Math.max(end, confirmValue(view, start));
    }
  }
  return end;
}

const LONGEST_LEAD = 40, REACH = 128;

function confirmAroundSign(view: View, sign: number): number {
  let start = sign;
  while (IN_WORD[view.at(start - 1)]) if (sign - --start > LONGEST_LEAD) return 0;
  return confirmWords(view, start, start + 1);
}

export const UNNAMED_RULES: Rule[] = [
  {
    detector: "secret",
    triggers: list("! @ # $ % ^ & *").map((sign) => `\b${sign}`),
    confirm: confirmAroundSign,
  },
  {
    detector: "secret",
    triggers: PLACE_TRIGGERS,
    confirm: (view, _start, end, done) => confirmWords(view, Math.max(end, done), end + REACH),
  },
];
