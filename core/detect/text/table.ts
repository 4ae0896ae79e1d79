// Reads a table downward from its header, for values that have no trigger of their own.
import { matchEnd } from "../rule.ts";
import { NEWLINE } from "./ascii.ts";
import type { FoundHeader } from "./headers.ts";
import { LONGEST_ROW, rowAt, textOf } from "./layouts.ts";
import type { View } from "./view.ts";

/** Rows of another shape that may stand together in a table, such as rules. */
const MOST_MISFITS = 4;
/** The most cells by which a row of CSV may differ from its header, and still be read under it. */
export const MOST_STRAY_CELLS = 3;
const NAME = /^[^\n{}<>="`]{0,64}$/;

/** Hands over each cell of the columns for which `isWanted` holds. It gives the offset up to which it has read. */
export function readColumns(
  view: View,
  [header, next]: FoundHeader,
  isWanted: (name: string) => boolean,
  take: (name: string, start: number, end: number) => void,
): number {
  if (!header) return next;
  const headings = header.names ? [] : rowAt(view, header.start, header.layout);
  const names = header.names ?? headings.map((cell) => view.text.slice(...textOf(view, cell)));
  const columns = names.flatMap((name, column) => isWanted(name) ? column : []);
  let [layout, end] = header.rows ?? [header.layout, headings.at(-1)?.[1] ?? header.start];
  const isHeader = names.every((name) => NAME.test(name)) && !/^\d+$/.test(names[0]);
  if (columns.length === 0 || !isHeader) return Math.max(next, end);

  const breakWidth = view.bytes[end] === NEWLINE ? view.widthAt(end) : undefined;
  let start = header.names ? header.start : matchEnd(layout.toRow, view.text, end);
  for (let misfits = 0; start && misfits < MOST_MISFITS; start = matchEnd(layout.toRow, view.text, end)) {
    const cells = rowAt(view, start, layout, breakWidth);
    end = cells.at(-1)![1];
    if (cells.length === 1 && end - start <= 1) break;
    // Some writers leave out the empty cells at a row's end. Others add an index, or fail to quote a delimiter.
    const extra = Math.max(0, cells.length - names.length);
    const fits = extra <= (layout.isLine ? MOST_STRAY_CELLS : 0) && cells.length >= Math.min(2, names.length);
    misfits = fits ? 0 : misfits + 1;
    // Where a cell is missing from an aligned row, the others are known by where they start.
    const shift = layout.isAligned && cells.length < names.length && start - header.start;
    for (const column of fits ? columns : []) {
      const candidates = shift
        ? cells.filter(([start]) => start === headings[column][0] + shift)
        : cells.slice(column, column + extra + 1);
      for (const cell of candidates) take(names[column], ...textOf(view, cell));
    }
  }
  view.needs(end + LONGEST_ROW);
  return Math.max(next, end);
}
