// Reads the lines that are indented below a key of YAML, also in a numbered listing, a diff or a string of JSON.
import { matchEnd, pattern } from "../rule.ts";
import { DASH, NEWLINE, QUOTE, SPACE } from "../text/ascii.ts";
import { LABELS } from "../text/lines.ts";
import type { View } from "../text/view.ts";

/** A line without its indentation and the white space at its end. */
export interface Line {
  start: number;
  end: number;
  indent: number;
}

/** `8080:80` is YAML's own. */
const PREFIX = pattern("y", LABELS, /(?:(?<![:|-])|(?=[ +-]{2}|[+-]?(?:[A-Za-z_]+:|[\r\n#]|\{\{)))/);
/** The signs of a diff, which may be indented or inside another. `- item` is YAML's own. */
const SIGNS = /[ +-]{0,40}(?:[+-](?= {2}|[A-Za-z_]+:|#|\{\{)|(?<! )[+-](?=- |[\r\n])|\+(?= ))/y;
const LONGEST_KEY_LINE = 256;
/** The width of `%0A`, which in a password breaks no line. */
const PERCENT_ESCAPE = 3;

function indented({ bytes, text, length }: View, lineStart: number): Omit<Line, "end"> {
  const from = matchEnd(PREFIX, text, lineStart) || lineStart;
  let start = matchEnd(SIGNS, text, from) || from;
  while (start < length && bytes[start] <= SPACE && bytes[start] !== NEWLINE) start++;
  // The key in `- key:` stands as deep as those below it, and a diff's sign takes the place of a space.
  const dash = bytes[start] === DASH && bytes[start + 1] === SPACE ? 2 : 0;
  return { start, indent: start - from + dash };
}

/** The lines after the one that ends at `newline`, for as long as they are indented more deeply than it. */
export function linesBelow(view: View, newline: number): Line[] {
  const { bytes, length, text } = view;
  // Where line breaks are escaped, a quote that is escaped less ends the string that holds the YAML.
  const breakWidth = view.widthAt(newline);
  const isInLine = (at: number) =>
    bytes[at] === NEWLINE
      ? breakWidth !== PERCENT_ESCAPE && view.widthAt(at) === PERCENT_ESCAPE
      : (bytes[at] !== QUOTE || view.widthAt(at) >= breakWidth);
  let keyLine = newline;
  while (keyLine > 0 && newline - keyLine < LONGEST_KEY_LINE && isInLine(keyLine - 1)) keyLine--;
  const { start: keyStart, indent: keyIndent } = indented(view, keyLine);
  const lines: Line[] = [];
  let at = newline;
  while (at < length && bytes[at] === NEWLINE) {
    const { start, indent } = indented(view, at + 1);
    const isBlank = bytes[start] === NEWLINE;
    // A line of Helm's template is no more part of the data than a comment is.
    const isComment = (text[start] === "#" || text.startsWith("{{", start)) && indent <= keyIndent &&
      text[keyStart] !== "#";
    if (!isBlank && !isComment && indent <= keyIndent) break;
    at = start;
    while (at < length && isInLine(at)) at++;
    let end = at;
    while (end > start && bytes[end - 1] <= SPACE) end--;
    if (end > start && !isComment) lines.push({ start, end, indent });
  }
  view.needs(at);
  return lines;
}

const DEEPEST_INDENT = 24;

/** Where to go on after a block that held nothing. Blocks inside it are read too, unless depth would make that slow. */
export const pastNested = (lines: Line[]): number => lines[0]?.indent > DEEPEST_INDENT ? lines.at(-1)!.end : 0;
