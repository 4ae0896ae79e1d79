// Finds the header of a table whose rows are lists, from its first row. The names may stand under a key before the rows
// or after them, or in YAML be the first row.
import { HEADING_KEYS } from "../labels.ts";
import { anyOf, capturedAt, holdsAt, matchEnd, pattern } from "../rule.ts";
import type { Span } from "../types.ts";
import { DASH, SPACE, tableOf } from "./ascii.ts";
import { type FoundHeader, LONGEST_HEADER } from "./headers.ts";
import { ARRAYS, nameOf, rowAt, TO_ITEM, YAML_LISTS } from "./layouts.ts";
import { GAP, LINE_START, NEXT_ITEM, NEXT_LINE } from "./lines.ts";
import type { View } from "./view.ts";

/** Each ends one character into a list of rows, or in YAML just before the first cell. */
export const ROWS_TRIGGERS: string[] = [":[[", ": [[", ":[ ", ": [ ", "- - "];

/** Most lists hold strings or records, which is seen without a pattern. */
const STARTS_OTHER_ITEM = tableOf(`"'{`);
const FIRST_ROW = pattern("y", GAP, "\\[", TO_ITEM);
const FIRST_YAML_ROW = pattern("y", `(?<=${LINE_START} {0,40}- - )(?!-)`);
const ROWS_END = pattern("g", `\\](?:${GAP}\\]|(?!${GAP},)|(?=,${GAP}["']?\\w{1,64}["']?:))`);
const YAML_ROWS_END = pattern("g", `(?=\\r?\\n)(?!${NEXT_LINE}- )`);

const ROWS_KEY = anyOf(/rows|data|values|records|results?|items/);
/** The last group holds names, or a record for each, as a database's driver gives them. */
const KEYED_NAMES = `${anyOf(...HEADING_KEYS)}["']?:` + anyOf(
  `\\s{0,80}\\[${TO_ITEM}([^[\\]]{1,8000})\\]`,
  `${NEXT_ITEM}([^\\r\\n]{1,240}(?:(?=${NEXT_ITEM}|${NEXT_LINE}(?<= )\\w{1,40}: )\\r?\\n[^\\r\\n]{1,240}){0,400})`,
);
const NAMES_BEFORE = pattern("dg", KEYED_NAMES);
/** They follow the end of the rows, and have none of their own after them. */
const NAMES_AFTER = pattern(
  "dy",
  `(?:(?<=\\]${GAP}\\])|(?=\\r?\\n))[^[\\]{}]{0,200}?`,
  KEYED_NAMES,
  `(?!,${GAP}["']?(?:${ROWS_KEY}|\\w{1,64}(?=["']?: ?\\[${GAP}\\[))["']?: ?\\[)`,
);

/** Other lists of lists may stand beside a list that is called `fields` or `headers`. */
const UNDER_ROWS_KEY = pattern(
  "iy",
  `(?<=${ROWS_KEY}["']?:(?: ?\\[[^]|${NEXT_LINE}- - ))`,
);

/** A list that is called `columns` is the rows' own, whatever their key. */
const UNDER_COLUMNS = pattern("y", `(?<=columns["']?:(?:\\s{0,80}\\[${TO_ITEM}|${NEXT_ITEM}))`);

function namesIn(view: View, [start, end]: Span): string[] {
  const list = view.text.slice(start, end);
  if (/^(?:\{|\w+: )/.test(list)) {
    return Array.from(list.matchAll(/\bname["']?: ?["']?([\w .-]*)/g), ([, name]) => name);
  }
  const layout = view.text[end] === "]" ? ARRAYS : YAML_LISTS;
  return rowAt(view, start, layout).map((cell) => nameOf(view, cell));
}

/** The last names from `from` up to `to`, unless their rows are empty or another record starts. */
function namesBefore({ text }: View, from: number, to: number): Span | undefined {
  const lead = text.slice(from, to), span = [...lead.matchAll(NAMES_BEFORE)].at(-1)?.indices?.findLast(Boolean);
  return span && !/\{|\[\]|---/.test(lead.slice(span[1])) ? [from + span[0], from + span[1]] : undefined;
}

function firstCell(view: View, position: number, isYaml: boolean): number {
  if (isYaml) return holdsAt(FIRST_YAML_ROW, view.text, position) ? position : 0;
  let first = position - 1;
  while (first < view.length && view.bytes[first] <= SPACE) first++;
  return STARTS_OTHER_ITEM[view.bytes[first]] ? 0 : matchEnd(FIRST_ROW, view.text, position - 1);
}

/**
 * The header of the rows whose trigger ends at `position`. No names lie before `done`.
 *
 * @param isReadUpward Leaves out a table of plain JSON whose names come first, for a caller that reads those from a cell.
 */
export function headerOfRows(view: View, position: number, done: number, isReadUpward = false): FoundHeader {
  const isYaml = view.bytes[position - 2] === DASH;
  const start = firstCell(view, position, isYaml);
  if (!start) return [undefined, 0];
  const layout = isYaml ? YAML_LISTS : ARRAYS;
  const end = matchEnd(isYaml ? YAML_ROWS_END : ROWS_END, view.text, start) || view.length;
  const areOwn = ([names]: Span) =>
    holdsAt(UNDER_ROWS_KEY, view.text, position) || holdsAt(UNDER_COLUMNS, view.text, names);
  const before = namesBefore(view, done, position);
  const isPlainJson = !isYaml && /^[\s[]*$/.test(view.text.slice(position, start));
  if (before && (!isYaml || areOwn(before))) {
    return [isReadUpward && isPlainJson ? undefined : { start, layout, names: namesIn(view, before) }, end];
  }
  view.needs(end + LONGEST_HEADER);
  const after = capturedAt(NAMES_AFTER, view.text, end);
  if (after && areOwn(after)) return [{ start, layout, names: namesIn(view, after) }, after[1]];
  // Plain JSON whose first row has the names is read from a heading, or from a cell.
  return [isPlainJson ? undefined : { start, layout }, end];
}
