// Private keys in armour: PEM, OpenSSH, PGP, SSH2, OpenVPN and PuTTY, and as OpenSSL prints their numbers. Where a key
// is known to be there and its extent is unsure, the match says so, and a gate withholds the text.
import { anyOf, holdsAt, list, matchEnd, pattern, type Rule } from "../rule.ts";
import { withoutPrefixes } from "../text/lines.ts";
import type { View } from "../text/view.ts";
import {
  BASE64_WORD,
  ENOUGH_IN_LINES,
  hasStrayLine,
  holdsKey,
  KEY_FOOTER,
  KEY_HEADER,
  LONGEST_PREFIX,
  readBackward,
  readForward,
  SHORTEST_LINE,
  sizeOf,
  type Word,
} from "./key-words.ts";
import { isPlaceholder } from "./stand-ins.ts";

/** How a key starts, which gives it away without its armour. */
export const KEY_START: string = anyOf(
  /MII...IBA(?:AK|DAN)|M(?:HcCAQEEI|IGkAgEBBD|IHcAgEBBE|IG[H2]AgEAMB|C4CAQAwBQYDK2V)/, // PKCS #1, PKCS #8 and SEC 1
  /MII.{5}B(?:gkqhkiG9w0BBQ|goqhkiG9w0BDAE)|MI[GH].M..GCSqGSIb3DQEF/, // encrypted PKCS #8
  /b3BlbnNzaC1rZXkt|DEK-Info: ?[A-Z\d-]{3,20},[A-F\d]{16,32}/, // OpenSSH, and OpenSSL's older encryption
);
const BODY_START = pattern("y", KEY_START);
const EDGE = pattern("y", `(${KEY_HEADER})|${KEY_FOOTER}`);
const WHOLE_HEADER = pattern("y", `(?<=(?=${KEY_HEADER})-{4} ?)`);
const NEXT_EDGE = pattern("g", `(${KEY_HEADER})|${KEY_FOOTER}`);

const edgeAt = (start: number, text = ""): Word => ({ start, end: start + text.length, text, role: "edge" });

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
  const around = text.slice(Math.max(0, words[0].start - LONGEST_PREFIX), words.at(-1)!.end + LONGEST_PREFIX);
  const counts = new Map<string, number>();
  if (words.some(({ role }) => role === "other")) {
    for (const word of around.match(BASE64_WORD)!) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  // Names that recur, line numbers, times and a lone plus belong to whatever wraps the lines.
  const isWrapping = ({ role, text }: Word) =>
    role === "other" && (counts.get(text)! > 1 || /^(?:[\dTZ]+|\+)$/.test(text));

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
  const lines = words.filter(({ role }) => role === "line");
  const isShuffled = lines.slice(1, -1).some((line) => holdsAt(BODY_START, text, line.start));
  if (isUnbounded || isShuffled || hasStrayLine(view, words)) view.matches.at(-1)!.isUnbounded = true;
  return end;
}

/** The start of a key, at which the text ends. Code and prose that only name the header go on, or lead up to it. */
const STUB = /(?:\s{1,8}M[A-Za-z\d+/]{2,40}\.{0,3}|(?<=(?:^|\n|[:=] ?)-{4}[^\n]{1,60}))\s{0,8}$/y;

/** A field with such a name holds the header alone, and no key that was cut short. */
const NAMES_HEADER = /(?:pattern|regexp?|marker|prefix|header)s?$/i;

/** Whether a key with no header ends just before this one, which a reversed sort has then moved from its place. */
function followsHeadlessKey(view: View, header: Word, done: number): boolean {
  if (done === 0 || header.start - done >= 8 || !/^[\s"+-]*$/.test(view.text.slice(done, header.start))) return false;
  // Other rules may have found something in the key's lines since.
  const key = view.matches.slice(-16).findLast(({ kind }) => kind === "private_key");
  return key !== undefined && key.end > view.sourceOffset(done - 1) && view.source[key.start] !== "-";
}

/** The last word before `start` on its line, or in its item of a list. Ids and times vary, and are no words. */
const labelOf = (text: string, start: number): string | undefined =>
  text.slice(Math.max(0, start - LONGEST_PREFIX), start).split(/\n|["'],/).at(-1)!.match(/\b[a-z]+\b/gi)?.at(-1);

/** What closes a header that stands in a string or a sentence, and what opens such a footer. */
const AFTER_NAMED = /["'`.,)]|<\/| [a-z]{1,16} /y, BEFORE_NAMED = /(?<=["'`])/y;

/**
 * Whether an edge is only named, so that the random words near it are something else, such as a link or a hash. A key's
 * lines adjoin its edge, or are strings, or stand after the same word as it does, or after none.
 */
function isOnlyNamed({ text }: View, edge: Word, isHeader: boolean, words: Word[]): boolean {
  const labels = [undefined, labelOf(text, edge.start)];
  return (isHeader ? holdsAt(AFTER_NAMED, text, edge.end) : holdsAt(BEFORE_NAMED, text, edge.start)) &&
    words.filter(({ role, start }) => role === "line" && /["']/.test(text[start - 1])).length < 2 &&
    words.every(({ role, start, end }) =>
      role === "other" ||
      !labels.includes(labelOf(text, start)) &&
        /[a-z]{2}/i.test(text.slice(Math.min(end, edge.end), Math.max(start, edge.start)))
    );
}

function confirmEdge(view: View, trigger: number, done: number): number {
  const { text } = view;
  EDGE.lastIndex = text.startsWith("--", trigger - 1) && trigger > done ? trigger - 1 : trigger;
  const found = EDGE.exec(text);
  if (!found) return 0;
  const isHeader = found[1] !== undefined;
  const edge = edgeAt(found.index, found[0]);

  const before = isHeader ? [] : readBackward(view, edge, done);
  if (holdsKey(before) && !isOnlyNamed(view, edge, false, before)) {
    const mayStartEarlier = before[0].start < LONGEST_PREFIX && view.sourceOffset(0) > 0;
    return reportKey(view, [...before, edge], mayStartEarlier);
  }
  const { words, closing } = readForward(view, edge, isHeader);
  // Between a header and its footer, random words are a key whatever stands before them.
  if (!(isHeader && closing) && holdsKey(words) && isOnlyNamed(view, edge, isHeader, words)) return edge.end;
  if (closing) {
    const body = text.slice(edge.end, closing.start);
    const isBare = isHeader && /^[A-Za-z\d+/=\s]+$/.test(body) && words.length > 0 && !isPlaceholder(body) &&
      !/^[\sxX]+$/.test(withoutPrefixes(body)) &&
      !/[a-z]{2} [a-z]{2}|^\s*(?:and|or|to)\s*$/.test(body);
    const key = [edge, ...words, closing];
    // Sorting puts the header and the footer side by side, and the lines around them.
    const isSorted = !/[a-z]{3}.*\n.*\n|^[^\n]*$/.test(body) && body.length < LONGEST_PREFIX && hasStrayLine(view, key);
    return holdsKey(words) || isBare || isSorted ? reportKey(view, key) : edge.end;
  }
  if (!isHeader) return edge.end;
  if (followsHeadlessKey(view, edge, done)) return reportKey(view, [edge], true);
  if (holdsKey(words)) {
    const { body, isUnbounded } = cutOff(view, edge, words);
    return reportKey(view, [edge, ...body], isUnbounded);
  }
  const isStub = view.sourceEnd === view.source.length && matchEnd(STUB, text, edge.end) > 0 &&
    (view.text.length > edge.end + 1 || !NAMES_HEADER.test(view.key ?? ""));
  return isStub ? reportKey(view, [edge, ...words]) : edge.end;
}

/** How much text holds a key's start or its header, however narrowly it is folded. */
const LONGEST_START = 64, LONGEST_HEADER = 240;

function confirmBody(view: View, start: number): number {
  const { text } = view;
  const edge = edgeAt(start);
  if (!holdsAt(BODY_START, text, start)) {
    const folded = /^[\w+/]{3,23}\r?\n[^]*/.exec(text.slice(start, start + LONGEST_START))?.[0];
    return folded && holdsAt(BODY_START, folded.replace(/\s/g, ""), 0)
      ? reportKey(view, [edgeAt(start, folded)], true)
      : 0;
  }
  const { words, closing } = readForward(view, edge, true);
  if (!holdsKey(words)) return 0;
  const { body, isUnbounded } = closing ? { body: [...words, closing], isUnbounded: false } : cutOff(view, edge, words);
  return reportKey(view, [edge, ...body], isUnbounded);
}

/** A line break with whatever a tool puts before the next line, or what stands for a space. */
const HEADER_GAP = /[ _]?(?:"?\r?\n[^A-Z\n]{0,80})?/.source;
const DAMAGED_HEADER = pattern(
  "y",
  `BEGIN${HEADER_GAP}(?:[A-Z]${HEADER_GAP}){0,9}`,
  [..."PRIVATEKEY"].join(HEADER_GAP),
);

/** A header that was folded, split into words or stripped of its dashes. The same has then been done to the lines. */
function confirmDamaged(view: View, start: number): number {
  const { text } = view;
  if (!holdsAt(/(?<!\w_)BEGIN/y, text, start) || holdsAt(WHOLE_HEADER, text, start)) return 0;
  const header = text.slice(start, start + matchEnd(DAMAGED_HEADER, text.slice(start, start + LONGEST_HEADER), 0));
  if (header === "") return 0;
  const edge = edgeAt(start, header);
  const { words } = readForward(view, edge, true);
  const random = words.filter(({ role }) => role !== "other");
  const isKey = header.includes("\n")
    ? sizeOf(words, "line") + sizeOf(words, "piece") >= SHORTEST_LINE
    : holdsKey(words) &&
      !/[a-z]{3} [a-z]{2}| = |["'`](?!\n|$)/.test(text.slice(edge.end, random[0].start).replaceAll('\n"', "\n"));
  return isKey ? reportKey(view, [edge, ...random], true) : words.at(-1)?.end ?? edge.end;
}

/** What a dump or a line number puts between two characters: no word, but hex and the names that `od -a` has. */
const DUMP_GAP = /(?:[^A-Zg-z-]|sp|nl){0,200}/.source;
const spread = (word: string): string => [...word].map((sign) => DUMP_GAP + sign).join("");
const SPREAD_HEADER = pattern(
  "y",
  `B${spread("EGIN")}(?:${DUMP_GAP}[A-Z]){0,9}?${spread("PRIVATEKEY")}(?:${spread("BLOCK")})?${spread("-----")}`,
);
const SPREAD_EDGE = pattern("", "-", anyOf(spread("END"), spread("BEGIN")));
const SPREAD_SAMPLE = 600;

/** A key whose very words are broken up, as by `od -c`, `hexdump` or a narrow `fold`. Capitals give its body away. */
function confirmSpread(view: View, _start: number, end: number): number {
  const { text } = view;
  const from = Math.max(0, end - 16), start = from + text.slice(from, end).lastIndexOf("B");
  const headerEnd = start < from ? 0 : matchEnd(SPREAD_HEADER, text, start);
  if (!headerEnd || holdsAt(WHOLE_HEADER, text, start) || /["'`]/.test(text.slice(start, headerEnd))) return headerEnd;
  // Without the letters that a dump's hex has.
  const letters = text.slice(headerEnd, headerEnd + SPREAD_SAMPLE).split(SPREAD_EDGE, 1)[0].replace(/[^g-z]/gi, "");
  const capitals = letters.replace(/[g-z]/g, "").length / letters.length;
  const isKey = letters.length >= SHORTEST_LINE && capitals > 0.25 && capitals < 0.9;
  return isKey ? reportKey(view, [edgeAt(start, text.slice(start, headerEnd))], true) : headerEnd;
}

/** The next line of a number that `openssl pkey -text` prints. */
const NUMBER_LINE = pattern(
  "y",
  /(?: |(?! )(?:(?![a-z]:"?[\r\n,])[^]){0,320}? {4})/, // up to its indent, and not past another number's name
  /((?:[\da-f]{2}:){15}|(?:[\da-f]{2}:){0,14}[\da-f]{2}(?![\w:]|[^\n"]{0,4} {4}))/, // no line number
);

function confirmNumber(view: View, _start: number, end: number): number {
  const lines: Word[] = [];
  NUMBER_LINE.lastIndex = end;
  for (let line; (line = NUMBER_LINE.exec(view.text)?.[1]);) {
    lines.push(edgeAt(NUMBER_LINE.lastIndex - line.length, line));
    if (!line.endsWith(":")) break;
  }
  return lines[0]?.text.endsWith(":") ? reportKey(view, lines) : 0;
}

const SMALL_M = 109;

let signs = 0;

/** Goes up whenever a scan meets what may be a part of a key, which spares a caller its own search of each text. */
export const keySignsSeen = (): number => signs;

const keyRule = (triggers: string[], confirm: Rule["confirm"]): Rule => ({
  detector: "secret",
  triggers,
  confirm(view, start, end, done) {
    signs++;
    return confirm(view, start, end, done);
  },
});

export const PRIVATE_KEY_RULES: Rule[] = [
  keyRule(
    [
      "---- BEGIN ",
      "---- END ",
      ...list("----BEGIN ----END Private-Lines: DEK-Info: \bMII \bMIG \bMIH \bMHcC \bMC4C \bb3Bl"),
    ],
    // Triggers ignore case, and "might" is a common word.
    (view, start, _end, done) =>
      view.bytes[start] === SMALL_M ? 0 : confirmEdge(view, start, done) || confirmBody(view, start),
  ),
  keyRule(["\bBEGIN"], confirmDamaged),
  keyRule(list("\bpriv: private-key: privateExponent: prime0: exponent0: coefficient:"), confirmNumber),
  // A digit follows where the lines of a dump have been joined.
  keyRule(
    ["-B", "-BE", "-BEG", "-BEGI", "\bBEGIN", "- B", "\bB E"].flatMap((part) => [`${part}\b`, `${part}0`]).concat(
      "\bB 0",
    ),
    confirmSpread,
  ),
];
