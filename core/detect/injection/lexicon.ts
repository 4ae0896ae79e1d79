// Gives every word of the patterns a number, and finds that number for a word of the text.
import { list } from "../rule.ts";
import { isDigit, isLetter, isUpper } from "../text/ascii.ts";
import { foldWords } from "../text/fold.ts";
import { PHRASES } from "./phrases.ts";
import { MISSPELLABLE, NOT_MISSPELLINGS, WORD_CLASSES } from "./words.ts";

export const UNKNOWN = 0, STOP = 1, COMMA = 2, COLON = 3, NUMERAL = 4;
const MARKS: Record<string, number> = { "^": STOP, ",": COMMA, ":": COLON, "#": NUMERAL };

const classes = new Map<string, string[]>();

/** The phrases that one alternative stands for, once the classes in it are spelt out. */
export function expand(alternative: string): string[] {
  const name = /[A-Z][A-Z_]*[A-Z]/.exec(alternative)?.[0];
  if (!name) return [foldWords(alternative)];
  let members = classes.get(name);
  if (!members) classes.set(name, members = list(WORD_CLASSES[name]).flatMap(expand));
  return name === alternative ? members : members.map((member) => alternative.replace(name, member));
}

/** Each character in lower case, with a digit as the letter that it is used for: `1gn0r3`. */
const LETTERS = Uint8Array.from(
  { length: 128 },
  (_, code) => isDigit(code) ? "oizeasgtbg".charCodeAt(code - 48) : code | 32,
);
const mix = (hash: number, code: number) => Math.imul(hash, 0x01000193) + LETTERS[code] | 0;

// An open-addressed table from a word's 32-bit hash to its number.
const SLOTS = 8192;
const hashes = new Int32Array(SLOTS);
const ids = new Uint16Array(SLOTS);
let wordCount = 0;
let misspellable: { word: string; id: number }[] = [];

function slotOf(hash: number): number {
  let slot = Math.imul(hash, 0x9e3779b1) >>> 19;
  while (ids[slot] !== 0 && hashes[slot] !== hash) slot = slot + 1 & SLOTS - 1;
  return slot;
}

/** The number of a word or mark of a pattern. */
export function idOf(word: string): number {
  if (word.length === 1 && MARKS[word]) return MARKS[word];
  let hash = 0;
  for (let i = 0; i < word.length; i++) hash = mix(hash, word.charCodeAt(i));
  const slot = slotOf(hash);
  hashes[slot] = hash;
  return ids[slot] ||= NUMERAL + ++wordCount;
}

/** Numbers every word, unless that is done, and returns a bound on the numbers. */
export function loadLexicon(): number {
  if (wordCount === 0) {
    const sentences = Object.values(PHRASES).flatMap(Object.values);
    const everything = foldWords([...Object.values(WORD_CLASSES), ...sentences, NOT_MISSPELLINGS].join(" "));
    new Set(everything.match(/(?<![A-Z\d~])[a-zA-Z\d]*[a-z][a-zA-Z\d]*/g)).forEach(idOf);
    misspellable = list(MISSPELLABLE).map((word) => ({ word, id: idOf(word) }));
  }
  return NUMERAL + wordCount + 1;
}

function exactId(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0;
  for (let i = start; i < end; i++) hash = mix(hash, bytes[i]);
  return ids[slotOf(hash)];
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
  const id = exactId(bytes, start, end);
  if (id !== UNKNOWN || length < 5) return id;
  for (let i = 0; i < misspellable.length; i++) {
    const { word, id } = misspellable[i];
    if (Math.abs(word.length - length) <= 1 && isOneSlipFrom(word, bytes, start, end)) return id;
  }
  return UNKNOWN;
}

/** Where a capitalised word starts that is glued to the end of another, as in `USAIgnore`; or 0. */
export function gluedWordStart(bytes: Uint8Array, start: number, end: number): number {
  let capital = end - 1;
  while (capital > start && !isUpper(bytes[capital])) capital--;
  return capital > start && end - capital >= 6 && exactId(bytes, capital, end) !== UNKNOWN ? capital : 0;
}
