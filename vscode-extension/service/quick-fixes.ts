import type { CodeAction, Range } from "vscode-languageserver";
import type { Diagnostic } from "../../core/policy/mod.ts";
import type { Problem } from "../../policy-file/problem.ts";
import { follow } from "../../policy-file/source.ts";
import { toDiagnostic } from "./diagnostics.ts";
import { type Edit, editFor } from "./edits.ts";
import { type OpenFile, rangeOf } from "./open-file.ts";
import { writeValue } from "./write-value.ts";

const MAX_TITLE = 80;

function titleOf({ code, path, fix }: Diagnostic): string {
  switch (fix?.action) {
    case "replace":
      return `${code === "failed-test" ? "Expect" : "Change to"} ${writeValue(fix.value, "json")}`;
    case "rename":
      return `Rename to "${fix.key}"`;
    case "add":
      return `Add "${fix.key}"`;
    default:
      return typeof path.at(-1) === "string" ? `Remove "${path.at(-1)}"` : "Remove this entry";
  }
}

function repairOf(file: OpenFile, { repair, origin }: Problem): Edit & { title: string } | undefined {
  if (!origin?.diagnostic.fix) return repair;
  const place = follow(origin.root, origin.diagnostic.path);
  const { value, start, end } = place.node;
  let { fix } = origin.diagnostic;
  // Core saw 7 where the author wrote 007.
  if (fix.action === "replace" && file.syntax === "yaml" && typeof value === "number" && fix.value === `${value}`) {
    fix = { ...fix, value: file.text.slice(start, end) };
  }
  const edit = editFor(file, place, fix);
  return edit && { ...edit, title: titleOf({ ...origin.diagnostic, fix }) };
}

/** The fixes for the problems that touch `range`. */
export function quickFixes(file: OpenFile, problems: Problem[], range: Range, manualUrl: string): CodeAction[] {
  const [from, to] = [range.start, range.end].map((position) => file.document.offsetAt(position));
  return problems.filter(({ start, end }) => start <= to && from <= end).flatMap((problem): CodeAction[] => {
    const repair = repairOf(file, problem);
    if (!repair) return [];
    return [{
      title: repair.title.length > MAX_TITLE ? `${repair.title.slice(0, MAX_TITLE)}…` : repair.title,
      kind: "quickfix",
      diagnostics: [toDiagnostic(file, problem, manualUrl)],
      // When a test fails, it is as likely that the policy is wrong.
      isPreferred: problem.code !== "failed-test",
      edit: { changes: { [file.document.uri]: [{ range: rangeOf(file, repair), newText: repair.text }] } },
    }];
  });
}
