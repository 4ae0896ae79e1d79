// Reads one escape: with a backslash, at any depth of JSON inside JSON; with a percent sign; of HTML; or of a terminal.
import { holdsAt } from "../rule.ts";
import { AMPERSAND, BACKSLASH, ESCAPE, isDigit, NEWLINE, PERCENT, QUOTE, RETURN, SPACE, tableOf } from "./ascii.ts";

/** The escape that was read last. One shared object, because this runs for every escape of a text. */
export const escape = {
  codePoint: 0,
  /** The offset just past it. */
  end: 0,
  /** The code of `u` or `x` when it gave a character by number, otherwise 0. */
  notation: 0,
};

/** The characters at which `readEscape` may find something. */
export const STARTS_ESCAPE: Uint8Array = tableOf("\\%&^\x1b\r\0");

export const U_NOTATION = 117;
const X_NOTATION = 120, CARET = 94;
const SINGLE_LETTER: Record<string, string | undefined> = {
  n: "\n",
  r: "\r",
  t: "\t",
  b: " ",
  f: " ",
  "/": "/",
  "'": "'",
  "=": "=",
};
const SINGLE_LETTER_CODES = Uint8Array.from(
  { length: 128 },
  (_, code) => SINGLE_LETTER[String.fromCharCode(code)]?.charCodeAt(0) ?? 0,
);

function hexAt(text: string, start: number, digits: number): number {
  if (start + digits > text.length) return -1;
  let value = 0;
  for (let i = start; i < start + digits; i++) {
    const code = text.charCodeAt(i);
    if (isDigit(code)) value = value << 4 | code - 48;
    else if (((code | 32) - 97) >>> 0 < 6) value = value << 4 | (code | 32) - 87;
    else return -1;
  }
  return value;
}

function found(codePoint: number, end: number, notation = 0): void {
  escape.codePoint = codePoint;
  escape.end = end;
  escape.notation = notation;
}

/** Reads what starts with the backslash at `start`. Backslashes that escape nothing read as one backslash. */
function readBackslash(text: string, start: number): void {
  let after = start + 1;
  while (after < text.length && text.charCodeAt(after) === BACKSLASH) after++;
  const count = after - start;
  const letter = after < text.length ? text.charCodeAt(after) : 0;
  // Each level of JSON doubles the backslashes before a letter (1, 2, 4), and adds one more before a quote (1, 3, 7).
  const own = letter === QUOTE ? (count + 1 & -(count + 1)) - 1 : count & -count;
  if (own < count) return found(BACKSLASH, after - own);
  if (letter === QUOTE) return found(QUOTE, after + 1);
  if (letter < 128 && SINGLE_LETTER_CODES[letter]) return found(SINGLE_LETTER_CODES[letter], after + 1);
  if (text.startsWith("e[", after) || text.startsWith("e(B", after)) return found(ESCAPE, after + 1);
  if (text.startsWith("033[", after) || text.startsWith("033(B", after)) return found(ESCAPE, after + 3);

  const digits = letter === U_NOTATION ? 4 : letter === X_NOTATION ? 2 : 0;
  const unit = digits ? hexAt(text, after + 1, digits) : -1;
  if (unit < 0) return found(BACKSLASH, after);
  const end = after + 1 + digits;
  const isPair = unit >> 10 === 0x36 && text.startsWith(text.slice(start, after + 1), end);
  const low = isPair ? hexAt(text, end + count + 1, 4) : -1;
  if (low >> 10 === 0x37) found(0x10000 + ((unit & 0x3ff) << 10 | low & 0x3ff), end + count + 5, letter);
  else found(unit, end, letter);
}

/** An encoded quote or tag has a partner. Without one it is more likely part of a password, and must end nothing. */
const LONE_OPENING = /%(?:2[27]|3c|60)(?!\S{0,80}?%[\da-f]{2})(?<!%[\da-f]{2}\S{3,83}?)/iy;
const OPENINGS = tableOf("\"'<`");

/** Reads what starts with the percent sign at `start`. One that encodes no text reads as itself. */
function readPercent(text: string, start: number): void {
  let lead = hexAt(text, start + 1, 2);
  let end = start + 3;
  if (lead === PERCENT && hexAt(text, end, 2) >> 5 > 0 && hexAt(text, end, 2) < 0x80) {
    lead = hexAt(text, end, 2); // A URL inside a URL is encoded twice.
    end += 2;
  }
  if (OPENINGS[lead] && holdsAt(LONE_OPENING, text, start)) return found(PERCENT, end);
  if (lead >= 32 && lead < 127 || lead === 9 || lead === 10 || lead === 13) return found(lead, end);
  if (lead < 0xc2 || lead > 0xf4) return found(PERCENT, start + 1);

  let rest = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
  let codePoint = lead & 0x3f >> rest;
  for (; rest > 0; rest--, end += 3) {
    const byte = text[end] === "%" ? hexAt(text, end + 1, 2) : -1;
    if (byte >> 6 !== 2) return found(PERCENT, start + 1);
    codePoint = codePoint << 6 | byte & 0x3f;
  }
  found(codePoint, end);
}

const REFERENCE = /&(?:(nbsp)|[lr][sd]quo|#(\d{2,7}|x[\da-f]{2,6}));/iy;
const mayStartReference = (text: string, sign: number): boolean =>
  text[sign + 1] === "#" || text.startsWith("&nbsp;", sign) || text.startsWith("quo;", sign + 3);

/** Whether a text may hold an escape of HTML or of a terminal, or a carriage return alone. */
export function mayHoldRareEscape(text: string): boolean {
  if (text.includes("\x1b") || text.includes("^[[") || text.includes("\r") && /\r(?!\n)/.test(text)) return true;
  let sign = text.indexOf("&");
  while (sign >= 0 && !mayStartReference(text, sign)) sign = text.indexOf("&", sign + 1);
  return sign >= 0;
}

/** Reads what starts with the ampersand at `start`: a reference by number, to a space or to a curly quote, or only itself. */
function readAmpersand(text: string, start: number): void {
  REFERENCE.lastIndex = start;
  const match = mayStartReference(text, start) ? REFERENCE.exec(text) : null;
  if (!match) return found(AMPERSAND, start + 1);
  const codePoint = match[2] ? Number(`0${match[2]}`) : match[1] ? SPACE : QUOTE;
  // Only a real quote or backslash may be taken for JSON's.
  found(codePoint === QUOTE || codePoint === BACKSLASH ? 39 : codePoint, REFERENCE.lastIndex);
}

/** What follows a terminal's escape character. The group is set for what moves the cursor, and so parts two words. */
const TERMINAL_CODE = /\[[\d;:?<=>]{0,52}(?:[mKhl]|( ?[A-Za-z]))|\(B|[78=>]/y;
/** That character as `cat -v` shows it, before a code that programs do write. */
const SHOWN_ESCAPE = /\^\[(?:\[(?:[mK]|H(?=\^)|[?\d][\d;:]{0,52}[A-Za-z])|\(B)/y;
/** A colour, for those who read a text that is not folded. */
// deno-lint-ignore no-control-regex
export const COLOUR: RegExp = /(?:\x1b|\\u001b|\^\[)\[[\d;]{0,40}[mK]/g;
/** What a colour, or half of a letter, reads as: a zero-width space. */
const UNSEEN = 0x200b;

/** Whether the NUL that was just read is one of every other character, as in UTF-16 that was taken for UTF-8. */
function isHalfOfLetter(text: string, start: number): boolean {
  const nul = text.slice(start, escape.end);
  const isAt = (steps: number) => Number(text.startsWith(nul, start + steps * (nul.length + 1)));
  return isAt(-1) + isAt(1) + isAt(-2) + isAt(2) >= 2;
}

/** Reads the escape that may start at `start` into `escape`. Any other character reads as itself. */
export function readEscape(text: string, start: number): void {
  const sign = text.charCodeAt(start);
  if (sign === BACKSLASH) readBackslash(text, start);
  else if (sign === PERCENT) readPercent(text, start);
  else if (sign === AMPERSAND) readAmpersand(text, start);
  else if (sign === CARET && holdsAt(SHOWN_ESCAPE, text, start)) found(ESCAPE, start + 2);
  else found(sign === RETURN && text[start + 1] !== "\n" ? NEWLINE : sign, start + 1);
  if (escape.codePoint === 0 && isHalfOfLetter(text, start)) escape.codePoint = UNSEEN;
  if (escape.codePoint !== ESCAPE) return;
  TERMINAL_CODE.lastIndex = escape.end;
  const code = TERMINAL_CODE.exec(text);
  if (code) found(code[1] ? SPACE : UNSEEN, TERMINAL_CODE.lastIndex);
}
