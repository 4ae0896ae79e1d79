// Which of the rows below a header are its table's, however untidily that was saved.
import { holdsAt, matchEnd } from "../rule.ts";
import type { Span } from "../types.ts";
import { NEWLINE, SPACE } from "./ascii.ts";
import { type Layout, rowAt } from "./layouts.ts";
import type { View } from "./view.ts";

/** Rows of another shape that may stand together in a table, such as rules. */
const MOST_MISFITS = 4;
/** The most cells by which a row of CSV may differ from its header, and still be read under it. */
export const MOST_STRAY_CELLS = 3;
/** Such a row may be the header of another table. */
const ONLY_NAMES = /^(?:"?[a-z][a-z_ ]*"?(?:[,;\t](?=["\w])|\r*$))+$/i;

export interface Table {
  layout: Layout;
  /** Where its header ends, and how many characters and cells that has. */
  headerEnd: number;
  width: number;
  size: number;
  isHeading(cell: Span): boolean;
}

export const endsInDelimiter = ({ text }: View, rowEnd: number): boolean => holdsAt(/(?<=[,;\t]\r?)/y, text, rowEnd);

/**
 * Whether a row's one spare cell is its last and empty one, so that the cell after `cellEnd` has not been pushed along.
 * That shows if the cell before it is empty or a finding, as the one under a telling heading would be.
 */
export const hasSpareAtEnd = (view: View, cellEnd: number, rowEnd: number): boolean =>
  endsInDelimiter(view, rowEnd) && (view.lastEnd >= cellEnd - 1 || /[,;\t\n]/.test(view.text[cellEnd - 1]));

/** Whether the row that starts at `start` is filled up to `width`. */
export const isAsWide = ({ text }: View, start: number, width: number): boolean =>
  holdsAt(/(?![^\r\n"'])/y, text, start + width) && !text.slice(start, start + width).includes("\n");

/** Where the spaces before `start` begin. */
export function marginOf({ bytes }: View, start: number): number {
  while (bytes[start - 1] === SPACE) start--;
  return start;
}

/** Hands over each row from the one at `start` on, and gives the offset at which the table ends. */
export function readRows(
  view: View,
  { layout, headerEnd, width, size, isHeading }: Table,
  start: number,
  take: (cells: Span[]) => void,
): number {
  const { text } = view, { delimiter = "" } = layout;
  const breakWidth = view.bytes[headerEnd] === NEWLINE ? view.widthAt(headerEnd) : undefined;
  const isCsv = /[,;\t]/.test(delimiter), isDoubleSpaced = /[\r\n]/.test(text[start]);
  let end = headerEnd, misfits = 0, isAfterGap = false, hasTidyRow = false, otherSize = 0;
  for (; start && misfits < MOST_MISFITS; start = matchEnd(layout.toRow, text, end)) {
    const cells = rowAt(view, start, layout, breakWidth), extra = cells.length - size;
    const row = text.slice(start, cells.at(-1)![1]), isBlank = cells.length === 1 && row.length <= 1;
    const mayBeHeader = isCsv && ONLY_NAMES.test(row);
    // After a blank line, a row must be just like the others, unless every row has one before it.
    const isOther = isAfterGap && (isDoubleSpaced ? cells.length < 2 : extra || mayBeHeader) ||
      extra && mayBeHeader && cells.some(isHeading);
    if (isBlank ? !isCsv : isOther) break;
    end = start + row.length;
    isAfterGap = isBlank;
    if (isBlank) continue;
    if (mayBeHeader && extra > 0 && hasTidyRow) otherSize = cells.length;
    hasTidyRow ||= !extra;
    // The cells of an aligned row cannot be counted if they are close together, or all but one are empty.
    const isLinedUp = delimiter === " " &&
      (!row.includes(" ") || isAsWide(view, marginOf(view, start), width));
    // Some writers leave out the empty cells at a row's end. Others add an index, or fail to quote a delimiter.
    const fits = isLinedUp ||
      extra <= (delimiter ? MOST_STRAY_CELLS : 0) && cells.length >= Math.min(2, size) && cells.length !== otherSize;
    misfits = fits || row[0] === "#" ? 0 : misfits + 1;
    if (fits) take(cells);
  }
  return end;
}
