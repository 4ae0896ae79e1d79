import type { Path } from "../../core/policy/mod.ts";
import type { SourceNode, Span } from "../../policy-file/source.ts";

/** A key or a plain value, where it is written. */
export interface Word {
  path: Path;
  span: Span;
  isKey: boolean;
  /** The key's name, or the value. */
  value: unknown;
}

/** The first word in a document that `accepts`. A constant may be written anywhere, so no branch can be skipped. */
export function findWord(node: SourceNode, accepts: (word: Word) => boolean, path: Path = []): Word | undefined {
  for (const { key, keySpan, node: part } of node.entries ?? []) {
    const word = keySpan && { path: [...path, key], span: keySpan, isKey: true, value: key };
    const found = word && accepts(word) ? word : findWord(part, accepts, [...path, key]);
    if (found) return found;
  }
  for (const [index, item] of node.items?.entries() ?? []) {
    const found = findWord(item, accepts, [...path, index]);
    if (found) return found;
  }
  const word = { path, span: node, isKey: false, value: node.value };
  return !node.entries && !node.items && accepts(word) ? word : undefined;
}
