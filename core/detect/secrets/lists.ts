// Finds the items of a list that is given to a name: in brackets, or below a key of YAML.
import { anyOf, capturedAt, matchEnd, pattern } from "../rule.ts";
import { GAP, LINE_START, NEXT_ITEM } from "../text/lines.ts";
import type { View } from "../text/view.ts";
import type { Span } from "../types.ts";

const COMMENT = /(?: {1,8}(?:#|\/\/)[^\n]{0,200}(?=\n))?/;
const ITEM = /(?:"(.{0,512}?)"|'(.{0,512}?)'|([^\s"',()[\]{}]{1,512}))/;

const OPENS_BRACKETS = /["']?(?:: [\w[\]]{1,20})? ?(?:[:=]|=>) ?[[(]/y;
const IN_BRACKETS = pattern("dy", `(?:(?<=[[(])|["']?,)`, COMMENT, GAP, ITEM, `(?=,|${COMMENT.source}${GAP}[)\\]])`);
/** The key starts its line, as no sentence's last word does. Under `secrets` stand their names, and under `pass` tests. */
const OPENS_BLOCK = pattern(
  "y",
  `:(?<=${LINE_START}[ -]{0,40}(?:[A-Z]\\w{1,20} (?=[A-Z]))?[\\w.-]{1,60}(?<![^sd]s|\\bpass):)`,
);
/** An item of YAML is indented like the one before it. */
const IN_BLOCK = pattern(
  "dy",
  anyOf(`(?<=:)${NEXT_ITEM}`, `(?<=[^ ]( *)- .{0,512})["']?${COMMENT.source}${NEXT_ITEM}(?<=[^ ]\\1- )`),
  ITEM,
  /(?= #|[\r\n"]|$)/,
);

/** The text of each item, after the name that ends at `nameEnd`. */
export function itemsAt(view: View, nameEnd: number): Span[] {
  if (nameEnd < view.listEnd) return [];
  const inBrackets = matchEnd(OPENS_BRACKETS, view.text, nameEnd), items: Span[] = [];
  let end = inBrackets || matchEnd(OPENS_BLOCK, view.text, nameEnd);
  for (let item; end && (item = capturedAt(inBrackets ? IN_BRACKETS : IN_BLOCK, view.text, end)); end = item[1]) {
    items.push(item);
    view.listEnd = item[0];
    view.needs(item[1] + 1024);
  }
  return items;
}
