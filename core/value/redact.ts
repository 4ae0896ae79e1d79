import type { Match, Scanner } from "../detect/types.ts";
import { type Bytes, bytesLike, type Contents, UNREDACTABLE } from "./containers.ts";
import type { Hit, LeafHit } from "./hit.ts";
import { type Limits, unreadable } from "./limits.ts";
import { maskScanner } from "./mask.ts";
import type { Matches, PackedMatches } from "./matches.ts";
import { toPlainData } from "./plain-data.ts";
import { type Finder, type Reading, readValue, scanLeaf } from "./read.ts";
import { MARKER_PREFIX, markerOf, redactText } from "./redact-text.ts";
import { Rewrite } from "./rewrite.ts";
import type { Shown } from "./shown.ts";
import { Tally } from "./tally.ts";
import type { Together } from "./together.ts";
import { NO_LIMITS } from "./walk.ts";

/** A value with hits replaced. When `complete` is false, something found may still be in it: do not forward it. */
export interface Redaction {
  value: unknown;
  complete: boolean;
}

/** How often a text is scanned again for what its own redaction uncovered. */
const MAX_ROUNDS = 6;

class Redactor extends Rewrite implements Finder {
  isComplete = true;
  private next = 0;
  /** The kinds to leave in the present leaf, and the other matches of its latest scan. */
  #spared: Set<string> | undefined;
  #uncovered: Match[] = [];

  /** `hits` is everything that the reading found, and `chosen` those to replace, or nothing for all of them. */
  constructor(
    readonly scanner: Scanner,
    private readonly hits: readonly LeafHit[],
    private readonly matches: PackedMatches,
    private readonly chosen: ReadonlySet<Hit> | undefined,
    shown: Shown | undefined,
    private readonly together: Together | undefined,
  ) {
    super(new Tally(NO_LIMITS), { seesPrivate: true, shown });
  }

  protected override leaf(value: unknown, context: string | undefined, isKey: boolean): unknown {
    const first = this.next;
    while (this.next < this.hits.length && this.hits[this.next].ordinal === this.ordinal) this.next++;
    // A marker in a key is a new key name, and can make a finding of the value under it.
    if (first === this.next && !context?.includes(MARKER_PREFIX)) return value;

    const { chosen, hits, next } = this;
    const spared = chosen && hits.slice(first, next).filter((hit) => !chosen.has(hit)).map(({ kind }) => kind);
    this.#spared = spared?.length ? new Set(spared) : undefined;
    const [start, end] = [first, next].map((index) => hits[index]?.firstMatch ?? this.matches.length);
    let matches: Matches = this.matches.select(start, end, this.#spared);
    for (let round = 0; round < MAX_ROUNDS; round++) {
      if (matches.length > 0) value = typeof value === "string" ? redactText(value, matches) : markerOf(matches.at(0)!);
      else if (round > 0) return value;
      this.#uncovered = [];
      scanLeaf(this, value, context, isKey);
      matches = this.#uncovered.filter((match) =>
        !isMarker(value, match) && !this.together?.overrules(String(value), this.ordinal, match)
      );
    }
    if (matches.length > 0) this.isComplete = false;
    return value;
  }

  take(match: Match): void {
    if (!this.#spared?.has(match.kind)) this.#uncovered.push(match);
  }

  protected override replace(object: object, contents: Contents, isChanged: boolean): unknown {
    const { kind, keys, values } = contents;
    if (kind === "json" && !isChanged) return object;
    if (kind === "text" && object instanceof String) return new String(values[0]);
    if (kind === "bytes") {
      const bytes = bytesLike(object as Bytes, values[0] as string);
      if (bytes === undefined) this.isComplete = false;
      return bytes ?? object;
    }
    if (!(object instanceof URLSearchParams)) makeDistinct(kind === "set" ? values : keys ?? []);
    return super.replace(object, contents, isChanged);
  }
}

/** Whether a match is a marker, or a part of one, which a rule may take for a password in the password's place. */
function isMarker(value: unknown, { start, end }: Match): boolean {
  if (typeof value !== "string") return false;
  const from = Math.max(0, start - MARKER_PREFIX.length);
  const marker = /\[REDACTED:\w+\]/.exec(value.slice(from, end + 1));
  return marker !== null && from + marker.index <= start && from + marker.index + marker[0].length >= end;
}

/** Numbers the names that redaction has made equal, so that none takes another's place. */
function makeDistinct(names: unknown[]): void {
  let taken: Set<unknown> | undefined;
  let counts: Map<string, number> | undefined;
  for (let index = 0; index < names.length; index++) {
    const name = names[index];
    if (typeof name !== "string" || !name.includes(MARKER_PREFIX)) continue;
    taken ??= new Set(names);
    counts ??= new Map();
    let count = (counts.get(name) ?? 0) + 1;
    if (count > 1) {
      while (taken.has(`${name}#${count}`)) count++;
      taken.add(names[index] = `${name}#${count}`);
    }
    counts.set(name, count);
  }
}

/**
 * Replaces `hits`, which come from `reading.hits`, with markers, and then whatever their removal uncovers. The value
 * keeps its shape, and the original is not changed.
 */
export function redactValue(reading: Reading, hits: readonly Hit[]): Redaction {
  if (hits.length === 0 || reading.scanner === undefined) return { value: reading.value, complete: hits.length === 0 };
  const all = reading.hits as readonly LeafHit[];
  const isAll = hits.length === all.length && hits.every((hit, index) => hit === all[index]);
  const chosen = isAll ? undefined : new Set(hits);
  if (chosen && all.filter((hit) => chosen.has(hit)).length < chosen.size) {
    throw new TypeError("Cannot redact: a hit is not one of the reading's own");
  }
  try {
    const redactor = new Redactor(reading.scanner, all, reading.matches!, chosen, reading.shown, reading.together);
    const value = redactor.visit(reading.value);
    return { value, complete: redactor.isComplete && !hits.some((hit) => (hit as LeafHit).isUnbounded) };
  } catch (error) {
    throw unreadable(error);
  }
}

/** A copy that `JSON.stringify` can write, with secrets masked and whatever a shell would run left in sight. */
export function maskSecrets(value: unknown, limits: Limits): unknown {
  const reading = readValue(toPlainData(value, limits), maskScanner, NO_LIMITS);
  const { value: masked, complete } = redactValue(reading, reading.hits);
  return complete ? masked : UNREDACTABLE;
}
