// Reads the value that an assignment gives. A password needs the most care, since it may hold any sign, or spaces.
import { anyOf, holdsAt, matchEnd, pattern } from "../rule.ts";
import { SPACE } from "../text/ascii.ts";
import type { View } from "../text/view.ts";
import { type Holds, mayBeChosen } from "./names.ts";
import { spellingAt, spellingOf } from "./spelling.ts";
import { bareEnd, closingQuote } from "./value-ends.ts";
import { isGrouped, isPassphrase, isWordsUnder, WORDS_AND_NUMBER } from "./values.ts";
import { STARTS_SETTING, wholeWord } from "./whole-word.ts";

/** An element's text, which is all one password if it is one word. */
const IN_ELEMENT = /(?<=[\w"]>\s{0,40})/y, ELEMENT_TEXT = /^[^\n<"]{1,256}?(?=\s{0,40}<\/)/;
/** A value whose end is known from what stands around it. */
const ENCLOSED = pattern(
  "y",
  anyOf(
    /(?<=": ?)\d{1,40}(?=[,}\]])/, // a number of JSON
    /(?<=:\/\/[\w.-]{1,64}:)[^\s"@]{1,4096}(?=@)/, // the password of a URL whose user is called `x-access-token`
    /(?<=(?:CDATA|= \[)\[)[^\s"',]{1,256}?(?=\]\])/, // raw text in XML or Lua
    /(?<=[a-z] )[A-Za-z\d]{8,40}(?=;(?![^\r\n]))/, // a directive of a server
  ),
);
const MORE_WORDS =
  /(?:\\?[ \t]{1,2}(?!#|--?[a-z])[^\s"'=<>(){}[\]]{1,64}){1,7}(?=[ \t]{0,40}(?:\r?\n|"[,}\]]|<\/|$| #))/y;

/** What is known of an assignment before its value is read. */
export interface Assignment {
  name: string;
  nameStart: number;
  /** Where the value starts, after any quote. */
  start: number;
  holds: Holds;
  isQuoted: boolean;
  /** `NAME=value` in capitals is a line of an environment file, where nothing is a variable without its `$`. */
  isEnvironment: boolean;
}

/** The text by which a value is judged, and where all of it ends. That of an expression has no text. */
interface Value {
  text: string;
  end: number;
}

/** A password without quotes. It may be several words, to the end of its line. */
function barePassword(view: View, { name, nameStart, start, isEnvironment }: Assignment, spelling: string): Value {
  const isSetting = holdsAt(STARTS_SETTING, view.text, nameStart);
  const element = holdsAt(IN_ELEMENT, view.text, start) ? ELEMENT_TEXT.exec(spelling)?.[0] ?? "" : "";
  const length = (!element.includes(" ") || WORDS_AND_NUMBER.test(element)) && element.length ||
    bareEnd(spelling, 0, "password", isEnvironment);
  if (length <= 0) return { text: "", end: length < 0 ? start + Math.abs(length) : 0 };
  const lineEnd = isSetting && matchEnd(MORE_WORDS, spelling, length) || length;
  if (
    isPassphrase(spelling.slice(length + 1, lineEnd).trim()) || isGrouped(spelling.slice(0, lineEnd)) ||
    isWordsUnder(name, spelling.slice(0, lineEnd))
  ) {
    return { text: spelling.slice(0, lineEnd), end: start + lineEnd };
  }
  // In a shell a command may follow, so after a bare `=` the first word does not speak for the others.
  return { text: spelling.slice(0, length), end: start + (view.text[start - 1] === "=" ? length : lineEnd) };
}

export function valueOf(view: View, assignment: Assignment): Value {
  const { nameStart, start, holds, isQuoted } = assignment;
  const end = matchEnd(ENCLOSED, view.text, start);
  if (end) return { text: view.text.slice(start, end), end };
  const spelling = mayBeChosen(holds) ? spellingAt(view, start, isQuoted) : "";
  const closing = isQuoted && closingQuote(view, start - 1, spelling);
  if (closing) {
    return { text: spelling ? spellingOf(view, start, closing) : view.text.slice(start, closing), end: closing };
  }
  const word = bareValue(view, assignment, spelling);
  if (word.text !== "" && !(view.text.charCodeAt(word.end) > SPACE)) return word;
  // Tokens are issued with few signs, and in the middle of a line their names are mostly those of code.
  const mayHoldSigns = mayBeChosen(holds) || holds === "token" && holdsAt(STARTS_SETTING, view.text, nameStart);
  const whole = mayHoldSigns && wholeWord(view, nameStart, start, holds);
  return whole && whole.end >= word.end ? whole : word;
}

function bareValue(view: View, assignment: Assignment, spelling: string): Value {
  const { start, holds, isEnvironment } = assignment;
  // A longer word than the spelling holds is read from the text.
  const isWhole = holds === "password" && (start + spelling.length === view.length || /\s/.test(spelling));
  if (isWhole) return barePassword(view, assignment, spelling);
  const end = bareEnd(view.text, start, holds, isEnvironment);
  return { text: view.text.slice(start, Math.max(start, end)), end: Math.abs(end) };
}
