// One automaton that proposes candidates for every rule in a single pass.
//
// Its state is a node of an Aho-Corasick trie of the triggers, the length of the current word and the number of digits
// in the current number. Transitions are worked out when first taken, so starting up costs only the trie.
import { isAlphanumeric, isDigit, isLetter } from "./text/ascii.ts";
import { EAST_ASIAN_CUE } from "./text/fold.ts";

/** The trigger for the first `LONG_WORD_LENGTH` characters of a run of letters and digits. */
export const LONG_WORD = "<long word>";
export const LONG_WORD_LENGTH = 14;
/** The trigger for the end of each group of digits, once a number has seven. It has no length. */
export const NUMBER = "<number>";
const NUMBER_DIGITS = 7;

/** A trigger that has just been seen. */
export interface Hit {
  /** The index of the list that the trigger came from. */
  owner: number;
  length: number;
  /** 1 when it took the next character to see that the trigger had ended. */
  lag: number;
}

// The 64 symbols that the automaton reads. Letters and punctuation follow these.
const OTHER = 0, EDGE = 1, BLANK = 2, DIGIT = 3, FIRST_LETTER = 4, FIRST_PUNCTUATION = 30;
const PUNCTUATION = "-.()/!\"#$%&'*+,:;<=>?@[\\]^_`{|}~" + String.fromCharCode(EAST_ASIAN_CUE);
/** The first marks of `PUNCTUATION` may stand between the groups of a number. */
const LAST_NUMBER_SEPARATOR = FIRST_PUNCTUATION + 4;
const LETTER_X = FIRST_LETTER + 23;

const SYMBOLS = Uint8Array.from({ length: 128 }, (_, code) => {
  if (isLetter(code)) return FIRST_LETTER + (code | 32) - 97;
  if (isDigit(code)) return DIGIT;
  if (code === 32 || code >= 9 && code <= 13) return BLANK;
  const index = PUNCTUATION.indexOf(String.fromCharCode(code));
  return index < 0 ? OTHER : FIRST_PUNCTUATION + index;
});

/** No state depends on more characters than this, so a search can start anywhere after reading that many. */
const MEMORY = 32;
/** The most bytes that one call of `search` takes. */
export const BLOCK = 16384;
const LANES = 4;
const MAX_STATES = 32768;

// A state is an odd number, and its row of the table starts at `state << 5`. An entry holds the next state; one less
// when that state has hits; or 0 when it is not worked out yet. One test of the low bit therefore covers both.
export const START = 1;
const table = new Uint16Array(MAX_STATES * 64 + 32);

/** What `search` found: each is an offset from the block's start in the high half, and a state in the low half. */
export const found: Int32Array = new Int32Array(BLOCK + LANES);

const children = new Map<number, number>();
const parentEdges = [0];
const fallbacks = [0];
const endings: (Hit[] | undefined)[] = [undefined];
const shapeHits: Record<string, Hit[]> = { [LONG_WORD]: [], [NUMBER]: [] };

const states = [{ node: 0, word: 0, digits: 0, gap: 0, hits: [] as Hit[] }];
const stateIds = new Map<number, number>();

/** Adds the triggers of one rule. All must be added before the first search. */
export function addTriggers(triggers: readonly string[], owner: number): void {
  for (const trigger of triggers) {
    if (trigger === NUMBER) shapeHits[NUMBER].push({ owner, length: 0, lag: 1 });
    else if (trigger === LONG_WORD) shapeHits[LONG_WORD].push({ owner, length: LONG_WORD_LENGTH, lag: 0 });
    else addLiteral(trigger, owner);
  }
}

function addLiteral(trigger: string, owner: number): void {
  let node = 0;
  let length = 0;
  let wasInWord = false;
  for (let i = 0; i < trigger.length; i++) {
    const code = trigger.charCodeAt(i);
    if (code === 8) {
      node = addChild(node, EDGE);
      continue;
    }
    const isInWord = isAlphanumeric(code);
    if (length++ > 0 && isInWord !== wasInWord) node = addChild(node, EDGE);
    node = addChild(node, SYMBOLS[code]);
    wasInWord = isInWord;
  }
  (endings[node] ??= []).push({ owner, length, lag: trigger.endsWith("\b") ? 1 : 0 });
}

function addChild(node: number, symbol: number): number {
  const edge = node << 6 | symbol;
  let child = children.get(edge);
  if (child === undefined) {
    children.set(edge, child = parentEdges.length);
    parentEdges.push(edge);
    fallbacks.push(-1);
    endings.push(undefined);
  }
  return child;
}

/** The node of the longest proper suffix of a node's text. */
function fallback(node: number): number {
  if (fallbacks[node] < 0) {
    const parent = parentEdges[node] >> 6;
    fallbacks[node] = parent === 0 ? 0 : follow(fallback(parent), parentEdges[node] & 63);
  }
  return fallbacks[node];
}

function follow(node: number, symbol: number): number {
  return children.get(node << 6 | symbol) ?? (node === 0 ? 0 : follow(fallback(node), symbol));
}

/** The nearest node, from this one along its suffixes, at which a trigger ends; or 0. */
function nearestEnding(node: number): number {
  while (node !== 0 && !endings[node]) node = fallback(node);
  return node;
}

function endingHits(node: number): Hit[] {
  const ending = nearestEnding(node);
  return ending === 0 ? [] : [...endings[ending]!, ...endingHits(fallback(ending))];
}

function workOut(state: number, symbol: number): number {
  const from = states[state >> 1];
  const isInWord = symbol >= DIGIT && symbol < FIRST_PUNCTUATION;
  const edgeNode = isInWord !== from.word > 0 ? follow(from.node, EDGE) : -1;
  const isMoreSpace = symbol === BLANK && (parentEdges[from.node] & 63) === BLANK;
  const node = isMoreSpace ? from.node : follow(edgeNode < 0 ? from.node : edgeNode, symbol);
  const word = isInWord ? Math.min(from.word + 1, LONG_WORD_LENGTH + 1) : 0;

  let digits = 0;
  let gap = 0;
  if (symbol === DIGIT) {
    if (from.word === 0 || from.digits > 0) digits = Math.min(from.digits + 1, NUMBER_DIGITS);
  } else if (symbol === BLANK || symbol >= FIRST_PUNCTUATION && symbol <= LAST_NUMBER_SEPARATOR) {
    if (from.digits > 0 && from.gap < 3) [digits, gap] = [from.digits, from.gap + 1];
  }
  // An x may start a phone number's extension.
  const endsGroup = from.digits === NUMBER_DIGITS && from.gap === 0 && (!isInWord || symbol === LETTER_X);
  const edgeEnding = edgeNode < 0 ? 0 : nearestEnding(edgeNode);

  const identity = (edgeEnding * parentEdges.length + node) * 1024 + (word << 6 | digits << 3 | gap << 1 | +endsGroup);
  let id = stateIds.get(identity);
  if (id === undefined) {
    const hits = [...endingHits(edgeEnding), ...isMoreSpace ? [] : endingHits(node)];
    if (endsGroup) hits.push(...shapeHits[NUMBER]);
    if (word === LONG_WORD_LENGTH) hits.push(...shapeHits[LONG_WORD]);
    if (states.length === MAX_STATES) throw new RangeError("The scanner has more triggers than its table can hold");
    stateIds.set(identity, id = states.push({ node, word, digits, gap, hits }) - 1);
  }
  return table[(state << 5) + symbol] = id << 1 | +(states[id].hits.length === 0);
}

/** The table's entry for reading an ASCII character: even when the state that it leads to, `entry | 1`, has hits. */
export function step(state: number, code: number): number {
  return table[(state << 5) + SYMBOLS[code]] || workOut(state, SYMBOLS[code]);
}

export const hitsOf = (entry: number): readonly Hit[] => states[entry >> 1].hits;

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
  let a = stateAt(bytes, start), b = stateAt(bytes, startB), c = stateAt(bytes, startC), d = stateAt(bytes, startD);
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
    // Every lane writes, and only one with a hit moves on: that spares four unpredictable branches.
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
