import type { Diagnostic } from "../core/policy/mod.ts";
import { spanInside } from "./inside-string.ts";
import { type Edit, follow, type SourceNode, type Span } from "./source.ts";

/** The codes of faults in a file's text, which come before any rule about policies. All are errors. */
export const FILE_CODES = ["syntax-error", "duplicate-key", "too-large", "unreadable-file"] as const;

/** One way to mend a fault. */
export interface Repair {
  title: string;
  edits: Edit[];
  /** Whether it is safe to apply unseen. */
  isSure?: boolean;
}

/** The one way to mend a fault. */
export const sureRepair = (title: string, edit: Edit): Repair[] => [{ title, edits: [edit], isSure: true }];

/** A diagnostic with its place in the text. */
export interface Problem extends Span, Pick<Diagnostic, "code" | "severity" | "message"> {
  /** For a fault in the text itself. */
  repairs?: Repair[];
  /** What core said, and the document that its path starts from. */
  origin?: { diagnostic: Diagnostic; root: SourceNode };
}

/** What could be read of a text. */
export interface Parsed {
  /** Its policy documents: one for a policy file, any number for a script. */
  roots: SourceNode[];
  /** Faults in the text itself. With any of them, the documents are guesses that no gate may run. */
  problems: Problem[];
  /** The part that could not be parsed. */
  damage?: Span;
}

export function fileProblem(code: typeof FILE_CODES[number], message: string, span?: Span): Problem {
  return { code, severity: "error", message, start: span?.start ?? 0, end: span?.end ?? 0 };
}

function underline(root: SourceNode, { path, on_key, severity, span }: Diagnostic): Span {
  const { node, entry, isExact } = follow(root, path);
  const inside = span && isExact && spanInside(node, span);
  if (inside) return inside;
  // A warning is about this use of a value; an error is in the value, wherever that is written.
  if (severity === "warning" && node.reference && !on_key) return node.reference;
  if (entry?.keySpan && ((on_key && isExact) || node.isBlock || node.start === node.end)) return entry.keySpan;
  if (!node.isBlock) return node;
  // A whole block would bury its other faults, so its first entry stands for it.
  const first = node.entries?.find(({ key }) => key === "type") ?? node.entries?.[0];
  if (!first?.keySpan) return { start: node.start, end: node.start + 1 };
  const last = first.node.isBlock ? first.keySpan : first.node.reference ?? first.node;
  return { start: first.keySpan.start, end: last.end };
}

/** Gives one of core's diagnostics its place in the text. */
export function locate(root: SourceNode, diagnostic: Diagnostic): Problem {
  const { code, severity, message } = diagnostic;
  const { start, end } = underline(root, diagnostic);
  return { code, severity, message, start, end, origin: { diagnostic, root } };
}

/** In the order of the text, and once each: a value that is used twice has its faults found twice. */
export function inOrder(problems: Problem[]): Problem[] {
  const distinct = new Map(problems.map((each) => [`${each.start} ${each.end} ${each.message}`, each]));
  return [...distinct.values()].sort((a, b) => a.start - b.start);
}
