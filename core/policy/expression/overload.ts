import type { Report } from "../diagnostic.ts";
import type { Type } from "./values.ts";

/** One meaning of a function or an operator. The checker and the evaluator both read these. */
export interface Overload {
  /** The operands' types, a method's receiver first. */
  takes: readonly Type[];
  gives: Type;
  /** It is only called with operands of the types in `takes`. */
  run(...operands: never[]): unknown;
  /** Checks the last operand at construction. `literal` is `undefined` when only a call will tell its value. */
  vet?(literal: never, report: Report): void;
}

/** A function that an expression may call. */
export interface ExpressionFunction {
  /** How it is written, as in `text.startsWith(prefix)`. With a dot it is a method. */
  usage: string;
  description: string;
  overloads: readonly Overload[];
}

/** An overload from a signature such as `string int -> string`. */
export function overload(signature: string, run: Overload["run"], vet?: Overload["vet"]): Overload {
  const [takes, gives] = signature.split(" -> ");
  return { takes: takes.split(" ") as Type[], gives: gives as Type, run, vet };
}

export function define(usage: string, description: string, ...overloads: Overload[]): ExpressionFunction {
  return { usage, description, overloads };
}
