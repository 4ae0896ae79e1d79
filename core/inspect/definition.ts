// From a tool's definition, as a server lists it, to what the ledger pins.
import { sha256 } from "../digest.ts";
import type { Listing } from "../ledger/pins.ts";
import type { Definition } from "../ledger/service-rows.ts";
import type { ScannedCall } from "../policy/kind.ts";
import { type Plan, stepsOf } from "../policy/plan.ts";
import { canonicalJson } from "../value/canonical-json.ts";
import { isRecord } from "../value/is-record.ts";
import type { Limits } from "../value/limits.ts";
import { maskSecrets } from "../value/redact.ts";

/** Characters of JSON. A difference holds two definitions at most, and must fit in a row. */
const MAX_KEPT_LENGTH = 100_000;
const MAX_SUMMARY_LENGTH = 10_000;
/** Lists that a JSON Schema reads as sets. Some servers build them in another order at each start. */
const SETS = ["required", "enum"];

/** Each value that is no object, as JSON, by its path. Objects below `depth` count as values. */
function partsOf(value: unknown, depth: number, path = ""): [path: string, json: string][] {
  const entries = isRecord(value) && depth > 0 ? Object.entries(value).filter(([, part]) => part !== undefined) : [];
  if (entries.length === 0) return [[path, canonicalJson(value)]];
  return entries.flatMap(([key, part]) => {
    const step = /^[\w$-]+$/.test(key) ? `${path && "."}${key}` : `[${JSON.stringify(key)}]`;
    return partsOf(SETS.includes(key) && Array.isArray(part) ? part.toSorted() : part, depth - 1, path + step);
  }).sort(([a], [b]) => a < b ? -1 : 1);
}

/** A definition that is too long to keep is kept by its top-level fields, and the longest of those by their digests. */
function shortened(masked: unknown, depth: number): Definition["parts"] {
  return partsOf(masked, depth).map(([path, json]) => [
    path,
    json.length <= MAX_SUMMARY_LENGTH
      ? json
      : `(${json.length} characters, too long to show; ${sha256(json).slice(0, 12)})`,
  ]);
}

function definitionOf(listed: unknown, limits: Limits): Definition {
  const masked = maskSecrets(listed, limits);
  const fits = (parts: Definition["parts"]) => JSON.stringify(parts).length <= MAX_KEPT_LENGTH ? parts : undefined;
  return {
    digest: sha256(JSON.stringify(partsOf(listed, Infinity))),
    parts: fits(partsOf(masked, Infinity)) ?? fits(shortened(masked, 1)) ?? shortened(masked, 0),
  };
}

/** Gives nothing unless a `tool_pinning` entry covers the tool. */
export function inspectListing(plan: Plan, call: ScannedCall, listed: unknown, limits: Limits): Listing | undefined {
  // A listing has no arguments, so no condition on those can excuse it.
  const steps = stepsOf(plan.pins, { ...call, args: NaN });
  const step = steps.find(({ is_trial }) => !is_trial) ?? steps[0];
  return step && { step, definition: definitionOf(listed, limits) };
}
