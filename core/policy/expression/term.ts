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

const fits = (wanted: Type | undefined, given: Type | undefined): boolean =>
  wanted === given || (given !== undefined && (wanted === "any" || (wanted === "int" && given === "number")));

/** Runs the first overload that takes the operands' types. */
function runOverload(overloads: readonly Overload[], a: unknown, b?: unknown, c?: unknown): unknown {
  const typeA = paidTypeOf(a), typeB = paidTypeOf(b), typeC = paidTypeOf(c);
  for (const { takes, run } of overloads) {
    if (fits(takes[0], typeA) && fits(takes[1], typeB) && fits(takes[2], typeC)) {
      return run(a as never, b as never, c as never);
    }
  }
}

function dispatch(overloads: readonly Overload[], [first, second, third]: readonly Term[]): Evaluate {
  const [a, b, c] = [first.evaluate, second?.evaluate, third?.evaluate];
  const literal = second?.literal;
  // Most operators compare with a literal, which needs no evaluating.
  if (literal !== undefined && !third) return (scope) => runOverload(overloads, a(scope), literal);
  return (scope) => runOverload(overloads, a(scope), b?.(scope), c?.(scope));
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
