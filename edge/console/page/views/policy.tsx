import type { VNode } from "preact";

import { entryKey, type Tally } from "../../../../core/audit/mod.ts";
import type { PolicyChange, PolicyInForce, PolicyUpdate } from "../../../client.ts";
import { ask, countLog } from "../api.ts";
import { formatCount, formatTime } from "../format.ts";
import { useLoad } from "../load.ts";
import { Badge, Empty, Heading, Loaded, Outcomes, PeriodChoice, startOf, ToActivity, useSnapshot } from "../parts.tsx";
import { place } from "../place.ts";
import { Value } from "../value.tsx";
import { workspace } from "../workspace.ts";

function Entry({ name, settings, fired }: { name: string; settings?: object; fired?: Tally }): VNode {
  const { type, mode } = (settings ?? {}) as { type?: string; mode?: string };
  const filters = { entry: name, period: place().params.period ?? "day" };
  return (
    <li class="item">
      {settings
        ? (
          <details>
            <summary>
              <code>{name}</code> {mode && <Badge>{mode}</Badge>}{" "}
              <span class="muted">{name.includes("#") || type}</span>
            </summary>
            <Value of={settings} />
          </details>
        )
        : <code>{name}</code>}
      <span class="row">
        <Outcomes of={fired} />
        {fired
          ? <ToActivity filters={filters}>{formatCount(fired.entries)} in all</ToActivity>
          : <span class="muted">Did not fire</span>}
      </span>
    </li>
  );
}

function Entries({ policy, counts }: { policy: PolicyInForce; counts: Map<string, Tally> }): VNode {
  const { policies = [], tests: _, ...settings } = policy.document;
  const { budget_limit } = settings;
  const entries = new Map<string, object>(budget_limit === undefined ? [] : [["budget_limit", { budget_limit }]]);
  policies.forEach((entry, policy_index) =>
    entries.set(entryKey({ policy: entry.type, policy_id: entry.id, policy_index }), entry)
  );
  const others = [...counts.keys()].filter((name) => !entries.has(name));
  return (
    <section class="card stack" aria-label="Entries">
      <h3>Entries in force</h3>
      <ul>
        {Array.from(
          entries,
          ([name, entry]) => <Entry key={name} name={name} settings={entry} fired={counts.get(name)} />,
        )}
      </ul>
      {entries.size === 0 && <Empty>The policy has no entries.</Empty>}
      {others.length > 0 && <h3>The gate’s own checks, and earlier entries</h3>}
      <ul>{others.map((name) => <Entry key={name} name={name} fired={counts.get(name)} />)}</ul>
      <details>
        <summary>Other settings</summary>
        <Value of={settings} />
      </details>
    </section>
  );
}

function Differences({ difference }: PolicyUpdate): VNode {
  return (
    <>
      <p>From the next call on:</p>
      {difference.map(({ where, change, before, after }, index) => (
        <div key={index}>
          <code>{where}</code> is {change}
          {change !== "moved" && <Value of={change === "changed" ? { from: before, to: after } : before ?? after} />}
        </div>
      ))}
    </>
  );
}

function Preview({ version }: { version: number }): VNode {
  const update = useLoad(() => ask<PolicyUpdate>("policy/rollback", "POST", { version, dry_run: true }));
  return <Loaded from={update}>{(value) => <Differences {...value} />}</Loaded>;
}

function History(): VNode {
  const { state: { policy_digest: inForce }, may, act } = workspace;
  const history = useLoad(() => ask<{ changes: PolicyChange[] }>("policy/history"), inForce);
  const rollBack = ({ version, policy_digest }: PolicyChange) =>
    act({
      attempt: `roll back to version ${version}`,
      done: `The policy of version ${version} is in force.`,
      request: ["policy/rollback", "POST", { version }],
      leaves: ["policy", { policy_digest }],
      warning: <Preview version={version} />,
    });
  return (
    <Loaded from={history}>
      {({ changes }) => (
        <section class="card stack" aria-label="History">
          <h3>History</h3>

          <ul>
            {changes.map((change) => (
              <li key={change.version} class="item">
                <div>
                  <b>Version {change.version}</b> <code>{change.policy_digest.slice(0, 12)}</code>
                  <p class="muted">
                    {formatTime(change.timestamp_ms)}, {change.change.replace("_", " ")}
                    {change.by && ` by ${change.by}`}
                    {change.hidden && ", behind a pushed policy"}
                  </p>
                </div>
                {change.policy_digest === inForce
                  ? <Badge tone="good">In force</Badge>
                  : may("deploy") && <button type="button" onClick={() => rollBack(change)}>Roll back…</button>}
              </li>
            ))}
          </ul>
        </section>
      )}
    </Loaded>
  );
}

export function Policy(): VNode {
  const { period = "day" } = place().params;
  const { policy_digest } = workspace.state;
  const [before, refresh] = useSnapshot();
  const loaded = useLoad(
    async () => {
      const counting = countLog({ by: "entry", since: startOf(period), before });
      const [policy, { groups }] = await Promise.all([ask<PolicyInForce>("policy"), counting]);
      return { policy, counts: new Map(groups.map((group) => [group.key!, group])) };
    },
    period,
    before,
    policy_digest,
  );
  return (
    <>
      <Heading
        title={
          <>
            Policy <code class="muted">{policy_digest.slice(0, 12)}</code>
          </>
        }
      >
        <PeriodChoice usual="day" />
        {refresh}
      </Heading>
      <div class="policy">
        <Loaded from={loaded}>{(value) => <Entries {...value} />}</Loaded>
        <History />
      </div>
    </>
  );
}
