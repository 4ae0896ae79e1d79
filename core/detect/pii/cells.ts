// Which cell of its row a number is, in CSV and its like, or in an array of JSON.
import { holdsAt } from "../rule.ts";
import { APOSTROPHE, isDigit, NEWLINE, QUOTE, SPACE } from "../text/ascii.ts";
import type { View } from "../text/view.ts";

export const LONGEST_ROW = 2000;

/** The character between cells, and those before and after a row. */
export type Marks = readonly [delimiter: number, opening: number, closing: number];

/** A cell and its row, in folded offsets. A row that has no start or is too long has a `size` of 0. */
export interface Cell {
  version: number;
  start: number;
  column: number;
  size: number;
  rowStart: number;
  rowEnd: number;
}

/** The first quote of a line, after a small number, as in `5'11"`. No quote in a line above has opened a cell. */
const INCHES = /(?<=\n[^\n"]{0,400}\b\d{1,3})(?<![\n,;|\t"] ?"[^"]{0,2000})"/y;
/** As in `O"Neil`, the first quote of a line closes no cell before a word, and the last opens none after one. */
const CLOSES_NOTHING = /"(?= ?\w)(?<=\n[^\n"]{0,400}")/y, OPENS_NOTHING = /(?<=\w ?)"(?![^\n"]{0,400}")/y;

/** In a list as Python prints it, an apostrophe at an item's edge is a quote. */
const isListQuote = (view: View, at: number, limit: number): boolean =>
  limit !== NEWLINE && view.at(at) === APOSTROPHE && holdsAt(/(?<=[[,]\s{0,40})'|'[,\]]/y, view.text, at);

/** Two spaces or more are one delimiter, if a cell comes before and after them. */
const startsGap = (view: View, at: number): boolean =>
  view.at(at - 1) > SPACE && holdsAt(/ {2,}[^\s"]| {2,}"(?![,}\]]|$)/y, view.text, at);

/**
 * Goes from the cell at `start` toward `until`, and stops at the character `limit` outside quotes. Gives that place,
 * and how many delimiters lie between. A quote that is escaped less than `quoteWidth` ends the text of the table.
 */
function along(view: View, start: number, until: number, delimiter: number, limit: number, quoteWidth = 1) {
  const { bytes } = view;
  const step = until <= start ? -1 : 1;
  let isQuoted = view.at(start - 1) === QUOTE || isListQuote(view, start - 1, limit);
  let count = 0;
  let at = step < 0 ? start - 1 : start;
  for (; at !== until; at += step) {
    const code = bytes[at];
    if (code === QUOTE) {
      if (quoteWidth > 1 && view.widthAt(at) < quoteWidth) break;
      const isStray: boolean = isDigit(view.at(at - 1)) && holdsAt(INCHES, view.text, at) ||
        !isQuoted && holdsAt(step < 0 ? CLOSES_NOTHING : OPENS_NOTHING, view.text, at);
      if (!isStray) isQuoted = !isQuoted;
    } else if (code === APOSTROPHE && isListQuote(view, at, limit)) isQuoted = !isQuoted;
    else if (isQuoted) continue;
    else if (code === limit) break;
    else if (code === delimiter) count += code !== SPACE || startsGap(view, at) ? 1 : 0;
  }
  return { at, count };
}

/** The cell at `start`. `previous` is the last one with these marks, so that a wide row is read only once. */
export function cellAt(view: View, start: number, [delimiter, opening, closing]: Marks, previous?: Cell): Cell {
  const { version } = view;
  if (previous?.version === version && previous.start <= start && start < previous.rowEnd) {
    if (previous.size === 0 || previous.start === start) return previous;
    const passed = along(view, previous.start, start, delimiter, closing).count;
    if (passed > 0) return { ...previous, start, column: previous.column + passed };
  }
  const earliest = Math.max(-1, start - LONGEST_ROW), latest = Math.min(view.length, start + LONGEST_ROW);
  const left = along(view, start, earliest, delimiter, opening);
  const quoteWidth = opening === NEWLINE && left.at > earliest ? view.widthAt(left.at) : 1;
  // Python's strings need not escape a cell's quotes.
  const ownWidth = view.at(start - 1) === QUOTE ? view.widthAt(start - 1) : quoteWidth;
  const right = along(view, start, latest, delimiter, closing, Math.min(quoteWidth, ownWidth));
  // A later string of the same JSON is no part of the table's last row.
  const stop = quoteWidth === 1 ? left.at : along(view, start, left.at, delimiter, opening, quoteWidth).at;
  const isInTable = stop === left.at || !/(?<!")",\s?"\w+":/.test(view.text.slice(left.at, start));
  const isWhole = isInTable && left.at > earliest && right.at - start < LONGEST_ROW;
  const size = isWhole ? left.count + right.count + 1 : 0;
  return { version, start, column: left.count, size, rowStart: left.at, rowEnd: right.at };
}
