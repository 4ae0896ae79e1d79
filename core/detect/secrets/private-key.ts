// Private keys in armour: PEM, OpenSSH, PGP, SSH2, OpenVPN and PuTTY.
//
// A log, `grep` or a program may put anything between a key's lines, so no prefix is recognised. The text after the
// header is read as words of base64, and is a key if enough of them look random.
import { anyOf, holdsAt, list, matchEnd, pattern, type Rule } from "../rule.ts";
import type { View } from "../text/view.ts";
import { isPlaceholder, isScrambled } from "./stand-ins.ts";

const LABEL = anyOf(
  /(?:[A-Z\d]{2,12}[ +]){0,3}(?:PRIVATE|SECRET)[ +]KEY(?:[ +]BLOCK)?/,
  /OpenVPN (?:Static key V\d|tls-crypt-v2 [a-z]{6} key)|PKCS12|[A-Z]{4,8} NKEY SEED/,
);
export const KEY_HEADER: string = anyOf(`-{4,5} ?BEGIN[ +]${LABEL} ?-{4,5}`, /Private-Lines: \d{1,3}/);
export const KEY_FOOTER: string = anyOf(`-{4,5} ?END[ +]${LABEL} ?-{4,5}`, /Private-MAC: [a-f\d]{40,64}/);
/** How the body of a key starts, which gives it away without its armour: PKCS #1, PKCS #8, SEC 1 and OpenSSH. */
const BODY_START =
  /MII...IBA(?:AK|DAN)|M(?:HcCAQEEI|IGkAgEBBD|IHcAgEBBE|IG[H2]AgEAMB|C4CAQAwBQYDK2V)|b3BlbnNzaC1rZXkt/y;
const OTHER_ARMOUR = /-{4,5} ?(?:BEGIN|END) /;
const BASE64_WORD = /[A-Za-z\d+/=]+/g;
const EDGE = pattern("y", `(${KEY_HEADER})|${KEY_FOOTER}`);
const NEXT_EDGE = pattern("g", `(${KEY_HEADER})|${KEY_FOOTER}`);
const PART = pattern("g", `(${KEY_HEADER})|(${KEY_FOOTER})|(${OTHER_ARMOUR.source})|`, BASE64_WORD);

const SHORTEST_LINE = 16;
const SHORTEST_PIECE = 6;
/** How many random characters make a key: in whole lines, or in shorter pieces, which ordinary code has too. */
const ENOUGH_IN_LINES = 32, ENOUGH_IN_PIECES = 96;
/** How far to look for a key's first line, and then for each further one. */
const FIRST_REACH = 1024, REACH = 8192;
/** The most that a log or `grep` puts between two lines. */
const LONGEST_PREFIX = 320;

interface Word {
  start: number;
  end: number;
  text: string;
  /** A `line` or a shorter `piece` looks random. An `edge` is a header or a footer. */
  role: "edge" | "line" | "piece" | "other";
}

/** Whether a word of base64 could be a line of a key. Only OpenVPN writes its keys in hex, as any hash is written. */
export function isKeyLine(text: string, mayBeHex: boolean): boolean {
  return text.length >= SHORTEST_LINE && (/^[a-f\d]+$/.test(text) ? mayBeHex : isScrambled(text));
}

function wordOf({ 0: text, index: start }: RegExpExecArray, mayBeHex: boolean): Word {
  const isPiece = () => text.length >= SHORTEST_PIECE && /[a-z].*[A-Z]/.test(text) && isScrambled(text);
  const role = isKeyLine(text, mayBeHex) ? "line" : isPiece() ? "piece" : "other";
  return { start, end: start + text.length, text, role };
}

const sizeOf = (words: Word[], wanted: Word["role"]) =>
  words.reduce((size, { role, text }) => role === wanted ? size + text.length : size, 0);
const holdsKey = (words: Word[]) =>
  sizeOf(words, "line") >= ENOUGH_IN_LINES || sizeOf(words, "piece") >= ENOUGH_IN_PIECES;

/** The words after an edge, and the opposite edge if it comes within reach. A log may be in either order. */
function readForward(view: View, edge: Word, isHeader: boolean): { words: Word[]; closing?: Word } {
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
function readBackward(view: View, footer: Word, done: number): Word[] {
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
  return words.slice(first);
}

/** A short last line is told from what follows a key that was cut off by its padding, its digits or its capitals. */
const LAST_LINE = /(?=[A-Za-z+/]*[\d=+/]|.[a-z]*[A-Z])(?!\d+\b)[A-Za-z\d+/=]+(?![ \t]*[\w(:]|[.-]\w)/y;

/** The words of a key that has no footer, and whether more of it may lie elsewhere. */
function cutOff(view: View, header: Word, words: Word[]): { body: Word[]; isUnbounded: boolean } {
  const last = words.findLastIndex(({ role }) => role === "line");
  const lines = [header, ...words.filter(({ role }) => role === "line")];
  const { end } = lines.at(-1)!;
  const rest = words.slice(last + 1);
  const mayBeKey = ({ role, text }: Word) => role !== "other" || text.length >= SHORTEST_LINE;
  const tail = rest.find(({ start }) =>
    start - end <= LONGEST_PREFIX && !/\n[^]*\n/.test(view.text.slice(end, start)) &&
    holdsAt(LAST_LINE, view.text, start)
  );
  NEXT_EDGE.lastIndex = view.sourceOffset(end);
  const next = NEXT_EDGE.exec(view.source);
  const isScattered = lines.some((line, index) => index > 1 && line.start - lines[index - 1].end > LONGEST_PREFIX);
  return {
    body: [...words.slice(0, last + 1).filter(mayBeKey), ...tail ? [tail] : []],
    isUnbounded: isScattered || next !== null && !next[1] || sizeOf(rest, "piece") >= ENOUGH_IN_LINES,
  };
}

/** Reports one match from the first word to the last, but apart at quotes, so that JSON and code keep their shape. */
function reportKey(view: View, words: Word[], isUnbounded = false): number {
  const { text } = view;
  const counts = new Map<string, number>();
  const around = text.slice(Math.max(0, words[0].start - LONGEST_PREFIX), words.at(-1)!.end + LONGEST_PREFIX);
  for (const [word] of around.matchAll(BASE64_WORD)) counts.set(word, (counts.get(word) ?? 0) + 1);
  // Names that recur, line numbers and times belong to whatever wraps the lines.
  const isWrapping = ({ role, text }: Word) => role === "other" && (counts.get(text)! > 1 || /^[\dTZ]+$/.test(text));

  let { start, end } = words[0];
  for (const word of words.slice(1)) {
    if (isWrapping(word)) continue;
    if (/["'`]/.test(text.slice(end, word.start))) {
      view.report("secret", "private_key", start, end);
      start = word.start;
    }
    end = word.end;
  }
  view.report("secret", "private_key", start, end);
  if (isUnbounded) view.matches.at(-1)!.isUnbounded = true;
  return end;
}

/** The start of a key, at which the text ends. Code and prose that only name the header go on, or lead up to it. */
const STUB = /(?:\s{1,8}M[A-Za-z\d+/]{2,40}\.{0,3}|(?<=(?:^|\n|[:=] ?)-{4}[^\n]{1,60}))\s{0,8}$/y;

function confirmPrivateKey(view: View, trigger: number, _end: number, done: number): number {
  const { text } = view;
  EDGE.lastIndex = text.startsWith("--", trigger - 1) && trigger > done ? trigger - 1 : trigger;
  const found = EDGE.exec(text);
  if (!found) return confirmBody(view, trigger);
  const isHeader = found[1] !== undefined;
  const edge: Word = { ...wordOf(found, false), role: "edge" };

  const before = isHeader ? [] : readBackward(view, edge, done);
  if (holdsKey(before)) {
    const mayStartEarlier = before[0].start < LONGEST_PREFIX && view.sourceOffset(0) > 0;
    return reportKey(view, [...before, edge], mayStartEarlier);
  }
  const { words, closing } = readForward(view, edge, isHeader);
  if (closing) {
    const body = text.slice(edge.end, closing.start);
    const isBare = isHeader && /^[A-Za-z\d+/=\s]+$/.test(body) && words.length > 0 && !isPlaceholder(body) &&
      !/^[\sxX]+$/.test(body) &&
      !/[a-z]{2} [a-z]{2}|^\s*(?:and|or|to)\s*$/.test(body);
    return holdsKey(words) || isBare ? reportKey(view, [edge, ...words, closing]) : edge.end;
  }
  if (!isHeader) return edge.end;
  if (holdsKey(words)) {
    const { body, isUnbounded } = cutOff(view, edge, words);
    return reportKey(view, [edge, ...body], isUnbounded);
  }
  const isStub = view.sourceEnd === view.source.length && matchEnd(STUB, text, edge.end) > 0;
  return isStub ? reportKey(view, [edge, ...words]) : edge.end;
}

function confirmBody(view: View, start: number): number {
  if (!holdsAt(BODY_START, view.text, start)) return 0;
  const edge: Word = { start, end: start, text: "", role: "edge" };
  const { words, closing } = readForward(view, edge, true);
  if (!holdsKey(words)) return 0;
  const { body, isUnbounded } = closing ? { body: [...words, closing], isUnbounded: false } : cutOff(view, edge, words);
  return reportKey(view, [edge, ...body], isUnbounded);
}

export const PRIVATE_KEY_RULE: Rule = {
  detector: "secret",
  triggers: [
    "----BEGIN",
    "---- BEGIN ",
    "----END",
    "---- END ",
    "Private-Lines:",
    ...list("\bMII \bMIG \bMIH \bMHcC \bMC4C \bb3Blb"),
  ],
  confirm: confirmPrivateKey,
};
