import type { Books } from "./books.ts";
import type { Rows } from "./tables.ts";

const MAX_SAMPLES = 360;
const SHORTEST_SAMPLE_GAP_MS = 1000;

/** The spend over time, up to the latest charge. */
export function spendSamples({ tables, head }: Books): Rows["history"]["samples"] {
  const history = tables.get("history", "");
  const samples = history?.epoch === head.epoch ? history.samples : [];
  return head.spent > (samples.at(-1)?.[1] ?? 0) ? [...samples, [head.last_charge_ms, head.spent]] : samples;
}

/** The most that can have been spent from a time on. */
export function spentSince(books: Books, start_ms: number): number {
  const samples = spendSamples(books);
  const first = samples.findIndex(([time]) => time >= start_ms);
  return first < 0 ? 0 : books.head.spent - (samples[first - 1]?.[1] ?? 0);
}

/** Adds to the workspace's spend, and now and then to its history, which grows coarser instead of longer. */
export function addToTotal(books: Books, units: number): void {
  const { head, now } = books;
  if (now >= head.next_sample_ms) {
    const kept = spendSamples(books);
    const samples = kept.length < MAX_SAMPLES ? kept : kept.filter((_, index) => index % 2 === 0);
    samples.push([now, head.spent + units]);
    head.next_sample_ms = now + Math.max(SHORTEST_SAMPLE_GAP_MS, Math.round((now - samples[0][0]) / MAX_SAMPLES));
    books.tables.put("history", "", { epoch: head.epoch, samples });
  }
  head.spent += units;
  head.last_charge_ms = now;
}
