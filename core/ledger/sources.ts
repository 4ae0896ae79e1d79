// In which tool's result a value first appeared. It only explains a hold, and decides nothing.
import type { Books } from "./books.ts";
import { sideKey } from "./sessions.ts";
import type { Session } from "./tables.ts";

/** A page that holds this many marks takes no more results. A session with all its pages full notes nothing further. */
const PAGE_MARKS = 1000;
const MAX_PAGES = 32;

/** Marks under this workspace's key. */
function keyedMarks({ head }: Books, marks: readonly number[]): number[] {
  const [mask, factor] = [parseInt(head.hash_key.slice(0, 7), 16), parseInt(head.hash_key.slice(7, 14), 16) | 1];
  return marks.map((mark) => Math.imul(mark ^ mask, factor) & 0x3fffffff);
}

export function noteSource(books: Books, name: string, session: Session, tool: string, marks: number[]): void {
  let pages = session.source_pages ?? 0;
  let page = pages > 0 ? books.tables.get("source", sideKey(pages - 1, name)) : undefined;
  const known = new Set(page?.flatMap((result) => result.marks));
  const fresh = keyedMarks(books, marks).filter((mark) => !known.has(mark));
  if (fresh.length === 0) return;
  if (page === undefined || known.size >= PAGE_MARKS) {
    if (pages === MAX_PAGES) return;
    [page, session.source_pages] = [[], ++pages];
  }
  if (page.at(-1)?.tool === tool) page.at(-1)!.marks.push(...fresh);
  else page.push({ tool, marks: fresh });
  books.tables.put("source", sideKey(pages - 1, name), page);
}

/** The tool that brought the last of a value's words into the session, or nothing if one of them never came. */
export function sourceOf(books: Books, name: string, marks: readonly number[]): string | undefined {
  let missing = keyedMarks(books, marks);
  const pages = missing.length > 0 ? books.find("session", name)?.source_pages ?? 0 : 0;
  for (let page = 0; page < pages; page++) {
    for (const result of books.tables.get("source", sideKey(page, name)) ?? []) {
      missing = missing.filter((mark) => !result.marks.includes(mark));
      if (missing.length === 0) return result.tool;
    }
  }
}
