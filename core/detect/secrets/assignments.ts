// Finds the value that a text gives to a telling name: `API_KEY=…`, `"password": "…"`, `Authorization: Bearer …`.
import { holdsAt, matchEnd, pattern, type Rule } from "../rule.ts";
import { SPACE, tableOf } from "../text/ascii.ts";
import type { View } from "../text/view.ts";
import { valueOf } from "./assigned-value.ts";
import { confirmConnectionString } from "./connection-strings.ts";
import { credentialIn, kindOf, SHORTEST_VALUE } from "./credentials.ts";
import { isDrawn } from "./drawn.ts";
import { type Holds, nameBefore, NOUNS, SUFFIX, VENDORS, whatIsHeld } from "./names.ts";
import { BEFORE_SIGN, OPERATOR, SPOKEN_OPERATOR } from "./operators.ts";
import { isCutShort } from "./stand-ins.ts";
import { closesString, closingOfBytes } from "./value-ends.ts";
import { isCode, repeatsName } from "./values.ts";
import { wholeWord } from "./whole-word.ts";
import { linesBelow, pastNested } from "./yaml.ts";

const OPENS_STRING = tableOf("\"'`");
const EQUALS = 61;
const NAME_END = pattern("iy", SUFFIX, /(?![A-Za-z\d])/);
/** A name that is part of a resource's id, or of the address of a script that every visitor of a page loads. */
const PUBLIC_PLACE = /(?<=\barn:[\w:-]{1,80}|\.js\?(?:[\w=.&;-]{0,120}&(?:amp;)?)?)/y;

/** In YAML the value may stand on the next lines, after `|` or `>` or after nothing. */
const BLOCK_HEADER =
  /(?<=: {0,40}(?:&\w{1,40} )?)(?:(?:!!\w{3,8} )?([|>])[\d+-]{0,2})?[ \t]{0,40}(?:(?<=\s)#[^\n]{0,120}(?<!",))?\r?(?=\n)/y;

function confirmBlock(view: View, start: number, newline: number, holds: Holds): number {
  const isMarked = /[|>]/.test(view.text.slice(start, newline).split("#")[0]);
  // Without a mark, what follows is more often a map or code, which need not be read to its end.
  if (!isMarked && !holdsAt(/\n +[^\s"]{5,}[^\s":,;]\r?(?![^\n])/y, view.text, newline)) return 0;
  const lines = linesBelow(view, newline);
  const value = lines.map(({ start, end }) => view.text.slice(start, end)).join("");
  const mayBeCode = !isMarked && (/^[\w+/=.~-]*$/.test(value) ? isCode(value) : !isDrawn(value));
  if (lines.length === 0 || mayBeCode || !credentialIn(value, holds, isMarked)) return pastNested(lines);
  return view.reportUpToQuote("secret", kindOf(holds), lines[0].start, lines.at(-1)!.end);
}

function confirmAssignment(view: View, nounStart: number, nounEnd: number): number {
  const { text, bytes } = view;
  const nameEnd = matchEnd(NAME_END, text, nounEnd);
  if (!nameEnd) return 0;
  const plainEnd = matchEnd(BEFORE_SIGN, text, nameEnd);
  const startsWithSign = plainEnd > 0 && wholeWord(view, nounStart, plainEnd, "token") !== undefined;
  const operatorEnd = startsWithSign ? plainEnd : matchEnd(OPERATOR, text, nameEnd);
  let start = operatorEnd || (bytes[nameEnd] <= SPACE ? matchEnd(SPOKEN_OPERATOR, text, nameEnd) : 0);
  if (!start) return 0;
  const name = nameBefore(view, nounStart, nameEnd);
  const holds = whatIsHeld(name);
  if (holds === "nothing") return 0;

  const newline = !startsWithSign && matchEnd(BLOCK_HEADER, text, start);
  if (newline) return confirmBlock(view, start, newline, holds);
  const isQuoted = OPENS_STRING[bytes[start]] === 1;
  const bytesEnd = isQuoted && (holds === "password" || holds === "token") && closingOfBytes(view, start);
  if (bytesEnd) return view.report("secret", kindOf(holds), start + 1, bytesEnd);
  if (isQuoted && closesString(text, start)) return 0;
  const settingEnd = holds === "password" ? confirmConnectionString(view, nameEnd) : 0;
  if (settingEnd) return settingEnd;

  const isEnvironment = start === nameEnd + 1 && bytes[nameEnd] === EQUALS && /^[A-Z\d_]+$/.test(name);
  if (isQuoted) start++;
  const { text: value, end } = valueOf(view, {
    nameStart: nameEnd - name.length,
    start,
    holds,
    isQuoted,
    isEnvironment,
  });
  if (value.length < SHORTEST_VALUE) return value === "" && !isQuoted ? end : 0;
  const isLiteral = isQuoted || isEnvironment && !value.includes(".");
  if (!isLiteral && isCode(value) || repeatsName(value, name)) return 0;
  if (!operatorEnd && !/\d/.test(value) && value.length < 20 && !isDrawn(value)) return 0;
  const span = credentialIn(value, holds, isLiteral);
  // A quoted value may hold assignments of its own.
  if (!span) return !isQuoted && value.length > 64 ? end : 0;
  const isHarmless = holds !== "password" && isCutShort(value.slice(...span), text, start + span[1]) ||
    holdsAt(PUBLIC_PLACE, text, nameEnd - name.length);
  if (!isHarmless) {
    view.report("secret", kindOf(holds), start + span[0], span[1] < value.length ? start + span[1] : end);
  }
  return end;
}

const rule = (words: string[]): Rule => ({
  detector: "secret",
  triggers: words.map((word) => `${word}\b`),
  confirm: confirmAssignment,
});

// A cookie's value is a whole line, which may hold other assignments, so it is a rule of its own.
export const ASSIGNMENT_RULES: Rule[] = [rule([...NOUNS, ...VENDORS.map((vendor) => `\b${vendor}`)]), rule(["cookie"])];
