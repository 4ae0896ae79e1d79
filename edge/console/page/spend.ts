import type { GateState } from "../../../core/mod.ts";
import { byId, element, setText } from "./dom.ts";
import { formatAmount, formatTime } from "./format.ts";

/** A round number at or above `amount`, for the top of the axis. */
function roundUp(amount: number): number {
  const unit = 10 ** Math.floor(Math.log10(amount));
  return [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10].map((step) => step * unit).find((top) => top >= amount) ?? amount;
}

function describeBudget({ total_cost, budget_limit }: GateState): string {
  if (budget_limit === null) return "spent, with no budget set";
  const share = total_cost >= budget_limit ? "used up" : `${Math.floor(100 * total_cost / budget_limit)}% used`;
  return `of a budget of ${formatAmount(budget_limit)}, ${share}`;
}

function showLabels(id: string, labels: string[]): void {
  byId(id).replaceChildren(...labels.map((label) => element("span", {}, label)));
}

/** Draws the spend since the last reset, under the budget's line. */
export function showSpend(state: GateState): void {
  const { total_cost, budget_limit, spend_history } = state;
  const end = Math.max(Date.now(), spend_history.at(-1)?.[0] ?? 0);
  const start = Math.min(spend_history[0]?.[0] ?? end - 60_000, end - 1000);
  const top = roundUp(Math.max(total_cost, budget_limit ?? 0) || 1);
  const x = (time: number) => (100 * (time - start) / (end - start)).toFixed(2);
  const y = (amount: number) => (100 - 100 * amount / top).toFixed(2);
  // Spend moves in steps: a slope would invent spending during a quiet spell.
  const steps = spend_history.map(([time, amount]) => `H${x(time)}V${y(amount)}`).join("");
  const line = `M0 100${steps}H100V${y(total_cost)}`;

  byId("spend-line").setAttribute("d", line);
  byId("spend-area").setAttribute("d", `${line}V100Z`);
  byId("budget-line").hidden = budget_limit === null;
  byId("budget-line").style.top = `${y(budget_limit ?? 0)}%`;
  showLabels("chart-amounts", [top, top / 2, 0].map(formatAmount));
  showLabels("chart-times", [formatTime(start), formatTime((start + end) / 2), "now"]);
  setText(byId("spent"), formatAmount(total_cost));
  setText(byId("budget"), describeBudget(state));
  byId("spend").classList.toggle("exhausted", budget_limit !== null && total_cost >= budget_limit);
  byId("chart").ariaLabel = `Spend since ${formatTime(start)}: ${formatAmount(total_cost)} ${describeBudget(state)}`;
}
