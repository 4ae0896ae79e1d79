// Reads a table downward from one of its headings, for values that have no trigger of their own.
import { holdsAt, matchEnd, pattern } from "../rule.ts";
import { NEWLINE, QUOTE } from "./ascii.ts";
import { ARRAYS, HTML, type Layout, LINES, LONGEST_ROW, rowAt, SQL, textOf, TO_HTML_CELL } from "./layouts.ts";
import { ROW_LABEL } from "./lines.ts";
import type { View } from "./view.ts";

const LABELLED = pattern("y", ROW_LABEL);
const LONGEST_HEADER = 3000;
/** Rows of another shape that may stand together in a table, such as rules. */
const MOST_MISFITS = 4;

/** Where a header's first cell starts, and how it is written. */
interface Header {
  start: number;
  layout: Layout;
  /** The rows of SQL's COPY are written otherwise, from this offset on. */
  rows?: [layout: Layout, offset: number];
  /** The names, where each column is described by a record. */
  names?: string[];
}

/** The offset just past the last `opening` before `position`, or 0. */
function lastBefore({ text }: View, position: number, opening: string): number {
  const before = text.slice(Math.max(0, position - LONGEST_HEADER), position);
  const index = before.lastIndexOf(opening);
  return index < 0 ? 0 : position - before.length + index + opening.length;
}

/** Where the line that ends at `end` starts. A quote that is escaped less than its line break is JSON's. */
function lineStart(view: View, end: number): number {
  const breakWidth = view.widthAt(end);
  let start = end;
  for (; start > 0 && end - start < LONGEST_HEADER; start--) {
    const code = view.bytes[start - 1];
    if (code === NEWLINE || code === QUOTE && view.widthAt(start - 1) < breakWidth) break;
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

const FIRST_ARRAY = /(?<=(?:\[|(?:columns|fields|headers?)["']:)\s{0,80}\[)/y;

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

const RECORDS_BEFORE = /(?<=(?:columns|fields)": ?\[([^[\]]{0,3000})"name": ?"[\w ]{1,64})"[^[\]]{0,3000}/dy;

/** A database's driver describes each column in a record: `"fields": [{ "name": "password", "type": "text" }]`. */
function recordsHeader({ text }: View, position: number): Header | undefined {
  RECORDS_BEFORE.lastIndex = position;
  const start = text[position] === '"' && RECORDS_BEFORE.exec(text)?.indices?.[1]?.[0];
  if (!start) return undefined;
  const end = RECORDS_BEFORE.lastIndex;
  const names = Array.from(text.slice(start, end).matchAll(/"name": ?"([^"]*)/g), ([, name]) => name);
  return { start, layout: ARRAYS, rows: [ARRAYS, end], names };
}

const INDEX = pattern("y", `\\n${ROW_LABEL}?`, /\d{1,7} {2}/);
const RULE = pattern("y", /\n(?=[^\n]{0,400}?---)/, `${ROW_LABEL}?`, /[ |+:=\t\x7f-]{3,4000}\r?(?![^\n])/);

/** Capitals or quotes, or else single words: anything else with wide gaps is code or prose. */
const ALIGNED_NAMES = /^(?![^"]*[a-z])|^\w+(?: {2,}\w+){1,40}$/;

/** The header that is the line up to `end`. One that follows a row and has no rule below it is only a row of words. */
function lineHeader(view: View, end: number): Header | undefined {
  const { text } = view;
  const line = lineStart(view, end);
  const start = holdsAt(LABELLED, text, end + 1) && matchEnd(LABELLED, text, line) || line;
  const names = text.slice(start, end).trimEnd();
  const delimiter = /[|;,]/.exec(names)?.[0] ?? /\t|(?<=\S) (?= +\S)|(?<=") (?=")/.exec(names)?.[0];
  const layout = LINES[delimiter ?? "|"][start > line ? 1 : 0];
  // pandas leaves the heading over its index empty.
  const hasIndex = names.startsWith("  ") && holdsAt(INDEX, text, end);
  const header = { start: delimiter === " " && !hasIndex ? matchEnd(/ */y, text, start) : start, layout };
  if (holdsAt(RULE, text, end) || hasIndex) return header;
  // Code has lists of names too, which are indented, end in a comma or stand in a call.
  if (/^\s|[,;]$|\w\(/.test(names) && delimiter !== "\t" || delimiter === " " && !ALIGNED_NAMES.test(names)) {
    return undefined;
  }
  if (view.at(line - 1) !== NEWLINE) return delimiter || /^["']?\w+["']?$/.test(names) ? header : undefined;
  if (!delimiter) return undefined;
  const above = lineStart(view, line - 1);
  const count = (line: number): number =>
    text.slice(line, text.indexOf("\n", line)).split(delimiter === " " ? / {2,}/ : delimiter).length;
  return count(above) === count(line) || above > 0 && holdsAt(RULE, text, above - 1) ? undefined : header;
}

/** What follows a heading, up to the end of its header if there is one, in each layout. */
const HTML_HEADER = /(?=(?:\s{0,40}<\/\w{1,8}>){0,3}?\s{0,40}<\/t[hd]>)(?:[^<]|<(?!\/tr>)){1,3000}/iy;
const LIST_HEADER =
  /(?:["'`]|(?<=\[\w{1,64})\])?(?:\s{0,40},\s{0,40}(?:\[\w{1,64}\]|["'`]?\w[\w .-]{0,63}?["'`]?)(?=\s{0,40}[,)\]])){0,120}\s{0,40}/y;
const LINE_HEADER = /["'*]{0,2}(?:(?:[\t,;]| ?\|| [ "])[^\n{}<>=]{0,3000}| ?\r?)/y;
const NAME = /^[^\n{}<>="`]{0,64}$/;
/** What has been read in vain is not read again, but for this much of its end. */
const SECOND_LOOK = 200;

/** The header in which a name ends at `position`, if any, and the offset from which to look for another. */
function headerAround(view: View, position: number): [header: Header | undefined, next: number] {
  const { text } = view;
  const htmlEnd = matchEnd(HTML_HEADER, text, position);
  if (htmlEnd) return [htmlHeader(view, position, htmlEnd), htmlEnd];
  const [listEnd, lineEnd] = [matchEnd(LIST_HEADER, text, position), matchEnd(LINE_HEADER, text, position)];
  const header = recordsHeader(view, position) ?? listHeader(view, position, listEnd) ??
    (text[lineEnd] === "\n" ? lineHeader(view, lineEnd) : undefined);
  return [header, Math.max(listEnd, lineEnd - SECOND_LOOK)];
}

/**
 * If a table's heading ends at `position`, hands over each cell of the columns for which `isWanted` holds. It gives the
 * offset up to which it has read.
 */
export function readColumns(
  view: View,
  position: number,
  isWanted: (name: string) => boolean,
  take: (name: string, start: number, end: number) => void,
): number {
  const [header, next] = headerAround(view, position);
  if (!header) return next;
  const headings = rowAt(view, header.start, header.layout);
  const names = header.names ?? headings.map((cell) => view.text.slice(...textOf(view, cell)));
  const columns = names.flatMap((name, column) => isWanted(name) ? column : []);
  let [layout, end] = header.rows ?? [header.layout, headings.at(-1)![1]];
  const isHeader = names.every((name) => NAME.test(name)) && !/^\d+$/.test(names[0]);
  if (columns.length === 0 || !isHeader) return Math.max(next, end);

  const breakWidth = view.bytes[end] === NEWLINE ? view.widthAt(end) : undefined;
  for (let misfits = 0, start; misfits < MOST_MISFITS && (start = matchEnd(layout.toRow, view.text, end));) {
    const cells = rowAt(view, start, layout, breakWidth);
    end = cells.at(-1)![1];
    if (cells.length === 1 && end - start <= 1) break;
    // Some writers leave out the empty cells at a row's end.
    const fits = cells.length <= names.length && cells.length >= Math.min(2, names.length);
    misfits = fits ? 0 : misfits + 1;
    // Where a cell is missing from an aligned row, the others are known by where they start.
    const shift = layout.isAligned && cells.length < names.length && start - header.start;
    for (const column of fits ? columns : []) {
      const cell = shift ? cells.find(([start]) => start === headings[column][0] + shift) : cells[column];
      if (cell) take(names[column], ...textOf(view, cell));
    }
  }
  view.needs(end + LONGEST_ROW);
  return end;
}
