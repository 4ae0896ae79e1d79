// A compiled part of an expression, and how functions and operators combine such parts.
import type { Report } from "../diagnostic.ts";
import type { Overload } from "./overload.ts";
import { bounded, CHARACTERS_PER_STEP, spend } from "./steps.ts";
import { ExpressionFault, type Range } from "./syntax.ts";
import { type Type, typeOf } from "./values.ts";
import type { Scope } from "./variables.ts";

export type Evaluate = (scope: Scope) => unknown;

export interface Term {
  range: Range;
  type: Type;
  evaluate: Evaluate;
  /** Its value, when no call can change that. */
  literal?: unknown;
}

const PHRASES: Partial<Record<Type, string>> = {
  any: "a value",
  bool: "true or false",
  int: "a number",
  null: "null",
  optional: "a field that may be absent (add .orValue)",
};

export const phrase = (type: Type): string => PHRASES[type] ?? `a ${type}`;

/** Whether a value of type `given` may turn out to be a `wanted`. */
export function mayBe(given: Type, wanted: Type): boolean {
  if (wanted === "int" || wanted === "optional" || given === "optional") return given === wanted;
  return given === wanted || given === "any" || wanted === "any" || (given === "int" && wanted === "number");
}

/** @throws {ExpressionFault} when the term can be none of the types. */
export function expect(term: Term, ...wanted: Type[]): Term {
  if (wanted.some((type) => mayBe(term.type, type))) return term;
  throw new ExpressionFault(
    `Expected ${wanted.map(phrase).join(" or ")}, but this is ${phrase(term.type)}.`,
    term.range,
  );
}

export function constant(range: Range, type: Type, literal: unknown): Term {
  return { range, type, literal, evaluate: () => literal };
}

/** Works a term out now if all its parts are literals, which also finds a mistake such as `duration("1 day")`. */
export function folded(term: Term, parts: readonly Term[], advice = ""): Term {
  if (parts.some(({ literal }) => literal === undefined)) return term;
  // Literals read nothing from the scope.
  const value = bounded(term.evaluate, {} as Scope);
  if (typeOf(value) === undefined) {
    throw new ExpressionFault(`This can never be evaluated. ${advice}`.trim(), term.range);
  }
  return constant(term.range, term.type, value);
}

/** The type of an operand, which pays here for one pass over its text. */
function paidTypeOf(value: unknown): Type | undefined {
  if (typeof value === "string") spend(value.length / CHARACTERS_PER_STEP);
  return typeOf(value);
}

const fits = (wanted?: Type, given?: Type): boolean => wanted === undefined || wanted === given;

/** Evaluates up to three operands, and runs the first overload that takes their types. */
function dispatch(overloads: readonly Overload[], operands: readonly Term[]): Evaluate {
  const choices = overloads.map(({ takes, run }) => {
    const [first, second, third] = takes.map((type) => type === "int" ? "number" : type === "any" ? undefined : type);
    return { first, second, third, run: run as (a: unknown, b: unknown, c: unknown) => unknown };
  });
  const [evaluateA, evaluateB, evaluateC] = operands.map(({ evaluate }) => evaluate);
  return (scope) => {
    const a = evaluateA(scope), b = evaluateB?.(scope), c = evaluateC?.(scope);
    const typeA = paidTypeOf(a), typeB = paidTypeOf(b), typeC = paidTypeOf(c);
    if (!typeA || (operands.length > 1 && !typeB) || (operands.length > 2 && !typeC)) return undefined;
    for (const { first, second, third, run } of choices) {
      if (fits(first, typeA) && fits(second, typeB) && fits(third, typeC)) return run(a, b, c);
    }
  };
}

/** A function or an operator on its operands, or nothing when no overload can take them. */
export function apply(range: Range, overloads: readonly Overload[], operands: readonly Term[]): Term | undefined {
  const fitting = overloads.filter(({ takes }) =>
    takes.length === operands.length && takes.every((type, index) => mayBe(operands[index].type, type))
  );
  if (fitting.length === 0) return undefined;
  const last = operands.at(-1)!;
  const refuse: Report = (code, _path, message, details) => {
    throw new ExpressionFault(message, last.range, details?.suggestion && JSON.stringify(details.suggestion), code);
  };
  if (last.literal === undefined || typeof last.literal === "string") fitting[0].vet?.(last.literal as never, refuse);
  const isSure = operands.every(({ type }) => type !== "any") ||
    fitting.every(({ gives }) => gives === fitting[0].gives);
  return { range, type: isSure ? fitting[0].gives : "any", evaluate: dispatch(fitting, operands) };
}
