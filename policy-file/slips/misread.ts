// Strings that are valid, but not what their author wrote. Core sees only values, so it cannot tell.
import type { Diagnostic, Path } from "../../core/policy/mod.ts";
import { characterSpans } from "../inside-string.ts";
import { schemaAt } from "../schema-at.ts";
import { follow, type SourceNode } from "../source.ts";

/** The warnings that only a policy's text can give. */
export const MISREAD_CODES = ["lone-quote"] as const;

type Finding = Omit<Diagnostic, "path" | "severity">;
interface Written extends SourceNode {
  value: string;
  written: string;
}

/** Formatters wrap at 80 columns, indent included, so a line that could not have been this short is no slip. */
const SHORT_LINE = 50;
const LOST_ESCAPE = /^\\[dDsSwWBAzpP.()[\]{}*+?^$|]$/;

const isUnquoted = ({ written }: Written): boolean => !/^["'`|>]/.test(written);

/** With no dash or comma between them, YAML folds two lines into one entry. */
function runOn(node: Written): Finding | undefined {
  const lines = node.written.split(/\s*[\r\n]\s*/);
  if (lines.length < 2 || !isUnquoted(node) || `${lines[0]} ${lines[1].split(" ")[0]}`.length > SHORT_LINE) return;
  return {
    code: "joined-names",
    message: `These ${lines.length} lines are read as one entry, "${node.value}". Is a dash or a comma missing?`,
    fix: { action: "split", values: lines.map((line) => line.replace(/^- +/, "").replace(/^(["'])(.*)\1$/, "$2")) },
  };
}

/** In brackets, a quoted entry with no comma before it becomes the end of the word before. */
function lostComma(node: Written): Finding | undefined {
  const [, word, , quoted] = isUnquoted(node) && node.value.match(/^([^\s"']+) (["'])([^"']+)\2$/) || [];
  if (!quoted) return;
  return {
    code: "joined-names",
    message: "This is read as one entry. Is a comma missing? If not, quote the whole value.",
    alternatives: [{ action: "split", values: [word, quoted] }],
  };
}

function loneQuote(node: Written): Finding | undefined {
  if (!isUnquoted(node) || !/^[^"']+["']$/.test(node.value)) return;
  return {
    code: "lone-quote",
    message: "No quote opens this value, so the last one is matched as text. If that is meant, quote the whole value.",
    alternatives: [{ action: "replace", value: node.value.slice(0, -1) }],
  };
}

/** JavaScript reads `"\d"` as `d`. YAML and JSON refuse it. */
function lostBackslashes(node: Written): Finding | undefined {
  const written = characterSpans(node).map(({ start, end }) =>
    node.written.slice(start - node.start, end - node.start)
  );
  const lost = written.find((each) => LOST_ESCAPE.test(each));
  if (!lost) return;
  const meant = node.value.split("").map((unit, at) =>
    LOST_ESCAPE.test(written[at]) || written[at] === "\\b" ? written[at] : unit
  );
  return {
    code: "regex-slip",
    message: `In this string ${lost} is a plain ${lost[1]}. Double the backslash.`,
    fix: { action: "replace", value: meant.join("") },
  };
}

function findingIn(node: Written, root: SourceNode, path: Path): Finding | undefined {
  // Nearly every string is passed here, before its schema is looked up.
  if (!/[\r\n\\]|^[^"'].*["']$/.test(node.written)) return;
  const schema = schemaAt(root.value, path);
  if (schema?.type !== "string" || schema.role === "expression") return;
  const isEntry = typeof path.at(-1) === "number";
  const isInBrackets = isEntry && !follow(root, path).parent?.isBlock;
  return isEntry && runOn(node) ||
    isInBrackets && lostComma(node) ||
    (isEntry || schema.role) && loneQuote(node) ||
    schema.role === "regex" && lostBackslashes(node) || undefined;
}

/** Warnings for the strings of a document that a lost dash, comma, quote or backslash has changed. */
export function misreadStrings(root: SourceNode, node = root, path: Path = []): Diagnostic[] {
  if (node.items) return node.items.flatMap((item, index) => misreadStrings(root, item, [...path, index]));
  if (node.entries) return node.entries.flatMap((entry) => misreadStrings(root, entry.node, [...path, entry.key]));
  const finding = typeof node.value === "string" && node.written && findingIn(node as Written, root, path);
  return finding ? [{ ...finding, severity: "warning", path }] : [];
}
