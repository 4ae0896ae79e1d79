// Finds the value that a text gives to a telling name: `API_KEY=…`, `"password": "…"`, `Authorization: Bearer …`.
import { anyOf, holdsAt, matchEnd, pattern, type Rule } from "../rule.ts";
import { ALPHANUMERICS, NEWLINE, QUOTE, SPACE, tableOf } from "../text/ascii.ts";
import type { View } from "../text/view.ts";
import { confirmConnectionString } from "./connection-strings.ts";
import { ANY_SCHEME, credentialIn, kindOf, KNOWN_SCHEME, SHORTEST_VALUE } from "./credentials.ts";
import { type Holds, LONGEST_NAME, NOUNS, SUFFIX, VENDORS, whatIsHeld } from "./names.ts";
import { isCutShort } from "./stand-ins.ts";
import { isCode, repeatsName } from "./values.ts";
import { linesBelow, pastNested } from "./yaml.ts";

const IN_NAME = tableOf(`${ALPHANUMERICS}_-.`);
const OPENS_STRING = tableOf("\"'`");
const DOT = 46, COLON = 58, EQUALS = 61;
const NAME_END = pattern("iy", SUFFIX, /(?![A-Za-z\d])/);
/** Between a name and its `=`: `: Optional[str]`, `: &'static str`, Go's `string`, Basic's `As String`, C's `[]`. */
const TYPE =
  /: ?(?:&?(?:'static )?str|[A-Za-z][\w.]{2,20}(?:[[<]\w{1,12}[\]>]|\?| \| \w{4,9})?(?= =))| (?:As )?[Ss]tr(?:ing)?| \[\]byte|\[\d{0,4}\]/;
/** What may stand before a string's quote: a prefix, a conversion, or the variable for which it is the fallback. */
const BEFORE_STRING = pattern(
  "",
  anyOf(
    /\r?\n[ \t]{1,40}|[brfuL@]|r#|""(?=")/,
    /(?:\[\]byte|String::from|Secret(?:Str|String)?(?:::new)?|Some|Buffer\.from)\(/,
    /(?:process\.env|env)\.\w{1,40} (?:\|\||\?\?) /,
  ),
  /(?=["'])/,
).source;
/** What gives a name its value. */
const OPERATOR = pattern(
  "y",
  anyOf(
    /(?=[:=-])(?<=\$\{\w{1,60}):?[-=]/, // ${NAME:-default}
    // Code, JSON, YAML, a query or a header, with quotes or emphasis around the name and perhaps a type after it.
    `(?!(?=:?[+?])(?<=\\$\\{\\w{1,60}))["'\`*\\]]{0,2}` +
      anyOf(
        `(?:${TYPE.source})?[ \\t]{0,40}(?:(?::{1,3}|\\+|\\?\\??|\\|\\|)=|=>|<- |=(?![=~>]))`,
        /[ \t]{0,40}:(?![:/])/,
      ) +
      `\\*{0,2}[ \\t]{0,40}(?:${BEFORE_STRING}|(?<=: )(?:&\\w{1,40}|!!str) )?`,
    /(?<=<[\w:.-]{1,40})>\s{0,40}(?=[^\s<]{1,256}\s{0,40}<\/)/, // <password>…</password>
    /["'], ?(?=["'])(?<=(?:[Ss]et|[Gg]et|[Pp]ut|[Aa]dd|[Aa]ppend|[Ww]ith|define|[Hh]eader|env|fetch)\w{0,24}\( ?["'][\w.-]{1,60}["'], ?)/, // set("password", "…")
    /(?:["'][,\s]|\r?\n)\s{0,40}"?[Vv]alue"?(?:=|: ?)/, // name="password" value="…"
    `(?<=${anyOf(...VENDORS)})` + /\.\w{1,16}\((?=["'])/.source, // cohere.Client("…")
    / (?=')(?<=\b(?:WITH|ENCRYPTED|LOGIN|with) (?:PASSWORD|password) )/, // SQL
  ),
);
/** A space does too, after a command's flag, in a Dockerfile or .netrc, and in a sentence. */
const SPOKEN_OPERATOR =
  /(?<=--[\w-]{1,30}|login \S{1,40} password|_(?:KEY|TOKEN|SECRET|PASSWORD|access_key)) (?!-)| (?:is|was):? /y;
/** A name that is part of a resource's id, or of the address of a script that every visitor of a page loads. */
const PUBLIC_PLACE = /(?<=\barn:[\w:-]{1,80}|\.js\?(?:[\w=.&;-]{0,120}&(?:amp;)?)?)/y;

/** A quote that more of a word follows closes nothing. An ampersand ends a value only where a parameter follows. */
const WORD =
  /[^\s"'`,;<>()[\]{}\\&]+(?:(?:&(?!(?:amp;)?[\w.:-]{1,40}=|amp;)|["'`\\](?=[\w!#$%^*@~]))[^\s"'`,;<>()[\]{}\\&]*){0,6}/;
const BARE_VALUE = pattern("iy", `(?:${KNOWN_SCHEME.source})?`, WORD);
const BARE_AUTHORIZATION = pattern("y", `(?:${ANY_SCHEME.source})?`, WORD);
/** A password that fills the rest of its line may hold any punctuation. */
const PASSWORD_TO_LINE_END =
  /(?!\S{129})(?!\S{0,128}(?:[;&,]\w{2,20}=|<\/))(?:[^\s"]|"(?=[\w!#$%^&*@~])){1,128}(?<![,;)}\]>'`\\])(?=[ \t]+#|[ \t]*(?![^\r\n]))/y;
const REST_OF_LINE = /[^\r\n"']{1,4096}/y;
/** What shows that an unquoted value is the start of an expression or a template. */
const EXPRESSION = /[([{]|<(?!\/)/y;
/** The quote after `"password="` closes a string, and what follows it is structure or code. */
const CLOSES_STRING =
  /.\s{0,40}(?:[,:+}\]]\s{0,40}(?:["'{[\]}),\d-]|$|\w{1,64}\b(?!\S{0,64}["']))|\+[a-z_$][\w$]{0,31}(?:\.\w{1,32})?[)+(]|[}\]]$|,\s{0,40}(?:true|false|null))/y;
/** An apostrophe inside single quotes: bare, doubled, or as a shell writes it. */
const INNER_APOSTROPHE = /'(?:\\?'{1,2})?(?=[A-Za-z\d]\S{0,64}')/y;
const ENDS_JSON_STRING = /"\s{0,40}(?:[,:}\]]|$)/y;
const LONGEST_QUOTED = 16384;

/** Where the string that opens at `opening` closes, or 0. A quote with more backslashes before it is only content. */
function closingQuote(view: View, opening: number): number {
  const { bytes, text } = view;
  const width = view.widthAt(opening);
  for (let i = opening + 1; i < view.length && i - opening < LONGEST_QUOTED && bytes[i] !== NEWLINE; i++) {
    if (bytes[i] === bytes[opening]) {
      const innerEnd = matchEnd(INNER_APOSTROPHE, text, i);
      if (innerEnd) i = innerEnd;
      else if (view.widthAt(i) <= width) return i;
    } else if (bytes[i] === QUOTE && holdsAt(ENDS_JSON_STRING, text, i)) return i;
  }
  return 0;
}

/** In YAML the value may stand on the next lines, after `|` or `>` or after nothing. */
const BLOCK_HEADER = /(?<=: {0,40})(?:(?:!!\w{3,8} )?([|>])[\d+-]{0,2})?[ \t]{0,40}(?:#[^\n]{0,120})?\r?(?=\n)/y;

function confirmBlock(view: View, start: number, newline: number, holds: Holds): number {
  const isMarked = /[|>]/.test(view.text.slice(start, newline).split("#")[0]);
  // Without a mark, what follows is more often a map or code, which need not be read to its end.
  if (!isMarked && !holdsAt(/\n +[\w+/=.~-]{6,}\r?(?![^\n])/y, view.text, newline)) return 0;
  const lines = linesBelow(view, newline);
  const value = lines.map(({ start, end }) => view.text.slice(start, end)).join("");
  if (lines.length === 0 || !isMarked && isCode(value) || !credentialIn(value, holds, isMarked)) {
    return pastNested(lines);
  }
  return view.reportUpToQuote("secret", kindOf(holds), lines[0].start, lines.at(-1)!.end);
}

function nameBefore({ bytes, text }: View, nounStart: number, end: number): string {
  let start = nounStart;
  while (start > 0 && end - start < LONGEST_NAME && IN_NAME[bytes[start - 1]]) start--;
  // In "API key: …" and "next page token: …" the word before is part of the name.
  if (start === nounStart && start > 0 && bytes[start - 1] === SPACE && end - start <= 5) {
    for (start--; start > 0 && nounStart - start < 16 && IN_NAME[bytes[start - 1]];) start--;
  }
  return text.slice(start, end);
}

/** Where a value without quotes ends; negative if it is the start of an expression. */
function bareEnd({ bytes, text }: View, start: number, holds: Holds, isEnvironment: boolean): number {
  const lineEnd = holds === "password" ? matchEnd(PASSWORD_TO_LINE_END, text, start) : 0;
  if (lineEnd && isEnvironment) return lineEnd;
  const sticky = holds === "cookies" ? REST_OF_LINE : holds === "authorization" ? BARE_AUTHORIZATION : BARE_VALUE;
  let end = matchEnd(sticky, text, start);
  // A call or an index is closed again, or goes on in the next line.
  if (end && lineEnd > end + 1 && !/[([].*[)\]]|[([{:]$/.test(text.slice(end, lineEnd))) return lineEnd;
  if (!end || holdsAt(EXPRESSION, text, end)) return -end;
  while (end > start && (bytes[end - 1] === DOT || bytes[end - 1] === COLON)) end--;
  return end;
}

function confirmAssignment(view: View, nounStart: number, nounEnd: number): number {
  const { text, bytes } = view;
  const nameEnd = matchEnd(NAME_END, text, nounEnd);
  if (!nameEnd) return 0;
  const operatorEnd = matchEnd(OPERATOR, text, nameEnd);
  let start = operatorEnd || (bytes[nameEnd] === SPACE ? matchEnd(SPOKEN_OPERATOR, text, nameEnd) : 0);
  if (!start) return 0;
  const name = nameBefore(view, nounStart, nameEnd);
  const holds = whatIsHeld(name);
  if (holds === "nothing") return 0;

  const newline = matchEnd(BLOCK_HEADER, text, start);
  if (newline) return confirmBlock(view, start, newline, holds);
  const isQuoted = OPENS_STRING[bytes[start]] === 1;
  if (isQuoted && holdsAt(CLOSES_STRING, text, start)) return 0;
  const settingEnd = holds === "password" ? confirmConnectionString(view, nameEnd) : 0;
  if (settingEnd) return settingEnd;

  // `NAME=value` in capitals is a line of an environment file, where nothing is a variable without its `$`.
  const isEnvironment = start === nameEnd + 1 && bytes[nameEnd] === EQUALS && /^[A-Z\d_]+$/.test(name);
  const end = isQuoted && closingQuote(view, start++) || bareEnd(view, start, holds, isEnvironment);
  if (end <= 0) return -end;
  if (end - start < SHORTEST_VALUE) return 0;
  const value = text.slice(start, end);
  const isLiteral = isQuoted || isEnvironment && !value.includes(".");
  if (!isLiteral && isCode(value) || repeatsName(value, name)) return 0;
  if (!operatorEnd && !/\d/.test(value) && value.length < 20) return 0;
  const span = credentialIn(value, holds, isLiteral);
  // A quoted value may hold assignments of its own.
  if (!span) return !isQuoted && value.length > 64 ? end : 0;
  const isHarmless = holds !== "password" && isCutShort(value.slice(...span), text, start + span[1]) ||
    holdsAt(PUBLIC_PLACE, text, nameEnd - name.length);
  if (!isHarmless) view.report("secret", kindOf(holds), start + span[0], start + span[1]);
  return end;
}

const rule = (words: string[]): Rule => ({
  detector: "secret",
  triggers: words.map((word) => `${word}\b`),
  confirm: confirmAssignment,
});

// A cookie's value is a whole line, which may hold other assignments, so it is a rule of its own.
export const ASSIGNMENT_RULES: Rule[] = [rule([...NOUNS, ...VENDORS.map((vendor) => `\b${vendor}`)]), rule(["cookie"])];
