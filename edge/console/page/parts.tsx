// The small pieces that several views share.
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { AuditOutcome, Tally } from "../../../core/audit/mod.ts";
import { formatCount } from "./format.ts";
import type { Loading } from "./load.ts";
import { href, type Params, place, refine } from "./place.ts";
import { workspace } from "./workspace.ts";

export const PAGE_ROWS = 100;

type Tone = "good" | "bad" | "warn" | "plain";

export const OUTCOMES: Record<AuditOutcome, [label: string, Tone]> = {
  allowed: ["Allowed", "good"],
  denied: ["Denied", "bad"],
  held: ["Held", "warn"],
  would_deny: ["Would deny", "warn"],
  would_hold: ["Would hold", "warn"],
  flagged: ["Flagged", "warn"],
  redacted: ["Redacted", "warn"],
  withheld: ["Withheld", "bad"],
  would_withhold: ["Would withhold", "warn"],
  executed: ["Ran", "plain"],
  blocked: ["Blocked", "plain"],
  error: ["Failed", "plain"],
  abandoned: ["Abandoned", "plain"],
};

export function Badge({ tone = "", children }: { tone?: Tone | ""; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

/** How many entries came to each outcome. */
export function Outcomes({ of }: { of?: Tally }): VNode {
  const counts = Object.entries(of?.outcomes ?? {}) as [AuditOutcome, number][];
  return (
    <span class="row">
      {counts.map(([outcome, count]) => (
        <Badge key={outcome} tone={OUTCOMES[outcome][1]}>{OUTCOMES[outcome][0]} {formatCount(count)}</Badge>
      ))}
    </span>
  );
}

export function Heading({ title, children }: { title: ComponentChildren; children?: ComponentChildren }): VNode {
  return (
    <div class="row heading">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}

/** Shows what has been loaded, and why the latest load failed if it did. */
export function Loaded<Value>(
  { from, children }: { from: Loading<Value>; children: (value: Value) => ComponentChildren },
): VNode {
  return (
    <div class="stack" aria-busy={from.isBusy}>
      {from.value === undefined ? !from.failure && <p class="muted">Loading…</p> : children(from.value)}
      {from.failure && <p role="alert" class="toast bad">{from.failure.message}</p>}
    </div>
  );
}

/** The first rows of a long list, and a button that shows more. */
export function useFirst<Row>(rows: Row[], step = PAGE_ROWS): [Row[], VNode | false] {
  const [most, setMost] = useState(step);
  const more = rows.length > most && (
    <button type="button" onClick={() => setMost(most + PAGE_ROWS)}>
      Show more
    </button>
  );
  return [rows.slice(0, most), more];
}

/** By value, each with its label first. */
type Options = Record<string, [label: string, ...unknown[]]>;

/** A filter that lives in the address. */
export function Choice(
  { label, name, options, usual = "" }: { label: string; name: string; options: Options; usual?: string },
): VNode {
  const value = place().params[name] ?? usual;
  // A link may name a value that is not on offer, such as several outcomes.
  const all: Options = value in options ? options : { ...options, [value]: [value] };

  return (
    <label>
      {label}
      <select value={value} onChange={({ currentTarget }) => refine({ [name]: currentTarget.value })}>
        {Object.entries(all).map(([value, [text]]) => <option key={value} value={value}>{text}</option>)}
      </select>
    </label>
  );
}

/** Narrows a list as the person types. */
export function Search({ label }: { label: string }): VNode {
  return (
    <label>
      {label}
      <input
        type="search"
        value={place().params.q ?? ""}
        onInput={({ currentTarget }) => refine({ q: currentTarget.value })}
      />
    </label>
  );
}

/** Those of `items` whose text holds what is in the search box. */
export function sought<Item>(items: Item[], textOf: (item: Item) => string): Item[] {
  const words = place().params.q?.trim().toLowerCase();
  return items.filter((item) => !words || textOf(item).toLowerCase().includes(words));
}

const PERIODS: Record<string, [label: string, hours?: number]> = {
  hour: ["Last hour", 1],
  day: ["Last 24 hours", 24],
  week: ["Last 7 days", 168],
  month: ["Last 30 days", 720],
  all: ["All time"],
};

export function PeriodChoice({ usual }: { usual: string }): VNode {
  return <Choice label="Period" name="period" options={PERIODS} usual={usual} />;
}

export function startOf(period: string): number | undefined {
  const hours = PERIODS[period]?.[1];
  return hours && Date.now() - hours * 3_600_000;
}

/**
 * Holds a view still. It reads the log only up to `before`, and the button moves that on to the newest entry.
 *
 * @param isLive Moves it on unasked.
 */
export function useSnapshot(isLive?: boolean): [before: number, button: VNode] {
  const { audit_seq } = workspace.state;
  const [seq, setSeq] = useState(audit_seq);
  // An empty log has nothing on show that could move.
  if (seq !== audit_seq && (isLive || seq === 0)) setSeq(audit_seq);
  const button = (
    <button
      type="button"
      class="refresh"
      aria-disabled={seq === audit_seq}
      onClick={() => setSeq(audit_seq)}
    >
      {seq === audit_seq ? "Up to date" : "Show latest"}
    </button>
  );
  return [seq + 1, button];
}

/** A link to the entries that meet some filters. */
export function ToActivity({ filters, children }: { filters: Params; children: ComponentChildren }): VNode {
  return <a href={href("activity", filters)}>{children}</a>;
}

export function ToSession({ name }: { name: string }): VNode {
  return <a href={href("sessions", { session: name })}>{name}</a>;
}
