import type { Detector, Match } from "../detect/types.ts";
import { isSafeToRecord } from "./keys.ts";
import { contextOf, type Field } from "./walk.ts";

/**
 * That one string, key or number holds a kind of match, once or many times, and where in a value it is. `field` and
 * `path` are computed when read, so a spread does not copy them.
 */
export interface Hit extends Pick<Match, "detector" | "kind"> {
  /** The raw keys, for waivers. Never record it: a key may be a secret. */
  readonly field: Field;
  /** For records: `rows[0].owner.mail`, or `""` for the root. Its length is bounded, and telling keys are masked. */
  readonly path: string;
}

/** The last step of a field. Hits share the steps that they have in common. */
export interface Step {
  parent: Step | undefined;
  key: string | number;
}

const MAX_PATH_LENGTH = 200;

export class LeafHit implements Hit {
  detector: Detector;
  kind: string;
  // Private, so that logging a hit shows no raw key.
  readonly #step: Step | undefined;

  /** `ordinal` says which leaf of the walk holds the match, and `firstMatch` where that leaf's matches start. */
  constructor(match: Match, step: Step | undefined, readonly ordinal: number, readonly firstMatch: number) {
    this.detector = match.detector;
    this.kind = match.kind;
    this.#step = step;
  }

  get field(): Field {
    const keys = [];
    for (let step = this.#step; step; step = step.parent) keys.push(step.key);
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
  return /^[\p{L}\p{N}_$@-]+$/u.test(name) ? name : `[${JSON.stringify(name)}]`;
}
