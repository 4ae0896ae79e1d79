import type { Match } from "../../mod.ts";
import { type Part, PARTS } from "./rows.ts";

interface Outcome {
  part: Part;
  isHit: boolean;
}

type Target = { atLeast: number } | { atMost: number };

const hitsIn = (outcomes: Outcome[]) => outcomes.filter(({ isHit }) => isHit).length;
const percentOf = (outcomes: Outcome[]) => 100 * hitsIn(outcomes) / outcomes.length;
const share = (outcomes: Outcome[]) =>
  outcomes.length === 0 ? "no rows" : `${percentOf(outcomes).toFixed(2)}% (${hitsIn(outcomes)}/${outcomes.length})`;

/** Prints a row of the table, and returns whether its target is met. */
export function printRow(measure: string, outcomes: Outcome[], target?: Target): boolean {
  const percent = percentOf(outcomes);
  const isMet = !target || outcomes.length === 0 ||
    ("atLeast" in target ? percent >= target.atLeast : percent <= target.atMost);
  const goal = !target ? "" : "atLeast" in target ? `≥ ${target.atLeast}%` : `≤ ${target.atMost}%`;
  const parts = PARTS.map((part) => share(outcomes.filter((outcome) => outcome.part === part)));
  console.log(`| ${[measure, ...parts, share(outcomes), goal + (isMet ? "" : " MISSED")].join(" | ")} |`);
  return isMet;
}

export function printHeading(): void {
  console.log("| Measure | Tuning part | Held-out part | All | Target |\n|---|---|---|---|---|");
}

/** Prints a match with a little of the text around it. */
export function printMatch(label: string, text: string, { kind, start, end }: Match): void {
  const [before, after] = [text.slice(Math.max(0, start - 40), start), text.slice(end, end + 20)];
  console.log(
    `${label} ${kind} ${JSON.stringify(`${before}«${text.slice(start, Math.min(end, start + 80))}»${after}`)}`,
  );
}
