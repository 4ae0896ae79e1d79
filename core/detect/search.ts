// Runs the rules over a text, one window at a time.
import { addTriggers, BLOCK, found, hitsOf, search, START, step } from "./automaton.ts";
import { BASE64_RULE } from "./base64.ts";
import { DISGUISE_KINDS, MARKUP_RULES } from "./injection/markup.ts";
import { phraseRules } from "./injection/phrase-rules.ts";
import { EMAIL_RULE } from "./pii/email.ts";
import { IBAN_RULE } from "./pii/iban.ts";
import { NUMBER_RULE } from "./pii/numbers.ts";
import type { Rule } from "./rule.ts";
import { ASSIGNMENT_RULE } from "./secrets/assignments.ts";
import { EMBEDDED_RULES } from "./secrets/embedded.ts";
import { formatRules } from "./secrets/formats.ts";
import { BACKSLASH, PERCENT, SPACE } from "./text/ascii.ts";
import { View } from "./text/view.ts";
import type { Detector, Match } from "./types.ts";

/** A set of detectors, as the sum of their bits. */
export const DETECTOR_BITS: Record<Detector, number> = { pii: 1, secret: 2, injection: 4 };
/** Set while the text is not itself decoded from base64. */
export const DECODE_BIT = 8;

const WINDOW = 65536;
/** How much of a window is only context for what comes before or after it. */
const MARGIN = 2048;
/** Up to this length, reading a string directly beats the call that copies it. */
const SHORT_TEXT = 64;

export const NOTHING: readonly Match[] = Object.freeze([]);

const sharedView = new View(WINDOW);
const confirmations: Rule["confirm"][] = [];
const ruleBits: number[] = [];
/** How far each rule has got. Offsets count on from one window to the next, so nothing needs clearing between them. */
let progress = new Float64Array();
const clock = new Float64Array(1);

/** Builds the tables that all scanners share, unless that is done. */
export function prepare(): void {
  if (confirmations.length > 0) return;
  const pii = [NUMBER_RULE, EMAIL_RULE, IBAN_RULE];
  const secrets = [...formatRules(), ...EMBEDDED_RULES, ASSIGNMENT_RULE];
  for (const rule of [...pii, ...secrets, ...MARKUP_RULES, ...phraseRules(), BASE64_RULE]) {
    addTriggers(rule.triggers, confirmations.push(rule.confirm) - 1);
    ruleBits.push(rule.detector ? DETECTOR_BITS[rule.detector] : DECODE_BIT);
  }
  progress = new Float64Array(confirmations.length);
}

/** Everything that the given detectors find in a text, unordered and possibly repeated. */
export function findAll(text: string, key: string | undefined, bits: number): readonly Match[] {
  if (text.length > SHORT_TEXT) return findInWindows(text, key, bits);
  const { bytes } = sharedView;
  let state = START;
  let count = 0;
  for (let i = 0; i <= text.length; i++) {
    const code = i < text.length ? text.charCodeAt(i) : SPACE;
    if (code > 0x7f || code === BACKSLASH || code === PERCENT) return findInWindows(text, key, bits);
    bytes[i] = code;
    state = step(state, code);
    if ((state & 1) === 0) found[count++] = i << 16 | state++;
  }
  if (count === 0) return NOTHING;
  sharedView.adopt(text);
  begin(sharedView, key);
  confirmFound(sharedView, 0, count, bits);
  return collect(sharedView, bits);
}

function findInWindows(text: string, key: string | undefined, bits: number): readonly Match[] {
  let matches: Match[] | undefined;
  let view = sharedView;
  for (let sourceStart = 0, from = 0;;) {
    view.load(text, sourceStart);
    begin(view, key);
    const isLast = view.sourceEnd >= text.length;
    // The space after the text ends its last word.
    const to = isLast ? view.length + 1 : view.length - MARGIN;
    for (let block = from; block < to && !view.isCutShort; block += BLOCK) {
      confirmFound(view, block, search(view.bytes, block, Math.min(to, block + BLOCK)), bits);
    }
    if (view.isCutShort) {
      collect(view, 0);
      view = new View(Math.min(view.capacity * 8, (text.length - sourceStart) * 2 + WINDOW));
      continue;
    }
    if (!isLast) sourceStart = view.sourceOffset(to - MARGIN);
    const inWindow = collect(view, bits);
    if (isLast && !matches) return inWindow;
    matches ??= [];
    for (const match of inWindow) matches.push(match);
    if (isLast) return matches;
    // A window that starts inside a folded character reads a little differently, so the two overlap.
    from = MARGIN - 8;
    view = sharedView;
  }
}

function begin(view: View, key: string | undefined): void {
  view.key = key;
  view.isCutShort = false;
}

function confirmFound(view: View, base: number, count: number, bits: number): void {
  const origin = clock[0];
  for (let i = 0; i < count; i++) {
    const position = base + (found[i] >> 16) + 1;
    const hits = hitsOf(found[i] & 0xffff);
    for (let j = 0; j < hits.length; j++) {
      const { owner, length, lag } = hits[j];
      const end = position - lag;
      const done = progress[owner] > origin ? progress[owner] - origin | 0 : 0;
      if (end <= done || (ruleBits[owner] & bits) === 0) continue;
      const reached = confirmations[owner](view, end - length, end, done);
      if (reached > done) progress[owner] = origin + reached;
    }
  }
}

/** Takes what the rules left in a view, which is then free for the next text. */
function collect(view: View, bits: number): readonly Match[] {
  const { matches, decoded, disguises } = view;
  clock[0] += view.length + 8;
  view.adopt(""); // A scanned text must not stay in memory.
  if (matches.length + decoded.length + disguises.length === 0) return NOTHING;
  view.matches = [];
  if (disguises.length > 0) view.disguises = [];
  if (decoded.length > 0) view.decoded = [];
  if (bits === 0) return NOTHING;

  for (const { disguise, start, end } of disguises) {
    matches.push({ detector: "injection", kind: DISGUISE_KINDS[disguise], start, end });
  }
  for (const { text, start, end } of decoded) {
    const kinds = new Set<string>();
    for (const { detector, kind } of findAll(text, undefined, bits & ~DECODE_BIT)) {
      if (!kinds.has(kind)) matches.push({ detector, kind, start, end });
      kinds.add(kind);
    }
  }
  return matches;
}
