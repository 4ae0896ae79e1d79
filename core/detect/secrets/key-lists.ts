// A key that is written as a list: of its bytes, or of a wallet's words.
import { anyOf, matchEnd, pattern } from "../rule.ts";
import { GAP } from "../text/lines.ts";
import type { Span } from "../types.ts";
import { WALLET_WORDS, whatIsHeld } from "./names.ts";
import { isWordsUnder } from "./values.ts";

export const FEWEST_ITEMS = 12, MOST_ITEMS = 64;
const KEY_SIZES = [16, 24, 32, 48, 64];

/** Random bytes are seldom equal or small, and do not count up. */
const areKeyBytes = (numbers: number[]): boolean =>
  KEY_SIZES.includes(numbers.length) && numbers.every((number) => number >= 0 && number < 256) &&
  new Set(numbers.slice(1).map((number, index) => number - numbers[index])).size * 2 > numbers.length &&
  numbers.some((number) => number > 127);

/** Whether the items of a list under `name` are together one credential. */
export const isKeyList = (name: string, items: unknown[]): boolean =>
  WALLET_WORDS.test(name)
    ? items.every((item) => typeof item === "string") && isWordsUnder(name, items.join(" "))
    : /(?:key|secret)$/i.test(name) && whatIsHeld(name) !== "nothing" && areKeyBytes(items.map(Number));

const ITEM = /\b(?:0x[\da-fA-F]{2}|\d{1,3}|[a-z]{3,8})\b/;
const LIST_START = pattern(
  "y",
  anyOf(
    /["']?(?:\[\d{0,2}\]|: [\w[\]; &]{1,24})? ?[:=] ?(?:(?:new )?[\w.[\]]{1,20} ?\(?)?[[{]/, // with any type or call
    /:(?=\r?\n)/,
  ),
  `(?=${GAP}(?:["']?${ITEM.source}["']?,|- ${ITEM.source}\\r?\\n))`,
);
const NEXT_ITEM = pattern(
  "dy",
  anyOf(/["']?,/, /(?<=[[{])|(?=\r?\n)/),
  GAP,
  `(?:["']|- )?(${ITEM.source})(?![\\w.:\\t])`,
);

/** The items of such a list in a text, after the name that ends at `nameEnd`. */
export function keyListAt(text: string, name: string, nameEnd: number): Span[] | undefined {
  NEXT_ITEM.lastIndex = matchEnd(LIST_START, text, nameEnd);
  if (NEXT_ITEM.lastIndex === 0) return undefined;
  const items: Span[] = [];
  for (let item; items.length <= MOST_ITEMS && (item = NEXT_ITEM.exec(text));) items.push(item.indices![1]!);
  return isKeyList(name, items.map((item) => text.slice(...item))) ? items : undefined;
}
