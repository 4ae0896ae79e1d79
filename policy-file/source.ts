// A policy as it is written, whether in YAML, JSON or TypeScript: its values, and where each stands in the text.
import type { Path } from "../core/policy/mod.ts";

/** UTF-16 offsets into the text. */
export interface Span {
  start: number;
  end: number;
}

/** Stands for a value that only running a script would give. */
export const UNKNOWN: unique symbol = Symbol("unknown");

/** The key of an entry that stands for whatever else a script's object may hold. */
export const OTHER_KEYS = "\0";

export interface SourceNode extends Span {
  value: unknown;
  /** A string as the text has it, with any quotes. */
  written?: string;
  entries?: Entry[];
  items?: SourceNode[];
  /** A YAML collection that is laid out by indentation, not in brackets. */
  isBlock?: boolean;
  /** Where an alias or a constant's name stands for this node. */
  reference?: Span;
  /** For a constructor's call, its object of options. */
  literal?: Span;
}

export interface Entry {
  key: string;
  /** Missing where the key is implied, as it is for a constructor's argument. */
  keySpan?: Span;
  node: SourceNode;
}

/** The end of a walk along a path. */
export interface Place {
  node: SourceNode;
  parent?: SourceNode;
  entry?: Entry;
  /** Whether the whole path is written out. If not, `node` is as far as it goes. */
  isExact: boolean;
}

const indexes = new WeakMap<Entry[], Map<unknown, Entry>>();

/** Indexed, because each key of a huge object may have a diagnostic to place. */
function entryOf(entries: Entry[], key: unknown): Entry | undefined {
  if (!indexes.has(entries)) indexes.set(entries, new Map(entries.map((entry) => [entry.key, entry])));
  return indexes.get(entries)!.get(key);
}

export function follow(root: SourceNode, path: Path): Place {
  let place: Place = { node: root, isExact: true };
  for (const step of path) {
    const parent = place.node;
    const entry = parent.entries && entryOf(parent.entries, step);
    const node = typeof step === "number" ? parent.items?.[step] : entry?.node;
    if (!node) return { ...place, isExact: false };
    place = { node, parent, entry, isExact: true };
  }
  return place;
}

export function holdsUnknown({ value, entries, items }: SourceNode): boolean {
  return value === UNKNOWN || (items ?? entries?.map(({ node }) => node) ?? []).some(holdsUnknown);
}

/** The line that `offset` is on, without its line break. */
export function lineAt(text: string, offset: number): Span {
  let [start, end] = [offset, offset];
  while (start > 0 && !"\r\n".includes(text[start - 1])) start--;
  while (end < text.length && !"\r\n".includes(text[end])) end++;
  return { start, end };
}

export function objectNode(span: Span, entries: Entry[]): SourceNode {
  const value = Object.fromEntries(entries.map(({ key, node }) => [key, node.value]));
  return { start: span.start, end: span.end, value, entries };
}

export function listNode(span: Span, items: SourceNode[]): SourceNode {
  return { start: span.start, end: span.end, value: items.map((item) => item.value), items };
}

/** Text to stand in place of a span. */
export interface Edit extends Span {
  text: string;
}

export const insertion = (at: number, text: string): Edit => ({ start: at, end: at, text });

/** `edits` are in order, and do not overlap. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  const parts = edits.map((edit, index) => text.slice(edits[index - 1]?.end ?? 0, edit.start) + edit.text);
  return parts.join("") + text.slice(edits.at(-1)?.end ?? 0);
}
