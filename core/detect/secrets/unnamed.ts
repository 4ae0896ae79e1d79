// Finds a credential that has neither a prefix nor a name. The less it looks like anything else, the less its place must say.
import { anyOf, holdsAt, list, matchEnd, pattern, type Rule } from "../rule.ts";
import { ALPHANUMERICS, isDigit, isLetter, isUpper, NEWLINE, tableOf } from "../text/ascii.ts";
import type { View } from "../text/view.ts";
import { endsInSign, hasSign, isChosen, isHexadecimal, isRandom, isUnmistakable } from "./looks.ts";
import { AFTER_KEY_FLAG, AFTER_USER, DUE, IN_LOGIN, IN_LOGIN_CALL, NEAR_NAME, PLACE_TRIGGERS } from "./places.ts";
import { spellingAt } from "./spelling.ts";
import { isMadeUp, isStandIn } from "./stand-ins.ts";
import { isCode } from "./values.ts";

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
  if (!value || view.lastEnd === start + value.length) return 0;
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
