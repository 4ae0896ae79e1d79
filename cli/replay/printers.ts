// The two forms of a replay's output. Listed calls are printed as they come, so that memory stays flat.
import type { Finding } from "../../core/mod.ts";
import { visible } from "../../edge/console/visible.ts";
import {
  type EntryTally,
  type Judgement,
  type Listed,
  OUTCOMES,
  type Summary,
  type Totals,
} from "../../policy-file/replay/mod.ts";
import { columns, counted, grouped } from "../wording.ts";

export interface Printer {
  call(listed: Listed): string;
  end(totals: Totals): string;
}

const OUTCOME_LABELS: Record<keyof EntryTally["outcomes"], string> = {
  allowed: "allowed",
  flagged: "result flagged",
  redacted: "result redacted",
  withheld: "result withheld",
  held: "held",
  denied: "denied",
  would_deny: "it would deny",
  would_hold: "it would hold",
};

const MAX_SOURCES = 3;

function sourceOf({ policy, policy_index, policy_id, path, detail, tainted_by, would }: Finding): string {
  return (policy_id ?? (policy_index === undefined ? policy : `policies[${policy_index}] ${policy}`)) +
    (would ? ` would ${would.toLowerCase()}` : "") + (path ? ` at ${path}` : "") +
    (tainted_by ? ` after ${tainted_by}` : "") + (detail ? `: ${detail}` : "");
}

function describe({ outcome, reason_codes, findings }: Judgement): string {
  if (outcome === "allowed" && findings.length === 0) return outcome;
  const sources = [...new Set(findings.map(sourceOf))];
  const shown = sources.slice(0, MAX_SOURCES).join(", ") + (sources.length > MAX_SOURCES ? ", …" : "");
  return visible(`${[OUTCOME_LABELS[outcome], ...reason_codes].join(", ")}${shown && ` (${shown})`}`);
}

function linesText(examples: number[], count: number): string {
  return `${count === 1 ? "line" : "lines"} ${examples.join(", ")}${count > examples.length ? ", …" : ""}`;
}

function entryRow({ outcomes, examples, ...entry }: EntryTally): [string, string] {
  const met = Object.keys(outcomes) as (keyof typeof outcomes)[];
  const counts = met.map((outcome) => `${grouped(outcomes[outcome]!)} ${OUTCOME_LABELS[outcome]}`).join(", ");
  const total = met.reduce((sum, outcome) => sum + outcomes[outcome]!, 0);
  return [visible(sourceOf(entry)), total === 0 ? "never objected" : `${counts} (${linesText(examples, total)})`];
}

function summaryText(summary: Summary): string {
  const { policy, mode, calls, turns, outcomes, reason_codes, examples, entries, total_cost } = summary;
  const width = grouped(calls).length;
  const number = (count: number) => grouped(count).padStart(width);
  const outcomeRows = OUTCOMES.filter((outcome) =>
    outcomes[outcome] > 0 || outcome === "allowed" || outcome === "denied"
  )
    .map((outcome): [string, string] => [number(outcomes[outcome]), OUTCOME_LABELS[outcome]]);
  const codeRows = Object.entries(reason_codes).map(([code, count]): [string, string] => [
    `${number(count)}  ${visible(code)}`,
    linesText(examples[code], count),
  ]);
  const events = counted(calls, "call") + (turns > 0 ? ` and ${counted(turns, "turn")}` : "");
  return [
    `${policy} (${mode}): ${events}, costing ${total_cost}\n${columns(outcomeRows)}`,
    ...codeRows.length > 0 ? [`By reason code:\n${columns(codeRows)}`] : [],
    ...entries.length > 0 ? [`By entry:\n${columns(entries.map(entryRow))}`] : [],
  ].join("\n\n");
}

export function textPrinter(policy: string, other = ""): Printer {
  let hasListed = false;
  return {
    call({ line, tool, against, ...judgement }) {
      hasListed = true;
      const heading = `line ${line}: ${visible(tool)}`;
      if (against === undefined) return `${heading}: ${describe(judgement)}\n`;
      return `${heading}\n${columns([[policy, describe(judgement)], [other, describe(against)]])}\n`;
    },
    end({ against, changed = 0, bad_lines, ...summary }) {
      const parts = [summaryText(summary)];
      if (against) parts.push(summaryText(against), `The decision changes for ${counted(changed, "call")}.`);
      if (bad_lines > 0) {
        parts.push(`${counted(bad_lines, "line")} could not be read. Each must be one whole JSON object.`);
      }
      return `${hasListed ? "\n" : ""}${parts.join("\n\n")}\n`;
    },
  };
}

/** One JSON object: the totals, and the listed calls under `key`, if there is one. */
export function jsonPrinter(key: string | undefined): Printer {
  let hasListed = false;
  return {
    call(listed) {
      const opening = hasListed ? "," : `{\n  "${key}": [`;
      hasListed = true;
      return `${opening}\n    ${JSON.stringify(listed)}`;
    },
    end(totals) {
      if (hasListed) return `\n  ],${JSON.stringify(totals, null, 2).slice(1)}\n`;
      return `${JSON.stringify({ ...key && { [key]: [] }, ...totals }, null, 2)}\n`;
    },
  };
}
