import { BUDGET_EXCEEDED } from "../../ledger/verdicts.ts";
import { toUnits } from "../../money.ts";
import { amount } from "../fields.ts";
import type { PolicyKind, Scoped } from "../kind.ts";

/** A ceiling on each session's spend. */
export interface CostLimitPolicy extends Scoped {
  type: "cost_limit";
  max_per_session: number;
}

export const costLimit: PolicyKind<CostLimitPolicy> = {
  type: "cost_limit",
  description: "Denies a session's calls once its spend has reached the limit.",
  reasonCode: BUDGET_EXCEEDED.reason_codes[0],
  risk: BUDGET_EXCEEDED.risk_score,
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
  compile: ({ max_per_session }, { verdict }) => ({
    beforeTool: () => ({ kind: "budget", limit: toUnits(max_per_session), verdict }),
  }),
};
