// Turns core's fixes into the smallest edit of the text, so that comments and layout stay.
import type { Fix } from "../../core/policy/mod.ts";
import { type Edit, insertion, lineAt, type Place, type SourceNode, type Span } from "../../policy-file/source.ts";
import type { OpenFile } from "./open-file.ts";
import { quoteAt, writeKey, writeValue } from "./write-value.ts";

export const lineBreakOf = (text: string): string => text.includes("\r\n") ? "\r\n" : "\n";
const siteOf = (node: SourceNode): Span => node.reference ?? node;
const encloses = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** The comment after a block string's `|` or `>`, which is inside its span. */
const commentIn = ({ written = "" }: SourceNode): string => written.match(/^[|>]\S*( +#.*)/)?.[1] ?? "";

function replace({ text, syntax }: OpenFile, { node, entry }: Place, value: unknown): Edit {
  const written = writeValue(value, syntax, quoteAt(text, node.start)) + commentIn(node);
  const startsAfterKey = entry?.keySpan && !node.reference && (node.isBlock || node.start === node.end);
  if (startsAfterKey) return { start: entry.keySpan!.end, end: node.end, text: `: ${written}` };
  return { start: node.start, end: node.end, text: written };
}

function rename({ text, syntax }: OpenFile, { node, parent, entry }: Place, key: string): Edit | undefined {
  if (!entry?.keySpan || parent?.entries?.some((other) => other.key === key)) return undefined;
  const { start, end } = entry.keySpan;
  const written = writeKey(key, syntax, quoteAt(text, start));
  const isShorthand = siteOf(node).start === start;
  return { start, end, text: isShorthand ? `${written}: ${text.slice(start, end)}` : written };
}

function add({ text, syntax }: OpenFile, { node }: Place, key: string, value: unknown): Edit | undefined {
  const written = `${writeKey(key, syntax)}: ${writeValue(value, syntax)}`;
  const newLine = (under: number) =>
    lineBreakOf(text) + text.slice(lineAt(text, under).start, under).replace(/\S/g, " ");
  if (node.isBlock) return insertion(lineAt(text, node.end).end, newLine(node.start) + written);
  const braces = node.literal ?? node;
  if (text[braces.start] !== "{") return undefined;
  const last = node.entries?.findLast(({ keySpan }) => keySpan && encloses(braces, keySpan));
  if (!last) return insertion(braces.start + 1, ` ${written}${braces.end - braces.start > 2 ? "," : " "}`);
  const { start } = last.keySpan!;
  return insertion(
    siteOf(last.node).end,
    `,${lineAt(text, start).start > braces.start ? newLine(start) : " "}${written}`,
  );
}

/** Takes in the whole of the lines that `span` is on, if nothing but a comment shares them. */
function withItsLines(text: string, span: Span): Span | undefined {
  const [{ start }, { end }] = [lineAt(text, span.start), lineAt(text, span.end)];
  const isAlone = text.slice(start, span.start).trim() === "" && /^\s*(#|\/\/|$)/.test(text.slice(span.end, end));
  return isAlone
    ? { start, end: end + (text.startsWith("\r\n", end) ? 2 : Math.min(1, text.length - end)) }
    : undefined;
}

function blockRemoval(text: string, span: Span, isItem: boolean): Span {
  const start = isItem ? text.lastIndexOf("-", span.start - 1) : span.start;
  // The first key after a dash leaves its place to the next.
  return withItsLines(text, { start, end: span.end }) ??
    { start, end: span.end + text.slice(span.end).match(/^(\s|#.*)*/)![0].length };
}

function flowRemoval(text: string, { start, end }: Span): Span {
  const comma = text.slice(end).match(/^\s*,[ \t]*/)?.[0];
  if (comma) return withItsLines(text, { start, end: end + comma.length }) ?? { start, end: end + comma.length };
  const before = text.slice(0, start).trimEnd();
  return { start: before.endsWith(",") ? before.length - 1 : start, end };
}

function remove({ text }: OpenFile, { node, parent, entry }: Place): Edit | undefined {
  if (!parent || (entry && !entry.keySpan)) return undefined;
  const span = { start: (entry?.keySpan ?? siteOf(node)).start, end: siteOf(node).end };
  // What a spread or a merge brought in has other users.
  if (!encloses(parent.literal ?? parent, span)) return undefined;
  // A constructor's call that stands alone is in no list.
  if (!parent.isBlock && parent.start === node.start) return undefined;
  if (!parent.isBlock) return { ...flowRemoval(text, span), text: "" };
  const isLast = (parent.items ?? parent.entries!).length === 1;
  if (isLast) return { start: parent.start, end: parent.end, text: parent.items ? " []" : "{}" };
  return { ...blockRemoval(text, span, !entry), text: "" };
}

/** Brackets go around an object as it stands, which keeps its comments. One in a block needs a dash instead. */
function wrap({ node }: Place): Edit[] {
  const { start, end } = siteOf(node);
  return node.isBlock ? [] : [insertion(start, "["), insertion(end, "]")];
}

function split({ text, syntax }: OpenFile, { node, parent }: Place, values: string[]): Edit[] {
  const dash = text.slice(lineAt(text, node.start).start, node.start).replace(/-(?=.*-)/g, " ");
  const written = values.map((value) => writeValue(value, syntax, quoteAt(text, node.start)));
  const separator = parent?.isBlock ? lineBreakOf(text) + dash : ", ";
  if (node.reference || !parent?.items) return [];
  return [{ start: node.start, end: node.end, text: written.join(separator) + commentIn(node) }];
}

function insert({ text, syntax }: OpenFile, { node, parent }: Place, value: unknown): Edit[] {
  const { end } = siteOf(node);
  const written = writeValue(value, syntax);
  if (!parent?.isBlock) return [insertion(end, `, ${written}`)];
  const indent = text.slice(lineAt(text, parent.start).start, parent.start).replace(/\S/g, " ");
  return [insertion(lineAt(text, end).end, `${lineBreakOf(text)}${indent}- ${written}`)];
}

/** None where the fix has no one place in the text. */
export function editsFor(file: OpenFile, place: Place, fix: Fix): Edit[] {
  if (!place.isExact) return [];
  const listed = (edit?: Edit) => edit ? [edit] : [];
  switch (fix.action) {
    case "replace": {
      const isWrapped = place.node.entries && Array.isArray(fix.value) && fix.value[0] === place.node.value;
      return isWrapped ? wrap(place) : [replace(file, place, fix.value)];
    }
    case "split":
      return split(file, place, fix.values);
    case "insert":
      return insert(file, place, fix.value);
    case "rename":
      return listed(rename(file, place, fix.key));
    case "add":
      return listed(add(file, place, fix.key, fix.value));
    case "remove":
      return listed(remove(file, place));
  }
}
