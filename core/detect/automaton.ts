// One automaton that proposes candidates for every rule in a single pass.
//
// Its state is a node of the trie of triggers, the length of the current word and the number of digits in the current
// number. Transitions are worked out when first taken.
import { STARTS_ESCAPE } from "./text/escapes.ts";
import { BLANK, DIGIT, EDGE, FIRST_PUNCTUATION, type Sighting, SYMBOLS, TrieNode } from "./trie.ts";

/** The trigger for the first `LONG_WORD_LENGTH` characters of a run of letters and digits, unless they are a hash's. */
export const LONG_WORD = "<long word>";
const LONG_WORD_LENGTH = 14;
/** The trigger for the end of each group of digits, once a number has seven. It has no length. */
export const NUMBER = "<number>";
const NUMBER_DIGITS = 7;

const NUMBER_SEPARATORS = Array.from(" -.()/", (mark) => SYMBOLS[mark.charCodeAt(0)]);
const LETTER_F = SYMBOLS[102], LETTER_X = SYMBOLS[120];

/** No state depends on more characters than this, so a search can start anywhere after reading that many. */
export const MEMORY = 32;
/** The most bytes that one call of `search` takes. */
export const BLOCK = 16384;
const LANES = 4;

// The table has a part for each symbol, which holds the next state for each state. States with no sightings have this
// bit, so that one test covers them all. State 0 stands for an entry that is not worked out yet, and leads to itself.
const QUIET = 0x8000;
/** Every state is below this. It is no round number, so that the parts do not compete for the same lines of a cache. */
const STATES = QUIET + 12448;
export const START: number = QUIET;
const table = new Uint16Array(STATES * 64);
/** Where the part for each character starts. */
const parts = Int32Array.from(SYMBOLS, (symbol) => symbol * STATES);

/** What `search` found: each is an offset from the block's start in the high half, and a state in the low half. */
export const found: Int32Array = new Int32Array(BLOCK + LANES * 4);

const root = new TrieNode();
const NO_SIGHTINGS: readonly Sighting[] = [];
const numberSightings: Sighting[] = [];
const longWordSightings: Sighting[] = [];

const states = new Map([[START, { node: root, word: 0, isHex: false, digits: 0, gap: 0 }]]);
let lastQuiet = START;
/** The sightings of each state that has any. */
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
  const from = states.get(state)!;
  const isInWord = symbol >= DIGIT && symbol < FIRST_PUNCTUATION;
  const isAtEdge = isInWord !== from.word > 0;
  const before = isAtEdge ? from.node.follow(EDGE) : from.node;
  const isMoreSpace = symbol === BLANK && before.symbol === BLANK;
  const node = isMoreSpace ? before : before.follow(symbol);
  const word = isInWord ? Math.min(from.word + 1, LONG_WORD_LENGTH + 1) : 0;
  const isHex = isInWord && word <= LONG_WORD_LENGTH && symbol <= LETTER_F && (word === 1 || from.isHex);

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

  const counters = +isHex << 11 | word << 7 | digits << 4 | gap << 2 | +endsGroup << 1 | +(nodeSightings.length > 0);
  const identity = (edgeSightings.length > 0 ? before.id * 2 ** 28 : 0) + (node.id << 12 | counters);
  let entry = entries.get(identity);
  if (entry === undefined) {
    if (stateSightings.length === QUIET || lastQuiet === STATES - 1) {
      throw new RangeError("The scanner has more triggers than its table can hold");
    }
    const shapeSightings = endsGroup ? numberSightings : NO_SIGHTINGS;
    const sightings = edgeSightings.concat(
      nodeSightings,
      shapeSightings,
      word === LONG_WORD_LENGTH && !isHex ? longWordSightings : NO_SIGHTINGS,
    );
    entries.set(identity, entry = sightings.length > 0 ? stateSightings.push(sightings) - 1 : ++lastQuiet);
    states.set(entry, { node, word, isHex, digits, gap });
  }
  return table[symbol * STATES + state] = entry;
}

/** The table's entry for the character in the lowest byte of `codes`. */
const entryFor = (state: number, codes: number): number => table[parts[codes & 255] + state | 0];

/** The state that reading a byte leads to. */
export const step = (state: number, code: number): number => entryFor(state, code) || workOut(state, SYMBOLS[code]);

/**
 * Like `search` over a whole string, which it copies to `bytes` on the way. Gives up, with -1, at a character that may
 * need folding.
 */
export function searchPlainString(text: string, bytes: Uint8Array): number {
  const length = text.length;
  let state = START;
  let count = 0;
  for (let i = 0; i < length; i++) {
    const code = text.charCodeAt(i);
    if (code > 0x7f || STARTS_ESCAPE[code]) return -1;
    bytes[i] = code;
    const entry = entryFor(state, code);
    if (entry & QUIET) state = entry;
    else if ((state = step(state, code)) < QUIET) found[count++] = i << 16 | state;
  }
  state = step(state, 32);
  if (state < QUIET) found[count++] = length << 16 | state;
  return count;
}

// A stop is a step at which some lane's state is not quiet. Its row holds the number of steps taken, then those states.
const ROW = LANES + 1;
const stops = new Uint16Array((BLOCK / LANES + MEMORY + 8) * ROW).fill(START, 1, ROW);

/** Adds a row after `row` if this is a stop, and returns the last row. */
function noteStop(row: number, steps: number, a: number, b: number, c: number, d: number): number {
  if (a & b & c & d & QUIET) return row;
  stops[row = row + ROW | 0] = steps;
  stops[row + 1] = a, stops[row + 2] = b, stops[row + 3] = c, stops[row + 4] = d;
  return row;
}

/**
 * Runs the lanes on from the stop in `row`, to their end or until one meets an entry that is not worked out. Returns the
 * last row. Reading four bytes at a time, and leaving the slow work to its caller, keeps the states in registers.
 */
function runLanes(text: DataView, first: number, stride: number, steps: number, row: number): number {
  let a = stops[row + 1], b = stops[row + 2], c = stops[row + 3], d = stops[row + 4];
  for (let i = stops[row]; i < steps && a && b && c && d; i = i + 4 | 0) {
    let at = first + i | 0;
    const p = text.getInt32(at, true), q = text.getInt32(at = at + stride | 0, true);
    const r = text.getInt32(at = at + stride | 0, true), s = text.getInt32(at + stride | 0, true);
    a = entryFor(a, p), b = entryFor(b, q), c = entryFor(c, r), d = entryFor(d, s);
    row = noteStop(row, i + 1, a, b, c, d);
    a = entryFor(a, p >> 8), b = entryFor(b, q >> 8), c = entryFor(c, r >> 8), d = entryFor(d, s >> 8);
    row = noteStop(row, i + 2, a, b, c, d);
    a = entryFor(a, p >> 16), b = entryFor(b, q >> 16), c = entryFor(c, r >> 16), d = entryFor(d, s >> 16);
    row = noteStop(row, i + 3, a, b, c, d);
    a = entryFor(a, p >> 24), b = entryFor(b, q >> 24), c = entryFor(c, r >> 24), d = entryFor(d, s >> 24);
    row = noteStop(row, i + 4, a, b, c, d);
  }
  return row;
}

/** Works out a lane's state at a stop, if it is missing, from the stop before. Returns whether it was missing. */
function fillIn(text: DataView, laneStart: number, lane: number, row: number): boolean {
  if (stops[row + 1 + lane] !== 0) return false;
  fillIn(text, laneStart, lane, row - ROW);
  let state = stops[row - ROW + 1 + lane];
  for (let i = stops[row - ROW]; i < stops[row]; i++) state = step(state, text.getUint8(laneStart + i));
  stops[row + 1 + lane] = state;
  return true;
}

/**
 * Fills `found` with the places, in order, from `start` to `end` at which triggers end, and returns their number. It may
 * read up to eight bytes past `end`.
 */
export function search(text: DataView, start: number, end: number): number {
  // Each step waits for the one before it, so four parts of the block are searched side by side. Each lane first reads
  // the last `MEMORY` bytes of the part before its own.
  const first = Math.max(0, start - MEMORY);
  const stride = Math.max(0, end - first - MEMORY + LANES - 1 >> 2);
  const steps = Math.min(end - first, stride + MEMORY);
  let last = 0;
  for (let isDone = false; !isDone;) {
    last = runLanes(text, first, stride, steps, last);
    isDone = true;
    for (let lane = 0; lane < LANES; lane++) if (fillIn(text, first + lane * stride, lane, last)) isDone = false;
  }
  while (stops[last] > steps) last -= ROW;

  let count = 0;
  for (let lane = 0; lane < LANES; lane++) {
    const origin = first + lane * stride - start - 1;
    const overlap = lane === 0 ? start - first : MEMORY;
    let row = ROW;
    while (row <= last && stops[row] <= overlap) row += ROW;
    // Every stop is written, and only one with sightings is kept: that spares an unpredictable branch.
    for (; row <= last; row += ROW) {
      const state = stops[row + 1 + lane];
      found[count] = origin + stops[row] << 16 | state;
      count += state >> 15 ^ 1;
    }
  }
  while (count > 0 && found[count - 1] >> 16 >= end - start) count--;
  return count;
}
