import type { Match, Scanner } from "../detect/types.ts";
import { type Contents, UNREDACTABLE } from "./containers.ts";
import { type Hit, LeafHit, type Step } from "./hit.ts";
import { canonicalJson } from "./canonical-json.ts";
import { isShortName, looksLikeData } from "./keys.ts";
import { type Limits, MAX_BYTES_PER_UNIT, unreadable, unseen } from "./limits.ts";
import { PackedMatches } from "./matches.ts";
import { Rewrite } from "./rewrite.ts";
import type { Shown } from "./shown.ts";
import { Walk } from "./walk.ts";

export type { Hit };

/** A value that is within the limits, and what was found in it. */
export interface Reading {
  /** What was scanned, and so what to forward. It is the object given, unless that could answer differently later. */
  readonly value: unknown;
  /** In the order of the walk. */
  readonly hits: readonly Hit[];
  readonly scanner: Scanner | undefined;
  /** For redaction: the matches of each leaf in turn, and what instances showed. */
  readonly matches: PackedMatches | undefined;
  readonly shown: Shown | undefined;
}

const NOTHING: readonly never[] = Object.freeze([]);

/** From this length on, a text's matches are taken as they are found. */
const LONG_TEXT = 1 << 16;

/** A walk that finds things. */
export interface Finder {
  readonly scanner: Scanner | undefined;
  take(match: Match): void;
}

/** Hands a finder what its scanner finds in one primitive. */
export function scanLeaf(finder: Finder, value: unknown, context: string | undefined, isKey: boolean): void {
  const { scanner } = finder;
  if (scanner === undefined) return;
  if (typeof value === "string") {
    // In `{ password: { sha256: … } }` the inner key is a name, of which the outer one says nothing.
    if (isKey && context !== undefined && (isShortName(value) || !looksLikeData(value))) context = undefined;
    if (value.length >= LONG_TEXT && scanner.scanEach) {
      return scanner.scanEach(value, context, finder.take.bind(finder));
    }
    const matches = scanner.scan(value, context);
    for (let index = 0; index < matches.length; index++) finder.take(matches[index]);
  } else if (context !== undefined && (typeof value === "number" || typeof value === "bigint")) {
    const match = scanner.scanNumber(value, context);
    if (match) finder.take(match);
  }
}

class Scan extends Walk implements Finder {
  hits: LeafHit[] | undefined;
  matches: PackedMatches | undefined;
  /** Whether it passed over something unseen, for a snapshot to mark. */
  hasUnseen = false;
  private steps: Step[] | undefined;

  constructor(limits: Limits, readonly scanner: Scanner | undefined) {
    super(limits);
    this.seesPrivate = scanner !== undefined;
  }

  protected override leaf(value: unknown, context: string | undefined, isKey: boolean): unknown {
    scanLeaf(this, value, context, isKey);
    return value;
  }

  take(match: Match): void {
    const hits = this.hits ??= [];
    const matches = this.matches ??= new PackedMatches();
    let first = matches.length;
    matches.add(match);
    for (let index = hits.length - 1; index >= 0 && hits[index].ordinal === this.ordinal; index--) {
      if (hits[index].kind === match.kind) return;
      first = hits[index].firstMatch;
    }
    hits.push(new LeafHit(match, this.lastStep(), this.ordinal, first));
  }

  private lastStep(): Step | undefined {
    const steps = this.steps ??= [];
    let parent: Step | undefined;
    for (let level = 0; level < this.fieldLength; level++) {
      const key = this.trail[level];
      if (steps[level]?.key !== key || steps[level].parent !== parent) steps[level] = { parent, key };
      parent = steps[level];
    }
    return parent;
  }

  protected override close(object: object, { kind }: Contents): unknown {
    if (kind !== "opaque" || !this.scanner) return object;
    if (!this.marksUnseen) throw unseen();
    this.hasUnseen = true;
    this.isSteady = false;
    return object;
  }
}

/** Puts what getters and `toJSON` methods give in their place, and a marker in that of what an error holds unseen. */
class Snapshot extends Rewrite {
  private readonly fields: Scan;

  constructor(limits: Limits, scanner: Scanner | undefined) {
    super(limits);
    this.fields = new Scan(limits, scanner);
    this.fields.ignoresJson = true;
    this.seesPrivate = this.fields.seesPrivate;
  }

  protected override close(object: object, contents: Contents, isChanged: boolean): unknown {
    const isMarked = contents.kind === "opaque" && this.marksUnseen && this.seesPrivate;
    return isMarked ? UNREDACTABLE : super.close(object, contents, isChanged);
  }

  protected override replace(object: object, contents: Contents, isChanged: boolean): unknown {
    const isKept = contents.kind === "json" && !isChanged && this.isOrdinary(object, contents.values[0]);
    return isKept ? object : super.replace(object, contents, isChanged);
  }

  /**
   * Callers need a decimal or a message to keep its class. That is safe when its class gives the same JSON twice and
   * its fields hide no finding.
   */
  private isOrdinary(object: object, json: unknown): boolean {
    if (Object.hasOwn(object, "toJSON") || this.fields.isOver) return false;
    try {
      this.fields.hits = this.fields.onCycle = undefined;
      this.fields.isSteady = true;
      this.fields.visit(object);
      return !this.fields.hits && this.fields.isSteady && canonicalJson(json) === canonicalJson(object);
    } catch {
      this.fields.isOver = true;
      return false;
    }
  }
}

/**
 * Checks a value of any shape against the limits, and scans each string, key and number in it.
 *
 * @throws {InputTooLarge} past a limit.
 * @throws {UnreadableInput} when reading it throws or, with a scanner, when part of it cannot be seen.
 */
export function readValue(value: unknown, scanner: Scanner | undefined, limits: Limits): Reading {
  try {
    let scan = new Scan(limits, scanner);
    scan.visit(value);
    if (!scan.isSteady) {
      value = new Snapshot(limits, scanner).visit(value);
      scan = new Scan(limits, scanner);
      scan.visit(value);
      if (scan.hasUnseen) throw unseen();
    }
    if (scan.size * MAX_BYTES_PER_UNIT > limits.max_bytes) {
      const exact = new Walk(limits);
      exact.countsBytes = true;
      exact.seesPrivate = scan.seesPrivate;
      exact.shown = scan.shown;
      exact.visit(value);
    }
    return { value, hits: scan.hits ?? NOTHING, scanner, matches: scan.matches, shown: scan.shown };
  } catch (error) {
    throw unreadable(error);
  }
}
