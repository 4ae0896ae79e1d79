import type { Problem } from "./problem.ts";

const MAX_EXCERPT = 160;

function lineStarts(text: string): number[] {
  return [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length)];
}

/** The columns that a terminal gives to a text. */
function width(text: string): number {
  const wide = text.match(/\p{Emoji_Presentation}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu);
  return [...text.replace(/[\p{Mn}\p{Cf}]/gu, "")].length + (wide?.length ?? 0);
}

/** A line with carets under the part from `start` to `end`. Of a long line, only what is near them. */
function excerpt(line: string, start: number, end: number, lineNumber: number): string {
  const from = start > MAX_EXCERPT * 0.75 ? start - MAX_EXCERPT / 2 : 0;
  const shown = line.slice(from, from + MAX_EXCERPT).replace(/\p{Cc}/gu, " ");
  const indent = " ".repeat(width(shown.slice(0, start - from)));
  const carets = "^".repeat(Math.max(1, width(shown.slice(start - from, end - from))));
  return `  ${lineNumber} | ${shown}\n  ${" ".repeat(String(lineNumber).length)} | ${indent}${carets}`;
}

/** Each problem as `file:line:column`, with its source line and carets. */
export function formatProblems(file: string, text: string, problems: Problem[]): string {
  const starts = lineStarts(text);
  let line = 0;
  return problems.toSorted((a, b) => a.start - b.start).map(({ start, end, severity, message, code }) => {
    while (starts[line + 1] <= start) line++;
    const column = start - starts[line];
    const heading = `${file}:${line + 1}:${column + 1}: ${severity}: ${message} [${code}]`;
    const source = text.slice(starts[line], starts[line + 1]).trimEnd();
    const isAboutWholeFile = end === 0;
    return isAboutWholeFile ? heading : `${heading}\n${excerpt(source, column, end - starts[line], line + 1)}`;
  }).join("\n\n");
}
