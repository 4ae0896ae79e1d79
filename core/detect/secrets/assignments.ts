// Finds the value that a text gives to a telling name: `API_KEY=…`, `"password": "…"`, `Authorization: Bearer …`.
import { anyOf, capturedAt, holdsAt, list, matchEnd, pattern, type Rule } from "../rule.ts";
import { ALPHANUMERICS, EQUALS, isUpper, SPACE, tableOf } from "../text/ascii.ts";
import { EAST_ASIAN_CUE } from "../text/fold.ts";
import { GAP } from "../text/lines.ts";
import type { View } from "../text/view.ts";
import type { Span } from "../types.ts";
import { valueOf } from "./assigned-value.ts";
import { confirmConnectionString } from "./connection-strings.ts";
import { credentialUnder, keyBytesAt, kindOf, SHORTEST_VALUE } from "./credentials.ts";
import { mayBeDrawn } from "./drawn.ts";
import { isJoinedWords } from "./joined-words.ts";
import { readMembers } from "./members.ts";
import {
  EAST_ASIAN_PASSWORD,
  type Holds,
  isHeldByRecord,
  nameBefore,
  NOUNS,
  OTHER_NOUNS,
  OWN_PASSWORD,
  OWNED_KEY,
  PLURAL,
  PLURALS,
  SUFFIX,
  VENDORS,
  whatIsHeld,
} from "./names.ts";
import { valueAfter, valueNear } from "./nearby.ts";
import { BEFORE_SIGN, GIVEN_NOTHING, OPERATOR, SPOKEN_OPERATOR, TO_NEW_VALUE, VALUE_BEFORE } from "./operators.ts";
import { BLOCK_HEADER, confirmBlock, confirmInParts } from "./parts.ts";
import { isCutShort } from "./stand-ins.ts";
import { closesString, closingOfBytes } from "./value-ends.ts";
import { namesSecret, repeatsName } from "./references.ts";
import { isChosenSentence, isCode, isOwnWords, isWordsUnder } from "./values.ts";
import { IN_LIST, STARTS_SETTING, wholeWord } from "./whole-word.ts";

const OPENS_STRING = tableOf("\"'`");
const MAY_GO_ON = tableOf(`${ALPHANUMERICS}_-`);
/** A last word that may say what a credential is for. */
const PURPOSE = /(?:_[A-Z][A-Z\d]{1,15}|(?<=[Aa]pi[_-]?[Kk]ey)(?:[_-][a-z]|[A-Z])[A-Za-z\d]{1,15})(?=["']? ?[=:])/y;
const NAME_END = pattern("iy", SUFFIX, /(?![A-Za-z\d]|_(?:policy|hash_alg|encryption))/);
/** Where a name starts that gives nothing away. */
const PUBLIC_PLACE = pattern(
  "y",
  anyOf(
    /(?<=(?:\barn|"AWS):[\w:-]{1,80}|\/etc\/(?=passwd))/, // a resource's id or type, or a system's file
    /(?<=-cf-beacon=.{1,200}|\.js\?(?:[\w=.&;-]{0,120}&(?:amp;)?)?)/, // the tag of a page's script
    /(?<=<\/(?:\w{1,16}:)?)/, // the end of an element, which the next one may follow
    /[\w-]{1,64}: #[\da-f]{6};/, // a colour in a style sheet
    /(?<=\b(?:SET|WHERE|AND) [^\n]{0,200})\w{1,64} ?= ?@[A-Za-z]{1,64}\d\b/, // a parameter of SQL
    /(?:(?:var|let|const) |(?<=[,;{]))[Pp]w[=:](?:["'`][A-Za-z]+["'`]|\d+[,;}])/, // a variable in minified code
    /(?<=checksum\/)|(?<=--)(?:set|update)-secrets=|(?<=-secrets=\S{0,200})/, // Helm's hash of a secret, and Cloud Run's references
    /(?<=\b(?:const|let|var) )[\w$]{1,64} = [a-z_$][A-Za-z_$.?]{0,40}\d{0,3}[A-Za-z_$.?]{0,60};/, // JavaScript has no value without quotes
    /(?<=--- )PASS:|PASS: (?:[Tt]est[A-Z_/s-]|\S{1,80}\.sh\b)/, // a test's verdict
    /[a-z]{2,8}\.[\w.-]{1,60}:[a-z][a-z\d._-]{1,80}:(?:\d+\.\d|jar:|\$)/, // a package of Maven
    /[\w.-]{1,64}= [A-Za-z_.]{3,40}=(?!=)/, // a setting that is empty, before the next
  ),
);

const isHarmless = (text: string, nameStart: number, holds: Holds, span: Span): boolean =>
  holds !== "password" && isCutShort(text.slice(...span), text, span[1]) || holdsAt(PUBLIC_PLACE, text, nameStart);

/** Letters that fill the rest of a line, after a name that is written as settings are and code seldom is. */
const WORD_AS_SETTING = pattern(
  "y",
  anyOf(
    /[\w.-]{1,64}=|[A-Z_]{3,64}(?:: | {1,40}= (?=(?:[A-Z][a-z]{2,20}){3}))|(?<=<)[\w.-]{1,64}>/,
    // A variable would not run so many words together, and a single word would have an ending.
    /[\w.-]{1,64}:? (?=[a-z]{14,64}\b(?<!ion|ing|ed|ble|ly|ity|ent|nce|s|en|ung|value))/,
  ),
  /(?!un)[A-Za-z]+(?:<\/|(?![^\r\n"]))/,
);

/** An indented line may be the last argument of a call. */
const isSetting = (text: string, nameStart: number): boolean =>
  holdsAt(STARTS_SETTING, text, nameStart) &&
  (holdsAt(/(?<![ \t])/y, text, nameStart) || !holdsAt(IN_LIST, text, nameStart));

/** A name in capitals before a colon need not start its line. */
const isSetToWord = (text: string, nameStart: number): boolean =>
  holdsAt(WORD_AS_SETTING, text, nameStart) &&
  (holdsAt(/[A-Z_]{4,64}: /y, text, nameStart) || isSetting(text, nameStart));

const fillsYamlLine = (text: string, nameStart: number): boolean =>
  holdsAt(/[\w.-]{1,64}: [A-Za-z]{1,9}_\w{1,128}(?![^\r\n"])/y, text, nameStart) && isSetting(text, nameStart);

const isOddWord = (value: string): boolean => mayBeDrawn(value) || /[A-Z]/.test(value) && isJoinedWords(value);

/** Reports the value that an operator gives to a name, if it is a credential. */
function confirmGiven(view: View, name: string, nameEnd: number, holds: Holds, operator = OPERATOR): number {
  const { text, bytes } = view;
  const nameStart = nameEnd - name.length;
  const plainEnd = matchEnd(BEFORE_SIGN, text, nameEnd);
  const startsWithSign = plainEnd > 0 &&
    wholeWord(view, nameStart, plainEnd, text[plainEnd] === "#" ? holds : "token") !== undefined;
  const operatorEnd = startsWithSign ? plainEnd : matchEnd(operator, text, nameEnd);
  let start = operatorEnd || (bytes[nameEnd] <= SPACE ? matchEnd(SPOKEN_OPERATOR, text, nameEnd) : 0);
  if (!start) return 0;

  const newline = !startsWithSign && matchEnd(BLOCK_HEADER, text, start);
  if (newline) return confirmBlock(view, name, start, newline, holds);
  const isQuoted = OPENS_STRING[bytes[start]] === 1;
  const bytesEnd = isQuoted && (holds === "password" || holds === "token") && closingOfBytes(view, start);
  if (bytesEnd) return view.report("secret", kindOf(holds), start + 1, bytesEnd);
  if (isQuoted && closesString(text, start)) return 0;
  const settingEnd = holds === "password" ? confirmConnectionString(view, nameEnd) : 0;
  if (settingEnd) return settingEnd;

  const isEnvironment = start === nameEnd + 1 && bytes[nameEnd] === EQUALS && /^[A-Z\d_]+$/.test(name);
  if (isQuoted) start++;
  const { text: value, end } = valueOf(view, { name, nameStart, start, holds, isQuoted, isEnvironment });
  if (value.length < SHORTEST_VALUE) return value === "" && !isQuoted ? end : 0;
  const isWord = isSetToWord(text, nameStart);
  if (isEnvironment && !isQuoted && OWN_PASSWORD.test(name) && isOwnWords(value)) {
    return view.report("secret", "assignment", start, end);
  }
  const isLiteral = isQuoted || isWord || holds === "cookies" || isEnvironment && !value.includes(".") ||
    isWordsUnder(name, value) && fillsYamlLine(text, nameStart);
  if (!isLiteral && isCode(value) || repeatsName(value, name) || namesSecret(value, name)) return 0;
  if (!operatorEnd && !isWord && !/\d/.test(value) && value.length < 20 && !isOddWord(value)) return 0;
  const isSentence = isQuoted && isEnvironment && OWN_PASSWORD.test(name) && isChosenSentence(value);
  const span: Span | undefined = isSentence ? [0, value.length] : credentialUnder(name, value, holds, isLiteral);
  // A quoted value may hold assignments of its own.
  if (!span) return !isQuoted && value.length > 64 ? end : 0;
  if (!isHarmless(text, nameStart, holds, [start + span[0], start + span[1]])) {
    view.report("secret", kindOf(holds), start + span[0], span[1] < value.length ? start + span[1] : end);
  }
  return end;
}

let names = 0;

/** Goes up whenever a scan meets a telling name. */
export const namesSeen = (): number => names;

function confirmAssignment(view: View, nounStart: number, nounEnd: number): number {
  const { text } = view;
  const nameEnd = MAY_GO_ON[view.bytes[nounEnd]]
    ? matchEnd(PURPOSE, text, nounEnd) || matchEnd(NAME_END, text, nounEnd)
    : nounEnd;
  if (!nameEnd) return 0;
  const name = nameBefore(view, nounStart, nameEnd);
  const holds = name.length === 3 && holdsAt(OWNED_KEY, text, nameEnd) ? "token" : whatIsHeld(name);
  if (holds === "nothing") {
    const span = keyBytesAt(text, nameEnd);
    return span ? view.report("secret", "assignment", ...span) : 0;
  }
  return holdsAt(GIVEN_NOTHING, text, nameEnd) ? 0 : confirmNamed(view, name, nameEnd, holds);
}

/** A column as pandas writes it: a map from each row's number to its cell. */
const NUMBERED_ROWS = pattern("y", /["']?:(?: ?\{|(?=\r?\n))/, GAP, /(?:"\d{1,7}"|'\d{1,7}'|(?<=\{)\d{1,7}|0):/);

/** Reports what a telling name is given, or what stands near it. */
function confirmNamed(view: View, name: string, nameEnd: number, holds: Holds, operator = OPERATOR): number {
  const { text, matches } = view;
  names++;
  if (holdsAt(NUMBERED_ROWS, text, nameEnd)) {
    return readMembers(view, nameEnd, (start, end) => confirmGiven(view, text.slice(start, end), end, holds));
  }
  const count = matches.length;
  let end = confirmInParts(view, name, nameEnd, holds) || confirmGiven(view, name, nameEnd, holds, operator);
  if (holdsAt(TO_NEW_VALUE, text, nameEnd)) end = confirmGiven(view, name, nameEnd, holds, TO_NEW_VALUE) || end;
  const valueKey = matches.length === count && capturedAt(VALUE_BEFORE, text, nameEnd);
  if (valueKey) confirmGiven(view, "value", valueKey[1], holds);
  let span = matches.length > count ? valueAfter(text, view.lastEnd) : valueNear(text, nameEnd);
  if (!span || holds === "cookies" || namesSecret(text.slice(...span), name)) return end;
  if (isHarmless(text, nameEnd - name.length, holds, span)) return end;
  for (; span; span = valueAfter(text, span[1])) end = Math.max(end, view.report("secret", kindOf(holds), ...span));
  return end;
}

/** The group is "is". */
const EAST_ASIAN_NAME = pattern("uy", EAST_ASIAN_PASSWORD, /(?:([为為是はが는은])|(?!\p{L})|(?=\w))/u);

/** Folding leaves only a cue of that word, and one mark for the rest of it. */
function confirmEastAsian(view: View, cue: number): number {
  EAST_ASIAN_NAME.lastIndex = view.sourceOffset(cue);
  const name = EAST_ASIAN_NAME.exec(view.source);
  return name ? confirmNamed(view, "pw", cue + 2, "password", name[1] ? / {0,4}[:=]? {0,4}/y : OPERATOR) : 0;
}

/** One of the plurals, or the type of a resource of Terraform. */
const NAMES_MAP = pattern("iy", `(?<=${PLURAL})`, /|\w{0,8}" "/);

/** Members with telling names of their own are left to those. */
function confirmMembers(view: View, _start: number, nameEnd: number): number {
  if (!holdsAt(NAMES_MAP, view.text, nameEnd)) return 0;
  return readMembers(view, nameEnd, (start, end, isInRecord) => {
    const name = view.text.slice(start, end);
    const isHeld = (!isInRecord || isHeldByRecord(name)) && whatIsHeld(`secrets.${name}`) === "member";
    return isHeld ? confirmGiven(view, name, end, "member") : 0;
  });
}

const rule = (words: string[], confirm = confirmAssignment): Rule => ({
  detector: "secret",
  // In a trigger a zero stands for any digit, as in `password2`.
  triggers: words.flatMap((word) => NOUNS.includes(word) ? [`${word}\b`, `${word}0`] : `${word}\b`),
  confirm,
});

// A cookie's value is a whole line, which may hold other assignments, so it is a rule of its own.
export const ASSIGNMENT_RULES: Rule[] = [
  rule([...NOUNS, ...OTHER_NOUNS, ...VENDORS.map((vendor) => `\b${vendor}`)]),
  // In camel case a name goes on with no edge.
  {
    detector: "secret",
    triggers: list("apikey secretkey token secret password"),
    confirm: (view, start, end) => isUpper(view.bytes[end]) ? confirmAssignment(view, start, end) : 0,
  },
  rule(["cookie"]),
  { detector: "secret", triggers: [String.fromCharCode(EAST_ASIAN_CUE)], confirm: confirmEastAsian },
  rule([...PLURALS, "_secret"], confirmMembers),
];
