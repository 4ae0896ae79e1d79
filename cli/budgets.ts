import type { BudgetState } from "../core/mod.ts";
import { visible } from "../edge/console/visible.ts";
import { defineCommand, FORMAT_OPTION, UsageError } from "./command.ts";
import { reachWorkspace, WORKSPACE_OPTIONS } from "./reach-workspace.ts";
import { columns, isoSeconds } from "./wording.ts";

function describeBudget({ policy, policy_id, policy_index, per, limit, renews_ms, counts }: BudgetState): string {
  const name = policy_id ?? (policy_index === undefined ? policy : `policies[${policy_index}] ${policy}`);
  const heading = `${name}: ${limit} for each ${per}${renews_ms === null ? "" : `, until ${isoSeconds(renews_ms)}`}`;
  const rows = counts.map(({ owner, spent, left }): [string, string] => [
    per === "workspace" ? per : visible(JSON.stringify(owner)),
    `${spent} spent, ${left} left`,
  ]);
  return `${heading}\n${rows.length > 0 ? columns(rows) : "  Nothing is spent."}`;
}

export default defineCommand({
  usage: ["[OPTIONS]"],
  options: { format: FORMAT_OPTION, ...WORKSPACE_OPTIONS },
  async run({ format, ...address }, operands): Promise<void> {
    if (operands.length > 0) throw new UsageError("budgets takes only options.");
    const { gate, place } = await reachWorkspace(address);
    const budgets = await gate.budgets();
    const text = budgets.map(describeBudget).join("\n\n") || `The policy served in ${place} has no budget.`;
    console.log(format === "json" ? JSON.stringify(budgets) : text);
  },
});
