// The two forms of a replay's output. Listed calls are printed as they come, so that memory stays flat.
import type { Finding } from "../../core/mod.ts";
import { visible } from "../../edge/console/visible.ts";
import { columns } from "../command.ts";
import { counted, grouped } from "../wording.ts";
import { type Judgement, OUTCOMES, type Summary } from "./simulation.ts";

/** A call worth listing, with what the other policy made of it if there is one. */
export interface Listed extends Judgement {
  line: number;
  tool: string;
  against?: Judgement;
}

export interface Totals extends Summary {
  bad_lines: number;
  against?: Summary;
  /** How many calls the two policies decide differently. */
  changed?: number;
}

export interface Printer {
  call(listed: Listed): string;
  end(totals: Totals): string;
}

const OUTCOME_LABELS: Record<Judgement["outcome"], string> = {
  allowed: "allowed",
  flagged: "result flagged",
  redacted: "result redacted",
  withheld: "result withheld",
  held: "held",
  denied: "denied",
};

const MAX_SOURCES = 3;

function sourceOf({ policy, policy_index, path, detail, tainted_by }: Finding): string {
  return (policy_index === undefined ? policy : `policies[${policy_index}] ${policy}`) + (path ? ` at ${path}` : "") +
    (tainted_by ? ` after ${tainted_by}` : "") + (detail ? `: ${detail}` : "");
}

function describe({ outcome, reason_codes, findings }: Judgement): string {
  if (outcome === "allowed") return outcome;
  const sources = [...new Set(findings.map(sourceOf))];
  const shown = sources.slice(0, MAX_SOURCES).join(", ") + (sources.length > MAX_SOURCES ? ", …" : "");
  return visible(`${OUTCOME_LABELS[outcome]}, ${reason_codes.join(", ")}${shown && ` (${shown})`}`);
}

function summaryText({ policy, mode, calls, turns, outcomes, reason_codes, examples, total_cost }: Summary): string {
  const width = grouped(calls).length;
  const number = (count: number) => grouped(count).padStart(width);
  const outcomeRows = OUTCOMES.filter((outcome) =>
    outcomes[outcome] > 0 || outcome === "allowed" || outcome === "denied"
  )
    .map((outcome): [string, string] => [number(outcomes[outcome]), OUTCOME_LABELS[outcome]]);
  const codeRows = Object.entries(reason_codes).map(([code, count]): [string, string] => [
    `${number(count)}  ${visible(code)}`,
    `${count === 1 ? "line" : "lines"} ${examples[code].join(", ")}${count > examples[code].length ? ", …" : ""}`,
  ]);
  const events = counted(calls, "call") + (turns > 0 ? ` and ${counted(turns, "turn")}` : "");
  return [
    `${policy} (${mode}): ${events}, costing ${total_cost}\n${columns(outcomeRows)}`,
    ...codeRows.length > 0 ? [`By reason code:\n${columns(codeRows)}`] : [],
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
