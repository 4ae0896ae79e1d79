// A key that is written as a list of its bytes, or as a wallet's words.
import { anyOf, capturedAt, holdsAt, matchEnd, pattern, type Rule } from "../rule.ts";
import { GAP } from "../text/lines.ts";
import type { Span } from "../types.ts";
import { WALLET_WORDS, whatIsHeld } from "./names.ts";
import { isWalletPhrase } from "./values.ts";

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
    ? isWalletPhrase(items.join(" "))
    : /(?:key|secret)$/i.test(name) && whatIsHeld(name) !== "nothing" && areKeyBytes(items.map(Number));

const ITEM = /\b(?:0x[\da-fA-F]{2}|\d{1,3}|[a-z]{3,8})\b/.source;
const LIST_START = pattern(
  "y",
  anyOf(
    /["']?(?:\[\d{0,2}\]|: [\w[\]; &]{1,24})? ?[:=] ?(?:(?:new )?[\w.[\]]{1,20} ?\(?)?[[{]/, // with any type or call
    /:(?=\r?\n)/,
  ),
  `(?=${GAP}(?:["']?${ITEM}["']?,|- ${ITEM}\\r?\\n))`,
);
const FURTHER_ITEM = pattern("dy", anyOf(/["']?,/, /(?<=[[{])|(?=\r?\n)/), GAP, `(?:["']|- )?(${ITEM})(?![\\w.:\\t])`);

/** The items of such a list in a text, after the name that ends at `nameEnd`. */
export function keyListAt(text: string, name: string, nameEnd: number): Span[] | undefined {
  const start = matchEnd(LIST_START, text, nameEnd);
  if (!start) return undefined;
  const items: Span[] = [];
  for (let item; items.length <= MOST_ITEMS && (item = capturedAt(FURTHER_ITEM, text, items.at(-1)?.[1] ?? start));) {
    items.push(item);
  }
  return isKeyList(name, items.map((item) => text.slice(...item))) ? items : undefined;
}

const PHRASE = /["']? ?[:=] ?["']?([a-z ]{47,216})(?![^\r\n"'])/dy;

export const WALLET_RULE: Rule = {
  detector: "secret",
  triggers: ["mnemonic", "seedphrase", "seed_phrase", "seed phrase", "recovery_phrase", "recovery phrase"],
  confirm(view, _start, end) {
    const { text } = view, nameEnd = matchEnd(/(?:[\w ]{0,15}\w)?/y, text, end);
    const phrase = capturedAt(PHRASE, text, nameEnd);
    // A list under the plural is an assembler's.
    const items = holdsAt(/s\b/iy, text, end) ? undefined : keyListAt(text, "mnemonic", nameEnd);
    const parts = phrase && isWalletPhrase(text.slice(...phrase)) ? [phrase] : items ?? [];
    for (const part of parts) view.report("secret", "assignment", ...part);
    return 0;
  },
};
