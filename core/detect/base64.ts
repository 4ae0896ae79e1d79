// Finds base64 that decodes to text, so that the text is scanned too.
import { LONG_WORD } from "./automaton.ts";
import { holdsAt, type Rule } from "./rule.ts";
import { ALPHANUMERICS, COLON, EQUALS, isAlphanumeric, NEWLINE } from "./text/ascii.ts";
import type { View } from "./text/view.ts";

const VALUES = new Int8Array(128).fill(-1);
for (let value = 0; value < 64; value++) {
  VALUES[`${ALPHANUMERICS}+/`.charCodeAt(value)] = VALUES[`${ALPHANUMERICS}-_`.charCodeAt(value)] = value;
}

const SHORTEST_TEXT = 10;
/** MIME, PEM and the `base64` command break lines at 60 to 76 characters. */
const SHORTEST_WRAPPED_LINE = 60;
/** How far a run may reach back from the long word that gave it away. */
const LOOK_BACK = 40;
const LONGEST_TAIL = 64;
/** A last line without padding that decodes no further than this may be a word that only follows the base64. */
const LONGEST_WORD = 16;

const decoder = new TextDecoder();
const scratch = new Uint8Array(4096);
let textEnd = 0, lastBreak = 0, countAtBreak = 0;

/**
 * Decodes from `start` for as long as the result is UTF-8 text, keeping what fits in `output`. Returns the number of
 * bytes, and leaves the offset where it stopped in `textEnd`, and the last line break that it crossed in `lastBreak`.
 */
function decodeText(bytes: Uint8Array, start: number, output: Uint8Array): number {
  let count = 0, bits = 0, bitCount = 0, continuations = 0, lineStart = start, i = start;
  lastBreak = 0;
  for (;; i++) {
    const value = VALUES[bytes[i]];
    if (value < 0) {
      const lineLength = i - lineStart;
      const newline = bytes[i] === 13 ? i + 1 : i;
      if (bytes[newline] !== NEWLINE || lineLength < SHORTEST_WRAPPED_LINE || lineLength % 4 !== 0) break;
      if (VALUES[bytes[newline + 1]] < 0) break;
      lastBreak = i;
      countAtBreak = count;
      i = newline;
      lineStart = i + 1;
      continue;
    }
    bits = bits << 6 | value;
    bitCount += 6;
    if (bitCount < 8) continue;
    bitCount -= 8;
    const byte = bits >> bitCount & 0xff;
    if (continuations > 0) {
      if (byte >> 6 !== 2) break;
      continuations--;
    } else if (byte >= 0x80) {
      if (byte < 0xc2 || byte > 0xf4) break;
      continuations = byte < 0xe0 ? 1 : byte < 0xf0 ? 2 : 3;
    } else if (byte < 32 && (byte < 9 || byte > 13) && count < SHORTEST_TEXT) break;
    if (count < output.length) output[count] = byte;
    count++;
  }
  textEnd = i;
  return count;
}

function reportText(view: View, start: number): number {
  const { bytes } = view;
  const count = decodeText(bytes, start, scratch);
  const output = count > scratch.length ? new Uint8Array(count) : scratch;
  if (output !== scratch) decodeText(bytes, start, output);
  let end = textEnd;
  // Text may end in a few stray bytes. A long binary tail is no part of it.
  while (end - textEnd < LONGEST_TAIL && VALUES[bytes[end]] >= 0) end++;
  for (let padding = 0; padding < 2 && bytes[end] === EQUALS; padding++) end++;

  const textOf = (size: number): string => decoder.decode(output.subarray(0, size));
  const isPadded = bytes[end - 1] === EQUALS && !holdsAt(/[\w/$`]|["']\w/y, view.text, end);
  if (lastBreak === 0 || textEnd - lastBreak > LONGEST_WORD || isPadded) view.reportDecoded(textOf(count), start, end);
  // A name, or what is no text, surely only follows.
  else if (end > textEnd || bytes[end] === COLON) view.reportDecoded(textOf(countAtBreak), start, lastBreak);
  else view.reportDecoded(textOf(count), start, end, { length: textOf(countAtBreak).length, end: lastBreak });
  return textEnd;
}

export const BASE64_RULE: Rule = {
  triggers: [LONG_WORD],
  confirm(view, start, _end, done) {
    const { bytes } = view;
    const isText = decodeText(bytes, start, scratch) >= SHORTEST_TEXT;
    // A slash or a dash before the word may be part of the base64, or of the path that it stands in.
    let earliest = start;
    while (earliest > done && start - earliest < LOOK_BACK && VALUES[bytes[earliest - 1]] >= 0) earliest--;
    for (let from = earliest; from < start; from++) {
      const mayStart = from === earliest || !isAlphanumeric(bytes[from - 1]);
      if (mayStart && decodeText(bytes, from, scratch) >= SHORTEST_TEXT && textEnd > start) {
        return reportText(view, from);
      }
      if (!isText) break;
    }
    return isText ? reportText(view, start) : 0;
  },
};
