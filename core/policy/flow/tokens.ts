// How data-flow rules cut text into the values that they compare.
import { sha256 } from "../../digest.ts";
import { eachLeaf } from "../../value/leaves.ts";

/** What is compared: no letter case, URL scheme or final slash. */
export function normalise(text: string): string {
  const bare = text.trim().toLowerCase().replace(/^(?:[a-z][a-z\d+.-]*:\/\/|mailto:)/, "");
  return bare.length > 1 && bare.endsWith("/") ? bare.slice(0, -1) : bare;
}

/** The ledger keys this digest again before it stores or compares it. */
export function digestOf(token: string): string {
  return sha256(token).slice(0, 32);
}

const WORDS = /[^\s<>"]+/g;
const PIECES = /[^()[\]{},;|`*“”‘’«»]+/g;
const QUOTED = /"([^"\n]{1,256})"|(?<!\w)'([^'\n]{1,256})'|`([^`\n]{1,256})`|“([^”\n]{1,256})”|‘([^’\n]{1,256})’/g;
const OPENERS = "([{'`*“‘«";
const CLOSERS = ".,;:!?)]}'`*”’»";

/** A word without the punctuation of the sentence around it. */
function unpunctuated(word: string): string {
  let start = 0;
  let end = word.length;
  while (start < end && OPENERS.includes(word[start])) start++;
  while (end > start && CLOSERS.includes(word[end - 1])) end--;
  return word.slice(start, end);
}

/** Everything in a text that may vouch: all of it, each quotation and each word. */
function* tokensOf(text: string): Generator<string> {
  yield text;
  for (const quotation of text.matchAll(QUOTED)) yield quotation[0].slice(1, -1);
  for (const [word] of text.matchAll(WORDS)) {
    yield unpunctuated(word).replace(/['’]s$/, "");
    for (const [piece] of word.matchAll(PIECES)) yield unpunctuated(piece);
  }
}

/** Gathers the distinct tokens of texts, up to a limit. */
export class TokenSet {
  readonly #tokens = new Set<string>();

  constructor(private readonly limit: number) {}

  get isFull(): boolean {
    return this.#tokens.size >= this.limit;
  }

  /** Adds the tokens of each primitive in `value` that `isWanted`, and says whether the set is now full. */
  add(value: unknown, isWanted?: (field: readonly (string | number)[], isKey: boolean) => boolean): boolean {
    return eachLeaf(value, (leaf, field, isKey) => {
      if (leaf == null || (isWanted && !isWanted(field, isKey))) return false;
      for (const token of tokensOf(String(leaf))) {
        if (this.isFull) break;
        this.#tokens.add(normalise(token));
      }
      return this.isFull;
    });
  }

  digests(): string[] {
    this.#tokens.delete("");
    return Array.from(this.#tokens, digestOf);
  }
}

/** The items of a value that may name several destinations, such as `a@x.example, b@x.example`. */
export function partsOf(text: string): string[] {
  return text.match(/[^\s,;<>]+/g) ?? [];
}

const EMAIL = /^[\p{L}\d._+-]+@[\p{L}\d.-]+$/u;
// Chat clients link a bare domain, so one counts unless it ends as a file name does and no top-level domain does.
const FILE_ENDINGS = "txt|pdf|docx?|xlsx?|pptx?|csv|json|ya?ml|toml|xml|html?|css|jsx?|tsx?|png|jpe?g|gif|svg|log";
const LINK_START = new RegExp(
  [
    /(?<![a-z\d+.-])[a-z\d+.-]*:\/\//u.source,
    /(?<![\p{L}\d/])\/\/[^/]|mailto:/u.source,
    `(?<![\\p{L}\\d.-])[\\p{L}\\d.-]+\\.(?!(?:${FILE_ENDINGS})(?![\\p{L}\\d-]))\\p{L}{2,}`,
    /(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}/u.source,
  ].join("|"),
  "iu",
);

/** The URLs in a text. Each runs to the end of its word, so that nothing can be appended to a vouched one. */
export function linksOf(text: string): string[] {
  return (text.match(WORDS) ?? []).map(unpunctuated).flatMap((word) => {
    const start = word.search(LINK_START);
    return start < 0 || EMAIL.test(word) ? [] : word.slice(start);
  });
}
