// Completion and hover inside an expression.
import { type CompletionItem, CompletionItemKind as Kind, type Hover } from "vscode-languageserver";
import { readNames, type WrittenPolicy } from "../../../policy-file/check.ts";
import type { ReadFile } from "../../../policy-file/files.ts";
import { characterSpans } from "../../../policy-file/inside-string.ts";
import { parsePolicy } from "../../../policy-file/parse.ts";
import { parseScript } from "../../../policy-file/script/parse-script.ts";
import { follow } from "../../../policy-file/source.ts";
import { MARKER } from "../cursor.ts";
import { code, paragraphs } from "../describe.ts";
import { type OpenFile, rangeOf } from "../open-file.ts";
import { tokensOf } from "./tokens.ts";
import { wordsAfter } from "./words.ts";

const WORD_TYPES = ["variable", "property", "function", "keyword"];

/** Nothing if the cursor is in no expression. */
export function completeExpression(
  file: OpenFile,
  offset: number,
  read: ReadFile,
  hasSnippets: boolean,
): CompletionItem[] | undefined {
  const { text, syntax, path } = file;
  const marked = text.slice(0, offset) + MARKER + text.slice(offset);
  const { roots } = syntax === "script" ? parseScript(marked, path) : parsePolicy(marked, "yaml");
  for (const policy of roots.map((root) => readNames(root, path, read))) {
    const name = policy.names.find(({ role, text }) => role === "expression" && text.includes(MARKER));
    // JSON has no string without quotes.
    if (!name || syntax === "json" && follow(policy.root, name.path).node.written?.[0] !== '"') continue;
    const before = name.text.slice(0, name.text.indexOf(MARKER));
    const last = tokensOf(`${before}x`).at(-1)!;
    if (!WORD_TYPES.includes(last.type) || /(?<![\w.])\d+\.?\w*$/.test(before.slice(-40))) return [];
    const start = offset - (before.length - last.from);
    const end = offset + text.slice(offset).match(/^\w*/)![0].length;
    const words = new Map(wordsAfter(policy, name, before.slice(0, last.from)).map((word) => [word.label, word]));
    return [...words.values()].map(({ label, kind, detail, documentation }, index) => {
      const brackets = kind !== Kind.Function || text[end] === "("
        ? ""
        : detail!.endsWith("()") || !hasSnippets
        ? "()"
        : "($1)";
      return {
        label,
        kind,
        detail,
        ...(documentation && { documentation: { kind: "markdown", value: documentation } }),
        sortText: String(index).padStart(5, "0"),
        insertTextFormat: hasSnippets ? 2 : 1,
        textEdit: { range: rangeOf(file, { start, end }), newText: label + brackets },
      };
    });
  }
}

export function hoverInExpression(file: OpenFile, policy: WrittenPolicy, offset: number): Hover | undefined {
  for (const name of policy.names.filter(({ role }) => role === "expression")) {
    const { node } = follow(policy.root, name.path);
    if (offset < node.start || offset >= node.end) continue;
    const spans = characterSpans(node);
    const at = spans.findIndex(({ start, end }) => start <= offset && offset < end);
    const token = tokensOf(name.text).find(({ from, to }) => from <= at && at < to);
    if (!token || !WORD_TYPES.includes(token.type)) return undefined;
    const { from, to } = token;
    const word = wordsAfter(policy, name, name.text.slice(0, from)).find(({ label }) =>
      label === name.text.slice(from, to)
    );
    if (!word?.documentation) return undefined;
    const value = paragraphs(code(word.kind === Kind.Function ? word.detail! : word.label), word.documentation);
    return {
      contents: { kind: "markdown", value },
      range: rangeOf(file, { start: spans[from].start, end: spans[to - 1].end }),
    };
  }
}
