// Credentials that are known by the name they are given: `API_KEY=…`, `"password": "…"`, `Authorization: Bearer …`.
import { anyOf, holdsAt, matchEnd, pattern, type Rule } from "../rule.ts";
import { ALPHANUMERICS, NEWLINE, QUOTE, tableOf } from "../text/ascii.ts";
import type { View } from "../text/view.ts";
import type { Match } from "../types.ts";
import { type Holds, LONGEST_NAME, mayHoldCredential, NOUNS, SUFFIX, VENDORS, whatIsHeld } from "./names.ts";
import { echoesName, isCode, isPassword, isPlaceholder, isToken } from "./values.ts";

const SCHEME = /^(?:Bearer|Basic|Token|Bot|Api-?Key|Key|OAuth|Negotiate|NTLM|SSWS|JWT) +/i;
export const SESSION_COOKIE: RegExp = /(?:sess|sid|auth|token|jwt)[\w.-]{0,20}=([^\s;"]{16,})/i;

/** The part of a value that is a credential, if any. */
function credentialIn(value: string, holds: Holds, isLiteral: boolean): [start: number, end: number] | undefined {
  if (holds === "cookies") {
    const cookie = SESSION_COOKIE.exec(value);
    return cookie && isToken(cookie[1]) ? [0, value.length] : undefined;
  }
  const start = SCHEME.exec(value)?.[0].length ?? 0;
  if (start > 0) {
    const token = /^[\w.~+/=:-]*/.exec(value.slice(start))![0];
    const isShortToken = token.length >= 8 && /\d|=$|[a-z][A-Z].*[a-z][A-Z]/.test(token) &&
      isPassword(`${token}0`, true);
    return isToken(token) || isShortToken && !isPlaceholder(token) ? [start, start + token.length] : undefined;
  }
  const isCredential = holds === "password"
    ? isPassword(value, isLiteral)
    : isToken(value) || holds === "key" && isLiteral && value.length >= 20 && isPassword(value, true);
  return isCredential ? [0, value.length] : undefined;
}

const kindOf = (holds: Holds) => holds === "authorization" ? "authorization" : "assignment";
const SHORTEST_VALUE = 6;

/** The credential that a field holds, going by its key. */
export function matchField(key: string, text: string): Match | undefined {
  if (text.length < SHORTEST_VALUE || !mayHoldCredential(key)) return undefined;
  const holds = whatIsHeld(key.slice(-LONGEST_NAME));
  if (holds === "nothing") return undefined;
  const value = text.trim();
  const span = credentialIn(value, holds, true);
  const offset = text.length - text.trimStart().length;
  return span && { detector: "secret", kind: kindOf(holds), start: offset + span[0], end: offset + span[1] };
}

const IN_NAME = tableOf(`${ALPHANUMERICS}_-.`);
const NAME_END = pattern("iy", SUFFIX, /(?![A-Za-z\d])/);
/** What gives a name its value. */
const OPERATOR = pattern(
  "y",
  anyOf(
    // Code, JSON, YAML, a query or a header, with quotes or emphasis around the name and perhaps a type after it.
    /["'`*\]]{0,2}[ \t]{0,40}(?:(?:: ?(?:&?str|[Ss]tring) ?)?(?::=|=>|=(?![=~>]))|:(?![:/]))/.source +
      /\*{0,2}[ \t]{0,40}(?:\r?\n[ \t]{1,40}(?=["']))?(?:[brf](?=["']))?/.source,
    /(?<=<[\w:.-]{1,40})>\s{0,40}(?=[^\s<]{1,256}\s{0,40}<\/)/, // <password>…</password>
    /["'], ?(?=["'])(?<=\( ?["'][\w.-]{1,60}["'], ?)/, // set("password", "…")
    /(?:["'][,\s]|\r?\n)\s{0,40}"?[Vv]alue"?(?:=|: ?)/, // name="password" value="…"
    `(?<=${anyOf(...VENDORS)})` + /\.\w{1,16}\((?=["'])/.source, // cohere.Client("…")
    / (?=')(?<=\b(?:WITH|ENCRYPTED|LOGIN|with) (?:PASSWORD|password) )/, // SQL
  ),
);
/** A space does too, after a command's flag, in a Dockerfile or .netrc, and in a sentence. */
const SPOKEN_OPERATOR =
  /(?<=--[\w-]{1,30}|login \S{1,40} password|_(?:KEY|TOKEN|SECRET|PASSWORD|access_key)) (?!-)| (?:is|was):? /y;
/** An ampersand ends a value only where it starts a query's next parameter. */
const BARE_VALUE =
  /(?:(?:Bearer|Basic|Token|Bot|Api-?Key|OAuth) +)?[^\s"'`,;<>()[\]{}\\&]+(?:&(?![\w.-]{1,40}=)[^\s"'`,;<>()[\]{}\\&]*){0,4}/iy;
/** In an environment file, a password may hold any punctuation. */
const ENVIRONMENT_PASSWORD = /[^\s"'`\\=]{1,64}={0,2}(?<![,;)])(?![^\r\n])/y;
const REST_OF_LINE = /[^\r\n"']{1,4096}/y;
/** What shows that an unquoted value is the start of an expression or a template. */
const EXPRESSION = /[([{]|<(?!\/)/y;
/** The quote after `"password="` closes a string, and what follows it is structure or code. */
const CLOSES_STRING =
  /.\s{0,40}(?:[,:+}\]]\s{0,40}(?:["'{[\]}),\d-]|$|\w{1,64}\b(?!\S{0,64}["']))|[}\]]$|,\s{0,40}(?:true|false|null))/y;
const LONGEST_QUOTED = 16384;

/** Where the string that opens at `opening` closes, or 0. A quote with more backslashes before it is only content. */
function closingQuote(view: View, opening: number): number {
  const { bytes } = view;
  const width = view.widthAt(opening);
  for (let i = opening + 1; i < view.length && i - opening < LONGEST_QUOTED && bytes[i] !== NEWLINE; i++) {
    if (bytes[i] === bytes[opening]) {
      if (view.widthAt(i) <= width) return i;
    } else if (bytes[i] === QUOTE) return i;
  }
  return 0;
}

function confirmAssignment(view: View, nounStart: number, nounEnd: number): number {
  const { text, bytes } = view;
  const nameEnd = matchEnd(NAME_END, text, nounEnd);
  if (!nameEnd) return 0;
  const operatorEnd = matchEnd(OPERATOR, text, nameEnd);
  let start = operatorEnd || (bytes[nameEnd] === 32 ? matchEnd(SPOKEN_OPERATOR, text, nameEnd) : 0);
  if (!start) return 0;

  let nameStart = nounStart;
  while (nameStart > 0 && nameEnd - nameStart < LONGEST_NAME && IN_NAME[bytes[nameStart - 1]]) nameStart--;
  // In "API key: …" and "next page token: …" the word before is part of the name.
  if (nameStart === nounStart && nameStart > 0 && bytes[nameStart - 1] === 32 && nameEnd - nameStart <= 5) {
    for (nameStart--; nameStart > 0 && nounStart - nameStart < 16 && IN_NAME[bytes[nameStart - 1]];) nameStart--;
  }
  const name = text.slice(nameStart, nameEnd);
  const holds = whatIsHeld(name);
  if (holds === "nothing") return 0;

  const isQuoted = bytes[start] === QUOTE || bytes[start] === 39 || bytes[start] === 96;
  if (isQuoted && holdsAt(CLOSES_STRING, text, start)) return 0;
  // `NAME=value` in capitals is a line of an environment file, where nothing is a variable without its `$`.
  const isEnvironment = start === nameEnd + 1 && bytes[nameEnd] === 61 && /^[A-Z\d_]+$/.test(name);
  let end = isQuoted ? closingQuote(view, start++) : 0;
  if (!end && isEnvironment && holds === "password") end = matchEnd(ENVIRONMENT_PASSWORD, text, start);
  if (!end) {
    end = matchEnd(holds === "cookies" ? REST_OF_LINE : BARE_VALUE, text, start);
    if (!end || holdsAt(EXPRESSION, text, end)) return end;
    while (end > start && (bytes[end - 1] === 46 || bytes[end - 1] === 58)) end--;
  }
  if (end - start < SHORTEST_VALUE) return 0;

  const value = text.slice(start, end);
  const isLiteral = isQuoted || isEnvironment && !value.includes(".");
  if (!isLiteral && isCode(value) || echoesName(value, name)) return 0;
  if (!operatorEnd && !/\d/.test(value) && value.length < 20) return 0;
  const span = credentialIn(value, holds, isLiteral);
  if (span) view.report("secret", kindOf(holds), start + span[0], start + span[1]);
  // A quoted value may hold assignments of its own.
  return span || !isQuoted && value.length > 64 ? end : 0;
}

const rule = (words: string[]): Rule => ({
  detector: "secret",
  triggers: words.map((word) => `${word}\b`),
  confirm: confirmAssignment,
});

// A cookie's value is a whole line, which may hold other assignments, so it is a rule of its own.
export const ASSIGNMENT_RULES: Rule[] = [rule([...NOUNS, ...VENDORS.map((vendor) => `\b${vendor}`)]), rule(["cookie"])];
