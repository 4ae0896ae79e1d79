// Folding reads `\t` and `%26` as white space and an ampersand, at which a value would end. In a password they are more
// often characters like any other.
import { holdsAt, matchEnd } from "../rule.ts";
import { APOSTROPHE, NEWLINE, QUOTE } from "../text/ascii.ts";
import type { View } from "../text/view.ts";

const LOOK_BACK = 200;
const LONGEST_VALUE = 600;
const MOST_STOPS = 8;
const STOP = /[\s"'`,;&<>()[\]{}]/g;
/** What follows a stop that is part of a value: more of it, and not the next setting. */
const GOES_ON = /[^]\s{0,3}(?![A-Za-z_][\w.-]{2,40}(?:=[\w.%+/-]*(?![^\s"&;,])|: ))[^\s"]/y;
const ENDS_WORD = /[^](?![^\s"'<])/y;
/** `Rocket%51` ends in a number, and not in a `Q`. */
const BEFORE_LAST_NUMBER = /[A-Za-z]{5,64}(?=%\d\d(?![^\s"'<\\,;|]))/y;

/** Chinese and Japanese go on from a value without a space. */
const OTHER_SCRIPT = /(?<=^[!-~]{6,128}?)(?:[ ,.;(]{1,2}\x7f|\x7f(?!\x7f|[!-~]{2}))/;

/** How long the escape of a line break is in the text that leads up to `start`: 1 in a file, 2 in a string of JSON. */
function breakWidthAt(view: View, start: number): number {
  for (let i = start - 1; i >= start - LOOK_BACK; i--) {
    if (i < 0) return 1;
    const code = view.bytes[i];
    if (code === NEWLINE) return view.widthAt(i);
    if (code === QUOTE || code === APOSTROPHE) return view.widthAt(i) + 1;
  }
  return Infinity;
}

/**
 * The text from `start` on. In its first word, `_` stands for each stop that is escaped more deeply than the text
 * around it.
 *
 * @param isQuoted Quotes end the value, so that no escape in it does.
 */
export function spellingAt(view: View, start: number, isQuoted = false): string {
  const signAt = (offset: number): string => view.source[view.sourceOffset(offset)];
  let text = view.text.slice(start, start + LONGEST_VALUE);
  if (!isQuoted && text.includes("\x7f")) text = text.replace(OTHER_SCRIPT, ({ length }) => "\n".repeat(length));
  if (view.sourceOffset(start + text.length) - view.sourceOffset(start) === text.length) return text;
  const letters = matchEnd(BEFORE_LAST_NUMBER, view.source, view.sourceOffset(start)) - view.sourceOffset(start);
  if (letters > 0 && signAt(start - 1) !== "%") text = `${text.slice(0, letters)}0${text.slice(letters + 1)}`;
  STOP.lastIndex = text[0] <= " " ? 0 : 1;
  for (let count = 0; count < MOST_STOPS && STOP.test(text); count++) {
    const stop = STOP.lastIndex - 1;
    const isBlank = text[stop] <= " ";
    const sign = signAt(start + stop);
    const width = view.widthAt(start + stop);
    const isDeeper = sign === "\\"
      ? isBlank && (isQuoted || width > breakWidthAt(view, start))
      : width > 1 && (sign === "%" || sign === "&") && signAt(start - 1) !== sign;
    if (isDeeper && (holdsAt(GOES_ON, text, stop) || sign === "%" && holdsAt(ENDS_WORD, text, stop))) {
      text = `${text.slice(0, stop)}_${text.slice(stop + 1)}`;
    } else if (isBlank) break;
  }
  return text;
}

/** The same for a value whose end is known. */
export const spellingOf = (view: View, start: number, end: number): string =>
  spellingAt(view, start, true).slice(0, end - start) + view.text.slice(start + LONGEST_VALUE, end);
