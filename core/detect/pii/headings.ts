// The name over a number that stands too far away for `context.ts`: a column's heading, or the key of a long list.
// Both read the source, which reaches further back than a window, and keep their place, so that time stays linear.
import { list, type Rule } from "../rule.ts";
import { NEWLINE, tableOf } from "../text/ascii.ts";
import type { View } from "../text/view.ts";

/** What is known of a table or a list up to the offset `reached`. */
interface Known<Name> {
  reached: number;
  name: Name;
}

/** What has been learnt of one text. */
export interface Headings {
  /** Whether a word has come up that could head a column of phone numbers or SSNs. */
  hasCue?: boolean;
  /** By the delimiter and the number of columns. */
  tables?: Map<string, Known<string[] | undefined>>;
  list?: Known<string>;
}

/** Most texts have no such word, and their numbers then need no heading. */
export const HEADING_RULE: Rule = {
  detector: "pii",
  triggers: list("phone \btel mobile \bfax \bcell whatsapp msisdn \bssn \bsocial"),
  confirm(view) {
    (view.headings ??= {}).hasCue = true;
    return view.length;
  },
};

const LONGEST_ROW = 2000;
/** Lines of another shape that may stand in a table: rules, blank lines and cells with line breaks. */
const MOST_OTHER_LINES = 8;
const NUMBER = /[(+]{0,2}\d(?:[ ().-]{0,2}\d){0,24}?(?=["']?(?: {0,40}([,;|\t])|( {2})| ?(?:\r?\n|"?$|"[,}])))/y;
const CELL_START = /(?<=(?:([,;|\t]) {0,40}|\n[ -]{0,40}|(\S {2,40}))["']?)/y;
/** The delimiters of a table that is aligned with spaces, and of one that has a single column. */
const PADDING = "  ", NONE = "\n";

function cellsOf(line: string, delimiter: string): string[] {
  if (line.includes("\\")) line = line.replace(/\\+t/g, "\t").replace(/\\+r$/, "");
  if (line.includes('"')) line = line.replace(/"[^"]*"/g, (cell) => cell.replaceAll(delimiter, " "));
  return delimiter === PADDING ? line.trimStart().split(/ {2,}/) : line.split(delimiter);
}

/** A heading has words and no long numbers. One alone on its line must be short, or it is a sentence. */
function namesIn(cells: string[]): string[] | undefined {
  // JSON's own punctuation, or a line number, may stand before the first.
  const names = cells.with(0, cells[0].replace(/^(?:.*":\s*"|\s*\d+\t)/, ""));
  const text = names.join();
  if (!/[a-z]{2}/i.test(text) || /\d{3}|@/.test(text)) return undefined;
  const words = names.map((name) => /\w(?:.*\w)?/.exec(name)?.[0] ?? "");
  return words.length > 1 || /^\w+(?: \w+)?$/.test(words[0]) ? words : undefined;
}

/** The nearest heading above the line that ends at `end`. What is `known` of earlier rows is not read again. */
function headingAbove(
  source: string,
  end: number,
  lineBreak: string,
  delimiter: string,
  size: number,
  known?: Known<string[] | undefined>,
) {
  for (let others = 0; end > (known?.reached ?? 0);) {
    const above = source.slice(Math.max(0, end - LONGEST_ROW), end);
    const lastBreak = above.lastIndexOf(lineBreak);
    const line = lastBreak < 0 ? above : above.slice(lastBreak + lineBreak.length);
    const cells = cellsOf(line, delimiter);
    const fits = cells.length === size;
    const names = fits ? namesIn(cells) : undefined;
    if (names) return names;
    others = fits ? 0 : others + 1;
    if (others > MOST_OTHER_LINES || size === 1 && /[a-z]{2}/i.test(line)) return undefined;
    end -= line.length + lineBreak.length;
  }
  return known?.name;
}

/** The heading of the column in which the number at `start` is a whole cell. */
function columnName(view: View, headings: Headings, start: number): string {
  const { text, source } = view;
  CELL_START.lastIndex = NUMBER.lastIndex = start;
  const before = CELL_START.exec(text);
  const after = before && NUMBER.exec(text);
  const earliest = Math.max(0, start - LONGEST_ROW);
  const newline = after ? earliest + view.bytes.subarray(earliest, start).lastIndexOf(NEWLINE) : -1;
  if (!after || newline < earliest) return "";

  const delimiter = after[1] ?? before[1] ?? (after[2] || before[2] ? PADDING : NONE);
  const [rowBreak, rowStart] = [view.sourceOffset(newline), view.sourceOffset(newline + 1)];
  const lineBreak = source.slice(rowBreak, rowBreak + view.widthAt(newline));
  let [row] = source.slice(rowStart, rowStart + LONGEST_ROW).split(lineBreak, 1);
  // The last row of a table in a string of JSON ends with that string.
  if (lineBreak.length > 1) [row] = row.split(/(?<!\\)"/, 1);
  const size = cellsOf(row, delimiter).length;

  const tables = headings.tables ??= new Map();
  const known = tables.get(delimiter + size);
  const name = headingAbove(
    source,
    rowBreak,
    lineBreak,
    delimiter,
    size,
    known?.reached <= rowBreak ? known : undefined,
  );
  tables.set(delimiter + size, { reached: rowBreak, name });
  return name?.[cellsOf(source.slice(rowStart, view.sourceOffset(start)) + "0", delimiter).length - 1] ?? "";
}

/** With the letters of escaped line breaks. */
const IN_LIST = tableOf("0123456789 ()+.-,\"'\r\n\t\\nr");
const LIST_KEY = /(?<=([\w-]{1,64})\\{0,7}["']?\s{0,4}[:=]\s{0,4}\[)/y;

/** The key of the list, of numbers alone, in which the one at `start` stands. */
function listName(view: View, headings: Headings, start: number): string {
  const { source } = view;
  const from = view.sourceOffset(start);
  const known = headings.list && headings.list.reached <= from ? headings.list : { reached: 0, name: "" };
  let opening = from;
  while (opening > known.reached && IN_LIST[source.charCodeAt(opening - 1)]) opening--;
  LIST_KEY.lastIndex = opening;
  const name = opening === known.reached ? known.name : LIST_KEY.exec(source)?.[1] ?? "";
  headings.list = { reached: from, name };
  return name;
}

/** The name of the list or the column in which the number at `start` stands, or `""`. */
export function headingOf(view: View, start: number): string {
  const headings = view.headings ??= {};
  return listName(view, headings, start) || columnName(view, headings, start);
}
