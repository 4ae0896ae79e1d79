// Finds the credentials in a table's column that has a telling name, as in a dump or the result of a query.
import { anyOf, capturedAt, holdsAt, pattern, type Rule } from "../rule.ts";
import { QUOTE, tableOf } from "../text/ascii.ts";
import { type FoundHeader, headerAround, TO_ALIGNED_GAP } from "../text/headers.ts";
import { headerOfRows, ROWS_TRIGGERS } from "../text/list-headers.ts";
import { readColumns } from "../text/table.ts";
import type { View } from "../text/view.ts";
import { credentialIn, kindOf } from "./credentials.ts";
import { nameBefore, NOUNS, whatIsHeld } from "./names.ts";
import { spellingOf } from "./spelling.ts";
import { isCode } from "./values.ts";

const ENDS_CELL = tableOf("\"'`*\t\r\n,;|)]< ");
const AFTER_HEADING = pattern(
  "iy",
  /["'`*]{0,2}/,
  anyOf(/[\t\r\n,;|\]}]|<\/| [ |)"]/, ` ${TO_ALIGNED_GAP}`, /\)[\s\d:]{0,80}(?:values|from)/),
);
/** No heading stands in a row that has a long number for a cell, nor in a path. */
const IN_ROW_OR_PATH = /(?<=(?:\t\d{5,12}\t|\/\w{1,40}\/)\w{1,40})/y;
const NO_VALUE = pattern(
  "",
  anyOf(
    /^[:@](?:[A-Za-z]?[a-z_]+(?:[A-Z][a-z_]+)*|[A-Z_]*)\d?$/, // a parameter of SQL
    /^[-=:+]+$/, // a rule
    /^[ _,:[\]{}]+"|^[,\]}](?:[\d _,.+eE[\]{}-]|true|false|null)*$/, // what stands between two strings of JSON
  ),
);
const RESOURCE_NAME = /^[a-z]+(?:-(?:[a-z]+|\d+)){2,}$/;
/** In a report of tests `pass` heads a count, in a list of processes `PWD` heads a folder, and a file's path heads nothing. */
export const isTelling = (name: string): boolean =>
  whatIsHeld(name) !== "nothing" && !/^(?:[Pp]ass|PASS|PWD)$|\/\w+\./.test(name);

/** Such a quote is JSON's own or a program's, and ends the text that holds the table. */
const END_OF_TEXT = /"\s*[,:}\]]|(?<!")"(?:"")?(?:[ );]|$)/g;

/** Where a cell's own text ends. In a quoted cell, a quote that is spelt like the opening one is part of it. */
function ownLength(view: View, cell: string, start: number): number {
  const ownWidth = view.at(start - 1) === QUOTE ? view.widthAt(start - 1) : Infinity;
  for (const { index } of cell.matchAll(END_OF_TEXT)) if (view.widthAt(start + index) < ownWidth) return index;
  // An apostrophe can close only a string whose line breaks are escaped.
  const index = cell.search(/'(?:[)}\]]*$|, )/),
    lineBreak = index >= 0 && capturedAt(/(?<=(\n).{0,2000})/dy, view.text, start);
  return lineBreak && view.widthAt(lineBreak[0]) > 1 ? index : cell.length;
}

export function confirmCell(view: View, name: string, start: number, end: number): void {
  const cell = spellingOf(view, start, end);
  const value = cell.slice(0, ownLength(view, cell, start)).replace(/[^\S ]/g, "_");
  const holds = whatIsHeld(name);
  const isOther = isCode(value) || NO_VALUE.test(value) || RESOURCE_NAME.test(value) && !/pass/i.test(name);
  const span = isOther ? undefined : credentialIn(value, holds, false);
  if (!span) return;
  // Quotes stay, in case they are JSON's after all.
  for (const { 0: part, index } of value.slice(...span).matchAll(/[^"]+/g)) {
    view.report("secret", kindOf(holds), start + span[0] + index, start + span[0] + index + part.length);
  }
}

const confirmTable = (view: View, header: FoundHeader): number =>
  readColumns(view, header, isTelling, (...cell) => confirmCell(view, ...cell));

export const COLUMN_RULES: Rule[] = [
  {
    detector: "secret",
    triggers: NOUNS.map((noun) => `${noun}\b`),
    confirm(view, start, end) {
      const mayBeHeading = ENDS_CELL[view.bytes[end]] && holdsAt(AFTER_HEADING, view.text, end) &&
        isTelling(nameBefore(view, start, end)) && !holdsAt(IN_ROW_OR_PATH, view.text, end);
      return mayBeHeading ? confirmTable(view, headerAround(view, end)) : 0;
    },
  },
  {
    detector: "secret",
    triggers: ROWS_TRIGGERS,
    confirm: (view, _start, end, done) => confirmTable(view, headerOfRows(view, end, done)),
  },
];
