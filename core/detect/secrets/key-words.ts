// Reads the text around a private key as words of base64.
//
// A log, `grep` or a program may put anything between a key's lines, so no prefix is recognised. Words are a key if
// enough of them look random.
import { anyOf, pattern } from "../rule.ts";
import type { View } from "../text/view.ts";
import { isScrambled } from "./speech.ts";

const LABEL = anyOf(
  /(?:[A-Z\d]{2,12}[ +]){0,3}(?:PRIVATE|SECRET)[ +]KEY(?:[ +]BLOCK)?/,
  /OpenVPN (?:Static key V\d|tls-crypt-v2 [a-z]{6} key)|PKCS12|[A-Z]{4,8} NKEY SEED/,
);
export const KEY_HEADER: string = anyOf(`-{4,5} ?BEGIN[ +]${LABEL} ?-{4,5}`, /Private-Lines: \d{1,3}/);
export const KEY_FOOTER: string = anyOf(`-{4,5} ?END[ +]${LABEL} ?-{4,5}`, /Private-MAC: [a-f\d]{40,64}/);
const OTHER_ARMOUR = /-{4,5} ?(?:BEGIN|END) /;
export const BASE64_WORD: RegExp = /[A-Za-z\d+/=]+/g;
const PART = pattern("g", `(${KEY_HEADER})|(${KEY_FOOTER})|(${OTHER_ARMOUR.source})|`, BASE64_WORD);

export const SHORTEST_LINE = 16;
const SHORTEST_PIECE = 6;
/** How many random characters make a key: in whole lines, or in shorter pieces, which ordinary code has too. */
export const ENOUGH_IN_LINES = 32, ENOUGH_IN_PIECES = 96;
/** How far to look for a key's first line, and then for each further one. */
const FIRST_REACH = 1024, REACH = 8192;
/** The most that a log or `grep` puts between two lines. */
export const LONGEST_PREFIX = 320;

export interface Word {
  start: number;
  end: number;
  text: string;
  /** A `line` or a shorter `piece` looks random. An `edge` is a header or a footer. */
  role: "edge" | "line" | "piece" | "other";
}

/** Whether a word of base64 could be a line of a key. Only OpenVPN writes its keys in hex, as any hash is written. */
export function isKeyLine(text: string, mayBeHex: boolean): boolean {
  return text.length >= SHORTEST_LINE && (/^(?:[a-f\d]+|[A-F\d]+)$/.test(text) ? mayBeHex : isScrambled(text));
}

function wordOf({ 0: text, index: start, input }: RegExpExecArray, mayBeHex: boolean): Word {
  const isPiece = () => text.length >= SHORTEST_PIECE && /^[^a-z]*[a-z][^A-Z]*[A-Z]/.test(text) && isScrambled(text);
  const isFingerprint = text.length === 43 && input.endsWith("SHA256:", start);
  const role = isFingerprint ? "other" : isKeyLine(text, mayBeHex) ? "line" : isPiece() ? "piece" : "other";
  return { start, end: start + text.length, text, role };
}

export const sizeOf = (words: Word[], wanted: Word["role"]): number =>
  words.reduce((size, { role, text }) => role === wanted ? size + text.length : size, 0);
export const holdsKey = (words: Word[]): boolean =>
  sizeOf(words, "line") >= ENOUGH_IN_LINES || sizeOf(words, "piece") >= ENOUGH_IN_PIECES;

/** The words after an edge, and the opposite edge if it comes within reach. A log may be in either order. */
export function readForward(view: View, edge: Word, isHeader: boolean): { words: Word[]; closing?: Word } {
  const words: Word[] = [];
  const mayBeHex = edge.text.includes("OpenVPN");
  let limit = edge.end + FIRST_REACH;
  PART.lastIndex = edge.end;
  for (let part; (part = PART.exec(view.text)) && part.index <= limit;) {
    if (part[isHeader ? 2 : 1]) return { words, closing: { ...wordOf(part, false), role: "edge" } };
    if (part[1] || part[2] || part[3]) return { words };
    const word = wordOf(part, mayBeHex);
    words.push(word);
    if (word.role !== "other") limit = Math.max(limit, word.end + (word.role === "line" ? REACH : LONGEST_PREFIX));
  }
  view.needs(limit);
  return { words };
}

/** The lines before a footer that has no header, as `tail` prints them. */
export function readBackward(view: View, footer: Word, done: number): Word[] {
  let words: Word[] = [];
  PART.lastIndex = Math.max(done, footer.start - REACH);
  for (let part; (part = PART.exec(view.text)) && part.index < footer.start;) {
    if (part[1] || part[2] || part[3]) words = [];
    else words.push(wordOf(part, footer.text.includes("OpenVPN")));
  }
  let first = words.length;
  for (let index = first - 1, next = footer.start; index >= 0 && next - words[index].end <= LONGEST_PREFIX; index--) {
    if (words[index].role === "line") next = words[first = index].start;
  }
  // `tail -c` starts in the middle of a line.
  const previous = first < words.length ? words[first - 1] : undefined;
  const isCut = previous && words[first].start - previous.end <= 2 &&
    /^["\n]?$/.test(view.text[previous.start - 1] ?? "") &&
    (previous.role === "piece" || previous.start === 0 && /.[A-Z\d+/]/.test(previous.text));
  return words.slice(isCut ? first - 1 : first);
}

/** The widths at which tools write a key's lines. */
const USUAL_WIDTHS = [64, 70];

/** The letters that stand before `start` on its line. They are the same for all that one tool has printed. */
const leadOf = (text: string, start: number): string =>
  text.slice(Math.max(0, start - LONGEST_PREFIX), start).split("\n").at(-1)!.replace(/[^A-Za-z]/g, "");

/**
 * Whether a line like those of a key stands just outside it, and in no other armour. Its lines were then sorted or set
 * in columns, and more of them may be anywhere.
 */
export function hasStrayLine({ text }: View, words: Word[]): boolean {
  const [{ start, text: opening }, { end }] = [words[0], words.at(-1)!];
  // PuTTY writes the public key just above the private one.
  const before = opening.startsWith("Private-") ? "" : text.slice(Math.max(0, start - LONGEST_PREFIX), start);
  const sides = [
    before.slice(before.lastIndexOf("----") + 1),
    text.slice(end, end + LONGEST_PREFIX).split("----", 1)[0],
  ];
  return sides.some((side) => {
    const candidates = side.length < ENOUGH_IN_LINES ? [] : [...side.matchAll(/[A-Za-z\d+/=]{32,}/g)];
    if (candidates.length === 0) return false;
    const lines = words.filter(({ role }) => role === "line");
    // Sorting may put the short last line among the few that were read.
    const widths = [...USUAL_WIDTHS, ...lines.slice(1, -1).map(({ text }) => text.length)];
    const leads = ["", ...[words[0], ...lines].map((word) => leadOf(text, word.start))];
    return candidates.some(({ 0: word, index }) => {
      const opensString = side[index - 1] === '"' && side[index + word.length] === "\n";
      return widths.includes(word.length) && isKeyLine(word, false) &&
        (opensString || leads.includes(leadOf(side, index)));
    });
  });
}
