import type { VNode } from "preact";
import type { GateState } from "../../../core/mod.ts";
import { formatAmount, formatTime } from "./format.ts";

/** The workspace's spend since its last reset. */
export function SpendChart({ spend_history: samples, total_cost }: GateState): VNode | null {
  if (samples.length === 0 || total_cost === 0) return null;
  const [[start]] = samples;
  const span_ms = Math.max(Date.now(), samples.at(-1)![0], start + 1000) - start;
  // Spend moves in steps: a slope would invent spending during a quiet spell.
  const steps = samples.map(([time, spent]) => `H${100 * (time - start) / span_ms}V${100 - 100 * spent / total_cost}`);
  const summary = `${formatAmount(total_cost)} spent since ${formatTime(start)}`;
  return (
    <section class="card stack">
      <h3>Spend over time</h3>
      <svg class="chart" role="img" aria-label={summary} viewBox="0 0 100 100" preserveAspectRatio="none">
        <path d={`M0 100${steps.join("")}H100V100Z`} />
      </svg>
      <p class="muted">{summary}</p>
    </section>
  );
}
