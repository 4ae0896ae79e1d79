// What changes from one policy to another, in the terms of the document.
import { canonicalJson } from "../value/canonical-json.ts";
import { isRecord } from "../value/is-record.ts";
import { stringifyJson } from "../value/stringify-json.ts";
import type { PolicyDocument } from "./document.ts";

/** One thing that differs. */
export interface PolicyDifference {
  /** An entry is `moved` when its place among the others changes, since the first denial ends a check. */
  change: "added" | "removed" | "changed" | "moved";
  /** As in `budget_limit`, `policies[refunds].tools` or, without an id, `policies[2 rate_limit].max_calls`. */
  where: string;
  before?: unknown;
  after?: unknown;
}

type Entry = Record<string, unknown>;

/** The lists whose entries are followed from one version to the next, each with the key that names an entry. */
const NAMED_BY: Record<string, string> = { policies: "id", tests: "name" };

const own = (record: Entry, key: string): unknown => Object.hasOwn(record, key) ? record[key] : undefined;
const keysOf = (before: Entry, after: Entry): string[] => [...new Set([...Object.keys(before), ...Object.keys(after)])];

function compare(where: string, before: unknown, after: unknown): PolicyDifference[] {
  if (before === undefined) return after === undefined ? [] : [{ change: "added", where, after }];
  if (after === undefined) return [{ change: "removed", where, before }];
  if (isRecord(before) && isRecord(after)) {
    return keysOf(before, after).flatMap((key) => compare(`${where}.${key}`, own(before, key), own(after, key)));
  }
  return canonicalJson(before) === canonicalJson(after) ? [] : [{ change: "changed", where, before, after }];
}

/** For each new entry, the position of the old one that it continues: the same name, else text, else type. */
function pair(before: Entry[], after: Entry[], name: string): (number | undefined)[] {
  const pairs: (number | undefined)[] = after.map(() => undefined);
  const unnamedType = (entry: Entry): unknown => entry[name] === undefined ? entry.type : undefined;
  const unpaired = new Set(before.keys());
  for (const likeness of [(entry: Entry) => entry[name], (entry: Entry) => canonicalJson(entry), unnamedType]) {
    const alike = new Map<unknown, number[]>();
    for (const old of unpaired) {
      const key = likeness(before[old]);
      if (key !== undefined) alike.get(key)?.push(old) ?? alike.set(key, [old]);
    }
    after.forEach((entry, at) => unpaired.delete((pairs[at] ??= alike.get(likeness(entry))?.shift()) ?? -1));
  }
  return pairs;
}

/** The longest run of old positions that is still in order. Every other entry has moved. */
function inOrder(positions: number[]): Set<number> {
  type Run = { last: number; rest?: Run };
  const runs: Run[] = [];
  for (const last of positions) {
    const length = runs.findLastIndex((run) => run.last < last) + 1;
    runs[length] = { last, rest: runs[length - 1] };
  }
  const kept = new Set<number>();
  for (let run = runs.at(-1); run; run = run.rest) kept.add(run.last);
  return kept;
}

function compareLists(list: string, before: Entry[] = [], after: Entry[] = []): PolicyDifference[] {
  const name = NAMED_BY[list];
  const label = (entry: Entry, at: number): string => `${list}[${entry[name] ?? `${at} ${entry.type}`}]`;
  const pairs = pair(before, after, name);
  const paired = new Set(pairs.filter((old) => old !== undefined));
  const unmoved = list === "policies" ? inOrder([...paired]) : paired;
  const removed = before.flatMap((entry, at) => paired.has(at) ? [] : compare(label(entry, at), entry, undefined));
  return removed.concat(after.flatMap((entry, at) => {
    const [where, old] = [label(entry, at), pairs[at]];
    const changes = compare(where, old === undefined ? undefined : before[old], entry);
    return old === undefined || unmoved.has(old)
      ? changes
      : [{ change: "moved", where, before: old, after: at }, ...changes];
  }));
}

/**
 * Every difference between two valid, flattened documents. The order of keys is none.
 *
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const [difference] = policyDifference({ budget_limit: 10 }, { budget_limit: 20 });
 * assert.equal(describeDifference(difference), "~ budget_limit: 10 -> 20");
 * ```
 */
export function policyDifference(before: PolicyDocument, after: PolicyDocument): PolicyDifference[] {
  const [old, next] = [before, after] as Entry[];
  return keysOf(old, next).flatMap((key) =>
    key in NAMED_BY ? compareLists(key, old[key] as Entry[], next[key] as Entry[]) : compare(key, old[key], next[key])
  );
}

/** One line, which starts with `+`, `-` or `~`. Of a list that changes, it gives only the items that come and go. */
export function describeDifference({ change, where, before, after }: PolicyDifference): string {
  if (change === "added") return `+ ${where}: ${stringifyJson(after)}`;
  if (change === "removed") return `- ${where}: ${stringifyJson(before)}`;
  if (change === "moved") return `~ ${where}: moved from position ${before} to ${after}`;
  if (Array.isArray(before) && Array.isArray(after)) {
    const [old, next] = [before, after].map((items) => new Set(items.map((item) => stringifyJson(item))));
    const items = [
      ...[...next].filter((item) => !old.has(item)).map((item) => `+${item}`),
      ...[...old].filter((item) => !next.has(item)).map((item) => `-${item}`),
    ];
    if (items.length > 0) return `~ ${where}: ${items.join(" ")}`;
  }
  return `~ ${where}: ${stringifyJson(before)} -> ${stringifyJson(after)}`;
}
