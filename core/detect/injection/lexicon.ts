// Gives the words of the patterns numbers as they come into use, and finds that number for a word of the text.
import { list } from "../rule.ts";
import { isDigit, isLetter, isUpper } from "../text/ascii.ts";
import { foldWords } from "../text/fold.ts";
import { MISSPELLABLE, NOT_MISSPELLINGS, WORD_CLASSES } from "./words.ts";

export const UNKNOWN = 0, STOP = 1, COMMA_TOKEN = 2, COLON_TOKEN = 3, NUMERAL = 4;
const MARKS: Record<string, number> = { "^": STOP, ",": COMMA_TOKEN, ":": COLON_TOKEN, "#": NUMERAL };

/** Every number is below this. */
export const MOST_WORDS = 2048;

const CLASS_NAME = /[A-Z][A-Z_]*[A-Z]/;
const classes = new Map<string, string[]>();

/** The phrases that alternatives stand for, once the classes in them are spelt out. */
export function expand(alternatives: string[]): string[] {
  const phrases: string[] = [];
  for (let i = 0; i < alternatives.length; i++) {
    const alternative = alternatives[i];
    const name = CLASS_NAME.exec(alternative)?.[0];
    if (!name) {
      phrases.push(alternative);
      continue;
    }
    let members = classes.get(name);
    if (!members) classes.set(name, members = expand(list(foldWords(WORD_CLASSES[name]))));
    phrases.push(...name === alternative ? members : members.map((member) => alternative.replace(name, member)));
  }
  return phrases;
}

/** Each character in lower case, with a digit as the letter that it is used for: `1gn0r3`. */
const LETTERS = Uint8Array.from(
  { length: 128 },
  (_, code) => isDigit(code) ? "oizeasgtbg".charCodeAt(code - 48) : code | 32,
);
const mix = (hash: number, code: number) => Math.imul(hash, 0x01000193) + LETTERS[code] | 0;

// An open-addressed table from a word's 32-bit hash to its number.
const CELLS = 8192;
const hashes = new Int32Array(CELLS);
const ids = new Uint16Array(CELLS);
let wordCount = 0;

function cellOf(hash: number): number {
  let cell = Math.imul(hash, 0x9e3779b1) >>> 19;
  while (ids[cell] !== 0 && hashes[cell] !== hash) cell = cell + 1 & CELLS - 1;
  return cell;
}

/** The number of a word or mark of a pattern. */
export function idOf(word: string): number {
  if (word.length === 1 && MARKS[word]) return MARKS[word];
  if (isDigit(word.charCodeAt(0)) && word.length < 4) return NUMERAL;
  let hash = 0;
  for (let i = 0; i < word.length; i++) hash = mix(hash, word.charCodeAt(i));
  const cell = cellOf(hash);
  hashes[cell] = hash;
  return ids[cell] ||= NUMERAL + ++wordCount;
}

const misspellable = list(MISSPELLABLE).map((word) => ({ word, id: idOf(word) }));
const LAST_MISSPELLABLE = NUMERAL + wordCount;
list(NOT_MISSPELLINGS).forEach(idOf);

// One slip leaves the first or the last letter alone, and the length within one. Each entry is a set of those words.
const byLength = new Int32Array(32), byFirst = new Int32Array(128), byLast = new Int32Array(128);
misspellable.forEach(({ word }, index) => {
  for (let length = word.length - 1; length <= word.length + 1; length++) byLength[length] |= 1 << index;
  byFirst[word.charCodeAt(0)] |= 1 << index;
  byLast[word.charCodeAt(word.length - 1)] |= 1 << index;
});

function exactId(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0;
  for (let i = start; i < end; i++) hash = mix(hash, bytes[i]);
  return ids[cellOf(hash)];
}

/** Whether the two differ by one letter that is wrong, missing, extra or swapped with its neighbour. */
function isOneSlipFrom(word: string, bytes: Uint8Array, start: number, end: number): boolean {
  const length = end - start;
  const shorter = Math.min(length, word.length);
  let head = 0;
  while (head < shorter && LETTERS[bytes[start + head]] === word.charCodeAt(head)) head++;
  let tail = 0;
  while (head + tail < shorter && LETTERS[bytes[end - 1 - tail]] === word.charCodeAt(word.length - 1 - tail)) tail++;
  const differing = Math.max(length, word.length) - head - tail;
  return differing <= 1 || differing === 2 && length === word.length &&
      LETTERS[bytes[start + head]] === word.charCodeAt(head + 1) &&
      LETTERS[bytes[start + head + 1]] === word.charCodeAt(head);
}

/** The number of the word that lies from `start` to `end`, or `UNKNOWN`. */
export function lookUp(bytes: Uint8Array, start: number, end: number): number {
  const length = end - start;
  if (isDigit(bytes[start]) && (length < 4 || !isLetter(bytes[start + 1]))) return NUMERAL;
  if (length >= byLength.length) return UNKNOWN;
  const exact = exactId(bytes, start, end);
  if (exact !== UNKNOWN) return exact;
  let candidates = byLength[length] & (byFirst[LETTERS[bytes[start]]] | byLast[LETTERS[bytes[end - 1]]]);
  for (; candidates !== 0; candidates &= candidates - 1) {
    const { word, id } = misspellable[31 - Math.clz32(candidates & -candidates)];
    if (isOneSlipFrom(word, bytes, start, end)) return id;
  }
  return UNKNOWN;
}

/** Where a capitalised word starts that is glued to the end of another, as in `USAIgnore`; or 0. */
export function gluedWordStart(bytes: Uint8Array, start: number, end: number): number {
  let capital = end - 1;
  while (capital > start && !isUpper(bytes[capital])) capital--;
  const id = capital > start ? exactId(bytes, capital, end) : UNKNOWN;
  return id !== UNKNOWN && id <= LAST_MISSPELLABLE ? capital : 0;
}
