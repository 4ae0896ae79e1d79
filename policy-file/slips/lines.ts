// A rough reading of YAML, line by line, which still works where the parser has given up.
import type { Span } from "../source.ts";

/** A line that holds more than a comment. Its span leaves out the indent and the comment. */
export interface Line extends Span {
  indent: number;
  body: string;
  /** The body, with each closed string blanked out. */
  bare: string;
}

const STRING_OR_COMMENT = /(?<=^|[\s[{,:])(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')|(?<=^|\s)#.*/g;
/** No one writes a longer line by hand, so none is searched for a slip. */
export const MAX_LINE = 1000;

const MAX_HOLDERS = 4;

export const isItem = ({ body }: Line): boolean => /^-(\s|$)/.test(body);

/** Where a line's key or value starts, after any dashes. */
export const columnOf = ({ indent, body }: Line): number => indent + body.match(/^(- +)*/)![0].length;

export function contentLines(text: string): Line[] {
  return [...text.matchAll(/^\ufeff?( *)(.+)/gm)].flatMap(({ 0: whole, 1: spaces, 2: rest, index }) => {
    const blank = (found: string) => found[0] === "#" ? "" : "_".repeat(found.length);
    const bare = (rest.length > MAX_LINE ? rest : rest.replace(STRING_OR_COMMENT, blank)).trimEnd();
    const start = index + whole.length - rest.length;
    const line = { start, end: start + bare.length, indent: spaces.length, body: rest.slice(0, bare.length), bare };
    return bare === "" ? [] : line;
  });
}

/** The lines of the top-level keys and entries around `lines[at]`, after the key that the first of them is under. */
export function surroundings(lines: Line[], at: number): { heading?: Line; part: Line[] } {
  const starts: { index: number; heading?: Line }[] = [];
  let [heading, itemIndent] = [undefined as Line | undefined, -1];
  for (const [index, line] of lines.entries()) {
    if (line.indent === 0 && !isItem(line) && /^\w+:/.test(line.body)) {
      heading = line;
      itemIndent = lines[index + 1] && isItem(lines[index + 1]) ? lines[index + 1].indent : -1;
      starts.push({ index });
    } else if (isItem(line) && line.indent <= itemIndent) starts.push({ index, heading });
  }
  // The slip may be what makes a line look like a start, so one more is taken on each side.
  const first = starts.filter(({ index }) => index <= at).at(-3);
  // To stop between a key and its first entry would leave the key empty, which is a fault of its own.
  const last = starts.filter(({ index, heading }) => index > at && lines[index - 1] !== heading)[1];
  return { heading: first?.heading, part: lines.slice(first?.index, last?.index) };
}

/** Where a slip that shows at `lines[at]` may be: its neighbours, what it is under, and the first line under each. */
export function suspects(lines: Line[], at: number): Line[] {
  const holders: number[] = [];
  for (let index = at - 1; index >= 0 && holders.length < MAX_HOLDERS; index--) {
    if (lines[index].indent < (lines[holders.at(-1)!]?.indent ?? Infinity)) holders.push(index);
  }
  const indexes = [at, at + 1, ...holders, ...holders.map((index) => index + 1), at - 2, at + 2];
  return [...new Set([...indexes, lines.findIndex(({ indent }) => indent > 0)])].flatMap((index) => lines[index] ?? []);
}
