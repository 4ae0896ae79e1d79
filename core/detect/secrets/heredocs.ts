// Reads a value that stands on lines of its own, between triple quotes or in a here-document.
import { matchEnd, pattern } from "../rule.ts";
import { LINE_PREFIX } from "../text/lines.ts";
import type { Span } from "../types.ts";

/** From the end of a name. The closing line shows how much a listing has put before each. */
const HEREDOC = pattern(
  "dy",
  / ?= ?(?:(?<quotes>"{3}|'{3})|<<[~-]?(?<mark>[A-Z]{2,12}))\r?/,
  "(?<lines>(?:\\n[^\\n]{0,300}?){1,24}?)",
  `(?:\\n(?<prefix>${LINE_PREFIX})?|(?=[ \\t]{0,40}["']))[ \\t]{0,40}\\k<quotes>\\k<mark>(?!\\w)`,
);
const PREFIX = pattern("y", LINE_PREFIX);

/** The lines of such a value, if it is one word, or base64 in several lines. */
export function heredocAt(text: string, nameEnd: number): Span[] | undefined {
  HEREDOC.lastIndex = nameEnd;
  const heredoc = HEREDOC.exec(text);
  if (!heredoc) return undefined;
  const words: Span[] = [];
  let lineStart = heredoc.indices!.groups!.lines![0] + 1;
  for (const line of heredoc.groups!.lines.slice(1).split("\n")) {
    const prefixEnd = matchEnd(PREFIX, line.slice(0, heredoc.groups!.prefix?.length ?? 0), 0);
    const content = line.slice(prefixEnd), word = content.trim();
    const start = lineStart + prefixEnd + content.indexOf(word);
    if (word) words.push([start, start + word.length]);
    lineStart += line.length + 1;
  }
  const value = words.map((word) => text.slice(...word)).join("\n");
  const isWhole = /^(?:\S+|(?:[\w+/-]{16,}\n)+[\w+/=-]+)$/.test(value);
  return isWhole ? words : undefined;
}
