// Finds the header of a table whose rows are lists, from its first row. The names may stand under a key before the rows
// or after them, or in YAML be the first row.
import { HEADING_KEYS } from "../labels.ts";
import { anyOf, holdsAt, matchEnd, pattern } from "../rule.ts";
import { DASH, SPACE, tableOf } from "./ascii.ts";
import { type FoundHeader, LONGEST_HEADER } from "./headers.ts";
import { ARRAYS, YAML_LISTS } from "./layouts.ts";
import { GAP, LINE_START, NEXT_LINE } from "./lines.ts";
import type { View } from "./view.ts";

/** Each ends one character into a list of rows, or in YAML just before the first cell. */
export const ROWS_TRIGGERS: string[] = [":[[", ": [[", ": [ ", "- - "];

/** Most lists hold strings or records, which is seen without a pattern. */
const STARTS_OTHER_ITEM = tableOf(`"'{`);
const FIRST_ROW = pattern("y", `${GAP}\\[(?!\\[)`, GAP);
const FIRST_YAML_ROW = pattern("y", `(?<=${LINE_START} {0,40}- - )(?!-)`);
const ROWS_END = pattern("g", `\\]${GAP}\\]`), YAML_ROWS_END = pattern("g", `(?=\\r?\\n)(?!${NEXT_LINE}- )`);

/** The group holds names, or a record for each, as a database's driver gives them. */
const KEYED_NAMES = anyOf(...HEADING_KEYS) +
  `["']?:(${
    anyOf(
      /\s{0,80}\[[^[\]]{1,8000}\]/,
      `(?:(?=${NEXT_LINE}(?:- (?!- )|(?<= )\\w{1,40}: ))\\r?\\n[^\\r\\n]{1,240}){1,400}`,
    )
  })`;
const NAMES_BEFORE = pattern("g", KEYED_NAMES);
const NAMES_AFTER = pattern("y", /[^[\]{}]{0,200}?/, KEYED_NAMES);

function namesIn(list: string): string[] {
  const each = /\bname["']?: /.test(list.replaceAll('":', '": '))
    ? /\bname["']?: ?["']?([\w .-]*)/g
    : /(?:[[,]\W*?|- )["']?(\w[\w .-]*)/g;
  return Array.from(list.matchAll(each), ([, name]) => name);
}

/**
 * The header of the rows whose trigger ends at `position`. No names lie before `done`.
 *
 * @param isReadUpward Leaves out a table of JSON whose names come first, for a caller that reads those from a cell.
 */
export function headerOfRows(view: View, position: number, done: number, isReadUpward = false): FoundHeader {
  const isYaml = view.bytes[position - 2] === DASH;
  let first = position;
  while (first < view.length && view.bytes[first] <= SPACE) first++;
  if (view.bytes[position - 1] <= SPACE && !isYaml && STARTS_OTHER_ITEM[view.bytes[first]]) return [undefined, 0];
  const { text } = view;
  const start = isYaml ? holdsAt(FIRST_YAML_ROW, text, position) && position : matchEnd(FIRST_ROW, text, position - 1);
  if (!start) return [undefined, 0];
  const layout = isYaml ? YAML_LISTS : ARRAYS, rowsEnd = isYaml ? YAML_ROWS_END : ROWS_END;
  const end = matchEnd(rowsEnd, text, start) || view.length;
  let list = [...text.slice(Math.max(done, position - LONGEST_HEADER), position).matchAll(NAMES_BEFORE)].at(-1)?.[1];
  if (list && isReadUpward && !isYaml) return [undefined, end];
  if (!list) {
    view.needs(end + LONGEST_HEADER);
    NAMES_AFTER.lastIndex = end;
    list = NAMES_AFTER.exec(text)?.[1];
  }
  return [list || isYaml ? { start, layout, names: list ? namesIn(list) : undefined } : undefined, end];
}
