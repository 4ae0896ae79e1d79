// `tollgate audit list` and `tollgate audit count`.
import {
  AUDIT_GROUPINGS,
  AUDIT_OUTCOMES,
  type AuditCounts,
  type AuditEntry,
  type AuditFilters,
  type CountQuery,
  FILTER_FIELDS,
} from "../../core/audit/mod.ts";
import { DAY_MS, type GovernanceDecision, HOUR_MS, type TEECReceipt } from "../../core/mod.ts";
import { visible } from "../../edge/console/visible.ts";
import { type Command, defineCommand, FORMAT_OPTION, type Option, UsageError } from "../command.ts";
import { reachWorkspace, WORKSPACE_OPTIONS } from "../reach-workspace.ts";

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: HOUR_MS, d: DAY_MS };
const TIME = "an ISO time, or an age such as 30m, 12h or 7d";

const flagOf = (filter: string): string => filter.replace("_", "-");

const FILTER_OPTIONS: Record<string, Option> = {
  ...Object.fromEntries(
    Object.entries(FILTER_FIELDS).map(([name, { schema }]) => [
      flagOf(name),
      { value: schema.type === "integer" ? "SEQ" : "TEXT", description: schema.description.replace(/\.$/, "") },
    ]),
  ),
  since: { value: "TIME", description: `From this time on: ${TIME}` },
  until: { value: "TIME", description: "Up to this time" },
};

function lengthMs(text: string): number {
  const [, count, unit] = text.match(/^(\d+)([smhd])$/) ?? [];
  return Number(count) * UNIT_MS[unit];
}

function timeOf(flag: string, text: string): number {
  const time = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text) : Date.now() - lengthMs(text);
  if (Number.isNaN(time)) throw new UsageError(`--${flag} takes ${TIME}.`);
  return Math.max(0, time);
}

function filtersOf(options: Record<string, unknown>): AuditFilters {
  return Object.fromEntries(
    Object.entries(FILTER_FIELDS).flatMap(([name, { schema, accepts, expected }]) => {
      const text = options[flagOf(name)] as string | undefined;
      if (text === undefined) return [];
      const isTime = name === "since" || name === "until";
      const value = isTime ? timeOf(name, text) : schema.type === "integer" ? Number(text || NaN) : text;
      if (!accepts(value)) throw new UsageError(`--${flagOf(name)} takes ${expected}.`);
      return [[name, value]];
    }),
  );
}

/** Names come from agents, so none of their characters may act on the terminal. */
function table(rows: unknown[][]): string {
  const cells = rows.map((row) => row.map((cell) => visible(String(cell ?? ""))));
  const widths = cells[0].map((_, at) => cells.reduce((width, row) => Math.max(width, row[at].length), 0));
  return cells.map((row) => row.map((cell, at) => cell.padEnd(widths[at])).join("  ").trimEnd()).join("\n");
}

function entryRow({ seq, kind, record }: AuditEntry): unknown[] {
  const { agent_name, session_id, tool_name, action, execution_outcome, reason_codes = [] } = record as Partial<
    GovernanceDecision & TEECReceipt
  >;
  const detail = record.by === undefined ? reason_codes.join(", ") : `by ${record.by}`;
  const time = new Date(record.timestamp_ms).toISOString();
  return [seq, time, kind, agent_name, session_id, tool_name, execution_outcome ?? action, detail];
}

function countRows({ total, groups }: AuditCounts, { by, every_ms }: CountQuery): unknown[][] {
  const all: AuditCounts["groups"] = [...groups, total];
  const outcomes = AUDIT_OUTCOMES.filter((outcome) => all.some(({ outcomes }) => outcomes[outcome]));
  const rows = all.map((group) => {
    const start = group.start_ms === undefined ? [] : new Date(group.start_ms).toISOString();
    const label = group === total ? "total" : [start, group.key ?? []].flat().join("  ");
    return [label, group.entries, ...outcomes.map((outcome) => group.outcomes[outcome] ?? 0), group.spend];
  });
  return [[[every_ms && "from", by].filter(Boolean).join(", "), "entries", ...outcomes, "spend"], ...rows];
}

function refuseOperands(operands: string[]): void {
  if (operands.length > 0) throw new UsageError("It takes only options.");
}

export const list: Command = defineCommand({
  usage: ["[FILTERS] [--limit N] [--order oldest] [OPTIONS]"],
  options: {
    ...FILTER_OPTIONS,
    limit: { value: "N", default: "50", description: "How many, up to 1000" },
    order: { value: "ORDER", default: "newest", choices: ["newest", "oldest"], description: "Which come first" },
    format: FORMAT_OPTION,
    ...WORKSPACE_OPTIONS,
  },
  async run(options, operands) {
    refuseOperands(operands);
    if (!/^([1-9]\d{0,2}|1000)$/.test(options.limit)) throw new UsageError("--limit takes a number from 1 to 1000.");
    const filters = filtersOf(options);
    const order = options.order as "newest" | "oldest";
    const { gate, place } = await reachWorkspace(options);
    const entries = await gate.audit({ ...filters, order, limit: Number(options.limit) });
    if (options.format === "json") return console.log(JSON.stringify(entries));
    if (entries.length > 0) console.log(table(entries.map(entryRow)));
    const { total } = await gate.auditCounts(filters);
    const cursor = `${order === "newest" ? "--before" : "--after"} ${entries.at(-1)?.seq}`;
    const more = total.entries > entries.length ? ` For the next, add ${cursor}.` : "";
    console.error(`${entries.length} of ${total.entries} matching entries in ${place}.${more}`);
  },
});

export const count: Command = defineCommand({
  usage: ["[FILTERS] [--by WHAT] [--every LENGTH] [OPTIONS]"],
  options: {
    ...FILTER_OPTIONS,
    by: { value: "WHAT", description: `Group by one of ${AUDIT_GROUPINGS.join(", ")}` },
    every: { value: "LENGTH", description: "Group by periods, such as 1h or 1d" },
    format: FORMAT_OPTION,
    ...WORKSPACE_OPTIONS,
  },
  async run(options, operands) {
    refuseOperands(operands);
    const by = AUDIT_GROUPINGS.find((each) => each === options.by);
    if (by !== options.by) throw new UsageError(`--by takes one of ${AUDIT_GROUPINGS.join(", ")}.`);
    const every_ms = options.every === undefined ? undefined : lengthMs(options.every);
    if (every_ms !== undefined && !every_ms) throw new UsageError("--every takes a length such as 15m, 1h or 1d.");
    const query = { ...filtersOf(options), by, every_ms };
    const counts = await (await reachWorkspace(options)).gate.auditCounts(query);
    console.log(options.format === "json" ? JSON.stringify(counts) : table(countRows(counts, query)));
    if (counts.truncated) console.error("There are more groups. These are the most recently active.");
  },
});
