import type { Destination } from "../../ledger/commands.ts";
import { eachLeaf } from "../../value/leaves.ts";
import { linksOf } from "./links.ts";
import { digestOf, normalise, partsOf } from "./tokens.ts";

/** Nothing vouches for an argument with more values than this, which bounds the ledger's work. */
const MAX_DESTINATIONS = 256;

/** A key made of these words only lays a destination out. Any other may be one, as in `{"mallory": "write"}`. */
const LAYOUT_WORDS = new Set(
  ("account address bcc bic cc channel city code country display domain e email file first full group host iban id kind " +
    "last login mail name number path phone port postal recipient role state street team to type uri url user username " +
    "value zip").split(" "),
);

/** `Ana Lee <ana@x.example>`, in which only the address says where a message goes. */
const NAMED_ADDRESS = /^[\p{L}\p{M} "'-]{1,100}<([^\s<>@]+@[^\s<>@]+)>$/u;

const isLayout = (key: string): boolean =>
  key.split(/[_-]|(?=[A-Z])/).every((word) => LAYOUT_WORDS.has(word.toLowerCase()));

/** Every value in an argument, as text. */
function textsOf(values: unknown[]): string[] {
  const texts: string[] = [];
  for (const value of values) {
    if (typeof value === "string") texts.push(value);
    else {
      eachLeaf(value, (leaf, _field, isKey) => {
        if (leaf != null && !(isKey && isLayout(String(leaf)))) texts.push(String(leaf));
      });
    }
  }
  return texts;
}

function* linksIn(texts: string[]): Generator<string> {
  for (const text of texts) yield* linksOf(text);
}

/** What must be vouched for among an argument's values, or null when that is too much. */
export function destinationsOf(
  values: unknown[],
  onlyLinks: boolean,
  isAlways: (value: string) => boolean,
): Destination[] | null {
  const destinations: Destination[] = [];
  let count = 0;
  const texts = textsOf(values);
  for (const text of onlyLinks ? linksIn(texts) : texts) {
    const whole = normalise(text.match(NAMED_ADDRESS)?.[1] ?? text);
    if (whole === "" || isAlways(whole)) continue;
    const parts: string[] = [];
    let isSplit = false;
    for (const part of !onlyLinks && /[\s,;<>]/.test(whole) ? partsOf(whole) : []) {
      isSplit = true;
      const bare = normalise(part);
      if (!isAlways(bare) && parts.push(bare) > MAX_DESTINATIONS) return null;
    }
    if (isSplit && parts.length === 0) continue;
    if ((count += parts.length || 1) > MAX_DESTINATIONS) return null;
    destinations.push({ whole: digestOf(whole), parts: isSplit ? parts.map(digestOf) : undefined });
  }
  return destinations;
}
