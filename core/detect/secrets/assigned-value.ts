// Reads the value that an assignment gives. A password needs the most care, since it may hold any sign, or spaces.
import { holdsAt, matchEnd, pattern } from "../rule.ts";
import type { View } from "../text/view.ts";
import type { Holds } from "./names.ts";
import { spellingAt } from "./spelling.ts";
import { isStandIn } from "./stand-ins.ts";
import { bareEnd, closingQuote } from "./value-ends.ts";
import { isPassphrase, isRandom } from "./values.ts";

/** All of an element's text, if that is one word. */
const ELEMENT_TEXT = /(?<=[\w"]>\s{0,40})[^\s<"]{1,256}(?=\s{0,40}<\/)/y;
/** A setting's name starts its line, after any line number or mark of a diff; or it starts an element. */
const STARTS_SETTING = /(?<=(?:^|[\n"]|\d[\t:])[+>-]?[ \t]{0,40}(?:- |export )?|<)/y;
const MORE_WORDS = /(?:\\?[ \t]{1,2}(?!#)[^\s"'=<>(){}[\]]{1,64}){1,7}(?=[ \t]{0,40}(?:\r?\n|"[,}\]]|<\/|$| #))/y;

/** A word that fills the rest of its line. A comma or a semicolon at its end may be code's. */
const WHOLE_LINE = pattern(
  "",
  /^(?![$<{%]|[\w.]{1,64}[([][\w.,]{0,64}[)\]])/, // no variable, template or call
  /(?!\S{1,128}[;&](?:[a-z_]{3,40}|[A-Z_]{3,40})=)/, // and no second setting
  /([^\s"'`]{11,127}?[^\s"'`,;])([,;]?)(?=[ \t]*(?:\r?\n|"[,}\]]|$))/,
);

/** What is known of an assignment before its value is read. */
export interface Assignment {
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
function barePassword(view: View, { nameStart, start, isEnvironment }: Assignment, spelling: string): Value {
  const isSetting = holdsAt(STARTS_SETTING, view.text, nameStart);
  // After a bare `=` in small letters there may be more parameters.
  const line = isSetting && (isEnvironment || view.text[start - 1] === " ") && WHOLE_LINE.exec(spelling);
  const signless = line ? line[1].replace(/[\W_]/g, "") : "";
  // In what a generator drew, brackets and other signs mean nothing.
  if (line && isRandom(signless) && !isStandIn(line[1].replace(/[$#{}]/g, ""))) {
    return { text: signless, end: start + line[isEnvironment ? 0 : 1].length };
  }
  const elementEnd = matchEnd(ELEMENT_TEXT, view.text, start);
  const length = elementEnd ? elementEnd - start : bareEnd(spelling, 0, "password", isEnvironment);
  if (length <= 0) return { text: "", end: length < 0 ? start + Math.abs(length) : 0 };
  const lineEnd = isSetting && matchEnd(MORE_WORDS, spelling, length) || length;
  if (isPassphrase(spelling.slice(length + 1, lineEnd).trim())) {
    return { text: spelling.slice(0, lineEnd), end: start + lineEnd };
  }
  // In a shell a command may follow, so after a bare `=` the first word does not speak for the others.
  return { text: spelling.slice(0, length), end: start + (view.text[start - 1] === "=" ? length : lineEnd) };
}

export function valueOf(view: View, assignment: Assignment): Value {
  const { start, holds, isQuoted, isEnvironment } = assignment;
  const spelling = holds === "password" ? spellingAt(view, start, isQuoted) : "";
  const closing = isQuoted && closingQuote(view, start - 1, spelling);
  if (closing) {
    return {
      text: spelling.slice(0, closing - start) + view.text.slice(start + spelling.length, closing),
      end: closing,
    };
  }
  // A longer word than the spelling holds is read from the text.
  const isWhole = holds === "password" && (start + spelling.length === view.length || /\s/.test(spelling));
  if (isWhole) return barePassword(view, assignment, spelling);
  const end = bareEnd(view.text, start, holds, isEnvironment);
  return { text: view.text.slice(start, Math.max(start, end)), end: Math.abs(end) };
}
