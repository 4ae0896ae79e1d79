// Finds the value that a text gives to a telling name: `API_KEY=…`, `"password": "…"`, `Authorization: Bearer …`.
import { anyOf, holdsAt, matchEnd, pattern, type Rule } from "../rule.ts";
import { SPACE, tableOf } from "../text/ascii.ts";
import type { View } from "../text/view.ts";
import { valueOf } from "./assigned-value.ts";
import { confirmConnectionString } from "./connection-strings.ts";
import { credentialIn, kindOf, SHORTEST_VALUE } from "./credentials.ts";
import { isDrawn } from "./drawn.ts";
import { type Holds, nameBefore, NOUNS, SUFFIX, VENDORS, whatIsHeld } from "./names.ts";
import { isCutShort } from "./stand-ins.ts";
import { closesString } from "./value-ends.ts";
import { isCode, repeatsName } from "./values.ts";
import { wholeWord } from "./whole-word.ts";
import { linesBelow, pastNested } from "./yaml.ts";

const OPENS_STRING = tableOf("\"'`");
const EQUALS = 61;
const NAME_END = pattern("iy", SUFFIX, /(?![A-Za-z\d])/);
/** What may stand between a name and its `=`. */
const TYPE = anyOf(
  / ?: ?(?:&?(?:'static )?str|[A-Za-z][\w.]{2,20}(?:[[<][\w ]{1,16}[\]>]|\?| \| \w{4,9})?(?= =|=["']))/, // : Optional[str]
  /: ?(?:&?\[u8(?:; \d{1,4})?\]|\[\]const u8)| {1,40}(?:(?:As )?[Ss]tr(?:ing)?|\[\]byte)|\[\d{0,4}\]/, // Rust, Zig, Go, Basic, C
  / (?:N?(?:VAR)?CHAR2?|n?(?:var)?char2?)\(\w{1,4}\)| \{ get;[\w ;]{0,16}\}| <const>/, // SQL, C#, Lua
);
/** What may stand before a string's quote: a list of one, a prefix, a conversion, or the variable that it backs up. */
const BEFORE_STRING = pattern(
  "",
  anyOf(
    /\(?\r?\n[ \t]{1,40}|\[\s{0,40}(?=["'][^\s"']{1,512}["']\s{0,40}\])|[brfuLN@]|r#|""(?=")|''(?=')/,
    /(?:\[\]byte|String::from|Secret(?:Str|String)?(?:::new)?|Some|Buffer\.from)\(/,
    /(?:process\.env|env)\.\w{1,40} (?:\|\||\?\?) /,
  ),
  /(?=["'])/,
).source;
/** The tags after a label in HTML: the next cell, or anything after a colon. Its value must have a digit. */
const HTML_LABEL = pattern(
  "",
  /:? ?(?:<\/(?!tr)\w{1,8}>\s{0,40}){1,3}/,
  anyOf(/(?:<\w{1,8}[^<>]{0,80}>\s{0,40}){1,3}(?<=<(?:td|dd)[^]{1,200})/, /(?<=:[^:]{1,80})/),
  /(?=[^\s<]{0,64}\d)/,
);
/** The gap in a row of a name and a value. That could be a type or a heading too, so it must mix letters and digits. */
const NAME_AND_VALUE = pattern(
  "",
  /(?<=(?:^|[\n"]|\d[\t:])[| ]{0,8}[\w.-]{1,60})(?: {1,40}\| | {2,40}|\t)/,
  /(?=\S{0,64}(?:\d[A-Za-z]|[a-z][A-Z]\d))/,
  /(?=\S{8,256}[ |]{0,40}(?:\r?\n|"|$))/,
);
/** What gives a name its value. */
const OPERATOR = pattern(
  "y",
  anyOf(
    /(?=[:=-])(?<=\$\{\w{1,60}):?[-=]/, // ${NAME:-default}
    / ?= ?(?:"{3}|'{3}|<<[~-]?[A-Z]{2,12})\r?\n[ \t]{0,40}(?=\S{6,256}\s{1,40}(?:"{3}|'{3}|[A-Z]{2,12}\b))/, // on a line of its own
    HTML_LABEL,
    // Code, JSON, YAML, a query or a header, with quotes or emphasis around the name and perhaps a type after it.
    `(?!(?=:?[+?])(?<=\\$\\{\\w{1,60}))["'\`*\\]]{0,2}` +
      anyOf(
        `(?:${TYPE})?[ \\t]{0,40}(?:(?::{1,3}|\\+|\\?\\??|\\|\\|)=|=>|<- |=(?![=~>]))`,
        /[ \t]{0,40}:(?![:/])/,
      ) +
      `\\*{0,2}[ \\t]{0,40}(?:${BEFORE_STRING}|(?<=: )(?:&\\w{1,40}|!!str) )?`,
    /(?:(?<=<[\w:.-]{1,40})|"(?<= (?:name|key)="[\w.-]{1,60}")|<\/key>\s{0,40}<string)>\s{0,40}(?=[^\s<][^<]{0,296}<\/)/, // <password>…</password>
    /["'], {0,16}(?=["'])(?<=(?:[Ss]et|[Gg]et|[Pp]ut|[Aa]dd|[Aa]ppend|[Ww]ith|define|[Hh]eader|env|fetch)\w{0,24}\( ?["'][\w.-]{1,60}["'], {0,16})/, // set("password", "…")
    /(?:["'][,\s]|\r?\n)\s{0,40}"?[Vv]alue"?(?:=|: ?)/, // name="password" value="…"
    /" \{[^{}]{0,160}?\bdefault {0,16}= (?=")/, // a variable of Terraform
    /[({](?=")(?<=\bstring \w{1,60}.)/, // C++
    `(?<=${anyOf(...VENDORS)})` + /\.\w{1,16}\((?=["'])/.source, // cohere.Client("…")
    / (?=')(?<=\b(?:WITH|ENCRYPTED|LOGIN|with) (?:PASSWORD|password) )/, // SQL
  ),
);
/** A sign that would be read as part of an operator, or start a comment or a flag, may be the first of a drawn value. */
const BEFORE_SIGN = /(?:=(?=[=~>*])|: (?=#)| (?=-[^-])(?<=--[\w-]{1,30} ))(?!.["'])/y;
/** White space does too, in some places. */
const SPOKEN_OPERATOR = pattern(
  "y",
  anyOf(
    // After a command's flag, or in a Dockerfile or .netrc.
    /(?<=--[\w-]{1,30}|(?:login \S{1,40} password|requirepass|config \S{1,60})|_(?:KEY|TOKEN|SECRET|PASSWORD|access_key)) (?!-)/,
    / (?:is generated )?for (?:user )?\S{1,60}(?::| is) | (?:is|was):? /, // in a sentence
    / (?="[^\s"]{6,256}"(?:[);]|\r?\n|$))(?<=(?:^|[\n@]|\n {1,40}|\((?:def\w{0,9}|setq) )[\w.-]{1,60} )/, // Lisp, nginx
    / {1,40}\| (?=[\w+=-]{16,256} {1,40}\|)/, // in a table's row
    NAME_AND_VALUE,
  ),
);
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
  if (lines.length === 0 || mayBeCode || !credentialIn(value, holds, isMarked)) {
    return pastNested(lines);
  }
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
