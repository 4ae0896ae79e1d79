// Reads a table downward from one of its headings, for values that have no trigger of their own.
import { holdsAt, matchEnd } from "../rule.ts";
import type { Span } from "../types.ts";
import { NEWLINE } from "./ascii.ts";
import { ARRAYS, cellsIn, HTML, type Layout, lineEdge, LINES, LONGEST_ROW, SQL } from "./layouts.ts";
import type { View } from "./view.ts";

const LONGEST_HEADER = 3000;
/** Rows of another shape that may stand together in a table, such as rules and the lines of a long cell. */
const MOST_MISFITS = 8;

/** A table's header, and the layout of its rows. */
interface Table extends Layout {
  names: string[];
  headerEnd: number;
}

const NAME = /^[\w\t .:#/()+-]{0,64}$/;
const RULE = /\n[ |+:=\t]{0,40}-{3}[-|+:= \t]*\r?(?![^\n])/y;

/** The table that has this header. COPY's, in SQL, is written otherwise than its rows. */
function tableOf(view: View, header: Span, layout: Layout, rows = layout, headerEnd = header[1]): Table | undefined {
  const names = cellsIn(view, header, layout.cell).map((span) => view.text.slice(...span));
  return names.every((name) => NAME.test(name)) ? { ...rows, names, headerEnd } : undefined;
}

/** The header that is a line. One that follows a row or a rule, and has no rule below it, is only a row of words. */
function lineTable(view: View, position: number, end: number): Table | undefined {
  const { text } = view;
  const breakWidth = view.widthAt(end);
  const start = lineEdge(view, position - 1, -1, breakWidth) + 1;
  const line = text.slice(start, end);
  const delimiter = /[|;,]/.exec(line)?.[0] ?? /\t|(?<=\S) (?= +\S)/.exec(line.trimStart())?.[0];
  const layout = LINES.get(delimiter ?? "|")!;
  if (holdsAt(RULE, text, end)) return tableOf(view, [start, end], layout);
  // Code has lists of names too, with spaces.
  if (!delimiter || delimiter === " " && /[a-z]/.test(line) || /[,;] /.test(line)) return undefined;
  const table = tableOf(view, [start, end], layout);
  if (!table || table.names.length < 2) return undefined;
  if (view.at(start - 1) !== NEWLINE) return table;
  const above = lineEdge(view, start - 2, -1, breakWidth);
  const isRow = cellsIn(view, [above + 1, start - 1], layout.cell).length === table.names.length;
  return isRow || above >= 0 && holdsAt(RULE, text, above) ? undefined : table;
}

/** What follows a heading, up to the end of its header if there is one, in each layout. */
const HTML_HEADER = /(?=(?:\s{0,40}<\/\w{1,8}>){0,3}?\s{0,40}<\/t[hd]>)(?:[^<]|<(?!\/tr>)){1,3000}/iy;
const LIST_HEADER = /["'`]?(?:\s{0,40},\s{0,40}["'`]?\w[\w .-]{0,63}?["'`]?(?=\s{0,40}[,)\]])){0,120}\s{0,40}/y;
const LINE_HEADER = /["']?(?:(?:[\t,;]| *\|| {2})[\w\t "'.:#/()+|,;-]{0,3000}| ?)\r?/y;
/** A row that has no other above it. */
const FIRST_ROW = /(?<=<t(?:able|head|body)[^<>]{0,200}>\s{0,200})/iy;
const FIRST_ARRAY = /(?<=(?:\[|(?:columns|fields|headers?)["']:)\s{0,80})/y;
/** What has been read in vain is not read again, but for this much of its end. */
const SECOND_LOOK = 200;

/** The header that ends at `end`, and starts after the last `opening` before `position`. */
function headerAround({ text }: View, position: number, end: number, opening: string): Span | undefined {
  const before = text.slice(Math.max(0, position - LONGEST_HEADER), position);
  const start = before.lastIndexOf(opening);
  return start < 0 ? undefined : [position - before.length + start + 1, end];
}

function htmlTable(view: View, position: number, end: number): Table | undefined {
  const header = holdsAt(/<\/tr>/iy, view.text, end) &&
    headerAround(view, position, end, view.text.slice(end, end + 4).replace("/", ""));
  const isFirst = header && (!/<td/i.test(view.text.slice(...header)) || holdsAt(FIRST_ROW, view.text, header[0] - 1));
  return isFirst ? tableOf(view, header, HTML) : undefined;
}

/** The table whose header is a list in brackets. */
function listTable(view: View, position: number, end: number): Table | undefined {
  const { text } = view;
  const isArray = text[end] === "]";
  const copyEnd = matchEnd(/\) from stdin;\r?(?=\n)/iy, text, end);
  if (!isArray && !copyEnd && !holdsAt(/\)\s{0,80}values/iy, text, end)) return undefined;
  const header = headerAround(view, position, end, isArray ? "[" : "(");
  if (!header || isArray && !holdsAt(FIRST_ARRAY, text, header[0] - 1)) return undefined;
  return copyEnd ? tableOf(view, header, SQL, LINES.get("\t"), copyEnd) : tableOf(view, header, isArray ? ARRAYS : SQL);
}

/** The table in whose header a name ends at `position` or, if there is none, the offset from which to look again. */
function tableAround(view: View, position: number): Table | number {
  const { text } = view;
  const htmlEnd = matchEnd(HTML_HEADER, text, position);
  if (htmlEnd) return htmlTable(view, position, htmlEnd) ?? htmlEnd;
  const [listEnd, lineEnd] = [matchEnd(LIST_HEADER, text, position), matchEnd(LINE_HEADER, text, position)];
  const table = listTable(view, position, listEnd) ??
    (text[lineEnd] === "\n" ? lineTable(view, position, lineEnd) : undefined);
  return table ?? Math.max(listEnd, lineEnd - SECOND_LOOK);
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
  const table = tableAround(view, position);
  if (typeof table === "number") return table;
  const { names, headerEnd, rowAfter, cell } = table;
  const columns = names.flatMap((name, column) => isWanted(name) ? column : []);
  if (columns.length === 0) return headerEnd;
  let end = headerEnd;
  for (let misfits = 0, row; misfits < MOST_MISFITS && (row = rowAfter(view, end)) && row[1] - row[0] > 1;) {
    const cells = cellsIn(view, row, cell);
    // An empty cell at the end is not counted.
    const fits = cells.length === names.length ||
      cells.length === names.length - 1 && /[,;\t]\r?$/.test(view.text.slice(row[1] - 2, row[1]));
    misfits = fits ? 0 : misfits + 1;
    for (const column of fits ? columns : []) if (cells[column]) take(names[column], ...cells[column]);
    end = row[1];
  }
  view.needs(end + LONGEST_ROW);
  return end;
}
