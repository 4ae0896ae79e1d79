// Finds the items of a list that is given to a name: in brackets, or below a key of YAML.
import { anyOf, capturedAt, matchEnd, pattern } from "../rule.ts";
import { COLON } from "../text/ascii.ts";
import { GAP, LINE_START, NEXT_ITEM } from "../text/lines.ts";
import type { View } from "../text/view.ts";
import type { Span } from "../types.ts";

const OPENS_LIST = pattern(
  "y",
  anyOf(
    /["']?(?:: [\w[\]]{1,20})? ?(?:[:=]|=>) ?[[(]/,
    // A key starts its line, as no sentence's last word does. Under `secrets` stand their names, and under `pass` tests.
    `:(?=\\r?\\n)(?<=${LINE_START}[ -]{0,40}(?:[A-Z]\\w{1,20} (?=[A-Z]))?[\\w.-]{1,60}(?<![^sd]s|\\bpass):)`,
  ),
);
const COMMENT = /(?: {1,8}(?:#|\/\/)[^\n]{0,200}(?=\n))?/;
const ITEM = /(?:"(.{0,512}?)"|'(.{0,512}?)'|([^\s"',()[\]{}]{1,512}))/;

const IN_BRACKETS = pattern("dy", `(?:(?<=[[(])|["']?,)`, COMMENT, GAP, ITEM, `(?=,|${COMMENT.source}${GAP}[)\\]])`);
/** An item of YAML is indented like the one before it. */
const IN_BLOCK = pattern(
  "dy",
  anyOf(`(?<=:)${NEXT_ITEM}`, `(?<=[^ ]( *)- .{0,512})["']?${COMMENT.source}${NEXT_ITEM}(?<=[^ ]\\1- )`),
  ITEM,
  /(?= #|[\r\n"]|$)/,
);

/** The text of each item, after the name that ends at `nameEnd`. */
export function itemsAt(view: View, nameEnd: number): Span[] {
  const items: Span[] = [];
  let end = nameEnd < view.listEnd ? 0 : matchEnd(OPENS_LIST, view.text, nameEnd);
  const nextItem = view.at(end - 1) === COLON ? IN_BLOCK : IN_BRACKETS;
  for (let item; end && (item = capturedAt(nextItem, view.text, end)); end = item[1]) {
    items.push(item);
    view.listEnd = item[0];
    view.needs(item[1] + 1024);
  }
  return items;
}
