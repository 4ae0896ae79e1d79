import { SECRET_DATA } from "../detect/secrets/containers.ts";
import type { Match, Scanner } from "../detect/types.ts";
import { type Contents, UNREDACTABLE } from "./containers.ts";
import { type FieldLink, type Hit, LeafHit } from "./hit.ts";
import { canonicalJson } from "./canonical-json.ts";
import { isShortName, looksLikeData } from "./keys.ts";
import { checkCostly, type Limits, MAX_BYTES_PER_UNIT, unreadable, unseen } from "./limits.ts";
import { PackedMatches } from "./matches.ts";
import { MARKER_IN_BASE64, MARKER_WORD } from "./redact-text.ts";
import { Rewrite } from "./rewrite.ts";
import type { Shown } from "./shown.ts";
import { SplitMatches } from "./split-matches.ts";
import { Tally } from "./tally.ts";
import type { Together } from "./together.ts";
import { NO_LIMITS, Walk, type WalkOptions } from "./walk.ts";

export type { Hit };

/** A value that is within the limits, and what was found in it. */
export interface Reading {
  /** What was scanned, and so what to forward. It is the object given, unless that could answer differently later. */
  readonly value: unknown;
  /** In the order of the walk. */
  readonly hits: readonly Hit[];
  /** Whether a string or a key may hold a marker that redaction writes. */
  readonly mayHoldMarker: boolean;
  readonly scanner: Scanner | undefined;
  /** For redaction: the matches of each leaf in turn, what instances showed, and what strings showed together. */
  readonly matches: PackedMatches | undefined;
  readonly shown: Shown | undefined;
  readonly together: Together | undefined;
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
    if (isKey && context !== undefined && (context === SECRET_DATA || isShortName(value) || !looksLikeData(value))) {
      context = undefined;
    }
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
  mayHoldMarker = false;
  #links: FieldLink[] | undefined;
  /** The string that is being scanned. */
  #text = "";
  /** Takes the strings, to be read together once the walk is over. */
  readonly split: SplitMatches | undefined;

  /** `together` is what an earlier scan of the value found by reading its strings together. */
  constructor(
    tally: Tally,
    readonly scanner: Scanner | undefined,
    options: WalkOptions,
    private readonly together?: Together,
  ) {
    super(tally, options);
    this.split = scanner && !together ? new SplitMatches(scanner) : undefined;
  }

  protected override leaf(value: unknown, context: string | undefined, isKey: boolean): unknown {
    if (isKey && context === undefined && typeof value === "string" && this.scanner?.isPlainName?.(value)) return value;
    const joined = typeof value === "string" ? this.together?.matchesIn(value, this.ordinal, context) : undefined;
    this.#text = typeof value === "string" && !isKey ? value : "";
    if (joined === undefined) scanLeaf(this, value, context, isKey);
    else for (const match of joined) this.take(match);
    if (typeof value === "string") {
      if (value.length > MARKER_WORD.length && value.includes(MARKER_WORD)) this.mayHoldMarker = true;
      // The APIs of code hosts take a file so.
      if (context === "content" && !value.includes(" ") && MARKER_IN_BASE64.test(value)) this.mayHoldMarker = true;
      if (!isKey) this.split?.add(value, this.ordinal, this.trail, context);
    }
    return value;
  }

  take(match: Match): void {
    const hits = this.hits ??= [];
    const matches = this.matches ??= new PackedMatches();
    let first = matches.length;
    let hit: LeafHit | undefined;
    matches.add(match);
    if (this.#text) this.split?.addMatch(this.#text, this.ordinal, match);
    checkCostly(this.tally.limits, matches.length, "matches");
    for (let index = hits.length - 1; !hit && index >= 0 && hits[index].ordinal === this.ordinal; index--) {
      if (hits[index].kind === match.kind) hit = hits[index];
      first = hits[index].firstMatch;
    }
    if (!hit) hits.push(hit = new LeafHit(match, this.#lastLink(), this.ordinal, first));
    if (match.isUnbounded) hit.isUnbounded = true;
  }

  #lastLink(): FieldLink | undefined {
    const links = this.#links ??= [];
    let parent: FieldLink | undefined;
    for (let level = 0; level < this.trail.length; level++) {
      const key = this.trail[level];
      if (links[level]?.key !== key || links[level].parent !== parent) links[level] = { parent, key };
      parent = links[level];
    }
    return parent;
  }

  protected override close(object: object, { kind }: Contents): unknown {
    if (kind !== "opaque" || !this.scanner) return object;
    if (!this.approach.marksUnseen) throw unseen();
    this.hasUnseen = true;
    this.mayVary = true;
    return object;
  }
}

/** Puts what getters and `toJSON` methods give in their place, and a marker in that of what an error holds unseen. */
class Snapshot extends Rewrite {
  /** What reading instances by their fields has cost. Once that is past the limits, none keeps its class. */
  #fieldTally: Tally | undefined;

  constructor(limits: Limits, private readonly scanner: Scanner | undefined, options: WalkOptions) {
    super(new Tally(limits), options);
    this.#fieldTally = new Tally(limits);
  }

  protected override close(object: object, contents: Contents, isChanged: boolean): unknown {
    const isMarked = contents.kind === "opaque" && this.approach.marksUnseen && this.options.seesPrivate;
    return isMarked ? UNREDACTABLE : super.close(object, contents, isChanged);
  }

  protected override replace(object: object, contents: Contents, isChanged: boolean): unknown {
    const isKept = contents.kind === "json" && !isChanged && this.#isOrdinary(object, contents.values[0]);
    return isKept ? object : super.replace(object, contents, isChanged);
  }

  /**
   * Callers need a decimal or a message to keep its class. That is safe when its class gives the same JSON twice and
   * its fields hide no finding.
   */
  #isOrdinary(object: object, json: unknown): boolean {
    if (Object.hasOwn(object, "toJSON") || !this.#fieldTally) return false;
    try {
      const fields = new Scan(this.#fieldTally, this.scanner, { ...this.options, ignoresJson: true });
      fields.visit(object);
      return !fields.hits && !fields.mayVary && canonicalJson(json) === canonicalJson(object);
    } catch {
      this.#fieldTally = undefined;
      return false;
    }
  }
}

/** Hands over each string that is no key, with the number of its leaf. */
class Strings extends Walk {
  constructor(private readonly take: (text: string, ordinal: number) => void, options: WalkOptions) {
    super(new Tally(NO_LIMITS), options);
  }

  protected override leaf(value: unknown, _context: string | undefined, isKey: boolean): unknown {
    if (typeof value === "string" && !isKey) this.take(value, this.ordinal);
    return value;
  }
}

/** What the strings of a scanned value hold when they are read together. */
function readTogether(value: unknown, { split, options, shown }: Scan): Together | undefined {
  return split!.finish((take) => new Strings(take, { ...options, shown }).visit(value));
}

const SCANNING: WalkOptions = { seesPrivate: true }, ONLY_COUNTING: WalkOptions = {};

/**
 * Checks a value of any shape against the limits, and scans each string, key and number in it.
 *
 * @throws {InputTooLarge} past a limit.
 * @throws {UnreadableInput} when reading it throws or, with a scanner, when part of it cannot be seen.
 */
export function readValue(value: unknown, scanner: Scanner | undefined, limits: Limits): Reading {
  try {
    const options = scanner ? SCANNING : ONLY_COUNTING;
    let scan = new Scan(new Tally(limits), scanner, options);
    scan.visit(value);
    if (scan.mayVary) {
      value = new Snapshot(limits, scanner, options).visit(value);
      scan = new Scan(new Tally(limits), scanner, options);
      scan.visit(value);
      if (scan.hasUnseen) throw unseen();
    }
    if (scan.tally.size * MAX_BYTES_PER_UNIT > limits.max_bytes) {
      new Walk(new Tally(limits, true), { ...options, shown: scan.shown }).visit(value);
    }
    const together = scan.split && readTogether(value, scan);
    if (together) {
      scan = new Scan(new Tally(limits), scanner, { ...options, shown: scan.shown }, together);
      scan.visit(value);
    }
    const { hits = NOTHING, mayHoldMarker, matches, shown } = scan;
    return { value, hits, mayHoldMarker, scanner, matches, shown, together };
  } catch (error) {
    throw unreadable(error);
  }
}
