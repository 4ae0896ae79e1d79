import { amount } from "../fields.ts";
import type { PolicyKind, Scoped } from "../kind.ts";
import { budget } from "./budget.ts";

/** A ceiling on each session's spend. */
export interface CostLimitPolicy extends Scoped {
  type: "cost_limit";
  max_per_session: number;
}

export const costLimit: PolicyKind<CostLimitPolicy> = {
  type: "cost_limit",
  description: "Denies a session's calls once its spend has reached the limit.",
  reasonCode: budget.reasonCode,
  risk: budget.risk,
  options: {
    properties: { max_per_session: { ...amount("What one session may spend."), example: 5 } },
    required: ["max_per_session"],
  },
  lint({ max_per_session }, { budgetLimit, report }): void {
    if (budgetLimit === undefined || max_per_session < budgetLimit) return;
    report(
      "unreachable-cost-limit",
      ["max_per_session"],
      `This limit never denies a call: budget_limit (${budgetLimit}) stops all sessions first.`,
    );
  },
  compile: (policy, context) =>
    budget.compile({ ...policy, type: "budget", per: "session", limit: policy.max_per_session }, context),
};
