// Finds a column's heading in a table that is written as text: CSV and its like, or rows that are arrays of JSON.
import { anyOf, holdsAt, pattern } from "../rule.ts";
import { NEWLINE } from "../text/ascii.ts";
import { COLOUR } from "../text/escapes.ts";
import { LINE_PREFIX } from "../text/lines.ts";
import { endsInDelimiter, hasSpareAtEnd, MOST_STRAY_CELLS } from "../text/rows.ts";
import type { View } from "../text/view.ts";
import { type Cell, cellAt, LONGEST_ROW, type Marks } from "./cells.ts";
import { announces, isTelling } from "./cues.ts";
import { countsDevices, DEVICE, MOBILE } from "./devices.ts";

/** What is known of a table or a list, up to the offset `reached` of the source. */
export interface Known<Name> {
  reached: number;
  name: Name;
}

export interface Tables {
  /** By the delimiter, the number of columns and the column. */
  columns?: Map<number, Known<string>>;
  /** The rows that were read last, by where they end. */
  rows?: Map<number, Row>;
  arrays?: Known<string[] | undefined>;
  /** The cell that was asked for last, by its delimiter; and the same in an array. */
  textCells?: Cell[];
  arrayCell?: Cell;
  /** The offset of the source up to which an aligned table has had its announced cells marked from its header. */
  alignedEnd?: number;
}

/** Lines of another shape that may stand in a table, such as rules and blank lines. */
const MOST_OTHER_LINES = 8;
const CELL_END =
  /[(+]{0,2}\d(?:(?:[ ().-]{0,2}| ?\/ ?)\d){0,24}?(?=(?:["'`)]|\*\*?)?(?: {0,40}([,;|\t])|( {2})| ?(?:\r{0,2}\n|"?$|"[,}]|(?<=')\})))/y;
/** `grep` may name the file and not the line. */
const ROW_PREFIX = anyOf(LINE_PREFIX, /[\w./-]{1,200}\.[ct]sv:/);
const CELL_START = pattern(
  "y",
  `(?<=(?:([,;|\\t]) {0,40}|\\n${ROW_PREFIX}?[ -]{0,40}(?:["'](?!(?:19|20)\\d\\d\\b)\\d{1,7}["']: )?|(\\S {2,40}))(?:[=']?["']|[\`(#]|\\*\\*)?(?:[\\d()+ .-]{7,20} / ){0,2})`,
);
const PREFIX = pattern("", "^", ROW_PREFIX);
/** The delimiters of a table that is aligned with spaces, and of one that has a single column. */
const PADDING = "  ", NONE = "\n";
const ARRAY_MARKS: Marks = [44, 91, 93];

function cellsOf(row: string, delimiter: string): string[] {
  if (row.includes("\\")) row = row.replace(/\\+t/g, "\t").replace(/(?:\\+r){0,2}(?:\\n["'](?: \+)?)?$/, "");
  // The fields before a string that holds the table may stand before the first.
  if (/["']/.test(row)) {
    row = row.replace(/^.*(?:":\s*"|': b?["']|[(,] ?\w+=b?["'])/, "").replace(
      /"[^"]*"/g,
      (cell) => cell.replaceAll(delimiter, " "),
    );
  }
  return delimiter === PADDING ? row.trimEnd().split(/ {2,}/) : row.split(delimiter);
}

/** The row that ends at `end`, with the lines above it if a quoted cell has line breaks. */
function rowBefore(source: string, end: number, lineBreak: string): string {
  const above = source.slice(Math.max(0, end - LONGEST_ROW), end);
  const startOfLine = (before: number) => {
    const at = before < 0 ? -1 : above.lastIndexOf(lineBreak, before);
    return at < 0 ? 0 : at + lineBreak.length;
  };
  const isOpen = (text: string) => text.includes('"') && text.split('"').length % 2 === 0;
  const lineStart = startOfLine(above.length);
  let start = lineStart;
  for (let lines = 0; lines < MOST_OTHER_LINES && start > 0 && isOpen(above.slice(start)); lines++) {
    start = startOfLine(start - lineBreak.length - 1);
  }
  return above.slice(isOpen(above.slice(start)) ? lineStart : start);
}

const MISSING = /^\W*(?:none|null|nan)\W*$/i;

/** A cell without its quotes or a line number, if it has words, no long number, and is no column's type or blank. */
function nameIn(cell: string): string {
  if (!/[a-z]{2}/i.test(cell)) return "";
  const name = /\w(?:.*\w)?/.exec(cell.replace(PREFIX, ""))?.[0] ?? "";
  return /^\d|\d{5}|@|(?:\S+ ){5}|^(?:int\d\d|varchar)$/i.test(name) || MISSING.test(name) ? "" : name;
}

interface Row {
  delimiter: string;
  /** Where the row above it ends. */
  previousEnd: number;
  cells: string[];
  /** A `data` row has a long number or an address, so that it heads nothing. */
  role: "rule" | "blank" | "data" | "words";
}

/** Reads the row that ends at `end`. Each column of a wide table asks for the same few. */
function readRow(rows: Map<number, Row>, source: string, end: number, lineBreak: string, delimiter: string): Row {
  let row = rows.get(end);
  if (row?.delimiter === delimiter) return row;
  const text = rowBefore(source, end, lineBreak).replace(/[│┃]/g, "|");
  const cells = cellsOf(text.replace(COLOUR, ""), delimiter);
  const role = /^[\s|+:=-]*$/.test(cells.join(""))
    ? text.includes("---") ? "rule" : "blank"
    : cells.some((cell) => /^\W*\d{5,}\W*$|@/.test(cell))
    ? "data"
    : "words";
  if (rows.size > 4 * MOST_OTHER_LINES) rows.clear();
  rows.set(end, row = { delimiter, previousEnd: end - text.length - lineBreak.length, cells, role });
  return row;
}

/** These may stand among cards in a column, and head one only from its top. */
const WAY_TO_PAY = /\b(?:invoice|order)$/i;

/**
 * Reads a cell's column upward, to a name that announces a number or to the top of its table. Failing that, the nearest
 * name that speaks against one counts, and then the one at the top. Other words in the column, such as "unknown", are data.
 *
 * @param earlier The heading of the cell at which `rowAbove` runs out, if it does at one.
 */
function headingAbove(
  rowAbove: () => Row | undefined,
  { size, column }: Cell,
  earlier?: string,
): string {
  let against = "", nameBelow = "";
  for (let row, others = 0, isAboveRule = false; (row = rowAbove());) {
    // Space before the first cell is a margin, or else the empty heading over an index, as pandas prints it.
    const hasMargin = row.delimiter === PADDING && row.cells[0] === "" && row.cells.length > size;
    const cells = hasMargin ? row.cells.slice(1) : row.cells;
    const fits = cells.length === size && row.role !== "blank";
    // A stray quote can put a cell's column past the end of its row.
    const name = fits && row.role === "words" ? nameIn(cells[column] ?? "") : "";
    // A name that is alone on its line must be short, or it is a sentence.
    if (size === 1 && /[a-z]{2}/i.test(cells[0]) && !MISSING.test(cells[0])) {
      return /^\w+(?: \w+)?$/.test(name) ? name : "";
    }
    if (name && (isAboveRule || announces(name))) {
      return MOBILE.test(name) && countsDevices(cells.join()) ? DEVICE : name;
    }
    if ((name || fits && row.role === "data") && WAY_TO_PAY.test(against)) against = "";
    if (name && isTelling(name)) against ||= name;
    others = fits ? 0 : others + 1;
    if (!fits && nameBelow || others > MOST_OTHER_LINES) return against || nameBelow;
    nameBelow = name;
    isAboveRule = row.role === "rule";
  }
  if (earlier === undefined) return against || nameBelow;
  return announces(earlier) || WAY_TO_PAY.test(against) ? earlier : against || earlier;
}

/** The heading of a cell's column, among the rows of its size. */
function columnHeading(view: View, tables: Tables, delimiter: string, cell: Cell): string {
  const { source } = view;
  const key = delimiter.charCodeAt(0) << 24 | cell.size << 12 | cell.column;
  const columns = tables.columns ??= new Map();
  if (!columns.has(key)) columns.set(key, { reached: 0, name: "" });
  const known = columns.get(key)!;
  let end = view.sourceOffset(cell.rowStart);
  if (end > known.reached) {
    const lineBreak = source.slice(end, end + view.widthAt(cell.rowStart));
    const rowAbove = () => {
      const row = end > known.reached
        ? readRow(tables.rows ??= new Map(), source, end, lineBreak, delimiter)
        : undefined;
      end = row?.previousEnd ?? 0;
      return row;
    };
    known.name = headingAbove(rowAbove, cell, known.reached > 0 ? known.name : undefined);
  }
  known.reached = Math.max(known.reached, view.sourceOffset(cell.rowEnd));
  return known.name;
}

/**
 * A row may be longer than its header, by an index or by delimiters that nobody quoted, or lack its last cells. It then
 * takes any name that announces a number from the columns in which the cell could belong.
 */
function raggedHeading(view: View, tables: Tables, delimiter: string, cell: Cell, spare: number): string {
  for (let size = Math.max(2, cell.size - MOST_STRAY_CELLS); size <= cell.size + MOST_STRAY_CELLS; size++) {
    const first = Math.max(0, cell.column - Math.max(0, cell.size - spare - size));
    for (let column = first; size !== cell.size && column <= Math.min(cell.column, size - 1); column++) {
      const name = columnHeading(view, tables, delimiter, { ...cell, size, column });
      if (announces(name)) return name;
    }
  }
  return "";
}

/** The heading of the column in which the number at `start` is a whole cell, if it is telling; or `""`. */
export function textHeading(view: View, tables: Tables, start: number): string {
  const { text } = view;
  CELL_START.lastIndex = CELL_END.lastIndex = start;
  const before = CELL_START.exec(text);
  const after = before && CELL_END.exec(text);
  if (!after) return "";
  const delimiter = after[1] ?? before[1] ?? (after[2] || before[2] ? PADDING : NONE);
  const code = delimiter.charCodeAt(0);
  const cells = tables.textCells ??= [];
  const cell = cells[code] = cellAt(view, start, [code, NEWLINE, NEWLINE], cells[code]);
  if (cell.size === 0) return "";
  const heading = columnHeading(view, tables, delimiter, cell);
  const isMiscounted = delimiter === PADDING && view.sourceOffset(start) < (tables.alignedEnd ?? 0) &&
    announces(heading);
  if (heading && isTelling(heading) && !isMiscounted) return heading;
  // Above a row with a spare delimiter, a row of words may have been taken for the header.
  const mayBeRagged = cell.size > 1 && delimiter !== PADDING && (endsInDelimiter(view, cell.rowEnd) || !heading);
  return mayBeRagged
    ? raggedHeading(view, tables, delimiter, cell, hasSpareAtEnd(view, start - 1, cell.rowEnd) ? 1 : 0)
    : "";
}

const GAP = /(?:\s|\\{1,4}n){0,80}/.source;
const NAMES = /((?:(?:\s|\\{1,4}n){0,80}\\{0,7}["'][^"'\\\n]{0,64}\\{0,7}["'],?){1,200})/.source;
const RECORDS = /(?:columns|fields|Rows[^\]{]{1,80}\{[^\]{]{1,80}Data)\\{0,7}": ?\[([^[\]]{1,8000})\]/.source;
/** A list of names that starts a list of rows, or that stands under a key which says so, as may one of records. */
const ARRAY_HEADINGS = new RegExp(
  `(?:\\[|(?:columns|fields|headers?)\\\\{0,7}["']: ?)${GAP}\\[${NAMES}${GAP}\\]|\\[${GAP}\\[|${RECORDS}`,
  "g",
);
const ROW_START = new RegExp(`(?<=(?:\\],|\\[|"(?:f|Data)":)${GAP})`, "y");

/** The heading of the column in which the number at `start` stands, if its row is an array; or `""`. */
export function arrayHeading(view: View, tables: Tables, start: number): string {
  const known = tables.arrays ??= { reached: 0, name: undefined };
  const from = view.sourceOffset(start);
  if (known.reached < from) {
    const unread = view.source.slice(known.reached, from);
    let namesEnd = -Infinity;
    for (
      const { 0: whole, 1: names, 2: records, index } of unread.includes("[") ? unread.matchAll(ARRAY_HEADINGS) : []
    ) {
      const isKeyed = !whole.startsWith("[");
      // Names that were given under a key, just before the rows, come ahead of the first row.
      if (isKeyed || index - namesEnd > LONGEST_ROW) {
        const each = records?.matchAll(/"(?:name|VarCharValue)\\*": ?\\*"([^"\\]*)/g) ??
          names?.matchAll(/["']([^"'\\]*)\\*["']/g);
        known.name = each && Array.from(each, ([, name]) => name);
      }
      namesEnd = isKeyed ? index + whole.length : -Infinity;
    }
    known.reached = from;
  }
  const names = known.name;
  if (!names) return "";
  const { column, size, rowStart } = tables.arrayCell = cellAt(view, start, ARRAY_MARKS, tables.arrayCell);
  return size === names.length && holdsAt(ROW_START, view.text, rowStart) ? names[column] : "";
}
