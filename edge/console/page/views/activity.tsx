import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { AuditCounts, AuditFilters } from "../../../../core/audit/mod.ts";
import { describeReason } from "../../reasons.ts";
import { EntryRow } from "../entry.tsx";
import { formatCount } from "../format.ts";
import { useLog } from "../log.tsx";
import {
  Choice,
  Empty,
  Heading,
  Loaded,
  OUTCOMES,
  Outcomes,
  PAGE_ROWS,
  PeriodChoice,
  startOf,
  useFirst,
  useSnapshot,
} from "../parts.tsx";

import { href, place, refine } from "../place.ts";

const PEOPLE = "approval,freeze,forget,clear,key,policy,login,reset,prune";
/** What each choice of "Show" means, as kinds of entry. */
const KINDS: Record<string, [label: string, kinds?: string]> = {
  "": ["Decisions and actions", `decision,${PEOPLE}`],
  decisions: ["Decisions", "decision"],
  people: ["People’s actions", PEOPLE],
  receipts: ["Receipts", "receipt"],
  all: ["Everything"],
};
const TEXTS = {
  agent: "Agent",
  user: "User",
  session: "Session",
  tool: "Tool",
  server: "Server",
  reason: "Reason code",
  entry: "Policy entry",
};
const TIMES = { from: "From", to: "Until" };

function filtersOf(): AuditFilters {
  const { params } = place();
  const { show = "", period = "all", outcome, from, to } = params;
  const isOfReceipts = OUTCOMES[outcome as keyof typeof OUTCOMES]?.[1] === "plain";
  return {
    ...Object.fromEntries(Object.keys(TEXTS).map((name) => [name, params[name]])),
    kind: isOfReceipts && !show ? "receipt" : KINDS[show]?.[1],
    outcome,
    since: Math.max(startOf(period) ?? 0, from ? Date.parse(from) : 0) || undefined,
    until: to && Date.parse(to),
  } as AuditFilters;
}

/** A time as a `datetime-local` input takes it. The address has it in UTC, so that a link means the same anywhere. */
function localTime(utc = ""): string {
  const time = new Date(utc);
  return new Date(+time - time.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16) ?? "";
}

/** Takes effect on Enter or on leaving it, since half a name matches nothing. */
function Field({ name, label }: { name: string; label: string }): VNode {
  const isTime = name in TIMES;
  const value = place().params[name];
  return (
    <label>
      {label}
      <input
        type={(isTime ? "datetime-local" : "search") as "search"}
        defaultValue={isTime ? localTime(value) : value}
        onChange={({ currentTarget: { value } }) => refine({ [name]: isTime ? new Date(value).toJSON() : value })}
        onInput={({ currentTarget: { value } }) => value || refine({ [name]: "" })}
      />
    </label>
  );
}

function Reasons({ counts }: { counts: AuditCounts }): VNode {
  const objections = counts.groups.filter(({ key }) => !/^(POLICY_ALLOW|PRE_APPROVED|OBSERVE_PASS)/.test(key!));
  const [groups, more] = useFirst(objections, 8);
  return (
    <section class="card stack reasons" aria-label="By reason">
      <h3>By reason</h3>
      {groups.map(({ key, entries }) => (
        <a key={key} href={href("activity", { ...place().params, before: "", reason: key })}>
          <span>{describeReason(key!)}</span>
          <b>{formatCount(entries)}</b>
          <code class="muted">{key}</code>
          <span class="bar" style={{ width: `${100 * entries / groups[0].entries}%` }} />
        </a>
      ))}
      {groups.length === 0 && <p class="muted">No objections.</p>}
      {more}
    </section>
  );
}

export function Activity(): VNode {
  const { workspace: _, follow, ...chosen } = place().params;
  const [before, refresh] = useSnapshot(!!follow);
  const { log, pages, answerTo } = useLog(filtersOf, before, PAGE_ROWS);
  const chosenCount = Object.keys(chosen).length;
  const [isUnfolded, unfold] = useState(false);
  return (
    <>
      <Heading title="Activity">
        <button type="button" class="narrow" aria-expanded={isUnfolded} onClick={() => unfold(!isUnfolded)}>
          Filters {chosenCount || ""}
        </button>
        <label class="check">
          <input type="checkbox" checked={!!follow} onChange={() => refine({ follow: follow ? "" : "1" })} />
          Follow
        </label>
        {refresh}
      </Heading>
      <div key={history.state} class={`card filters ${isUnfolded ? "" : "wide"}`}>
        {Object.entries({ ...TEXTS, ...TIMES }).map(([name, label]) => <Field key={name} name={name} label={label} />)}
        <PeriodChoice usual="all" />
        <Choice label="Outcome" name="outcome" options={{ "": ["Any"], ...OUTCOMES }} />
        <Choice label="Show" name="show" options={KINDS} />
      </div>
      <Loaded from={log}>
        {([entries, counts]) => (
          <div class="activity">
            <section class="card stack" aria-label="Entries">
              <div class="row">
                <h3>{formatCount(counts.total.entries)} {counts.total.entries === 1 ? "match" : "matches"}</h3>
                <Outcomes of={counts.total} />
                {chosenCount > 0 && <a href={href("activity")}>Clear filters</a>}
              </div>
              <ul>{entries.map((entry) => <EntryRow key={entry.seq} entry={entry} answer={answerTo(entry)} />)}</ul>
              {entries.length === 0 && (
                <Empty>{chosenCount > 0 ? "Nothing matches. Filters are exact." : "Decisions appear here."}</Empty>
              )}
              {pages}
            </section>
            <Reasons counts={counts} />
          </div>
        )}
      </Loaded>
    </>
  );
}
