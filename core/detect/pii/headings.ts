// The name over a number that stands too far away for `context.ts`: a column's heading, or the key of a long list.
// Both read the source, which reaches further back than a window, and keep their place, so that time stays linear.
import { NEWLINE, tableOf } from "../text/ascii.ts";
import type { View } from "../text/view.ts";

/** What has been learnt of the text up to `reached`. */
export interface Headings {
  table?: { reached: number; delimiter: string; size: number; names: string[] | undefined };
  list?: { reached: number; name: string };
}

const LONGEST_ROW = 2000;
/** Lines of another shape that may stand in a table: rules, blank lines and cells with line breaks. */
const MOST_OTHER_LINES = 8;
/** What ends a cell: a delimiter, the padding of an aligned table, or the end of the line. */
const CELL_END = /["']?(?: {0,40}([,;|\t])|( {2})| ?(?:\r?\n|"?$|"[,}]))/y;
const CELL_START = /(?<=(?:([,;|\t]) {0,40}|\n[ -]{0,40}|(\S {2,40}))["']?)/y;
const ONLY_COLUMN = "\n";

function cellsOf(line: string, delimiter: string): string[] {
  const plain = line.replace(/\\+t/g, "\t").replace(/\\+r$/, "").replace(
    /"[^"]*"/g,
    (cell) => cell.replaceAll(delimiter, " "),
  );
  return delimiter === "  " ? plain.trimStart().split(/ {2,}/) : plain.split(delimiter);
}

/** A heading has words and no long numbers. One alone on its line must be short, or it is a sentence. */
function namesIn(cells: string[]): string[] | undefined {
  const names = cells.map((cell, index) => (index === 0 ? cell.replace(/^.*(?:":\s*"|^\s*\d+\t)/, "") : cell).trim());
  const isHeading = names.some((name) => /[a-z]{2}/i.test(name)) && !names.some((name) => /\d{3}|@/.test(name)) &&
    (names.length > 1 || /^\W*\w+(?: \w+)?\W*$/.test(names[0]));
  return isHeading ? names.map((name) => name.replace(/^\W+|\W+$/g, "")) : undefined;
}

/** The heading of the column in which a number, from `start` to `end`, is a whole cell. */
function columnName(view: View, start: number, end: number): string {
  const { text, source } = view;
  CELL_END.lastIndex = end;
  const after = CELL_END.exec(text);
  CELL_START.lastIndex = start;
  const before = after && CELL_START.exec(text);
  if (!before) return "";
  let newline = start;
  while (newline > 0 && start - newline < LONGEST_ROW && view.bytes[newline] !== NEWLINE) newline--;
  if (view.bytes[newline] !== NEWLINE) return "";

  const delimiter = after[1] ?? before[1] ?? (after[2] || before[2] ? "  " : ONLY_COLUMN);
  const [rowBreak, rowStart] = [view.sourceOffset(newline), view.sourceOffset(newline + 1)];
  const lineBreak = source.substr(rowBreak, view.widthAt(newline));
  const row = source.slice(rowStart, rowStart + LONGEST_ROW).split(lineBreak, 1)[0];
  const size = cellsOf(row.replace(/(?<!\\)"[,}]\s*(?:"\w+":.*)?$/, ""), delimiter).length;

  const headings = view.headings ??= {};
  const known = headings.table?.delimiter === delimiter && headings.table.size === size ? headings.table : undefined;
  const earliest = headings.table?.reached ?? 0;
  let names: string[] | undefined;
  let lineEnd = rowBreak;
  for (
    let others = 0;
    !names && lineEnd > (known ? earliest : Math.max(0, earliest - LONGEST_ROW * 2)) && others <= MOST_OTHER_LINES;
  ) {
    const above = source.slice(Math.max(0, lineEnd - LONGEST_ROW), lineEnd);
    const line = above.slice(
      Math.max(0, above.lastIndexOf(lineBreak) + (above.includes(lineBreak) ? lineBreak.length : 0)),
    );
    const cells = cellsOf(line, delimiter);
    const fits = cells.length === size && (size > 1 || !/[a-z]{2}.* .* /i.test(line));
    if (fits) names = namesIn(cells);
    others = fits ? 0 : size > 1 ? others + 1 : Infinity;
    if (others <= MOST_OTHER_LINES) lineEnd -= line.length + lineBreak.length;
  }
  if (known && lineEnd <= earliest) names ??= known.names;
  headings.table = { reached: rowBreak, delimiter, size, names };
  const leading = source.slice(rowStart, view.sourceOffset(start)).replace(/\\*"$/, "");
  return names?.[cellsOf(`${leading}0`, delimiter).length - 1] ?? "";
}

const IN_LIST = tableOf("0123456789 ()+.-,\"'\r\n\t\\n");
const LIST_KEY = /([\w-]{1,64})\\*["']?\s{0,4}[:=]\s{0,4}\[$/;

/** The key of the list, of numbers alone, in which the one at `start` stands. */
function listName(view: View, start: number): string {
  const { source } = view;
  const headings = view.headings ??= {};
  const { reached, name } = headings.list ?? { reached: 0, name: "" };
  const from = view.sourceOffset(start);
  let opening = from;
  while (opening > reached && IN_LIST[source.charCodeAt(opening - 1)]) opening--;
  const key = opening <= reached ? name : LIST_KEY.exec(source.slice(Math.max(0, opening - 80), opening))?.[1] ?? "";
  headings.list = { reached: from, name: key };
  return key;
}

const NUMBER = /[\d ()+.-]{1,32}(?<=\d)/y;

/** The name of the list or the column in which the number at `start` stands, or `""`. */
export function headingOf(view: View, start: number): string {
  NUMBER.lastIndex = start;
  const number = NUMBER.exec(view.text)?.[0].split("  ", 1)[0] ?? "";
  return listName(view, start) || columnName(view, start, start + number.length);
}
