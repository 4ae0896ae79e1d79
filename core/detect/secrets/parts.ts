// Reports a named value that is written in parts: a block of YAML, a here-document, or a list.
import { anyOf, holdsAt, pattern } from "../rule.ts";
import { tableOf } from "../text/ascii.ts";
import { NEXT_LINE } from "../text/lines.ts";
import type { View } from "../text/view.ts";
import { confirmCell } from "./columns.ts";
import { credentialUnder, kindOf } from "./credentials.ts";
import { isDrawn } from "./drawn.ts";
import { heredocAt } from "./heredocs.ts";
import { keyListAt } from "./key-lists.ts";
import { itemsAt } from "./lists.ts";
import { hasSign } from "./looks.ts";
import type { Holds } from "./names.ts";
import { isCode } from "./values.ts";
import { linesBelow, pastNested } from "./yaml.ts";

/** In YAML the value may stand on the next lines, after `|` or `>` or after nothing. */
export const BLOCK_HEADER: RegExp =
  /(?<=: {0,40}(?:[&!]!?\w{1,40} )?)(?:(?:!!\w{3,8} )?([|>])[\d+-]{0,2})?[ \t]{0,40}(?:(?<=\s)#[^\n]{0,120}(?<!",))?\r?(?=\n)/y;

const ONE_WORD_BELOW = pattern("y", NEXT_LINE, /(?<= )[^\s"]{5,}[^\s":,;]\r?(?![^\n"])/);

export function confirmBlock(view: View, name: string, start: number, newline: number, holds: Holds): number {
  const isMarked = /[|>]/.test(view.text.slice(start, newline).split("#")[0]);
  // Without a mark, what follows is more often a map or code, which need not be read to its end.
  if (!isMarked && !holdsAt(ONE_WORD_BELOW, view.text, newline)) return 0;
  const lines = linesBelow(view, newline);
  const value = lines.map(({ start, end }) => view.text.slice(start, end).replaceAll("\n", "_")).join("");
  const mayBeCode = !isMarked && (/^[\w+/=.~-]*$/.test(value) ? isCode(value) : !isDrawn(value) && !hasSign(value));
  if (mayBeCode || !credentialUnder(name, value, holds, isMarked)) return pastNested(lines);
  // A diff's signs and a listing's numbers stay.
  let from = lines[0].start;
  for (const [index, { end }] of lines.entries()) {
    const next = lines[index + 1]?.start;
    if (next && !/\S/.test(view.text.slice(end, next))) continue;
    view.reportUpToQuote("secret", kindOf(holds), from, end);
    from = next;
  }
  return lines.at(-1)!.end;
}

const NO_ITEM = pattern(
  "y",
  anyOf(
    /(?:min|max|regex|needs|must)[A-Z_:=]|[a-z_]{2,20}[:=[]\d{1,3}\b/, // a rule for a password, or a complaint about it
    /(?<!["']|- )[a-z\d]{1,64}[,)\]]/, // a variable
    /(?<=[[(,])(?![^\s,]{1,512}, )/, // with no quotes or spaces, a part of a pattern or of one password
  ),
);

/** Several items are judged as the cells of a column are. A single one counts as the name's own value. */
function confirmItems(view: View, name: string, nameEnd: number): number {
  const items = itemsAt(view, nameEnd), count = view.matches.length;
  for (const item of items.length > 1 ? items : []) {
    if (!holdsAt(NO_ITEM, view.text, item[0])) confirmCell(view, name, ...item);
  }
  // An item may hold assignments of its own, so only the opening of the list is dealt with.
  return view.matches.length > count ? items[0][0] : 0;
}

const STARTS_OPERATOR = tableOf(`"':=[ `);

/** Reports the lines of a here-document, or the items of a list. */
export function confirmInParts(view: View, name: string, nameEnd: number, holds: Holds): number {
  const { text } = view;
  if (!STARTS_OPERATOR[view.bytes[nameEnd]]) return 0;
  const lines = heredocAt(text, nameEnd);
  const isCredential = lines && credentialUnder(name, lines.map((line) => text.slice(...line)).join(""), holds, true);
  const parts = isCredential ? lines : keyListAt(text, name, nameEnd);
  for (const part of parts ?? []) view.report("secret", kindOf(holds), ...part);
  return parts?.at(-1)?.[1] ?? confirmItems(view, name, nameEnd);
}
