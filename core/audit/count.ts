// Sums up the entries that a search selects, in groups.
import { fromUnits } from "../money.ts";
import { BLOCK_SIZE, type ColumnName, FacetColumn, numbersOf } from "./block-index.ts";
import { keysOf } from "./facets.ts";
import {
  AUDIT_OUTCOMES,
  type AuditCounts,
  type AuditGrouping,
  type AuditOutcome,
  type CountQuery,
  NAME_FILTERS,
  type Tally,
} from "./query.ts";
import type { Range, Search, Selection } from "./search.ts";

const MAX_GROUPS = 20_000;

/** A running tally: a count for each outcome, one for entries that have none, and the spend in money units. */
type Sums = number[];
const NO_OUTCOME = AUDIT_OUTCOMES.length;
const SPEND = NO_OUTCOME + 1;

const newSums = (): Sums => new Array(SPEND + 1).fill(0);
const slotOf = (outcome: AuditOutcome | undefined): number => outcome ? AUDIT_OUTCOMES.indexOf(outcome) : NO_OUTCOME;
const isName = (by?: AuditGrouping): by is typeof NAME_FILTERS[number] => NAME_FILTERS.includes(by as never);

function tallyOf(sums: Sums): Tally {
  const tally: Tally = { entries: sums[NO_OUTCOME], spend: fromUnits(sums[SPEND]), outcomes: {} };
  AUDIT_OUTCOMES.forEach((outcome, slot) => {
    tally.entries += sums[slot];
    if (sums[slot] > 0) tally.outcomes[outcome] = sums[slot];
  });
  return tally;
}

class Counter {
  readonly #query: CountQuery;
  readonly #total = newSums();
  /** By the start of the period, and then by key. */
  readonly #groups = new Map<number, Map<string | undefined, Sums>>();
  #groupCount = 0;
  /** Takes what belongs to no group that is kept. */
  readonly #discarded = newSums();
  #isTruncated = false;

  constructor(query: CountQuery) {
    this.#query = query;
  }

  #sumsOf(start: number, key: string | undefined | null): Sums {
    if (key === null) return this.#discarded;
    const period = this.#groups.get(start);
    let sums = period?.get(key);
    if (sums) return sums;
    if ((this.#isTruncated = this.#groupCount === MAX_GROUPS)) return this.#discarded;
    this.#groupCount++;
    this.#groups.set(start, (period ?? new Map()).set(key, sums = newSums()));
    return sums;
  }

  add({ mask, columns }: Selection): void {
    const { by, every_ms, since = 0 } = this.#query;
    const verdict = new FacetColumn<"verdict">(columns.verdict!);
    const verdicts = verdict.values();
    const slots = verdicts.map((each) => slotOf(each?.outcome));
    const cost = new FacetColumn<"cost">(columns.cost!);
    const costs = cost.values().map((units) => units ?? 0);
    const name = isName(by) ? new FacetColumn<typeof by>(columns[by]!) : undefined;
    const names = name?.values();
    /** For each verdict, its keys with their slots: a policy entry in MONITOR has an outcome of its own. */
    const keys = verdicts.map((each, code) =>
      by === undefined || isName(by)
        ? every_ms ? [{ key: undefined, slot: slots[code] }] : []
        : (each ? keysOf(each, by) : []).map(({ key, outcome }) => ({ key, slot: slotOf(outcome) }))
    );
    const times = every_ms ? numbersOf(columns.time!) : undefined;
    const total = this.#total;
    let start = times ? Infinity : 0;
    /** The groups of the period at hand, by the code of the name or the verdict. */
    let byName: Sums[] = new Array(names?.length ?? 0);
    let byVerdict: Sums[][] = new Array(verdicts.length);
    for (let at = BLOCK_SIZE - 1; at >= 0; at--) {
      if (mask[at] === 0) continue;
      const code = verdict.codes[at];
      const units = costs[cost.codes[at]];
      total[slots[code]]++;
      total[SPEND] += units;
      if (times && (times[at] < start || times[at] >= start + every_ms!)) {
        start = since + Math.floor((times[at] - since) / every_ms!) * every_ms!;
        [byName, byVerdict] = [new Array(byName.length), new Array(byVerdict.length)];
      }
      if (name) {
        const sums = byName[name.codes[at]] ??= this.#sumsOf(start, names![name.codes[at]]);
        sums[slots[code]]++;
        sums[SPEND] += units;
        continue;
      }
      const groups = byVerdict[code] ??= this.#groupsOf(start, keys[code]);
      for (let each = 0; each < groups.length; each++) {
        groups[each][keys[code][each].slot]++;
        groups[each][SPEND] += units;
      }
    }
  }

  #groupsOf(start: number, keys: { key?: string }[]): Sums[] {
    return keys.map(({ key }) => this.#sumsOf(start, key));
  }

  counts(): AuditCounts {
    const { by, every_ms } = this.#query;
    const groups = [...this.#groups].sort(([a], [b]) => a - b).flatMap(([start_ms, period]) =>
      Array.from(period, ([key, sums]) => ({ ...by && { key }, ...every_ms && { start_ms }, ...tallyOf(sums) }))
        .sort((a, b) => b.entries - a.entries || (a.key! < b.key! ? -1 : 1))
    );
    return { total: tallyOf(this.#total), groups, truncated: this.#isTruncated };
  }
}

/** Counts the matches among the entries that are kept. */
export async function countMatches(search: Search, kept: Range, query: CountQuery): Promise<AuditCounts> {
  const columns: ColumnName[] = ["verdict", "cost"];
  if (isName(query.by)) columns.push(query.by);
  if (query.every_ms) columns.push("time");
  const counter = new Counter(query);
  // Newest first, so that it is the oldest groups that find no room.
  for await (const selection of search.select(kept, query, true, columns)) counter.add(selection);
  return counter.counts();
}
