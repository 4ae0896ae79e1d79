import { type Overload, overload } from "./overload.ts";
import { spend } from "./steps.ts";
import { Duration, equal, fieldOf, type Fields, fromBigInt, type Numeric, settle } from "./values.ts";

const BIGINT_STEPS = 16;

const isWhole = (value: Numeric): boolean => typeof value === "bigint" || Number.isSafeInteger(value);

/** Arithmetic that is exact on integers of up to 64 bits. `apply` must also work on two bigints. */
function exactly(apply: (a: number, b: number) => number): (a: Numeric, b: Numeric) => Numeric | undefined {
  return (a, b) => {
    if (typeof a === "bigint" || typeof b === "bigint") spend(BIGINT_STEPS);
    const rounded = apply(Number(a), Number(b));
    if (!Number.isFinite(rounded)) return undefined;
    const mayBeInexact = typeof a === "bigint" || typeof b === "bigint" || Math.abs(rounded) > Number.MAX_SAFE_INTEGER;
    if (!mayBeInexact || !isWhole(a) || !isWhole(b)) return rounded;
    return fromBigInt((apply as unknown as (a: bigint, b: bigint) => bigint)(BigInt(a), BigInt(b)));
  };
}

export const add: (a: Numeric, b: Numeric) => Numeric | undefined = exactly((a, b) => a + b);
const quotient = exactly((a, b) => (a - a % b) / b);

function arithmetic(run: Overload["run"]): Overload[] {
  return [overload("int int -> int", run), overload("number number -> number", run)];
}

/** `holds` must also work on two strings, booleans, dates or bigints. */
function ordering(holds: (a: number, b: number) => boolean): Overload[] {
  return [
    ...["number", "string", "timestamp", "bool"].map((type) => overload(`${type} ${type} -> bool`, holds)),
    overload("duration duration -> bool", (a: Duration, b: Duration) => holds(a.ms, b.ms)),
  ];
}

function concatenate(a: unknown[], b: unknown[]): unknown[] {
  spend(a.length + b.length);
  return a.concat(b);
}

function differ(a: unknown, b: unknown): boolean | undefined {
  const areEqual = equal(a, b);
  return areEqual === undefined ? undefined : !areEqual;
}

/** By the parser's name for each. `&&`, `||` and `?:` are not here, because they need not evaluate every operand. */
export const OPERATORS: Readonly<Record<string, readonly Overload[]>> = {
  "!_": [overload("bool -> bool", (a: boolean) => !a)],
  "-_": [overload("int -> int", (a: Numeric) => -a), overload("number -> number", (a: Numeric) => -a)],
  "==": [overload("any any -> bool", equal)],
  "!=": [overload("any any -> bool", differ)],
  "<": ordering((a, b) => a < b),
  "<=": ordering((a, b) => a <= b),
  ">": ordering((a, b) => a > b),
  ">=": ordering((a, b) => a >= b),
  "in": [
    overload("any list -> bool", (value: unknown, list: unknown[]) => settle(list, true, (item) => equal(value, item))),
    overload("string map -> bool", (key: string, map: Fields) => fieldOf(map, key) !== undefined),
  ],
  "+": [
    ...arithmetic(add),
    overload("string string -> string", (a: string, b: string) => a + b),
    overload("list list -> list", concatenate),
    overload("timestamp duration -> timestamp", (a: Date, b: Duration) => new Date(+a + b.ms)),
    overload("duration timestamp -> timestamp", (a: Duration, b: Date) => new Date(a.ms + +b)),
    overload("duration duration -> duration", (a: Duration, b: Duration) => new Duration(a.ms + b.ms)),
  ],
  "-": [
    ...arithmetic(exactly((a, b) => a - b)),
    overload("timestamp timestamp -> duration", (a: Date, b: Date) => new Duration(+a - +b)),
    overload("timestamp duration -> timestamp", (a: Date, b: Duration) => new Date(+a - b.ms)),
    overload("duration duration -> duration", (a: Duration, b: Duration) => new Duration(a.ms - b.ms)),
  ],
  "*": arithmetic(exactly((a, b) => a * b)),
  "/": [
    overload("int int -> int", quotient),
    overload("number number -> number", (a: Numeric, b: Numeric) => b ? Number(a) / Number(b) : undefined),
  ],
  "%": arithmetic(exactly((a, b) => a % b)),
};
