import { add } from "./operators.ts";
import { define, type ExpressionFunction, overload } from "./overload.ts";
import { spend } from "./steps.ts";
import { charactersOf, TEXT_FUNCTIONS } from "./text-functions.ts";
import { TIME_FUNCTIONS } from "./time-functions.ts";
import {
  type Duration,
  equal,
  type Fields,
  fromBigInt,
  keysOf,
  type Numeric,
  type Optional,
  typeOf,
} from "./values.ts";

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const CONVERSION_STEPS = 8;

/** Combines a list's numbers from the left. Anything else in it cannot be evaluated. */
function fold(list: unknown[], first: unknown, combine: (a: Numeric, b: Numeric) => unknown): unknown {
  spend(list.length * 2);
  let total = first;
  for (const item of list) {
    if (typeOf(total) !== "number" || typeOf(item) !== "number") return undefined;
    total = combine(total as Numeric, item as Numeric);
  }
  return total;
}

function distinct(list: unknown[]): unknown[] {
  return list.filter((item, index) => list.findIndex((other) => equal(item, other) !== false) === index);
}

function flatten(list: unknown[]): unknown[] {
  for (const item of list) spend(Array.isArray(item) ? 4 * item.length + 4 : 4);
  return list.flat();
}

function toText(value: Numeric | boolean | Date): string {
  spend(value instanceof Date ? 8 * CONVERSION_STEPS : CONVERSION_STEPS);
  return value instanceof Date ? value.toISOString().replace(".000Z", "Z") : String(value);
}

function toInteger(text: string): Numeric | undefined {
  spend(CONVERSION_STEPS);
  return /^[+-]?\d{1,20}$/.test(text) ? fromBigInt(BigInt(text)) : undefined;
}

function toDouble(text: string): number | undefined {
  spend(CONVERSION_STEPS + text.length);
  return DECIMAL.test(text) ? Number(text) : undefined;
}

const same = (value: unknown): unknown => value;

const SIZES = [
  overload("string -> int", (text: string) => charactersOf(text).length),
  overload("list -> int", (list: unknown[]) => list.length),
  overload("map -> int", (map: Fields) => keysOf(map).length),
];

/** What `type(value)` may be compared with. */
export const TYPE_NAMES: Readonly<Record<string, string>> = {
  bool: "bool",
  int: "number",
  double: "number",
  string: "string",
  list: "list",
  map: "map",
  null_type: "null",
};

/** Every function but the macros. */
export const FUNCTIONS: readonly ExpressionFunction[] = [
  define("size(value)", "The number of characters, items or keys.", ...SIZES),
  define("value.size()", "The number of characters, items or keys.", ...SIZES),
  ...TEXT_FUNCTIONS,
  define(
    "list.sum()",
    "The total of a list of numbers.",
    overload("list -> number", (list: unknown[]) => fold(list, 0, add)),
  ),
  define(
    "list.min()",
    "The least of a list of numbers.",
    overload("list -> number", (list: unknown[]) => fold(list, list[0], (a, b) => a < b ? a : b)),
  ),
  define(
    "list.max()",
    "The greatest of a list of numbers.",
    overload("list -> number", (list: unknown[]) => fold(list, list[0], (a, b) => a > b ? a : b)),
  ),
  define("list.distinct()", "The list without repeats.", overload("list -> list", distinct)),
  define("list.flatten()", "The list with each inner list replaced by its items.", overload("list -> list", flatten)),
  define(
    "optional.orValue(fallback)",
    "A field that may be absent, as in `args.?limit.orValue(10)`.",
    overload("optional any -> any", ({ value }: Optional, fallback: unknown) => value === undefined ? fallback : value),
  ),
  define(
    "optional.hasValue()",
    "Whether every field on the way is there, as in `args.?filter.owner.hasValue()`.",
    overload("optional -> bool", ({ value }: Optional) => value !== undefined),
  ),
  define(
    "int(value)",
    "A whole number, from a number, its digits, or a time (as seconds since 1970).",
    overload(
      "number -> int",
      (value: Numeric) => fromBigInt(typeof value === "bigint" ? value : BigInt(Math.trunc(value))),
    ),
    overload("string -> int", toInteger),
    overload("timestamp -> int", (time: Date) => Math.floor(+time / 1000)),
  ),
  define(
    "double(value)",
    "A number, from a number or its digits.",
    overload("number -> number", Number),
    overload("string -> number", toDouble),
  ),
  define(
    "string(value)",
    "A number, a boolean, a time or a duration as text.",
    overload("string -> string", same),
    ...["number", "bool", "timestamp"].map((type) => overload(`${type} -> string`, toText)),
    overload("duration -> string", ({ ms }: Duration) => `${toText(ms / 1000)}s`),
  ),
  define(
    "bool(value)",
    'A boolean, from a boolean, "true" or "false".',
    overload("bool -> bool", same),
    overload("string -> bool", (text: string) => /^true$/i.test(text) || (/^false$/i.test(text) ? false : undefined)),
  ),
  define("type(value)", `The value's type: ${Object.keys(TYPE_NAMES).join(", ")}.`, overload("any -> string", typeOf)),
  define("dyn(value)", "The value itself, with its type left unchecked until it runs.", overload("any -> any", same)),
  ...TIME_FUNCTIONS,
];
