// What to say of a key or a value that its schema does not know, and what it was meant to be.
import { isRecord } from "../value/is-record.ts";
import { entriesIn } from "./coerce.ts";
import type { Details, Fix, Path, Report } from "./diagnostic.ts";
import { type ObjectSchema, spelling } from "./schema.ts";
import { isOpposite, nearest } from "./suggest.ts";

const MAX_LISTED_CHOICES = 24;

export function listed(allowed: readonly string[] | undefined): string {
  if (!allowed) return "";
  const more = allowed.length > MAX_LISTED_CHOICES ? `, and ${allowed.length - MAX_LISTED_CHOICES} more` : "";
  return ` Allowed: ${allowed.slice(0, MAX_LISTED_CHOICES).join(", ")}${more}.`;
}

function hint(suggestion: string | undefined, allowed: readonly string[]): string {
  return (suggestion ? ` Did you mean "${suggestion}"?` : "") + listed(allowed);
}

/** The nearest candidate, unless another is as near: `mix` is as much `min` as `max`. */
function clearlyNearest(word: string, candidates: string[]): string | undefined {
  const first = nearest(word, candidates);
  return first === nearest(word, candidates.toReversed()) ? first : undefined;
}

export function reportUnknownValue(
  code: "unknown-value" | "unknown-policy-type",
  path: Path,
  word: string,
  allowed: string[],
  report: Report,
): void {
  const values = entriesIn(word, true);
  if (values.filter((value) => spelling(value, allowed)).length > 1) {
    const message = `"${word}" is read as one value.${listed(allowed)}`;
    return report(code, path, message, { allowed, fix: { action: "split", values } });
  }
  const suggestion = clearlyNearest(word, allowed);
  const noun = code === "unknown-value" ? "value" : "policy type";
  report(code, path, `Unknown ${noun} ${JSON.stringify(word)}.${hint(suggestion, allowed)}`, {
    allowed,
    ...(suggestion && { suggestion, fix: { action: "replace", value: suggestion } }),
  });
}

const renaming = (key: string): Fix => ({ action: "rename", key });

function reportUnknownKey(
  key: string,
  allowed: string[],
  suggestion: string | undefined,
  report: Report,
  more?: Details,
): void {
  report("unknown-key", [key], `Unknown key ${JSON.stringify(key)}.${hint(suggestion, allowed)}`, {
    on_key: true,
    allowed,
    ...(suggestion ? { suggestion, fix: renaming(suggestion) } : { fix: { action: "remove" }, ...more }),
  });
}

/**
 * Reports each key of `given` that `schema` lacks, and gives the keys that they were meant to be.
 *
 * @param fits Whether a value could stand under a key.
 */
export function reportUnknownKeys(
  schema: ObjectSchema,
  given: Map<string, unknown>,
  fits: (key: string, value: unknown) => boolean,
  report: Report,
): string[] {
  const allowed = Object.keys(schema.properties);
  const unknown = [...given].filter(([key]) => !Object.hasOwn(schema.properties, key));
  return unknown.flatMap(([key, value]) => {
    const unused = allowed.filter((other) => !given.has(other) && !isOpposite(key, other));
    const fitting = unused.filter((other) => fits(other, value));
    // However alike the names, a list was not meant for a switch, as `blocked` is not `locked`.
    const mayTake = (other: string) =>
      typeof value !== "object" || !value || schema.properties[other].type !== "boolean";
    const near = clearlyNearest(key, unused.filter(mayTake));
    // With no likeness of name, it takes the one key that is missing, or a value whose shape gives it away.
    const isTelling = Array.isArray(value) && value.some(isRecord);
    const implied = fitting.filter((other) => isTelling || (unknown.length === 1 && schema.required?.includes(other)));
    const suggestion = (fitting.includes(near!) ? near : clearlyNearest(key, fitting)) ??
      (implied.length === 1 ? implied[0] : near);
    const stems = key.toLowerCase().split(/[-_ ]/).map((word) => word.slice(0, 5)).filter((stem) => stem.length > 2);
    const related = fitting.filter((other) => stems.some((stem) => other.includes(stem)));
    const alternatives = (related.length > 0 ? related : fitting.filter((other) => other[0] !== "$")).map(renaming);
    reportUnknownKey(key, allowed, suggestion, report, alternatives.length > 0 ? { alternatives } : {});
    return suggestion ?? [];
  });
}

/** Reports an entry whose `type` is missing, or under another key. */
export function reportMissingType(entry: Record<string, unknown>, types: string[], report: Report): void {
  const keys = Object.keys(entry);
  const key = nearest("type", keys) ?? keys.find((each) => each !== "id" && spelling(entry[each], types));
  if (key !== undefined && key !== "type") reportUnknownKey(key, ["type"], "type", report);
  else report("missing-key", [], `Missing the key "type".${listed(types)}`, { allowed: types });
}
