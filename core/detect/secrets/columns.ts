// Finds the credentials in a table's column that has a telling name, as in a dump or the result of a query.
import { holdsAt, type Rule } from "../rule.ts";
import { readColumns } from "../text/table.ts";
import type { View } from "../text/view.ts";
import { credentialIn, kindOf } from "./credentials.ts";
import { nameBefore, NOUNS, whatIsHeld } from "./names.ts";
import { isCode } from "./values.ts";

const AFTER_HEADING = /["'`]?(?:[\t\r\n,;|)\]]|<\/| [ |\r\n)])/y;
/** A parameter of SQL; or a quote before punctuation, which is JSON's own where a table is cut into strings. */
const NO_VALUE = /^[:@]\w+$|"\s*[,:}\]]/;
/** In a report of tests, `pass` heads a count. */
const isTelling = (name: string): boolean => whatIsHeld(name) !== "nothing" && !/^pass$/i.test(name);

function confirmCell(view: View, name: string, start: number, end: number): void {
  const value = view.text.slice(start, end).replace(/[^\S ]/g, "_");
  const holds = whatIsHeld(name);
  const span = isCode(value) || NO_VALUE.test(value) ? undefined : credentialIn(value, holds, false);
  if (span) view.report("secret", kindOf(holds), start + span[0], start + span[1]);
}

export const COLUMN_RULE: Rule = {
  detector: "secret",
  triggers: NOUNS.map((noun) => `${noun}\b`),
  confirm(view, start, end) {
    const mayBeHeading = holdsAt(AFTER_HEADING, view.text, end) && isTelling(nameBefore(view, start, end));
    return mayBeHeading ? readColumns(view, end, isTelling, (...cell) => confirmCell(view, ...cell)) : 0;
  },
};
