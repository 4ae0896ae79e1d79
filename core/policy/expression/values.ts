// The values of an expression. Throughout, `undefined` is CEL's error: what could not be evaluated.
import { isRecord } from "../../value/is-record.ts";
import { CHARACTERS_PER_STEP, spend } from "./steps.ts";

/**
 * What is known of a value before it is evaluated. JSON has one kind of number, and so does evaluation: `int` only
 * marks a number that is sure to be whole, such as a literal or a size.
 */
export type Type =
  | "any"
  | "bool"
  | "int"
  | "number"
  | "string"
  | "list"
  | "map"
  | "null"
  | "timestamp"
  | "duration"
  | "optional";

export class Duration {
  constructor(readonly ms: number) {}
}

/** What `a.?b` gives. `value` is `undefined` when there is no such field. */
export class Optional {
  constructor(readonly value: unknown) {}
}

/** A double, or an integer too large for a double to hold exactly. */
export type Numeric = number | bigint;

export type Fields = Record<string, unknown>;

/** Nothing for what JSON cannot hold, such as NaN or a `Map`: no rule may pass because it misread one. */
export function typeOf(value: unknown): Type | undefined {
  if (typeof value === "string") return "string";
  if (typeof value === "number") return Number.isFinite(value) ? "number" : undefined;
  if (typeof value === "boolean") return "bool";
  if (typeof value === "bigint") return "number";
  if (typeof value !== "object") return undefined;
  if (value === null) return "null";
  if (Array.isArray(value)) return "list";
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? undefined : "timestamp";
  if (value instanceof Duration) return "duration";
  if (value instanceof Optional) return "optional";
  return isRecord(value) ? "map" : undefined;
}

/** An integer as a double where that is exact. Past 64 bits it overflows. */
export function fromBigInt(value: bigint): Numeric | undefined {
  if (Number.isSafeInteger(Number(value))) return Number(value);
  return value >= -(2n ** 63n) && value < 2n ** 64n ? value : undefined;
}

/** Only a map's own keys count, so `args.constructor` is an argument like any other. */
export function fieldOf(map: Fields, key: string): unknown {
  return Object.hasOwn(map, key) ? map[key] : undefined;
}

/** Listing the keys of a large object sorts them, which takes this many steps for each. */
const STEPS_PER_KEY = 16;

export function keysOf(map: Fields): string[] {
  const keys = Object.keys(map);
  spend(keys.length * STEPS_PER_KEY);
  return keys.filter((key) => map[key] !== undefined);
}

/**
 * CEL's "or" over many tests when `decisive` is true, and its "and" when false. One decisive answer settles it, even
 * if another test could not be evaluated.
 */
export function settle<Item>(
  items: readonly Item[],
  decisive: boolean,
  test: (item: Item, index: number) => unknown,
): boolean | undefined {
  let answer: boolean | undefined = !decisive;
  for (let index = 0; index < items.length; index++) {
    const outcome = test(items[index], index);
    if (outcome === decisive) return decisive;
    if (outcome !== !decisive) answer = undefined;
  }
  return answer;
}

/** Deep equality. Values of different types are unequal. */
export function equal(a: unknown, b: unknown): boolean | undefined {
  spend(typeof a === "string" ? 1 + a.length / CHARACTERS_PER_STEP : 1);
  const [type, otherType] = [typeOf(a), typeOf(b)];
  if (type === undefined || otherType === undefined) return undefined;
  if (type !== otherType) return false;
  // The casts below follow from the type.
  switch (type) {
    case "number":
    case "timestamp":
      return (a as Numeric) <= (b as Numeric) && (a as Numeric) >= (b as Numeric);
    case "duration":
      return (a as Duration).ms === (b as Duration).ms;
    case "list": {
      const [left, right] = [a, b] as unknown[][];
      return left.length === right.length && settle(left, false, (item, index) => equal(item, right[index]));
    }
    case "map": {
      const [left, right] = [a, b] as Fields[];
      const keys = keysOf(left);
      return keys.length === keysOf(right).length &&
        settle(keys, false, (key) => Object.hasOwn(right, key) && equal(left[key], right[key]));
    }
    case "optional":
      return undefined;
    default:
      return a === b;
  }
}
