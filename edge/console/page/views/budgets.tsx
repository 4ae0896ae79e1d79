import type { VNode } from "preact";
import { entryKey } from "../../../../core/audit/mod.ts";
import type { BudgetState } from "../../../../core/mod.ts";
import { ask } from "../api.ts";
import { budgetName } from "../entry.tsx";
import { formatAmount, formatTime, formatWait } from "../format.ts";
import { useKept, useLoad } from "../load.ts";
import { Empty, Heading, Loaded, ToActivity, ToSession, useFirst } from "../parts.tsx";
import { SpendChart } from "../spend-chart.tsx";
import { workspace } from "../workspace.ts";

function Budget({ budget }: { budget: BudgetState }): VNode {
  const { per, limit, renews_ms } = budget;
  const [counts, more] = useFirst(useKept(budget.counts, ({ owner }) => owner), 10);
  return (
    <section class="card stack" aria-label={entryKey(budget)}>
      <h3>{budgetName(budget)}</h3>
      <p class="muted">
        {formatAmount(limit)} for {per === "workspace" ? "the" : "each"} {per}.{" "}
        {renews_ms ? `Renews in ${formatWait(renews_ms)}, ${formatTime(renews_ms)}.` : "Renews only with a reset."}{" "}
        <ToActivity filters={{ entry: entryKey(budget) }}>See what it stopped</ToActivity>
      </p>
      {counts.map(({ item: { owner, ...count }, isGone }) => {
        const { spent, left } = isGone ? { spent: 0, left: limit } : count;
        return (
          <div key={owner} class={`meter ${left === 0 ? "bad" : left < limit / 5 ? "warn" : "good"}`}>
            {per === "session"
              ? <ToSession name={owner} />
              : per !== "workspace" && <ToActivity filters={{ [per]: owner }}>{owner || "(none named)"}</ToActivity>}
            <span>
              <b>{formatAmount(left)} left</b>{" "}
              <span class="muted">· {formatAmount(spent)} of {formatAmount(limit)}</span>
            </span>
            <span class="track">
              <span class="bar" style={{ width: `${left === 0 ? 100 : 100 * spent / limit}%` }} />
            </span>
          </div>
        );
      })}
      {counts.length === 0 && <p>Nothing is spent.</p>}
      {more}
    </section>
  );
}

export function Budgets(): VNode {
  const { state, may, act } = workspace;
  // A budget renews by the clock, which leaves no entry.
  const minute = Math.floor(Date.now() / 60_000);
  const loaded = useLoad(() => ask<{ budgets: BudgetState[] }>("budgets"), state.audit_seq, minute);
  const reset = () =>
    act({
      attempt: "reset spend",
      done: "Spend is reset.",
      request: ["reset", "POST", { only: ["spend"] }],
      leaves: ["reset", {}],
      warning:
        "Every budget starts again from nothing, for every agent, user and session. Freezes, holds and taint stay.",
    });
  return (
    <>
      <Heading title="Budgets">
        <span class="muted">{formatAmount(state.total_cost)} spent since the last reset</span>
        {may("operate") && <button type="button" onClick={reset}>Reset spend…</button>}
      </Heading>
      <Loaded from={loaded}>
        {({ budgets }) => (
          <div class="tiles">
            {budgets.map((budget) => <Budget key={entryKey(budget)} budget={budget} />)}
            {budgets.length === 0 && <Empty>The policy sets no budget.</Empty>}
          </div>
        )}
      </Loaded>
      <SpendChart {...state} />
    </>
  );
}
