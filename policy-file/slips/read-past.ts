import { type DataFormat, parsePolicy } from "../parse.ts";
import { fileProblem, type Parsed } from "../problem.ts";
import { applyEdits, type Edit } from "../source.ts";
import { lostFrom } from "./guesses.ts";
import { contentLines } from "./lines.ts";
import { Scene } from "./search.ts";

/** Where an offset in the edited text was before the edits. */
function unedited(offset: number, edits: Edit[]): number {
  let growth = 0;
  for (const { start, end, text } of edits) {
    if (offset <= start + growth) break;
    if (offset < start + growth + text.length) return Math.min(offset - growth, end);
    growth += text.length - (end - start);
  }
  return offset - growth;
}

/** Moves every span in `part` back. Aliases share their nodes, hence `seen`. */
function moveBack(part: unknown, edits: Edit[], seen: Set<unknown>): void {
  if (typeof part !== "object" || part === null || seen.has(part)) return;
  seen.add(part);
  for (const [key, inner] of Object.entries(part)) {
    if (key === "start" || key === "end") Reflect.set(part, key, unedited(inner, edits));
    else if (key !== "value") moveBack(inner, edits, seen);
  }
}

/**
 * Reads a policy's text as `parsePolicy` does. Where that fails on a known kind of slip, it names the slip at its own
 * line, which may be far from where the parser stopped, and reads the rest as if it were mended.
 */
export function readPastSlip(text: string, format: DataFormat): Parsed {
  const parsed = parsePolicy(text, format);
  const [fault] = parsed.problems;
  // A tab or a no-break space in an indent has been named already, and would mislead the search.
  if (!parsed.damage || format === "yaml" && /^[ -]*(\t|(\w+:)?\xa0)/m.test(text)) return parsed;
  // A string that is never closed misleads the parser, however far on.
  const open = contentLines(text.slice(0, parsed.damage.end)).find((line) => /["']/.test(lostFrom([line]).join()));
  const slipsAt = (offset: number) => new Scene(text, format, offset).slips();
  let repairs = open ? slipsAt(open.start) : [];
  if (repairs.length === 0 && !fault.repairs) repairs = slipsAt(fault.start);
  if (repairs.length === 0) return parsed;
  const [{ message, start, end, edits, faults }] = repairs;
  const mended = parsePolicy(applyEdits(text, edits), format);
  moveBack(mended, edits, new Set());
  const slip = { ...fileProblem("syntax-error", message, { start, end }), repairs };
  return { ...mended, problems: [slip, ...mended.problems], damage: mended.damage ?? (faults > 0 ? slip : undefined) };
}
