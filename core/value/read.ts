import type { Match, Scanner } from "../detect/types.ts";
import type { Contents } from "./containers.ts";
import { type Hit, LeafHit, type Step } from "./hit.ts";
import { canonicalJson } from "./json.ts";
import { type Limits, MAX_BYTES_PER_UNIT, unreadable, unseen } from "./limits.ts";
import { Rewrite } from "./rewrite.ts";
import { Walk } from "./walk.ts";

export type { Hit };

/** A value that is within the limits, and what was found in it. */
export interface Reading {
  /** What was scanned, and so what to forward. It is the object given, unless that could answer differently later. */
  readonly value: unknown;
  /** In the order of the walk. */
  readonly hits: readonly Hit[];
  readonly scanner: Scanner | undefined;
}

const NOTHING: readonly never[] = Object.freeze([]);

/** What `scanner` finds in one primitive. */
export function scanLeaf(scanner: Scanner, value: unknown, context: string | undefined): readonly Match[] {
  if (typeof value === "string") return scanner.scan(value, context);
  if (context === undefined || (typeof value !== "number" && typeof value !== "bigint")) return NOTHING;
  const match = scanner.scanNumber(value, context);
  return match ? [match] : NOTHING;
}

class Scan extends Walk {
  hits: Hit[] | undefined;
  private steps: Step[] | undefined;

  constructor(limits: Limits, private readonly scanner: Scanner | undefined) {
    super(limits);
  }

  protected override leaf(value: unknown, context: string | undefined): unknown {
    if (this.scanner === undefined) return value;
    const matches = scanLeaf(this.scanner, value, context);
    if (matches.length > 0) this.record(matches);
    return value;
  }

  private record(matches: readonly Match[]): void {
    const steps = this.steps ??= [];
    let parent: Step | undefined;
    for (let level = 0; level < this.fieldLength; level++) {
      const key = this.trail[level];
      if (steps[level]?.key !== key || steps[level].parent !== parent) steps[level] = { parent, key };
      parent = steps[level];
    }
    this.hits ??= [];
    for (const match of matches) this.hits.push(new LeafHit(match, parent, this.ordinal));
  }

  protected override close(object: object, { kind }: Contents): unknown {
    if (kind === "opaque" && this.scanner) throw unseen();
    return object;
  }
}

/** Puts what getters and `toJSON` methods give in their place. */
class Snapshot extends Rewrite {
  private readonly fields: Scan;

  constructor(limits: Limits, scanner: Scanner | undefined) {
    super(limits);
    this.fields = new Scan(limits, scanner);
    this.fields.ignoresJson = true;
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
    }
    if (scan.size * MAX_BYTES_PER_UNIT > limits.max_bytes) {
      const exact = new Walk(limits);
      exact.countsBytes = true;
      exact.visit(value);
    }
    return { value, hits: scan.hits ?? NOTHING, scanner };
  } catch (error) {
    throw unreadable(error);
  }
}
