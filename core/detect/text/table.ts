// Reads a table downward from its header, for values that have no trigger of their own.
import { capturedAt, holdsAt, matchEnd } from "../rule.ts";
import type { Span } from "../types.ts";
import type { FoundHeader } from "./headers.ts";
import { LONGEST_ROW, nameOf, rowAt, textOf } from "./layouts.ts";
import { hasSpareAtEnd, isAsWide, marginOf, readRows } from "./rows.ts";
import type { View } from "./view.ts";

const NAME = /^[^\n{}<>="`]{0,64}$|^[\w ]+$/;
/** In a header, the end of a heading, or the space over an index. */
const EDGE = /(?<=\S)(?!\S)|(?<=(?:^|[\n"']) {1,8})/y;
/** Columns that are lined up on the right may be only one space apart, so any word may end a heading. */
const RIGHT_EDGE = /(?!\S)(?<=((?:\S{1,40} ){0,2}\S{1,40}))(?=( \S)?)/g;
const WORD_BEFORE = /(?<=\s'?(\S{1,512}?))(?![^\s"'])/dy;

/** Hands over each cell of the columns for which `isWanted` holds. It gives the offset up to which it has read. */
export function readColumns(
  view: View,
  [header, next]: FoundHeader,
  isWanted: (name: string) => boolean,
  take: (name: string, start: number, end: number) => void,
): number {
  if (!header) return next;
  const { text } = view;
  const headings = header.names ? [] : rowAt(view, header.start, header.layout);
  const names = header.names ?? headings.map((cell) => nameOf(view, cell));
  const columns = names.flatMap((name, column) => isWanted(name) ? column : []);
  const [layout, headerEnd] = header.rows ?? [header.layout, headings.at(-1)?.[1] ?? header.start];
  const margin = marginOf(view, header.start), isAligned = layout.delimiter === " ";
  const width = headerEnd - margin - (text[headerEnd - 1] === "\r" ? 1 : 0);
  const edges = isAligned
    ? [...text.slice(margin, headerEnd).matchAll(RIGHT_EDGE)].filter(([, name]) => isWanted(name))
    : [];
  const isHeader = names.every((name) => NAME.test(name)) && !/^\d+$/.test(names[0]);
  if (columns.length + edges.length === 0 || !isHeader) return Math.max(next, headerEnd);

  function takeCounted(cells: Span[]): void {
    for (const column of columns) {
      for (const cell of cells.slice(column, column + Math.max(0, cells.length - names.length) + 1)) {
        take(names[column], ...textOf(view, cell));
        if (hasSpareAtEnd(view, cell[1], cells.at(-1)![1])) break;
      }
    }
  }
  function takeAligned(cells: Span[]): void {
    const start = marginOf(view, cells[0][0]), end = cells.at(-1)![1], isFilled = isAsWide(view, start, width);
    for (const { 1: name, 2: nextWord, index } of edges) {
      // Folding shortens some scripts, so what follows them is measured from the row's end.
      const isShortened = text.slice(start, start + index).includes("\x7f");
      const edge = isShortened ? end - width + index : start + index;
      const word = (isFilled || isShortened || !nextWord) && edge <= end && capturedAt(WORD_BEFORE, text, edge);
      if (word) take(name, ...word);
    }
    const isOnRight = isFilled &&
      cells.every((cell) => holdsAt(EDGE, text, margin + Math.min(width, textOf(view, cell)[1] - start)));
    if (isOnRight) return;
    if (cells.length === names.length) return takeCounted(cells);
    // An empty cell cannot be seen, so the others are known by where they start.
    for (const column of columns) {
      const cell = cells.find(([left]) => left - start === headings[column][0] - margin);
      if (cell) take(names[column], ...textOf(view, cell));
    }
  }
  const isHeading = (cell: Span) => isWanted(nameOf(view, cell));
  const start = header.names ? header.start : matchEnd(layout.toRow, text, headerEnd);
  const end = readRows(
    view,
    { layout, headerEnd, width, size: names.length, isHeading },
    start,
    isAligned ? takeAligned : takeCounted,
  );
  view.needs(end + LONGEST_ROW);
  return Math.max(next, end);
}
