import { type BudgetStep, type Per, type Step, TOTAL_SPEND } from "../../ledger/steps.ts";
import { NEVER } from "../../ledger/tables.ts";
import { toUnits } from "../../money.ts";
import { CALL_VARIABLES } from "../entry.ts";
import { compileExpression, expressionField } from "../expression/mod.ts";
import { amount, perField, toolGlobs } from "../fields.ts";
import { GlobSet } from "../glob.ts";
import type { Check, PolicyKind, Scoped } from "../kind.ts";
import { calendar, LONGEST_PERIOD_MS, type PeriodName } from "../periods.ts";
import { isAmount } from "../prices.ts";
import { timeZoneField } from "../time-zone.ts";

/** A ceiling on what is spent, or on the sum of an argument. */
export interface BudgetPolicy extends Scoped {
  type: "budget";
  limit: number;
  /** Tool globs. Without it, every call and every charge counts. */
  tools?: readonly string[];
  /** An expression for what a call counts. Defaults to the call's cost. */
  amount?: string;
  /** Whose calls are counted together. Defaults to `workspace`. */
  per?: Per;
  /** When it renews, by the calendar. Without it, never. */
  period?: PeriodName;
  /** Defaults to `UTC`. */
  time_zone?: string;
}

export const budget: PolicyKind<BudgetPolicy> = {
  type: "budget",
  description:
    "Denies calls once what they and the model's tokens have cost, or the sum of an amount, reaches a limit.",
  reasonCode: "BUDGET_EXCEEDED",
  risk: 70,
  options: {
    properties: {
      limit: { ...amount("What may be spent."), example: 20 },
      tools: toolGlobs("The tools to count. Without it, every call and every charge counts."),
      amount: expressionField(
        "What a call counts, in place of its cost. A call that does not fit is denied, as is a negative amount.",
        { gives: "number", sees: CALL_VARIABLES },
      ),
      per: perField("budget"),
      period: {
        type: "string",
        description: "When the budget renews. Without it, never.",
        choices: { hour: "On the hour.", day: "At midnight.", week: "On Monday.", month: "On the first." },
      },
      time_zone: timeZoneField("Whose calendar the period follows."),
    },
    required: ["limit"],
  },
  lint({ tools = [] }, { requireRunnable }): void {
    tools.forEach((glob, index) => requireRunnable(glob, ["tools", index]));
  },
  compile(policy, { counter: counterOf, source, verdict }) {
    const { tools, amount, per = "workspace", period, time_zone = "UTC", agents, servers, when, unless } = policy;
    const counter = counterOf({
      unit: amount === undefined ? "cost" : "amount",
      per,
      tools,
      limit: toUnits(policy.limit),
      lasts_ms: period ? LONGEST_PERIOD_MS[period] : NEVER,
    }, [amount ?? null, period ? [period, time_zone.toLowerCase()] : null]);
    // The workspace counts all that it spends anyway, from its last reset.
    if (per === "workspace" && !(tools ?? amount ?? period ?? agents ?? servers ?? when ?? unless)) {
      counter.key = TOTAL_SPEND;
    }
    const periodAt = period && calendar(period, time_zone);
    const lasting: BudgetStep = { kind: "budget", counter, verdict };
    const budgetAt = (now: number): BudgetStep => periodAt ? { ...lasting, period: periodAt(now) } : lasting;
    const amountOf = amount === undefined ? undefined : compileExpression(amount);
    const detail = "The amount is negative, or is not a number";
    const noAmount: Step = { kind: "deny", verdict: { ...verdict, findings: [{ ...source, detail }] } };
    const check: Check = (call) => {
      if (amountOf === undefined) return budgetAt(call.now);
      const value = amountOf(call);
      if (!isAmount(value)) return noAmount;
      // However small, an amount counts for something.
      return { ...budgetAt(call.now), amount: { units: Math.max(toUnits(value), Math.sign(value)), exact: true } };
    };
    const globs = tools && new GlobSet(tools);
    return {
      keepsSessions: per === "session",
      budgetAt,
      countsCharges: !tools && !amountOf,
      beforeTool: (tool) => globs?.matches(tool) === false ? undefined : periodAt || amountOf ? check : lasting,
    };
  },
};
