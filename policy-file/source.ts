// A policy as it is written, whether in YAML, JSON or TypeScript: its values, and where each stands in the text.
import type { Path } from "../core/policy/diagnostic.ts";

/** UTF-16 offsets into the text. */
export interface Span {
  start: number;
  end: number;
}

export interface SourceNode extends Span {
  value: unknown;
  entries?: Entry[];
  items?: SourceNode[];
  /** A YAML collection that is laid out by indentation, not in brackets. */
  isBlock?: boolean;
  /** Where an alias or a constant's name stands for this node. */
  reference?: Span;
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

export function follow(root: SourceNode, path: Path): Place {
  let place: Place = { node: root, isExact: true };
  for (const step of path) {
    const parent = place.node;
    const entry = parent.entries?.findLast(({ key }) => key === step);
    const node = typeof step === "number" ? parent.items?.[step] : entry?.node;
    if (!node) return { ...place, isExact: false };
    place = { node, parent, entry, isExact: true };
  }
  return place;
}

export function objectNode(span: Span, entries: Entry[]): SourceNode {
  const value = Object.fromEntries(entries.map(({ key, node }) => [key, node.value]));
  return { start: span.start, end: span.end, value, entries };
}

export function listNode(span: Span, items: SourceNode[]): SourceNode {
  return { start: span.start, end: span.end, value: items.map((item) => item.value), items };
}
