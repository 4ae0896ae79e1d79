// Finds the header of a table that is written as text, from one of its headings.
import { holdsAt, matchEnd, pattern } from "../rule.ts";
import { APOSTROPHE, NEWLINE, QUOTE } from "./ascii.ts";
import { ARRAYS, HTML, type Layout, LINE_BREAK, LINES, SQL, TO_HTML_CELL } from "./layouts.ts";
import { ROW_LABEL } from "./lines.ts";
import { isAsWide } from "./rows.ts";
import type { View } from "./view.ts";

const LABELLED = pattern("y", ROW_LABEL);
export const LONGEST_HEADER = 3000;

/** Where a header's first cell starts, and how it is written. */
export interface Header {
  start: number;
  layout: Layout;
  /** The rows of SQL's COPY are written otherwise, from this offset on. */
  rows?: [layout: Layout, offset: number];
  /** The names, where they stand under a key. `start` is then that of the first row. */
  names?: string[];
}

/** A header, if there is one, and the offset from which to look for another. */
export type FoundHeader = [header: Header | undefined, next: number];

/** The offset just past the last `opening` before `position`, or 0. */
function lastBefore({ text }: View, position: number, opening: string): number {
  const before = text.slice(Math.max(0, position - LONGEST_HEADER), position);
  const index = before.lastIndexOf(opening);
  return index < 0 ? 0 : position - before.length + index + opening.length;
}

const OPENS_STRING = /(?<=(?:^|[:=([]|\n {0,80}) ?b?'|(?<!\w)"|\bb")/y;

/** Where the line that ends at `end` starts. A quote that is escaped less than its line break opens a string around it. */
function lineStart(view: View, end: number): number {
  const breakWidth = view.widthAt(end);
  let start = end;
  for (let hasOwnQuotes = false; start > 0 && end - start < LONGEST_HEADER; start--) {
    const code = view.bytes[start - 1];
    if (code === NEWLINE) break;
    if (code !== APOSTROPHE && (code !== QUOTE || hasOwnQuotes) || view.widthAt(start - 1) >= breakWidth) continue;
    if (holdsAt(OPENS_STRING, view.text, start)) break;
    hasOwnQuotes ||= code === QUOTE;
  }
  return start;
}

const FIRST_ROW = /(?<=<t(?:able|head|body)[^<>]{0,200}>[\s\d:]{0,200}<tr)/iy;

function htmlHeader(view: View, position: number, end: number): Header | undefined {
  if (!holdsAt(/<\/tr>/iy, view.text, end)) return undefined;
  // The tag is in the same case as the one that closes it.
  const row = lastBefore(view, position, view.text.slice(end, end + 4).replace("/", ""));
  const isFirst = row > 0 && (!/<td/i.test(view.text.slice(row, end)) || holdsAt(FIRST_ROW, view.text, row));
  const start = isFirst && matchEnd(TO_HTML_CELL, view.text, row);
  return start ? { start, layout: HTML } : undefined;
}

const FIRST_ARRAY = /(?<=\[\s{0,80}\[)/y;

function listHeader(view: View, position: number, end: number): Header | undefined {
  const { text } = view;
  if (text[end] === "]") {
    const start = lastBefore(view, position, "[");
    return holdsAt(FIRST_ARRAY, text, start) ? { start, layout: ARRAYS } : undefined;
  }
  const copyEnd = matchEnd(/\) from stdin;\r?(?=\n)/iy, text, end);
  const start = (copyEnd || holdsAt(/\)[\s\d:]{0,80}values/iy, text, end)) && lastBefore(view, position, "(");
  if (!start) return undefined;
  const isLabelled = copyEnd && holdsAt(LABELLED, text, lineStart(view, copyEnd));
  return { start, layout: SQL, rows: copyEnd ? [LINES["\t"][isLabelled ? 1 : 0], copyEnd] : undefined };
}

const INDEX = pattern("y", LINE_BREAK, `${ROW_LABEL}?`, /\d{1,7} {2}/);
const RULE = pattern(
  "y",
  LINE_BREAK,
  /(?=[^\n]{0,400}?(?:---|===))/,
  `${ROW_LABEL}?`,
  /[ |+:=\t\x7f-]{3,4000}\r?(?![^\n])/,
);

/** Capitals or quotes, or else single words and titles: anything else with wide gaps is code or prose. */
const ALIGNED_NAMES = /^(?![^"]*[a-z])|^ *\w+(?:(?: {2,}| (?=[A-Z]))\w+){1,40}$/;

/** A delimiter with a space after it may be part of a heading. */
const DELIMITERS = [/[|;]|,(?! )|\t(?<=^\w.*)/, /,/, /\t|(?<=\S) (?= +\S)|(?<=") (?=")/];
/** Code has lists of names too, which are indented, end in a comma or stand in a call. */
const NAMES_IN_CODE = /^\s(?!.*\w"?[,;]"?\w|[\w ]+$)|(?:^\s.*|[,;] .*|^[^,;]*)[,;]$|\w\((?![\w*]*\))/;
/** A line above a table that is no row: a title, one that a spreadsheet has filled up, a comment or a diff's range. */
const TITLE = /#|@@|[,;]+\r?\n|(?<!\n)[^\n]*[,;]\r?\n/y;

/** Whether a line has only names, and the next is filled to its width, as by pandas, or has a cell under its last. */
function isLinedUp(view: View, line: number, end: number): boolean {
  const { text } = view, names = text.slice(line, end), below = matchEnd(LINE_BREAK, text, end);
  if (!/^ *\w[\w ($%)#/-]*\r?$/.test(names)) return false;
  const row = text.slice(below, below + names.length), trimmed = names.trimEnd(), margin = names.search(/\S/);
  const isPadded = /\S {2}/.test(`${names}\n${row}`) || margin !== row.search(/\S/);
  if (isPadded && isAsWide(view, below, trimmed.length)) return true;
  const lastGap = trimmed.lastIndexOf("  ");
  return lastGap > margin && /^ {2}\S/.test(row.slice(lastGap)) && !row.slice(0, lastGap).includes("\n");
}

/** The header that is the line up to `end`. One that follows a row and has no rule below it is only a row of words. */
function lineHeader(view: View, end: number): Header | undefined {
  const { text } = view;
  const line = lineStart(view, end);
  const start = holdsAt(LABELLED, text, end + 1) && matchEnd(LABELLED, text, line) || line;
  const names = text.slice(start, end).trimEnd();
  const isAligned = isLinedUp(view, line, end);
  // pandas leaves the heading over its index empty.
  const hasIndex = names.startsWith("  ") && holdsAt(INDEX, text, end);
  const delimiter = isAligned ? " " : DELIMITERS.map((sign) => sign.exec(names)?.[0]).find(Boolean);
  const layout = LINES[delimiter ?? "|"][start > line ? 1 : 0];
  const header = { start: delimiter === " " && !hasIndex ? matchEnd(/ */y, text, start) : start, layout };
  if (holdsAt(RULE, text, end) || hasIndex || isAligned) return header;
  if (NAMES_IN_CODE.test(names) && delimiter !== "\t" || delimiter === " " && !ALIGNED_NAMES.test(names)) return;
  if (view.at(line - 1) !== NEWLINE) return delimiter || /^["']?\w+["']?$/.test(names) ? header : undefined;
  if (!delimiter) return undefined;
  const aboveStart = lineStart(view, line - 1), above = text.slice(aboveStart, line - 1);
  const count = (row: string): number => row.split(delimiter === " " ? / {2,}/ : delimiter).length;
  const isTitle = holdsAt(TITLE, text, aboveStart) || above.includes(", ") && !names.includes(", ");
  const isRow = count(above) === count(text.slice(line, end)) && !isTitle;
  return isRow || aboveStart > 0 && holdsAt(RULE, text, aboveStart - 1) ? undefined : header;
}

/** From a word of an aligned header to the next wide gap, or to the end of its line. */
export const TO_ALIGNED_GAP: string = /[\w ($%)-]{0,400}(?:\r?\n| {2})/.source;

/** What follows a heading, up to the end of its header if there is one, in each layout. */
const HTML_HEADER = /(?=(?:\s{0,40}<\/\w{1,8}>){0,3}?\s{0,40}<\/t[hd]>)(?:[^<]|<(?!\/tr>)){1,3000}/iy;
const LIST_HEADER =
  /(?:["'`]|(?<=\[\w{1,64})\])?(?:\s{0,40},\s{0,40}(?:\[\w{1,64}\]|["'`]?\w(?:[\w .-]|\([\w$%]{1,8}\)(?=["'])){0,63}?["'`]?)(?=\s{0,40}[,)\]])){0,120}\s{0,40}/y;
const LINE_HEADER = /["'*]{0,2}(?:[\t,;| ][^\n{}<>=]{0,3000}|\r{0,2})/y;
/** What has been read in vain is not read again, but for this much of its end. */
const SECOND_LOOK = 200;

/** The header in which a name ends at `position`. */
export function headerAround(view: View, position: number): FoundHeader {
  const { text } = view;
  const htmlEnd = matchEnd(HTML_HEADER, text, position);
  if (htmlEnd) return [htmlHeader(view, position, htmlEnd), htmlEnd];
  const [listEnd, lineEnd] = [matchEnd(LIST_HEADER, text, position), matchEnd(LINE_HEADER, text, position)];
  const header = listHeader(view, position, listEnd) ??
    (text[lineEnd] === "\n" ? lineHeader(view, lineEnd) : undefined);
  return [header, Math.max(listEnd, lineEnd - SECOND_LOOK)];
}
