import type { Claim } from "./reconcile.ts";

export interface Sample {
  ms: number;
  mib: number;
  requests: number;
}

/** Heaps and caches take minutes to reach their size, so a shorter stretch shows nothing. */
const SHORTEST_MS = 300_000;
const PARTS = 6;
const MOST_GROWTH = 0.05;

const median = (numbers: number[]) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** Judges one process's resident memory: the last sixth of the stretch against the highest of its first half. */
export function judgeMemory(samples: Sample[]): Claim | string {
  const [first, last] = [samples[0], samples.at(-1)!];
  const parts = Map.groupBy(samples, (_, index) => Math.floor(index * PARTS / samples.length));
  const medians = [...parts.values()].map((part) => median(part.map(({ mib }) => mib)));
  const text = `resident memory over ${Math.round((last.ms - first.ms) / 1000)} s and ` +
    `${last.requests - first.requests} requests without a kill: ${medians.map(Math.round).join(", ")} MiB`;
  if (last.ms - first.ms < SHORTEST_MS) return `${text} (too short to judge)`;
  const growth = medians.at(-1)! / Math.max(...medians.slice(0, PARTS / 2)) - 1;
  return [growth <= MOST_GROWTH, `${text} (${(growth * 100).toFixed(1)}% in the second half)`];
}
