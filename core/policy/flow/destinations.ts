import type { Destination } from "../../ledger/steps.ts";
import { markWords } from "../../marks.ts";
import { eachLeaf } from "../../value/leaves.ts";
import { linksOf } from "./links.ts";
import { digestOf, normalise, partsOf, verbatimDigest } from "./tokens.ts";

/** Nothing vouches for an argument with more values than this, which bounds the ledger's work. */
const MAX_DESTINATIONS = 256;
/** This much of a value is enough to find where it came from. */
const MAX_MARKS = 16;
const MAX_MARKED_LENGTH = 4096;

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

/** The option of `data_flow` that names an argument. */
export type SinkKind = "sinks" | "links" | "seen";

/**
 * What must be vouched for among an argument's values, or null when that is too much. Each one's text is added to
 * `shown`, by its digest.
 */
export function destinationsOf(
  values: unknown[],
  kind: SinkKind,
  isAlways: (value: string) => boolean,
  shown: Map<string, string>,
): Destination[] | null {
  const destinationOf = (text: string): Destination => {
    const [digest, marks] = [digestOf(normalise(text)), [] as number[]];
    markWords(text.slice(0, MAX_MARKED_LENGTH).replace(/^\w+:\/\//, ""), (mark) => marks.push(mark));
    shown.set(digest, text);
    return { digest, marks: marks.slice(0, MAX_MARKS), verbatim: kind === "seen" ? verbatimDigest(text) : undefined };
  };
  const destinations: Destination[] = [];
  let count = 0;
  const texts = textsOf(values);
  for (const text of kind === "links" ? linksIn(texts) : texts) {
    const address = text.match(NAMED_ADDRESS)?.[1] ?? text;
    const whole = normalise(address);
    if (whole === "" || isAlways(whole)) continue;
    const parts: string[] = [];
    let isSplit = false;
    for (const part of kind !== "links" && /[\s,;<>]/.test(whole) ? partsOf(address.trim()) : []) {
      isSplit = true;
      if (!isAlways(normalise(part)) && parts.push(part) > MAX_DESTINATIONS) return null;
    }
    if (isSplit && parts.length === 0) continue;
    if ((count += parts.length || 1) > MAX_DESTINATIONS) return null;
    const destination = destinationOf(address);
    // URLs that each stood in a result carry something new once they are joined.
    if (isSplit) destination.parts = parts.map((part) => ({ ...destinationOf(part), verbatim: undefined }));
    destinations.push(destination);
  }
  return destinations;
}
