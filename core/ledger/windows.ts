// A sliding window is a ring of the last `max_calls` admission times: a call fits if the one it would overwrite has
// left the window. The ring is stored in pages, so a check costs the same however large the limit.
import type { Books } from "./books.ts";
import type { RateStep, Subject } from "./commands.ts";
import type { Rows } from "./tables.ts";

const PAGE_SIZE = 128;

/** The place in a ring that the next admitted call takes. */
export interface Slot {
  step: RateStep;
  ring: string;
  position: number;
  /** 0 when there is room now. */
  wait_ms: number;
}

const pageKey = (ring: string, position: number): string =>
  position < PAGE_SIZE ? ring : `${Math.floor(position / PAGE_SIZE)}/${ring}`;

export function nextSlot(books: Books, step: RateStep, { agent_name, session_id }: Subject): Slot {
  const ring = step.per === "workspace"
    ? step.identity
    : `${step.identity}:${step.per === "agent" ? agent_name : session_id}`;
  const first = books.live(books.tables.get("window", ring));
  const position = first?.next ?? 0;
  const page = position < PAGE_SIZE ? first : books.live(books.tables.get("window", pageKey(ring, position)));
  const oldest = page?.times[position % PAGE_SIZE] ?? -Infinity;
  return { step, ring, position, wait_ms: Math.max(0, oldest + step.window_ms - books.now) };
}

export function hasRoomForSlot({ tables }: Books, { ring, position }: Slot): boolean {
  return tables.hasRoom("window") || tables.get("window", pageKey(ring, position)) !== undefined;
}

function renewPage(books: Books, key: string, { window_ms }: RateStep): Rows["window"] {
  const stored = books.tables.get("window", key);
  const expires_ms = books.now + window_ms;
  if (stored === undefined) books.enqueue("window", key, expires_ms);
  const page = books.live(stored) ?? { epoch: books.head.epoch, expires_ms, times: [] };
  // Isolates' clocks differ, and a slow one must not end the page early.
  page.expires_ms = Math.max(page.expires_ms, expires_ms);
  return page;
}

export function takeSlot(books: Books, { step, ring, position }: Slot): void {
  const key = pageKey(ring, position);
  const first = renewPage(books, ring, step);
  const page = key === ring ? first : renewPage(books, key, step);
  page.times[position % PAGE_SIZE] = books.now;
  first.next = (position + 1) % step.max_calls;
  books.tables.put("window", ring, first);
  if (page !== first) books.tables.put("window", key, page);
}
