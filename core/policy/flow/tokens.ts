// How data-flow rules cut text into the values that they compare.
import { sha256 } from "../../digest.ts";
import type { Voucher } from "../../ledger/steps.ts";
import { eachLeaf } from "../../value/leaves.ts";
import { decodeEscapes } from "./escapes.ts";

/** A longer text is no one destination, though its words may be. */
const MAX_TOKEN_LENGTH = 2048;
/** A voucher names this many of its words at most. Fewer can only make it count as an echo more readily. */
const MAX_WORDS = 8;

/** What is compared: no letter case, URL scheme or final slash. */
export function normalise(text: string): string {
  const bare = text.trim().toLowerCase().replace(/^(?:[a-z][a-z\d+]*:\/\/|mailto:)/, "");
  return bare.length > 1 && bare.endsWith("/") ? bare.slice(0, -1) : bare;
}

/** The ledger keys this digest again before it stores or compares it. */
export function digestOf(token: string): string {
  return sha256(token).slice(0, 32);
}

/** The digest of a URL exactly as it is written. */
export function verbatimDigest(url: string): string {
  return digestOf(`verbatim ${url}`);
}

const SPACED = /[^\s<>"]+/g;
const PIECES = /[^()[\]{},;|`*“”‘’«»—–、。，：；！？（）「」]+/g;
const QUOTED = /"([^"\n]{1,256})"|(?<!\w)'([^'\n]{1,256})'|`([^`\n]{1,256})`|“([^”\n]{1,256})”|‘([^’\n]{1,256})’/g;
/** An address or a URL that follows a label, or a script without spaces. */
const ATTACHED =
  /(?<=^\p{L}{1,20}[:=])[^/:@]+@[^:]+$|(?<=[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{sc=Thai}])[!-~]+/gu;
/** For telling an echo, a word is a run of letters and digits. */
const WORDS = /[\p{L}\p{N}]+/gu;
const OPENERS = "([{'`*“‘«";
const CLOSERS = ".,;:!?)]}'`*”’»。";

/** A word without the punctuation of the sentence around it. */
export function unpunctuated(word: string): string {
  let start = 0;
  let end = word.length;
  while (start < end && OPENERS.includes(word[start])) start++;
  while (end > start && CLOSERS.includes(word[end - 1])) end--;
  return word.slice(start, end);
}

const isDigitGroup = (word: string): boolean => /\d/.test(word) && /^[\w+().-]+$/.test(word);

/**
 * The items of a value that may name several destinations, such as `a@x.example, b@x.example`. Groups of digits stay
 * together, or those of one account number could be shuffled into another.
 */
export function* partsOf(text: string): Generator<string> {
  let part = "";
  let isOpen = false;
  for (const [, gap, word] of text.matchAll(/([\s,;<>]*)([^\s,;<>]+|$)/g)) {
    const isGroup = isDigitGroup(word);
    if (isOpen && isGroup && gap.trim() === "") part += ` ${word}`;
    else {
      if (part !== "") yield part;
      part = word;
    }
    isOpen = isGroup;
  }
}

/** Everything in a text that may vouch: all of it, each quotation, each word and each run of digit groups. */
function* tokensOf(text: string): Generator<string> {
  yield text;
  for (const quotation of text.matchAll(QUOTED)) yield quotation[0].slice(1, -1);
  for (const [word] of text.matchAll(SPACED)) {
    yield unpunctuated(word).replace(/['’]s$/, "");
    for (const [piece] of word.matchAll(PIECES)) {
      yield unpunctuated(piece);
      for (const [attached] of piece.matchAll(ATTACHED)) yield unpunctuated(attached);
    }
  }
  for (const part of partsOf(text)) if (part.includes(" ")) yield* [part.replace(/\.$/, ""), unpunctuated(part)];
}

type Wanted = (field: readonly (string | number)[], isKey: boolean) => boolean;

/** Up to `limit` distinct pieces of the primitives in `value`. */
function gather(
  value: unknown,
  limit: number,
  cut: (text: string) => Iterable<string>,
  isWanted?: Wanted,
): Set<string> {
  const pieces = new Set<string>();
  eachLeaf(value, (leaf, field, isKey) => {
    if (leaf == null || (isWanted && !isWanted(field, isKey))) return false;
    for (const piece of cut(String(leaf))) {
      if (piece.length <= MAX_TOKEN_LENGTH && pieces.add(normalise(piece)).size >= limit) return true;
    }
  });
  return pieces;
}

/** Those of a text's tokens that look like an address, a path or an id. */
function* likelyTokensOf(text: string): Generator<string> {
  for (const token of tokensOf(text)) if (/[@./\d]/.test(token) && !/\s/.test(token)) yield token;
}

/** The normalised tokens of the wanted parts of a value. Where there are too many, likely destinations come first. */
export function tokensIn(value: unknown, limit: number, isWanted: Wanted): string[] {
  let tokens = gather(value, limit, tokensOf, isWanted);
  if (tokens.size >= limit) tokens = new Set([...gather(value, limit, likelyTokensOf, isWanted), ...tokens]);
  return [...tokens].filter((token) => token !== "").slice(0, limit);
}

function* wordsOf(text: string): Generator<string> {
  for (const [word] of text.matchAll(WORDS)) yield word;
}

const wordDigest = (word: string): string => digestOf(word).slice(0, 12);

/**
 * Digests of the runs of letters and digits in a call's arguments, or nothing when there are `limit` or more. A token
 * of the result that is made of these alone is an echo, however the tool has quoted, joined or decoded them.
 */
export function wordDigestsOf(args: unknown, limit: number): string[] | undefined {
  const words = gather(args, limit, (text) => wordsOf(`${text} ${decodeEscapes(text)}`));
  return words.size < limit ? Array.from(words, wordDigest) : undefined;
}

export function vouchersOf(tokens: string[], digest: (token: string) => string): Voucher[] {
  const digests = new Map<string, string>();
  const remembered = (word: string): string => digests.get(word) ?? digests.set(word, wordDigest(word)).get(word)!;
  return tokens.map((token) => ({
    digest: digest(token),
    words: (normalise(token).match(WORDS) ?? []).slice(0, MAX_WORDS).map(remembered),
  }));
}
