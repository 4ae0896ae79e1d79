// Finds a credential that has neither a prefix nor a name. The less it looks like anything else, the less its place must say.
import { anyOf, holdsAt, list, matchEnd, pattern, type Rule } from "../rule.ts";
import { ALPHANUMERICS, isDigit, isLetter, isUpper, NEWLINE, SLASH, tableOf } from "../text/ascii.ts";
import type { View } from "../text/view.ts";
import { endsInSign, hasSign, isChosen, isDrawnWithSigns, isHexadecimal, isRandom, isUnmistakable } from "./looks.ts";
import {
  AFTER_KEY_FLAG,
  AFTER_LOGIN,
  AFTER_PASSWORD_FLAG,
  AFTER_QUALIFIED_USER,
  IN_LOGIN_CALL,
  NEAR_NAME,
  PASSWORD_DUE,
  PLACE_TRIGGERS,
} from "./places.ts";
import { spellingAt, spellingOf } from "./spelling.ts";
import { isMadeUp, isStandIn } from "./stand-ins.ts";
import { isCode } from "./values.ts";

const GIVEN = [AFTER_PASSWORD_FLAG, IN_LOGIN_CALL, PASSWORD_DUE];

/** A value counts if it has one of these looks, in the place that goes with it. */
const LOOKS = ([
  [isUnmistakable, /(?<![^\s"'`:])|(?<=\w=)/.source],
  [endsInSign, /(?<=["'`])(?=[^\s"'`]+[\r\n]?["'`])/.source],
  [hasSign, anyOf(NEAR_NAME, AFTER_QUALIFIED_USER, AFTER_KEY_FLAG, ...GIVEN)],
  [isDrawnWithSigns, anyOf(...GIVEN)],
  [isRandom, anyOf(AFTER_LOGIN, AFTER_KEY_FLAG, ...GIVEN)],
  [isHexadecimal, anyOf(AFTER_LOGIN, IN_LOGIN_CALL, PASSWORD_DUE)],
  [isChosen, PASSWORD_DUE],
] as const).map(([hasLook, place]) => ({ hasLook, place: pattern("iy", place) }));

const IN_WORD = tableOf(`${ALPHANUMERICS}_!@#$%^&*+.?~-`), IS_QUOTE = tableOf(`"'`);
const BEFORE_ARGUMENT = tableOf(" (,");
/** A whole argument: base64, or a word up to any host. A full stop after it is a sentence's. */
const WORD = pattern(
  "y",
  anyOf(/[\w+/-]{20,256}={1,2}/, /[\w!@#$%^&*+.?~-]{8,128}?/),
  anyOf(/(?=@[\w-]{1,64}\.[a-z])/, /(?=(?:\*\*)?[.,;)\]}]{0,3}(?:[\s"'`\x7f]|<\/|$))/),
);
/** After a slash, as in `system/…@orcl`. */
const BEFORE_DATABASE = /[^\s/@]{8,128}(?=@)/y;
/** In quotes, a generator's other signs are part of it too. */
const QUOTED = /(?=[^\s"']{0,63}[()[\]{}<>|,;:=/])[^\s"']{12,128}(?=["'])/y;

const QUOTED_WORD = /(?<=(["']))[^\s"']{8,128}(?=\1)/y;

function confirmValue(view: View, start: number, length: number): number {
  // A rule that knows the tool knows better where the credential starts.
  if (view.lastEnd === start + length) return 0;
  const value = spellingOf(view, start, start + length);
  const isLikely = LOOKS.some(({ hasLook, place }) => hasLook(value) && holdsAt(place, view.text, start));
  if (!isLikely || isCode(value) || isStandIn(value) || isMadeUp(value)) return 0;
  return view.report("secret", "assignment", start, Math.max(start + length, matchEnd(QUOTED_WORD, view.text, start)));
}

const SHORTEST = 8, SHORTEST_HEXADECIMAL = 32;

/** Looks at the words of a line that start from `from` up to `to`. Counting their characters rules most of them out. */
function confirmWords(view: View, from: number, to: number, needsDigit = false): number {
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
    const isMixed = capitals > 0 && smalls > 0 && (digits > 0 || !needsDigit && length >= 12 && capitals * 4 >= length);
    if (length === 0) {
      const quotedEnd = IS_QUOTE[bytes[end++]] && BEFORE_ARGUMENT[view.at(end - 2)] && matchEnd(QUOTED, view.text, end);
      if (quotedEnd) end = confirmValue(view, end, quotedEnd - end) || end;
    } else if (isMixed ? length >= SHORTEST : digits > 4 && length >= SHORTEST_HEXADECIMAL) {
      const whole = matchEnd(view.at(start - 1) === SLASH ? BEFORE_DATABASE : WORD, spellingAt(view, start), 0);
      if (whole) end = Math.max(end, confirmValue(view, start, whole));
    }
  }
  return end;
}

const LONGEST_LEAD = 40;

function confirmAroundSign(view: View, sign: number): number {
  const { bytes } = view;
  let start = sign;
  for (; start > 0 && IN_WORD[bytes[start - 1]]; start--) if (sign - start === LONGEST_LEAD) return 0;
  return confirmWords(view, start, start + 1, true);
}

export const UNNAMED_RULES: Rule[] = [
  {
    detector: "secret",
    triggers: list("! @ # $ % ^ & *").map((sign) => `\b${sign}`),
    confirm: confirmAroundSign,
  },
  ...PLACE_TRIGGERS.map(([triggers, reach]): Rule => ({
    detector: "secret",
    triggers,
    confirm: (view, _start, end) => confirmWords(view, end, end + reach),
  })),
];
