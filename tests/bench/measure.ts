/** A folder of evaluation data, when `--data` names one. Without it, benchmarks generate their input. */
export const DATA_DIR = Deno.env.get("TOLLGATE_BENCH_DATA");

export function percentile(samples: number[], fraction: number): number {
  return samples.toSorted((a, b) => a - b)[Math.min(samples.length - 1, Math.floor(samples.length * fraction))];
}

export const median = (samples: number[]) => percentile(samples, 0.5);

/**
 * The median milliseconds that each contender takes. They take turns, so a noisy moment hits them all, and the first
 * round only warms up.
 */
export async function race<Name extends string>(
  contenders: Record<Name, () => unknown>,
  rounds = 7,
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => unknown>(contenders).map(([name, run]) => ({
    name,
    run,
    times: [] as number[],
  }));
  for (let round = 0; round <= rounds; round++) {
    for (const { run, times } of entries) {
      const started = performance.now();
      await run();
      if (round > 0) times.push(performance.now() - started);
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

/** Three significant digits, with thousands separated. */
export const figure = (value: number) => value.toLocaleString("en-US", { maximumSignificantDigits: 3 });

export interface Row {
  work: string;
  measured: string;
  /** The peer or baseline of the same run. */
  beside?: string;
  target?: string;
  met?: boolean;
}

let hasHeader = false;

/** Prints one row of a Markdown table. */
export function report({ work, measured, beside = "", target = "", met }: Row): void {
  if (!hasHeader) console.log("| Work | Tollgate | Beside | Target | Met |\n|---|---|---|---|---|");
  hasHeader = true;
  console.log(`| ${work} | ${measured} | ${beside} | ${target} | ${met === undefined ? "" : met ? "yes" : "no"} |`);
}
