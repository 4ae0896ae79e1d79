// The ways in which a table's rows and cells are written: in HTML, in SQL, as arrays of JSON, or as CSV and its like.
import { anyOf, pattern } from "../rule.ts";
import type { Span } from "../types.ts";
import { NEWLINE, QUOTE } from "./ascii.ts";
import type { View } from "./view.ts";

export const LONGEST_ROW = 16_000;
const MOST_COLUMNS = 120;

/** How a table is written. */
export interface Layout {
  rowAfter(view: View, offset: number): Span | undefined;
  /** A sticky pattern for the next cell. Whichever of its groups matches is the text. */
  cell: RegExp;
}

/** A text in quotes, which close only where `end` follows. */
const quoted = (quote: string, end: string): string =>
  `${quote}((?:[^${quote}]|${quote}${quote}|(?<![(,[])${quote}(?!${quote}|${end})){0,4000})${quote}(?=${end})`;
const anyQuoted = (end: string): string => anyOf(...["'", '"', "`"].map((quote) => quoted(quote, end)));

/** A cell up to a delimiter, which may also stand inside its quotes or brackets. */
function cellBefore(delimiter: string): RegExp {
  const end = ` {0,80}?(?:${delimiter}|\\s{0,80}$)`;
  return pattern(
    "dy",
    /[ \n\r]{0,80}/,
    anyOf(`[NE]?${anyQuoted(end)}`, /((?:\([^()]{0,200}\)|[^(]|\((?![^()]{0,200}\)))*?)/),
    end,
  );
}

function rowLike(...parts: (RegExp | string)[]): Layout["rowAfter"] {
  const row = pattern("diy", ...parts);
  return ({ text }, offset) => {
    row.lastIndex = offset;
    return row.exec(text)?.indices?.[1];
  };
}

/** Rows in brackets. `before` leads from the end of one to the start of the next. */
const bracketed = (before: RegExp, end: string): Layout => ({
  rowAfter: rowLike(
    before,
    `((?:${anyQuoted(`\\s{0,80}[,${end}]`)}|\\([^()]{0,200}\\)|[^'"\`()[\\]]){0,4000})[${end}]`,
  ),
  cell: cellBefore(","),
});
export const SQL: Layout = bracketed(/\)\s{0,80}(?:values|,)\s{0,80}\(/, ")");
export const ARRAYS: Layout = bracketed(/\]\s{0,80},\s{0,80}(?:["']\w{1,20}["']: ?\[\s{0,80})?\[/, "\\]");
export const HTML: Layout = {
  rowAfter: rowLike(/<\/tr>(?:\s{0,200}<\/?t(?:head|body)[^<>]{0,200}>){0,2}\s{0,200}<tr\b([^]{0,16000}?)<\/tr>/),
  cell: /[^]*?<t[dh]\b[^<>]*>(?:\s*<[a-z][^<>]*>){0,3}\s*([^<]*[^\s<]|)/diy,
};

/** Where a line ends, going by `step`. A break that is escaped more is text, and a quote that is escaped less is JSON's. */
export function lineEdge(view: View, from: number, step: 1 | -1, breakWidth: number): number {
  let at = from;
  for (; at >= 0 && at < view.length && Math.abs(at - from) < LONGEST_ROW; at += step) {
    const code = view.bytes[at];
    if (code === NEWLINE ? view.widthAt(at) <= breakWidth : code === QUOTE && view.widthAt(at) < breakWidth) break;
  }
  return at;
}

function lineAfter(view: View, offset: number): Span | undefined {
  return view.bytes[offset] === NEWLINE ? [offset + 1, lineEdge(view, offset + 1, 1, view.widthAt(offset))] : undefined;
}

/** Tables whose rows are lines, by their delimiter. A space stands for two or more. */
export const LINES: Map<string, Layout> = new Map(
  [["\t", "\t"], ["|", "\\|"], [";", ";"], [",", ","], [" ", " {2}"]]
    .map(([delimiter, source]): [string, Layout] => [delimiter, { rowAfter: lineAfter, cell: cellBefore(source) }]),
);

export function cellsIn({ text }: View, [start, end]: Span, cell: RegExp): Span[] {
  const row = text.slice(start, end);
  const cells: Span[] = [];
  cell.lastIndex = 0;
  for (let found; cells.length <= MOST_COLUMNS && cell.lastIndex < row.length && (found = cell.exec(row));) {
    const [from, to] = found.indices!.findLast(Boolean)!;
    cells.push([start + from, start + to]);
  }
  return cells;
}
