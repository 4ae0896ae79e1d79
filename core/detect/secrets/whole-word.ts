// Reads a value without quotes whose commas and brackets are its own, so that only what stands around it can end it.
import { anyOf, holdsAt, matchEnd, pattern } from "../rule.ts";
import { NEWLINE } from "../text/ascii.ts";
import { LINE_START, NEXT_LINE } from "../text/lines.ts";
import type { View } from "../text/view.ts";
import { isDrawn, LONGEST_DRAWN, mayBeDrawn } from "./drawn.ts";
import type { Holds } from "./names.ts";
import { spellingAt } from "./spelling.ts";
import { standsInForDrawn } from "./stand-ins.ts";
import { isCode } from "./values.ts";

/** A setting's name starts its line, after any line number or mark of a diff; or it starts an element. */
export const STARTS_SETTING: RegExp = pattern(
  "y",
  anyOf(
    `(?<=${LINE_START}[+>-]?[ \\t]{0,40}(?:- |export )?|<)`,
    /(?=[\w.]{1,64}-\d{1,7}-)/, // in `grep`'s context, the file and the line read as part of the name
  ),
);

const SAYABLE = /(?=[a-z_.]{0,8}(?:[aeiou][cdlmnprst]|[bcdfghklmnprstvy][aeiou])|ssl|pwd|db)/.source;
const SETTING = pattern(
  "",
  /[;&,|](?:amp;)?/,
  anyOf(
    SAYABLE + /(?:id|[a-z][a-z_.-]{2,40})(?:[A-Z][a-z]{1,20}){0,3}/.source,
    /[A-Z_]{4,40}|(?:[A-Z][a-z]{2,20}){1,4}/,
  ),
  /[=:][\w%.:/+=@-]{0,256}/,
).source;
/** One setting that ends the word, or two. */
const MORE_SETTINGS = SETTING + anyOf(SETTING, /(?<!=)[;&,)\]}]{0,4}(?:[\s"'`]|<\/|<br|$)/);
/** After so long without a sign, any name starts another setting, if a query or a list could hold the rest. */
const AFTER_TOKEN = /(?<=^[\w-]{16,})[;&,|][\w.:-]{1,40}=(?![^;&,|]*[!#$^*])/;
/** Settings that share a word are written alike. The first row that holds where a value starts says how the next looks. */
const NEXT_SETTINGS: [before: RegExp, next: RegExp][] = [
  [pattern("y", `(?<=${LINE_START}[A-Z\\d]{1,40}_[A-Z\\d_]{1,60}=)`), pattern("", /(?=[;,][A-Z_]{4})/, MORE_SETTINGS)],
  [/(?<=[?;&,|{][\w.-]{1,64}[=:])/y, pattern("", anyOf(AFTER_TOKEN, MORE_SETTINGS))],
  // With no setting before it, a value of several signs is likelier to go on than to stand unescaped in a query.
  [/(?<=\S[=:])/y, pattern("", /(?=[;&,|])(?<!(?:[^\w\s.+/=-][\w.+/=-]{0,40}){2})/, anyOf(AFTER_TOKEN, MORE_SETTINGS))],
  [/(?<=: )/y, /[;,][a-z]{2,20}(?:[A-Z_][a-z]{1,20}){0,3}:(?= [^\s#])/],
];
/** A tag that closes something is followed by another or by a sentence, and not by more signs. */
const WORD =
  /(?:[^\s<]+|(?!<(?:\/(?:[a-z]|[a-z][a-z\d:][\w:.-]{0,40}|[ABIP]|H\d|[A-Z]{2,10}|(?:[A-Z][a-z]{2,20}){1,4})|br ?\/?)>(?![^\s<"]{0,8}[!#$%^*@|~{}_=+]))<)*/y;
/** A quote that may close a string, since no more of a word follows it, or that may open the next. */
const OUTER_QUOTE = /["'`](?![\w!#$%^&*@~=?<({[-])|(?<=[,:[{])"/g;
const LOOK_BACK = 200;

/** Whether the text before `start` may have opened a string to which a quote belongs. Escapes show a string's depth. */
function isOuter(view: View, start: number, quote: number): boolean {
  const { bytes } = view;
  for (let i = start - 1; i >= start - LOOK_BACK; i--) {
    if (i < 0) return false;
    if (bytes[i] === NEWLINE) return view.widthAt(i) > view.widthAt(quote);
    if (bytes[i] === bytes[quote] && view.widthAt(i) >= view.widthAt(quote)) return true;
  }
  return true;
}

/** The word at `start`, up to the quote that closes any string in which it stands. */
function wordAt(view: View, start: number): string {
  const spelling = spellingAt(view, start).slice(0, 2 * LONGEST_DRAWN);
  const whole = spelling.slice(0, matchEnd(WORD, spelling, 0));
  const next = /[;&,|]/.test(whole) && NEXT_SETTINGS.find(([before]) => holdsAt(before, view.text, start))?.[1];
  const word = whole.slice(0, next ? next.exec(spelling)?.index : undefined);
  if (!/["'`]/.test(word)) return word;
  return word.slice(0, [...word.matchAll(OUTER_QUOTE)].find(({ index }) => isOuter(view, start, start + index))?.index);
}

/** A string in a list, a call or a map. */
const INNER_STRING = /[[({](["'])(?:[^"']*\1(?:[)\]},:]|$)|(?<=^..)[A-Z]*[a-z]*$)/;
/** A list is open where a name starts. */
export const IN_LIST: RegExp = pattern("y", /(?<=[([{][^)\]}\n"]{0,200})|/, `(?<=[([{,;]${NEXT_LINE})`);
/** A list goes on, or closes, where a value ends. */
const LIST_GOES_ON = /(?<=[,;])(?: ["']?[\w.-]{1,40}["']?[=:]|\r?\n[ \t]{0,40}(?:[)\]}]|[^\n]{1,200}[,;]\r?\n))/y;
const LINE_END = /[ \t]{0,40}(?:[\r\n"]|$)/y;
/** What may close the lists around a value, and what may end a sentence. */
const CLOSING_SIGNS = /\.?[)\]}]{0,8}[,;.:]?$/, LAST_SIGN = /(?:\)?[,;.]|:|[)\]}]|\.{3})?$/;

/** A word and a number, with a few signs, as people make them up. */
const CHOSEN = /^(?=.*[A-Za-z]{4})(?=.*\d\d)(?:[A-Za-z\d]*[^\w\s"'`=:/\\]){1,3}[A-Za-z\d]*[_=:/]?$/;
/** Code closes a bracket that it has opened. */
const IS_CLOSED = /[^\s([{<]{0,128}(?:\([^)]{0,400}\)|\[[^\]]{0,400}\]|\{[^}]{0,400}\}|<[^>\n]{0,80}>)/y;
/** In `User(password=Maple(71, age=3)` the last parenthesis is the list's. */
const CLOSES_LIST = /(?<=\([^)\n]{1,200})\S{1,128}, \w{1,40}=[^)\n]{0,400}\)\r?(?:\n|"|$)/y;

const isChosen = ({ text }: View, start: number, word: string): boolean =>
  CHOSEN.test(word) && (!holdsAt(IS_CLOSED, text, start) || holdsAt(CLOSES_LIST, text, start));

/** The word at `start`, if it is such a value. It ends before any last signs that belong to the text around it. */
export function wholeWord(
  view: View,
  nameStart: number,
  start: number,
  holds: Holds,
): { text: string; end: number } | undefined {
  const text = wordAt(view, start);
  if (text.length > LONGEST_DRAWN) return undefined;
  const end = start + text.length;
  const isListed = holdsAt(IN_LIST, view.text, nameStart) || holdsAt(LIST_GOES_ON, view.text, end);
  const trimmed = text.replace(isListed ? CLOSING_SIGNS : LAST_SIGN, "");
  const isLikely = isDrawn(text) ||
    holds !== "token" && (mayBeDrawn(text) || isChosen(view, start, text)) && !isCode(trimmed);
  if (!isLikely || standsInForDrawn(text) || INNER_STRING.test(text)) return undefined;
  const fillsLine = holdsAt(STARTS_SETTING, view.text, nameStart) && holdsAt(LINE_END, view.text, end);
  // A value with no other sign is unlikely to end in one, unless nothing else could have put it there.
  if (/^[\w+/=.~-]*$/.test(trimmed) && (isListed || !fillsLine)) return { text, end: start + trimmed.length };
  return { text, end: isListed && trimmed !== text ? end - 1 : end };
}
