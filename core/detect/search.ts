// Runs the rules over a text, one window at a time.
import { addTriggers, BLOCK, found, search, searchPlainString, stateSightings } from "./automaton.ts";
import { BYTE_STRING, DISGUISE_KINDS } from "./injection/encodings.ts";
import type { Headings } from "./pii/headings.ts";
import { holdsAt } from "./rule.ts";
import { allRules } from "./rules.ts";
import { View } from "./text/view.ts";
import type { Detector, Match } from "./types.ts";

/** A set of detectors, as the sum of their bits. */
export const DETECTOR_BITS: Record<Detector, number> = { pii: 1, secret: 2, injection: 4 };
/** Set while the text is not itself decoded from base64. */
export const DECODE_BIT = 8;
/** Set when a category that is off unless named is wanted. */
export const ON_REQUEST_BIT = 16;

const WINDOW = 65536;
/** How much of a window is only context for what comes before or after it. */
const MARGIN = 2048;
/** Up to this length, reading a string directly beats the call that copies it. */
const SHORT_TEXT = 64;

export const NOTHING: readonly Match[] = Object.freeze([]);

const sharedView = new View(WINDOW);
// The tables are built on import, which an edge runtime does not count against a request.
const rules = allRules();
rules.forEach((rule, index) => addTriggers(rule.triggers, index));
const ruleBits = rules.map(({ detector, isOnRequest }) =>
  isOnRequest ? ON_REQUEST_BIT : detector ? DETECTOR_BITS[detector] : DECODE_BIT
);
/** How far each rule has got. Offsets count on from one window to the next, so nothing needs clearing between them. */
const progress = new Float64Array(rules.length);
const clock = new Float64Array(1);

/** Everything that the given detectors find in a text, unordered and possibly repeated. */
export function findAll(text: string, key: string | undefined, bits: number): readonly Match[] {
  if (text.length > SHORT_TEXT) return findInWindows(text, key, bits);
  const count = searchPlainString(text, sharedView.bytes);
  if (count < 0) return findInWindows(text, key, bits);
  if (count === 0) return NOTHING;
  sharedView.adopt(text);
  begin(sharedView, key, undefined);
  confirmFound(sharedView, 0, count, bits);
  return collect(sharedView, bits);
}

/** After each window but the last, `drain` may take matches out of the list. No later one starts before `settled`. */
export function findInWindows(
  text: string,
  key: string | undefined,
  bits: number,
  drain?: (matches: Match[], settled: number) => Match[],
): readonly Match[] {
  let matches: Match[] | undefined;
  let view = sharedView;
  let headings: Headings | undefined;
  for (let sourceStart = 0, from = 0;;) {
    view.load(text, sourceStart);
    begin(view, key, headings);
    const isLast = view.sourceEnd >= text.length;
    // The space after the text ends its last word.
    const to = isLast ? view.length + 1 : view.length - MARGIN;
    for (let block = from; block < to && !view.isCutShort; block += BLOCK) {
      confirmFound(view, block, search(view.words, block, Math.min(to, block + BLOCK)), bits);
    }
    if (view.isCutShort) {
      collect(view, 0);
      // Folding at most doubles a text, and a view is filled at least half, so the second size takes all the rest.
      view = new View(Math.min(view.capacity * 8, (text.length - sourceStart) * 4 + WINDOW));
      continue;
    }
    headings = view.headings;
    if (!isLast) sourceStart = view.sourceOffset(to - MARGIN);
    const inWindow = collect(view, bits);
    if (isLast && !matches) return inWindow;
    matches ??= [];
    for (const match of inWindow) matches.push(match);
    if (isLast) return matches;
    if (drain) matches = drain(matches, sourceStart);
    // A window that starts inside a folded character reads a little differently, so the two overlap.
    from = MARGIN - 8;
    view = sharedView;
  }
}

function begin(view: View, key: string | undefined, headings: Headings | undefined): void {
  view.key = key;
  view.headings = headings;
  view.lastEnd = view.listEnd = 0;
  view.isCutShort = false;
}

function confirmFound(view: View, base: number, count: number, bits: number): void {
  const origin = clock[0];
  for (let i = 0; i < count; i++) {
    const position = base + (found[i] >> 16) + 1;
    const sightings = stateSightings[found[i] & 0xffff];
    for (let j = 0; j < sightings.length; j++) {
      const { owner, length, lag } = sightings[j];
      if ((ruleBits[owner] & bits) === 0) continue;
      const end = position - lag;
      const done = progress[owner] > origin ? progress[owner] - origin | 0 : 0;
      if (end <= done) continue;
      const reached = rules[owner].confirm(view, end - length, end, done);
      if (reached > done) progress[owner] = origin + Math.min(reached, view.length);
    }
  }
}

/** Takes what the rules left in a view, which is then free for the next text. */
function collect(view: View, bits: number): readonly Match[] {
  const { matches, decoded, disguises, source } = view;
  clock[0] += view.length + 8;
  // A scanned text must not stay in memory.
  view.adopt("");
  view.headings = undefined;
  if (matches.length + decoded.length + disguises.length === 0) return NOTHING;
  view.matches = [];
  if (disguises.length > 0) view.disguises = [];
  if (decoded.length > 0) view.decoded = [];
  if (bits === 0) return NOTHING;

  for (const { disguise, start, end } of disguises) {
    if (disguise === "hex" && holdsAt(BYTE_STRING, source, start)) continue;
    matches.push({ detector: "injection", kind: DISGUISE_KINDS[disguise], start, end });
  }
  for (const { text, start, end, sure } of decoded) {
    const byKind = new Map<string, Match>();
    for (const { detector, kind, end: reach } of findAll(text, undefined, bits & ~DECODE_BIT)) {
      const needed = sure && reach <= sure.length ? sure.end : end;
      byKind.set(kind, { detector, kind, start, end: Math.max(needed, byKind.get(kind)?.end ?? 0) });
    }
    matches.push(...byKind.values());
  }
  return matches;
}
