import { type DocumentSymbol, SymbolKind } from "vscode-languageserver";
import type { Entry, SourceNode, Span } from "../../policy-file/source.ts";
import { type OpenFile, rangeOf } from "./open-file.ts";

const MAX_DETAIL = 60;

/** A node in a few words: its value, or the names in it. */
function summary({ value, items, entries }: SourceNode): string {
  const words = entries?.map(({ key }) => key) ?? items?.filter((item) => !item.entries).map(summary) ?? [value ?? ""];
  const text = words.join(", ");
  return text.length > MAX_DETAIL ? `${text.slice(0, MAX_DETAIL)}…` : text;
}

function symbol(
  file: OpenFile,
  name: string,
  kind: SymbolKind,
  title: Span,
  whole: Span,
  detail: string,
): DocumentSymbol {
  const range = rangeOf(file, { start: Math.min(title.start, whole.start), end: Math.max(title.end, whole.end) });
  // Editors refuse a symbol with no name.
  return { name: name.trim() || "(unnamed)", detail, kind, range, selectionRange: rangeOf(file, title) };
}

/** A policy goes by its type, and a test by its name. */
function itemSymbol(file: OpenFile, item: SourceNode): DocumentSymbol[] {
  const title = item.entries?.find(({ key }) => key === "type" || key === "name");
  if (!title) return [];
  const first = item.entries!.find((entry) => entry !== title)?.node;
  const detail = first && summary(first.entries?.find(({ key }) => key === "tool")?.node ?? first);
  const kind = title.key === "type" ? SymbolKind.Class : SymbolKind.Method;
  const span = item.reference ?? (title.node.start < item.start ? item : title.node);
  return [symbol(file, summary(title.node), kind, span, item.reference ?? item, detail ?? "")];
}

export function outline(file: OpenFile, root: SourceNode): DocumentSymbol[] {
  return (root.entries ?? []).map(({ key, keySpan, node }: Entry) => {
    const children = node.reference ? [] : node.items?.flatMap((item) => itemSymbol(file, item)) ?? [];
    const kind = node.items ? SymbolKind.Array : SymbolKind.Property;
    return { ...symbol(file, key, kind, keySpan!, node.reference ?? node, summary(node)), children };
  });
}
