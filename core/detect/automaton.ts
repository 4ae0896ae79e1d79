// One automaton that proposes candidates for every rule in a single pass.
//
// Its state is a node of the trie of triggers, the length of the current word and the number of digits in the current
// number. Transitions are worked out when first taken.
import { STARTS_ESCAPE } from "./text/escapes.ts";
import { BLANK, DIGIT, EDGE, FIRST_PUNCTUATION, type Sighting, SYMBOLS, TrieNode } from "./trie.ts";

/** The trigger for the first `LONG_WORD_LENGTH` characters of a run of letters and digits. */
export const LONG_WORD = "<long word>";
const LONG_WORD_LENGTH = 14;
/** The trigger for the end of each group of digits, once a number has seven. It has no length. */
export const NUMBER = "<number>";
const NUMBER_DIGITS = 7;

const NUMBER_SEPARATORS = Array.from(" -.()/", (mark) => SYMBOLS[mark.charCodeAt(0)]);
const LETTER_X = SYMBOLS[120];

/** No state depends on more characters than this, so a search can start anywhere after reading that many. */
export const MEMORY = 32;
/** The most bytes that one call of `search` takes. */
export const BLOCK = 16384;
const LANES = 4;
export const MAX_STATES = 32768;

// A state is an odd number, and its row of the table starts at `state << 5`. An entry holds the next state; one less
// when that state has sightings; or 0 when it is not worked out yet. One test of the low bit therefore covers both.
export const START = 1;
const table = new Uint16Array(MAX_STATES * 64 + 32);

/** What `search` found: each is an offset from the block's start in the high half, and a state in the low half. */
export const found: Int32Array = new Int32Array(BLOCK + LANES);

const root = new TrieNode();
const NO_SIGHTINGS: readonly Sighting[] = [];
const numberSightings: Sighting[] = [];
const longWordSightings: Sighting[] = [];

const states = [{ node: root, word: 0, digits: 0, gap: 0 }];
/** The sightings of each state, at `state >> 1`. */
export const stateSightings: (readonly Sighting[])[] = [NO_SIGHTINGS];
const entries = new Map<number, number>();

/** Adds the triggers of one rule. All must be added before the first search. */
export function addTriggers(triggers: readonly string[], owner: number): void {
  for (let i = 0; i < triggers.length; i++) {
    if (triggers[i] === NUMBER) numberSightings.push({ owner, length: 0, lag: 1 });
    else if (triggers[i] === LONG_WORD) longWordSightings.push({ owner, length: LONG_WORD_LENGTH, lag: 0 });
    else root.add(triggers[i], owner);
  }
}

function workOut(state: number, symbol: number): number {
  const from = states[state >> 1];
  const isInWord = symbol >= DIGIT && symbol < FIRST_PUNCTUATION;
  const isAtEdge = isInWord !== from.word > 0;
  const before = isAtEdge ? from.node.follow(EDGE) : from.node;
  const isMoreSpace = symbol === BLANK && before.symbol === BLANK;
  const node = isMoreSpace ? before : before.follow(symbol);
  const word = isInWord ? Math.min(from.word + 1, LONG_WORD_LENGTH + 1) : 0;

  let digits = 0;
  let gap = 0;
  if (symbol === DIGIT) {
    if (from.word === 0 || from.digits > 0) digits = Math.min(from.digits + 1, NUMBER_DIGITS);
  } else if (from.digits > 0 && from.gap < 3 && NUMBER_SEPARATORS.includes(symbol)) {
    digits = from.digits;
    gap = from.gap + 1;
  }
  // An x may start a phone number's extension.
  const endsGroup = from.digits === NUMBER_DIGITS && from.gap === 0 && (!isInWord || symbol === LETTER_X);
  const edgeSightings = isAtEdge ? before.sightings : NO_SIGHTINGS;
  const nodeSightings = isMoreSpace ? NO_SIGHTINGS : node.sightings;

  const counters = word << 7 | digits << 4 | gap << 2 | (endsGroup ? 2 : 0) | (nodeSightings.length > 0 ? 1 : 0);
  const identity = (edgeSightings.length > 0 ? before.id * 2 ** 27 : 0) + (node.id << 11 | counters);
  let entry = entries.get(identity);
  if (entry === undefined) {
    if (states.length === MAX_STATES) throw new RangeError("The scanner has more triggers than its table can hold");
    const shapeSightings = endsGroup ? numberSightings : NO_SIGHTINGS;
    const sightings = edgeSightings.concat(
      nodeSightings,
      shapeSightings,
      word === LONG_WORD_LENGTH ? longWordSightings : NO_SIGHTINGS,
    );
    entries.set(identity, entry = states.length << 1 | (sightings.length > 0 ? 0 : 1));
    states.push({ node, word, digits, gap });
    stateSightings.push(sightings);
  }
  return table[(state << 5) + symbol] = entry;
}

/**
 * The table's entry for reading an ASCII character: even when the state that it leads to, `entry | 1`, has sightings.
 */
export function step(state: number, code: number): number {
  return table[(state << 5) + SYMBOLS[code]] || workOut(state, SYMBOLS[code]);
}

/**
 * Like `search` over a whole string, which it copies to `bytes` on the way. Gives up, with -1, at a character that may
 * need folding.
 */
export function searchPlainString(text: string, bytes: Uint8Array): number {
  const next = table, symbols = SYMBOLS, length = text.length;
  let state = START;
  let count = 0;
  for (let i = 0; i < length; i++) {
    const code = text.charCodeAt(i);
    if (code > 0x7f || STARTS_ESCAPE[code]) return -1;
    bytes[i] = code;
    const entry = next[(state << 5) + symbols[code] | 0];
    if (entry & 1) state = entry;
    else if (((state = step(state, code)) & 1) === 0) found[count++] = i << 16 | state++;
  }
  state = step(state, 32);
  if ((state & 1) === 0) found[count++] = length << 16 | state;
  return count;
}

function stateAt(bytes: Uint8Array, position: number): number {
  let state = START;
  for (let i = Math.max(0, position - MEMORY); i < position; i++) state = step(state, bytes[i]) | 1;
  return state;
}

function searchOneLane(bytes: Uint8Array, base: number, from: number, to: number, state: number, count: number) {
  for (let i = from; i < to; i++) {
    state = step(state, bytes[base + i]);
    if ((state & 1) === 0) found[count++] = i << 16 | state++;
  }
  return count;
}

/** Fills `found` with the places, in order, from `start` to `end` at which triggers end, and returns their number. */
export function search(bytes: Uint8Array, start: number, end: number): number {
  const length = end - start;
  if (length < MEMORY * 8) return searchOneLane(bytes, start, 0, length, stateAt(bytes, start), 0);

  // Each step waits for the one before it, so four quarters of the block are searched side by side.
  const next = table, symbols = SYMBOLS;
  const lane = length >> 2;
  const startB = start + lane, startC = startB + lane, startD = startC + lane;
  let a = stateAt(bytes, start), b = START, c = START, d = START;
  for (let i = -MEMORY; i < 0; i++) {
    b = (next[(b << 5) + symbols[bytes[startB + i]]] || step(b, bytes[startB + i])) | 1;
    c = (next[(c << 5) + symbols[bytes[startC + i]]] || step(c, bytes[startC + i])) | 1;
    d = (next[(d << 5) + symbols[bytes[startD + i]]] || step(d, bytes[startD + i])) | 1;
  }
  let countA = 0, countB = lane, countC = lane * 2, countD = lane * 3;
  for (let i = 0; i < lane; i++) {
    let nextA = 0, nextB = 0, nextC = 0, nextD = 0;
    for (; i < lane; i++) {
      nextA = next[(a << 5) + symbols[bytes[start + i | 0]] | 0];
      nextB = next[(b << 5) + symbols[bytes[startB + i | 0]] | 0];
      nextC = next[(c << 5) + symbols[bytes[startC + i | 0]] | 0];
      nextD = next[(d << 5) + symbols[bytes[startD + i | 0]] | 0];
      if ((nextA & nextB & nextC & nextD & 1) === 0) break;
      a = nextA, b = nextB, c = nextC, d = nextD;
    }
    if (i === lane) break;
    a = nextA || step(a, bytes[start + i]);
    b = nextB || step(b, bytes[startB + i]);
    c = nextC || step(c, bytes[startC + i]);
    d = nextD || step(d, bytes[startD + i]);
    // Every lane writes, and only one with a sighting moves on: that spares four unpredictable branches.
    found[countA] = i << 16 | a, countA += ~a & 1, a |= 1;
    found[countB] = i + lane << 16 | b, countB += ~b & 1, b |= 1;
    found[countC] = i + lane * 2 << 16 | c, countC += ~c & 1, c |= 1;
    found[countD] = i + lane * 3 << 16 | d, countD += ~d & 1, d |= 1;
  }
  countD = searchOneLane(bytes, start, lane * 4, length, d, countD);
  for (let i = lane; i < countB; i++) found[countA++] = found[i];
  for (let i = lane * 2; i < countC; i++) found[countA++] = found[i];
  for (let i = lane * 3; i < countD; i++) found[countA++] = found[i];
  return countA;
}
