// Where the value of an assignment ends, with or without quotes.
import { holdsAt, matchEnd, pattern } from "../rule.ts";
import { NEWLINE, QUOTE, SPACE } from "../text/ascii.ts";
import type { View } from "../text/view.ts";
import { ANY_SCHEME, KNOWN_SCHEME } from "./credentials.ts";
import { isDrawn } from "./drawn.ts";
import type { Holds } from "./names.ts";

/** A quote that more of a word follows closes nothing, also as a shell writes it. An ampersand ends a value only where a parameter follows. */
const WORD =
  /[^\s"'`,;<>()[\]{}\\&]+(?:(?:&(?!(?:amp;)?[\w.:-]{1,40}=|amp;)|(?:'''|'"'"'|["'`\\)])(?=[\w!#$%^*@~]))[^\s"'`,;<>()[\]{}\\&]*){0,6}/;
const BARE_VALUE = pattern("iy", `(?:${KNOWN_SCHEME.source})?`, WORD);
const BARE_AUTHORIZATION = pattern("y", `(?:${ANY_SCHEME.source})?`, WORD);
/** A password that fills the rest of its line may hold any punctuation, and so may a value in the environment. */
const ANY_PUNCTUATION =
  /(?:[^\s";&,<]|[;&,](?![\w.]{2,20}=)|<(?!\/)|"(?=[\w!#$%^&*@~])){1,128}(?<![,;}\]>'`\\]|(?<!\(\d{2,4})\))/;
const PASSWORD_TO_LINE_END = pattern("y", ANY_PUNCTUATION, /(?=[ \t]+#|[ \t]*(?![^\r\n]))/);
const ENVIRONMENT_VALUE = pattern("y", /(?![\w.]{1,60}[([]["'])/, ANY_PUNCTUATION, /(?!\S)/);
const LONGEST_WORD = 128;
const REST_OF_LINE = /[^\r\n"']{1,4096}/y;
/** What shows that an unquoted value is the start of an expression or a template. */
const EXPRESSION = /[([{]|<(?!\/)/y;

/** Slack writes a link as `<address|text>`. */
const BEFORE_LINK_TEXT = /(?<==)[\w.~+/=-]{1,2048}(?=\|[^<>\n]{1,200}>)(?<=<http[^\s<>]{1,4096})/y;

/** Where a value without quotes ends; negative if it is the start of an expression. */
export function bareEnd(text: string, start: number, holds: Holds, isEnvironment: boolean): number {
  let wordEnd = start;
  while (wordEnd - start <= LONGEST_WORD && text.charCodeAt(wordEnd) > SPACE) wordEnd++;
  const isWord = wordEnd - start <= LONGEST_WORD;
  const isFree = isWord && isEnvironment && holds === "password";
  if (isFree && holdsAt(ENVIRONMENT_VALUE, text, start)) return wordEnd;
  const lineEnd = isWord && holds === "password" ? matchEnd(PASSWORD_TO_LINE_END, text, start) : 0;
  const sticky = holds === "cookies" ? REST_OF_LINE : holds === "authorization" ? BARE_AUTHORIZATION : BARE_VALUE;
  let end = matchEnd(sticky, text, start);
  // A call or an index is closed again, or goes on in the next line.
  if (end && lineEnd > end + 1 && !/[([].*[)\]]|[([{:]$/.test(text.slice(end, lineEnd))) return lineEnd;
  if (!end || holdsAt(EXPRESSION, text, end)) return -end;
  end = matchEnd(BEFORE_LINK_TEXT, text, start) || end;
  while (end > start && ".:".includes(text[end - 1])) end--;
  return end;
}

const BEFORE_STRUCTURE =
  /.\s{0,40}(?:[,:+}\]]\s{0,40}(?:["'{[\]}),\d-]|$|\w{1,64}\b(?!\S{0,64}["']))|\+[a-z_$][\w$]{0,31}(?:\.\w{1,32})?[)+(]|\. ?\$[a-z_]{2}|[}\]]$|,\s{0,40}(?:true|false|null))/y;

/** What stands between two strings of JSON or code ends in a sign that leads to the second, and this does not. */
const QUOTED_WORD = /(["'])[^\s"']{5,128}[\w)!#$%*@^~]\1/y;
/** Or it has letters that JSON has only in strings. */
const QUOTED_LETTERS = /(["'])(?!(?:[^A-DF-Za-df-z"']|true|false|null){0,128}\1)([^\s"']{8,128})\1/y;

/** Whether a quote closes a string, as the one after `"password="` does, so that what follows is structure or code. */
export function closesString(text: string, quote: number): boolean {
  if (!holdsAt(BEFORE_STRUCTURE, text, quote) || holdsAt(QUOTED_WORD, text, quote)) return false;
  QUOTED_LETTERS.lastIndex = quote;
  return !isDrawn(QUOTED_LETTERS.exec(text)?.[2] ?? "");
}

/** A quote inside its own kind: doubled, or an apostrophe that is bare or as a shell writes it. */
const INNER_QUOTE = /'(?:\\?'{1,2}|"'"')?(?=[A-Za-z\d]\S{0,64}')|(?<=\w)""(?=[A-Za-z\d][^\s"]{0,64}")/y;
const ENDS_JSON_STRING = /"\s{0,40}(?:[,:}\]]|$)/y;
const LONGEST_QUOTED = 16384, MOST_INNER_QUOTES = 4;

/**
 * Where the string that opens at `opening` closes, or 0. A quote with more backslashes before it is only content. So is a
 * line break that `spelling`, the text after the quote, does not show.
 */
export function closingQuote(view: View, opening: number, spelling: string): number {
  const { bytes, text } = view;
  const width = view.widthAt(opening);
  for (let i = opening + 1, inner = 0; i < view.length && i - opening < LONGEST_QUOTED; i++) {
    if (bytes[i] === NEWLINE && spelling[i - opening - 1] !== "_") break;
    if (bytes[i] === bytes[opening]) {
      const innerEnd = matchEnd(INNER_QUOTE, text, i);
      if (innerEnd && ++inner <= MOST_INNER_QUOTES) i = innerEnd;
      else if (view.widthAt(i) <= width) return i;
    } else if (bytes[i] === QUOTE && holdsAt(ENDS_JSON_STRING, text, i)) return i;
  }
  return 0;
}

const LONGEST_BYTES = 128, FEWEST_HIGH_BYTES = 4;
/** A last byte that is a backslash makes the closing quote look escaped. */
const AFTER_BACKSLASH = /(?:\\\\){1,4}["'][,)]?(?:\r?\n|$)/y;

/** Where a string of random bytes closes, as in `b'\xfd{H\xe5…'`, or 0. Escapes in it may stand for anything. */
export function closingOfBytes(view: View, opening: number): number {
  const { bytes } = view;
  for (let i = opening + 1; i < view.length && i - opening <= LONGEST_BYTES; i++) {
    if (bytes[i] === NEWLINE && view.widthAt(i) === 1) break;
    if (bytes[i] !== bytes[opening]) continue;
    const isEscaped = view.widthAt(i) > view.widthAt(opening);
    if (isEscaped && !holdsAt(AFTER_BACKSLASH, view.source, view.sourceOffset(i))) continue;
    const written = view.source.slice(view.sourceOffset(opening), view.sourceOffset(i));
    return new Set(written.match(/\\x[89a-f][\da-f]/gi)).size >= FEWEST_HIGH_BYTES ? i : 0;
  }
  return 0;
}
