// Reads a value that stands on lines of its own, between triple quotes or in a here-document.
import { matchEnd, pattern } from "../rule.ts";
import { LINE_PREFIX } from "../text/lines.ts";
import type { Span } from "../types.ts";

/** From the end of a name. The closing line shows how much a listing has put before each. */
const HEREDOC = pattern(
  "dy",
  / ?= ?(?:(?<quotes>"{3}|'{3})|<<[~-]?(?<mark>[A-Z]{2,12}))\r?/,
  "(?<lines>(?:\\n[^\\n]{1,300}){1,40}?)",
  `\\n(?<prefix>${LINE_PREFIX})?[ \\t]{0,40}\\k<quotes>\\k<mark>`,
);
const PREFIX = pattern("y", LINE_PREFIX);

/** The lines of such a value, if each is one word. */
export function heredocAt(text: string, nameEnd: number): Span[] | undefined {
  HEREDOC.lastIndex = nameEnd;
  const heredoc = HEREDOC.exec(text);
  if (!heredoc) return undefined;
  const words: Span[] = [];
  let lineStart = heredoc.indices!.groups!.lines![0] + 1;
  for (const line of heredoc.groups!.lines.slice(1).split("\n")) {
    const prefixEnd = matchEnd(PREFIX, line.slice(0, heredoc.groups!.prefix?.length ?? 0), 0);
    const word = /^\s*(\S+)\s*$/d.exec(line.slice(prefixEnd))?.indices?.[1];
    if (!word) return undefined;
    words.push([lineStart + prefixEnd + word[0], lineStart + prefixEnd + word[1]]);
    lineStart += line.length + 1;
  }
  return words;
}
