// Agents, users or sessions, with what each did in a period.
import type { VNode } from "preact";

import type { AuditOutcome, Tally } from "../../../../core/audit/mod.ts";
import type { KeyGrant } from "../../../client.ts";
import { ask, countLog } from "../api.ts";
import { formatAmount, formatCount } from "../format.ts";
import { useLoad } from "../load.ts";
import {
  Empty,
  Heading,
  Loaded,
  PeriodChoice,
  Search,
  sought,
  startOf,
  ToActivity,
  ToSession,
  useFirst,
  useSnapshot,
} from "../parts.tsx";

import { place, refine } from "../place.ts";
import { workspace } from "../workspace.ts";

type Grouping = "agent" | "user" | "session";
type Row = { key: string } & Pick<Tally, "spend" | "outcomes">;

const BY_NAME = new Intl.Collator(undefined, { numeric: true });
const TITLES = { agent: "Agents", user: "Users", session: "Sessions" };
const COLUMNS: Record<string, [label: string, outcomes: AuditOutcome[]]> = {
  calls: ["Calls", ["allowed", "denied", "held", "would_deny", "would_hold"]],
  denied: ["Denied", ["denied"]],
  held: ["Held", ["held"]],
  would: ["Would stop", ["would_deny", "would_hold"]],
  spend: ["Spend", []],
};

const figureOf = (row: Row, column: string): number =>
  column === "spend" ? row.spend : COLUMNS[column][1].reduce((sum, each) => sum + (row.outcomes[each] ?? 0), 0);

function useFreeze(): (agent: string, frozen: boolean, warning?: string) => Promise<boolean> {
  const { act } = workspace;
  return (agent, frozen, warning) =>
    act({
      attempt: `${frozen ? "freeze" : "unfreeze"} ${agent}`,
      done: `${agent} is ${frozen ? "frozen" : "active"}.`,
      request: ["freeze", "POST", { agent, frozen }],
      leaves: ["freeze", { agent_name: agent, frozen }],
      warning,
    });
}

/** It moves only once the change is in force. */
function FreezeSwitch({ agent }: { agent: string }): VNode {
  const { state, may } = workspace;
  const freeze = useFreeze();
  const isFrozen = state.frozen_agents.includes(agent);
  if (!may("operate")) return <b class="bad">{isFrozen && "Frozen"}</b>;
  return (
    <button
      type="button"
      role="switch"
      aria-checked={isFrozen}
      aria-label={`Freeze ${agent}`}
      // The second click of a double click would undo the first.
      onClick={({ detail }) => detail > 1 || freeze(agent, !isFrozen)}
    />
  );
}

/** For a name that matches no agent, which is more often a slip than an agent yet to come. */
function FreezeUnseen({ agent }: { agent: string }): VNode {
  const freeze = useFreeze();
  const warning = "Names are exact, so this stops no agent that has been seen here.";
  return workspace.state.frozen_agents.includes(agent)
    ? <FreezeSwitch agent={agent} />
    : <button type="button" onClick={() => freeze(agent, true, warning)}>Freeze it anyway…</button>;
}

function Table({ by, rows, period }: { by: Grouping; rows: Row[]; period: string }): VNode {
  const { sort = "denied", q = "" } = place().params;
  const { may } = workspace;

  // Ties keep the log's order, in which the busiest come first.
  const sorted = sought(rows, ({ key }) => key).sort((a, b) =>
    Object.hasOwn(COLUMNS, sort) ? figureOf(b, sort) - figureOf(a, sort) : BY_NAME.compare(a.key, b.key)
  );
  const [shown, more] = useFirst(sorted);
  const columns = Object.keys(COLUMNS).filter((name) => name !== "would" || rows.some((row) => figureOf(row, name)));
  const header = (name: string, label: string) => (
    <th key={name} aria-sort={sort !== name ? undefined : name === "name" ? "ascending" : "descending"}>
      <button
        type="button"
        onClick={() =>
          refine({ sort: name })}
      >
        {label}
      </button>
    </th>
  );
  const cell = (row: Row, name: string) => {
    const figure = figureOf(row, name);
    if (name === "spend") return formatAmount(figure);
    const filters = { [by]: row.key, period, outcome: String(COLUMNS[name][1]) };
    return figure ? <ToActivity filters={filters}>{formatCount(figure)}</ToActivity> : <span class="muted">0</span>;
  };
  const typed = q.trim();
  const unseen = by === "agent" && typed && !rows.some(({ key }) => key === typed) && (
    <Empty>No agent named “{typed}” has been seen. {may("operate") && <FreezeUnseen agent={typed} />}</Empty>
  );
  if (shown.length === 0) return unseen || <Empty>No {by} found.</Empty>;
  return (
    <>
      <table>
        <thead>
          <tr>
            {header("name", `Name (${formatCount(sorted.length)})`)}
            {columns.map((name) => header(name, COLUMNS[name][0]))}
            {by === "agent" && <th>Frozen</th>}
          </tr>
        </thead>
        <tbody>
          {shown.map((row) => (
            <tr key={row.key}>
              <th scope="row">
                {by === "session"
                  ? <ToSession name={row.key} />
                  : <ToActivity filters={{ [by]: row.key }}>{row.key}</ToActivity>}
              </th>
              {columns.map((name) => <td key={name} data-label={COLUMNS[name][0]}>{cell(row, name)}</td>)}
              {by === "agent" && (
                <td class="switch">
                  <FreezeSwitch agent={row.key} />
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
      {more}
      {unseen}
    </>
  );
}

export function Callers({ by }: { by: Grouping }): VNode {
  const { period = "day" } = place().params;
  const { state, may } = workspace;
  const [before, refresh] = useSnapshot();
  const callers = useLoad(
    async () => {
      const since = startOf(period);
      const isAgents = by === "agent";
      // An agent that was quiet in the period, or has only been given a key, can still be frozen.
      const [{ groups, truncated }, ever, grants] = await Promise.all([
        countLog({ by, since, before }),
        isAgents && since ? countLog({ by, until: since }) : undefined,
        isAgents && may("administer") ? ask<{ keys: KeyGrant[] }>("keys") : undefined,
      ]);
      const rows = new Map(groups.map((group) => [group.key, group as Row]));
      const quiet = [ever?.groups.map(({ key }) => key), grants?.keys.map((each) => each.agent_name)];
      for (const key of isAgents ? [...quiet, state.frozen_agents].flat() : []) {
        if (key && !rows.has(key)) rows.set(key, { key, spend: 0, outcomes: {} });
      }
      return { rows: [...rows.values()], truncated, period };
    },
    period,
    before,
  );
  return (
    <>
      <Heading title={TITLES[by]}>
        <Search label="Search" />
        <PeriodChoice usual="day" />
        {refresh}
      </Heading>
      <Loaded from={callers}>
        {({ truncated, ...table }) => (
          <div class="card stack">
            {truncated && <p class="warn">Only the most recently active are listed.</p>}
            <Table by={by} {...table} />
          </div>
        )}
      </Loaded>
    </>
  );
}
