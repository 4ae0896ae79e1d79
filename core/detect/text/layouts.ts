// The ways in which a table's rows and cells are written: in HTML, in SQL, as lists of JSON or YAML, or as CSV and its like.
import { anyOf, holdsAt, matchEnd, pattern } from "../rule.ts";
import type { Span } from "../types.ts";
import { NEWLINE, QUOTE, SPACE } from "./ascii.ts";
import { NEXT_ITEM, NEXT_LINE, ROW_LABEL } from "./lines.ts";
import type { View } from "./view.ts";

export const LONGEST_ROW = 16_000;
const MOST_COLUMNS = 120;

/** Where a cell ends, and sticky patterns for what leads on to the next cell and to the next row. */
export interface Layout {
  cellEnd(text: string, start: number): number;
  toCell: RegExp;
  toRow: RegExp;
  /** What stands between the cells, where a row is a line. A space means that they are lined up. */
  delimiter?: string;
}

const BLANKS = /(?:\s|-- [^\n]{0,200}(?=\n)){0,200}/.source;
/** White space between the parts of a table, with comments of SQL. Line numbers can be read in two ways, so few may come. */
const GAP = `${BLANKS}(?:\\n${ROW_LABEL}${BLANKS}){0,3}`;

/** A quote that neither closes a string of JSON nor, unless it is the second of two, opens a later cell. */
const OWN_QUOTE = /"(?!,\s{0,40}"\w{1,64}":|\s{0,40}[}\]]|(?<!"")\w)/.source;
/** A cell in quotes. A quote inside it stands inside a word or is doubled. */
const QUOTED = `"(?:[^"]|"${OWN_QUOTE}|(?<=""[^"]{0,400})""|(?<=\\w)"(?=\\w)){0,16000}${OWN_QUOTE}`;
const endOf = (cell: RegExp): Layout["cellEnd"] => (text, start) => matchEnd(cell, text, start);

/** Where escapes have been folded away, only what follows a quote shows that it closes a text in a list. */
const AFTER_TEXT = /\s{0,80}[,)\]:]/y;

/** An item of a list ends at a comma or a closing bracket that is in no quotes or brackets of its own. */
function itemEnd(text: string, start: number): number {
  const limit = Math.min(text.length, start + LONGEST_ROW);
  let at = start;
  for (let depth = 0, quote = ""; at < limit; at++) {
    const sign = text[at];
    if (quote) {
      if (sign !== quote) continue;
      if (text[at + 1] === quote) at++;
      else if (holdsAt(AFTER_TEXT, text, at + 1)) quote = "";
    } else if (sign === "'" || sign === '"') quote = sign;
    else if (sign === "(" || sign === "[") depth++;
    else if (sign === ")" || sign === "]" ? depth-- === 0 : sign === "," && depth === 0) break;
  }
  return at;
}

export const SQL: Layout = {
  cellEnd: itemEnd,
  toCell: pattern("y", ",", GAP),
  toRow: pattern("iy", "\\)", GAP, "(?:values|,)", GAP, "\\(", GAP),
};

/** Up to an item of a list, past any label of its line. */
export const TO_ITEM: string = `(?:\\r?\\n${ROW_LABEL})?\\s{0,200}`;
/** In a listing, a label stands between a row's last item and its bracket. */
const LAST_ITEM = /(?:"[^"\n]{0,4000}"|[\w.-]{1,64})(?=\r?\n)/y;
export const ARRAYS: Layout = {
  cellEnd: (text, start) => matchEnd(LAST_ITEM, text, start) || itemEnd(text, start),
  toCell: pattern("y", ",", TO_ITEM),
  toRow: pattern("y", GAP, "\\]", GAP, ",", GAP, "\\[", TO_ITEM),
};

/** In YAML a row is an item whose own items are its cells. */
export const YAML_LISTS: Layout = {
  cellEnd: endOf(/"[^"\n]{0,4000}"|[^\r\n"]{0,4000}/y),
  toCell: pattern("y", NEXT_ITEM),
  toRow: pattern("y", NEXT_LINE, "- - "),
};

const REST_OF_CELL = /(?:(?!<\/tr>|<t[dh]\b)[^]){0,8000}/;
export const TO_HTML_CELL: RegExp = pattern(
  "iy",
  REST_OF_CELL,
  /<t[dh]\b[^<>]{0,400}>(?:\s{0,200}<(?!t[dhr]\b)[a-z][^<>]{0,400}>){0,3}/,
);
export const HTML: Layout = {
  cellEnd: endOf(/[^<]{0,4000}/y),
  toCell: TO_HTML_CELL,
  toRow: pattern("iy", REST_OF_CELL, `</tr>(?:${GAP}</?t(?:head|body)[^<>]{0,200}>){0,2}${GAP}<tr\\b`, TO_HTML_CELL),
};

/** Python and Node print a long text as one string for each line. */
export const LINE_BREAK: RegExp = / {0,4000}\r?\n(?:["'](?: \+)?\n {0,80}["'])?/y;

/** Tables whose rows are lines: without and with labels, by their delimiter. A space is two, or one between quotes. */
export const LINES: Record<string, Layout[]> = Object.fromEntries([..."\t|;, "].map((delimiter) => {
  const sign = delimiter === " " ? `[^ "\\n]|(?!(?<=") ") (?! )` : `[^${delimiter}"\\n]`;
  const cell = pattern(
    "y",
    anyOf(` ?${QUOTED}`, /'(?:[^'"\n]|''){0,4000}'(?![^,\r\n"])/, ""),
    `(?:${sign}|(?<=\\w)"(?=\\w)){0,16000}`,
  );
  const toCell = pattern("y", delimiter === " " ? / {2,4000}(?=[^\s"])|(?<=") (?=")/ : `[${delimiter}]`);
  const margin = delimiter === " " ? " {0,400}" : "";
  const layout = (label: string): Layout => (
    { cellEnd: endOf(cell), toCell, toRow: pattern("y", LINE_BREAK, label, margin), delimiter }
  );
  return [delimiter, ["", ROW_LABEL].map(layout)];
}));

const ENCLOSED = /^(?:[NE]?'[^]*'|"[^]*"|`.*`|\[\w+\]|\*\*.*\*\*)$/;

/** The text of a cell, without the white space and the quotes around it. */
export function textOf({ bytes, text }: View, [start, end]: Span): Span {
  while (start < end && bytes[start] <= SPACE) start++;
  while (start < end && bytes[end - 1] <= SPACE) end--;
  if (!ENCLOSED.test(text.slice(start, end))) return [start, end];
  const width = text[start] === "*" ? 2 : 1;
  return [start + (/[NE]/.test(text[start]) ? 2 : width), end - width];
}

export const nameOf = (view: View, cell: Span): string => view.text.slice(...textOf(view, cell));

/**
 * A line break that is escaped more than those between the rows is text. So is a stray quote, unless it is escaped less
 * than they are: that one is JSON's, and ends the text that holds the table.
 */
const isText = (view: View, at: number, breakWidth: number): boolean =>
  view.bytes[at] === NEWLINE
    ? view.widthAt(at) > breakWidth
    : view.bytes[at] === QUOTE && view.widthAt(at) >= breakWidth;

/** The cells of the row that starts at `start`. `breakWidth` is how many characters spell a line break between rows. */
export function rowAt(view: View, start: number, { cellEnd, toCell }: Layout, breakWidth = Infinity): Span[] {
  const cells: Span[] = [];
  do {
    let end = cellEnd(view.text, start);
    while (isText(view, end, breakWidth)) end = cellEnd(view.text, end + 1);
    cells.push([start, end]);
    start = matchEnd(toCell, view.text, end);
  } while (start > 0 && cells.length <= MOST_COLUMNS);
  return cells;
}
