// Reads a table downward from its header, for values that have no trigger of their own.
import { capturedAt, holdsAt, matchEnd } from "../rule.ts";
import type { Span } from "../types.ts";
import type { FoundHeader } from "./headers.ts";
import { LONGEST_ROW, rowAt, textOf } from "./layouts.ts";
import { ENDS_IN_SPARE, marginOf, readRows } from "./rows.ts";
import type { View } from "./view.ts";

const NAME = /^[^\n{}<>="`]{0,64}$|^[\w ]+$/;
/** In a header, the end of a heading, or the space over an index. */
const EDGE = /(?<=\w)\b|(?<=(?:^|[\n"']) {1,8})/y;
const WORD_BEFORE = /(?<=\s'?(\S{1,512}?))(?![^\s"'])/dy;

/** Hands over each cell of the columns for which `isWanted` holds. It gives the offset up to which it has read. */
export function readColumns(
  view: View,
  [header, next]: FoundHeader,
  isWanted: (name: string) => boolean,
  take: (name: string, start: number, end: number) => void,
): number {
  if (!header) return next;
  const { text } = view, nameOf = (cell: Span) => text.slice(...textOf(view, cell));
  const headings = header.names ? [] : rowAt(view, header.start, header.layout);
  const names = header.names ?? headings.map(nameOf);
  const columns = names.flatMap((name, column) => isWanted(name) ? column : []);
  const [layout, headerEnd] = header.rows ?? [header.layout, headings.at(-1)?.[1] ?? header.start];
  const margin = marginOf(view, header.start), isAligned = layout.delimiter === " ";
  // Columns that are lined up on the right, as pandas prints them, may be only one space apart.
  const words = isAligned ? [...text.slice(margin, headerEnd).matchAll(/\w+/g)].filter(([word]) => isWanted(word)) : [];
  const isHeader = names.every((name) => NAME.test(name)) && !/^\d+$/.test(names[0]);
  if (columns.length + words.length === 0 || !isHeader) return Math.max(next, headerEnd);

  function takeCells(cells: Span[], row: string): void {
    const rowStart = marginOf(view, cells[0][0]), extra = cells.length - names.length;
    const stray = Math.max(0, extra > 0 && ENDS_IN_SPARE.test(row) ? extra - 1 : extra);
    const isOnRight = isAligned && cells.every((cell) => {
      const edge = textOf(view, cell)[1] - rowStart + margin;
      return edge <= headerEnd && holdsAt(EDGE, text, edge);
    });
    for (const column of isOnRight ? [] : columns) {
      // An empty cell cannot be seen in an aligned row, so the others are known by where they start.
      const candidates = isAligned && extra
        ? cells.filter(([start]) => start - rowStart === headings[column][0] - margin)
        : cells.slice(column, column + stray + 1);
      for (const cell of candidates) take(names[column], ...textOf(view, cell));
    }
    for (const { 0: name, index } of words) {
      const edge = rowStart + index + name.length;
      const word = edge <= cells.at(-1)![1] && capturedAt(WORD_BEFORE, text, edge);
      if (word) take(name, ...word);
    }
  }
  const isHeading = (cell: Span) => isWanted(nameOf(cell));
  const start = header.names ? header.start : matchEnd(layout.toRow, text, headerEnd);
  const end = readRows(view, { layout, header: [margin, headerEnd], size: names.length, isHeading }, start, takeCells);
  view.needs(end + LONGEST_ROW);
  return Math.max(next, end);
}
