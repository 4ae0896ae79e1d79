import type { Detector, Match } from "../detect/types.ts";
import { contextOf } from "./context.ts";
import { isSafeToRecord } from "./keys.ts";
import type { Field } from "./walk.ts";

/**
 * That one string, key or number holds a kind of match, once or many times, and where in a value it is. `field` and
 * `path` are computed when read, so a spread does not copy them.
 */
export interface Hit extends Pick<Match, "detector" | "kind"> {
  /** The raw keys, for waivers. Never record it: a key may be a secret. */
  readonly field: Field;
  /**
   * For records: `rows[0].owner.mail`, or `""` for the root. Its length is bounded, and only keys like identifiers are
   * kept.
   */
  readonly path: string;
}

/** The last key of a field, linked to those above it. Hits share the links that they have in common. */
export interface FieldLink {
  parent: FieldLink | undefined;
  key: string | number;
}

const MAX_PATH_LENGTH = 200;

export class LeafHit implements Hit {
  detector: Detector;
  kind: string;
  /** Whether one of its matches may go on where it was not found. */
  isUnbounded = false;
  // Private, so that logging a hit shows no raw key.
  readonly #link: FieldLink | undefined;

  /** `ordinal` says which leaf of the walk holds the match, and `firstMatch` where that leaf's matches start. */
  constructor(match: Match, link: FieldLink | undefined, readonly ordinal: number, readonly firstMatch: number) {
    this.detector = match.detector;
    this.kind = match.kind;
    this.#link = link;
  }

  get field(): Field {
    const keys = [];
    for (let link = this.#link; link; link = link.parent) keys.push(link.key);
    return keys.reverse();
  }

  get path(): string {
    let path = "";
    let context: string | undefined;
    for (const key of this.field) {
      const segment = segmentOf(key, context);
      if (typeof key === "string") context = contextOf(key);
      if (path.length + segment.length >= MAX_PATH_LENGTH) return `${path}…`;
      path += path === "" || segment.startsWith("[") ? segment : `.${segment}`;
    }
    return path;
  }
}

function segmentOf(key: string | number, context: string | undefined): string {
  if (typeof key === "number" && key >= 0 && key < 1e6 && Number.isInteger(key)) return `[${key}]`;
  const name = String(key);
  if (!isSafeToRecord(name, context)) return "[masked]";
  return name.includes(".") ? `[${JSON.stringify(name)}]` : name;
}
