// A preferred fix is applied unseen, so only one that is sure to be what the author meant may be preferred.
import type { CodeAction, Range } from "vscode-languageserver";
import { DOCUMENT_SCHEMA, type Fix, type Path, type Schema } from "../../core/policy/mod.ts";
import { spanInside } from "../../policy-file/inside-string.ts";
import type { Problem, Repair } from "../../policy-file/problem.ts";
import { schemaAt } from "../../policy-file/schema-at.ts";
import { Scene } from "../../policy-file/slips/search.ts";
import { follow, type Place, type SourceNode } from "../../policy-file/source.ts";
import { toDiagnostic } from "./diagnostics.ts";
import { editsFor } from "./edits.ts";
import { type OpenFile, rangeOf } from "./open-file.ts";
import { writeValue } from "./write-value.ts";

const MAX_TITLE = 80;
const MAX_CHOICES = 12;
/** A selection may take in a whole file of faults, and each costs a search. */
const MAX_PROBLEMS = 20;

/** The faults that a lost dash, bracket or indent can cause in YAML that still parses. */
const SYMPTOMS = [
  "unknown-key",
  "unknown-value",
  "missing-key",
  "wrong-type",
  "duplicate-key",
  "joined-names",
  "unknown-policy-type",
];

function keysIn(schema: Schema): string[] {
  if (schema.type === "object") {
    return Object.entries(schema.properties).flatMap(([key, part]) => [key, ...keysIn(part)]);
  }
  if (schema.type === "variant") return Object.values(schema.variants).flatMap(keysIn);
  return schema.type === "list" ? keysIn(schema.items) : schema.type === "map" ? keysIn(schema.values) : [];
}

const KNOWN_KEYS = new Set<unknown>(keysIn(DOCUMENT_SCHEMA));

function describeRemoval({ text }: OpenFile, { node, entry }: Place): string {
  const lines = text.slice((entry?.keySpan ?? node).start, node.end).split("\n").length;
  const { type } = Object(node.value);
  const what = entry
    ? `"${entry.key}"`
    : typeof type === "string"
    ? `this ${type} entry`
    : writeValue(node.value, "json");
  if (lines > 1 && !node.reference) return `Remove ${what} and all its ${lines} lines`;
  return `Remove ${what}${entry ? `: ${writeValue(node.value, "json")}` : ""}`;
}

function titleOf(file: OpenFile, code: string, fix: Fix, place: Place): string {
  switch (fix.action) {
    case "replace":
      return `${code === "failed-test" ? "Expect" : "Change to"} ${writeValue(fix.value, "json")}`;
    case "split":
      return `Split into ${fix.values.length} entries`;
    case "insert":
      return `Add ${writeValue(fix.value, "yaml")}`;
    case "rename":
      return `Rename to "${fix.key}"`;
    case "add":
      return `Add "${fix.key}"`;
    case "remove":
      return describeRemoval(file, place);
  }
}

/** An object cannot do without a required key, so it goes as a whole. */
function removable(root: SourceNode, path: Path): Path {
  const holder = schemaAt(root.value, path.slice(0, -1));
  return holder?.type === "object" && holder.required?.includes(String(path.at(-1))) ? path.slice(0, -1) : path;
}

/** The repairs that core proposes, as edits of the text. */
function proposals(file: OpenFile, { origin }: Problem): Repair[] {
  if (!origin) return [];
  const { root, diagnostic: { code, path, fix, alternatives = [], allowed = [], span, suggestion } } = origin;
  const choices = code === "unknown-value" && !fix && allowed.length <= MAX_CHOICES ? allowed : [];
  const fixes = [...alternatives, ...choices.map((value): Fix => ({ action: "replace", value })), ...fix ? [fix] : []];
  return fixes.flatMap((each) => {
    // An added value is only an example, and when a test fails it is as likely that the policy is wrong.
    const isLikely = each === fix && !["remove", "add", "insert"].includes(each.action) && code !== "failed-test";
    const place = follow(root, each.action === "remove" ? removable(root, path) : path);
    const { value, written, start, end } = place.node;
    // To write out a string that a script puts together would lose its constants and comments.
    const isSure = isLikely && (each.action === "rename" || typeof value !== "string" || written !== undefined);
    // Core saw 7 where the author wrote 007.
    if (each.action === "replace" && file.syntax === "yaml" && typeof value === "number" && each.value === `${value}`) {
      each = { ...each, value: file.text.slice(start, end) };
    }
    // Within an expression only the word changes, so that its quotes and its lines stay.
    const word = each === fix && span && /^[\w=&|]+$/.test(suggestion ?? "") && spanInside(place.node, span);
    if (word) return { edits: [{ ...word, text: suggestion! }], title: `Change to ${suggestion}`, isSure };
    const edits = editsFor(file, place, each);
    return edits.length > 0 ? { edits, title: titleOf(file, code, each, place), isSure } : [];
  });
}

/** Core sees values and not their layout, so its proposals compete with the slips that would explain the fault. */
function repairsOf(file: OpenFile, problem: Problem): Repair[] {
  const proposed = problem.repairs ?? proposals(file, problem);
  if (file.syntax !== "yaml" || !SYMPTOMS.includes(problem.code)) return proposed;
  const scene = new Scene(file.text, "yaml", problem.start);
  const slips = scene.slips();
  if (slips.length === 0) return proposed;
  // What has run on from the line above is not one value at all.
  if (problem.code === "joined-names" && file.text.slice(problem.start, problem.end).includes("\n")) return slips;
  const [{ faults, meaning }] = slips;
  // A key that is right somewhere is more likely misplaced than a stand-in for another.
  const isMisplaced = KNOWN_KEYS.has(problem.origin?.diagnostic.path.at(-1));
  const rivals = proposed.filter(({ isSure, title }) => isSure || (!isMisplaced && title.startsWith("Rename")))
    .map((repair) => ({ ...repair, ...scene.outcome(repair.edits) })).filter((rival) => rival.faults <= faults);
  const winner = rivals.find((rival) => rival.isSure && (rival.faults < faults || rival.meaning === meaning));
  if (winner && (winner.faults < faults || slips.length === 1)) return proposed;
  const unsure = (repairs: Repair[]) => repairs.map((repair) => ({ ...repair, isSure: false }));
  return [...rivals.length > 0 ? unsure(slips) : slips, ...unsure(proposed)];
}

/** The fixes for the problems that touch `range`. */
export function quickFixes(file: OpenFile, problems: Problem[], range: Range, manualUrl: string): CodeAction[] {
  const [from, to] = [range.start, range.end].map((position) => file.document.offsetAt(position));
  // Until the text parses, what it holds is a guess.
  const isGuessed = problems.some(({ code }) => code === "syntax-error");
  return problems.filter(({ start, end }) => start <= to && from <= end).slice(0, MAX_PROBLEMS).flatMap((problem) =>
    repairsOf(file, problem).map(({ title, edits, isSure = false }): CodeAction => ({
      title: title.length > MAX_TITLE ? `${title.slice(0, MAX_TITLE)}…` : title,
      kind: "quickfix",
      diagnostics: [toDiagnostic(file, problem, manualUrl)],
      isPreferred: isSure && (!isGuessed || problem.code === "syntax-error"),
      edit: {
        changes: { [file.document.uri]: edits.map((edit) => ({ range: rangeOf(file, edit), newText: edit.text })) },
      },
    }))
  );
}
