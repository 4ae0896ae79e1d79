// A policy with no rule about sessions keeps none. An edit may add `data_flow`, though, and a session that has already
// read something must not then look clean. So its name leaves a short hash in one of a fixed number of rows.
import { markOfName } from "../marks.ts";
import { DAY_MS } from "../time.ts";
import type { Books } from "./books.ts";

const ROWS_PER_DAY = 256;
/** A row that is full stands for every name that belongs in it. */
const MARKS_PER_ROW = 1000;

const keyOf = (day: number, mark: number): string => `${day}:${mark % ROWS_PER_DAY}`;
const today = ({ now }: Books): number => Math.floor(now / DAY_MS);

export function noteReader(books: Books, name: string): void {
  const [day, mark] = [today(books), markOfName(name)];
  const key = keyOf(day, mark);
  const row = books.find("readers", key) ?? { epoch: books.head.epoch, expires_ms: (day + 2) * DAY_MS, marks: [] };
  if (row.marks.length >= MARKS_PER_ROW || row.marks.includes(mark)) return;
  row.marks.push(mark);
  books.keep("readers", key, row);
  books.head.readers_until_ms = Math.max(books.head.readers_until_ms, row.expires_ms);
  books.saveHead();
}

/** The keys of today's and yesterday's row for a mark. */
function recentKeys(books: Books, mark: number): string[] {
  return books.now < books.head.readers_until_ms ? [keyOf(today(books), mark), keyOf(today(books) - 1, mark)] : [];
}

/** Whether a session of which nothing else is known may have read something today or yesterday. */
export function mayHaveRead(books: Books, name: string): boolean {
  const mark = markOfName(name);
  return recentKeys(books, mark).some((key) => {
    const marks = books.find("readers", key)?.marks;
    return marks !== undefined && (marks.length >= MARKS_PER_ROW || marks.includes(mark));
  });
}

export function forgetReader(books: Books, name: string): void {
  const mark = markOfName(name);
  for (const key of recentKeys(books, mark)) {
    const row = books.find("readers", key);
    if (row === undefined || row.marks.length >= MARKS_PER_ROW) continue;
    books.tables.put("readers", key, { ...row, marks: row.marks.filter((each) => each !== mark) });
  }
}
