// Turns core's fixes into the smallest edit of the text, so that comments and layout stay.
import type { Fix } from "../../core/policy/mod.ts";
import { lineAt, type Place, type SourceNode, type Span } from "../../policy-file/source.ts";
import type { OpenFile } from "./open-file.ts";
import { quoteAt, writeKey, writeValue } from "./write-value.ts";

export interface Edit extends Span {
  text: string;
}

const siteOf = (node: SourceNode): Span => node.reference ?? node;
const encloses = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;
const insert = (at: number, text: string): Edit => ({ start: at, end: at, text });

function replace({ text, syntax }: OpenFile, { node, entry }: Place, value: unknown): Edit {
  const written = writeValue(value, syntax, quoteAt(text, node.start));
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
    (text.includes("\r\n") ? "\r\n" : "\n") + text.slice(lineAt(text, under).start, under).replace(/\S/g, " ");
  if (node.isBlock) return insert(lineAt(text, node.end).end, newLine(node.start) + written);
  const braces = node.literal ?? node;
  if (text[braces.start] !== "{") return undefined;
  const last = node.entries?.findLast(({ keySpan }) => keySpan && encloses(braces, keySpan));
  if (!last) return insert(braces.start + 1, ` ${written}${braces.end - braces.start > 2 ? "," : " "}`);
  const { start } = last.keySpan!;
  return insert(siteOf(last.node).end, `,${lineAt(text, start).start > braces.start ? newLine(start) : " "}${written}`);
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
  if (!parent.isBlock) return { ...flowRemoval(text, span), text: "" };
  const isLast = (parent.items ?? parent.entries!).length === 1;
  if (isLast) return { start: parent.start, end: parent.end, text: parent.items ? " []" : "{}" };
  return { ...blockRemoval(text, span, !entry), text: "" };
}

/** Nothing where the fix has no one place in the text. */
export function editFor(file: OpenFile, place: Place, fix: Fix): Edit | undefined {
  if (!place.isExact) return undefined;
  switch (fix.action) {
    case "replace":
      return replace(file, place, fix.value);
    case "rename":
      return rename(file, place, fix.key);
    case "add":
      return add(file, place, fix.key, fix.value);
    case "remove":
      return remove(file, place);
  }
}
