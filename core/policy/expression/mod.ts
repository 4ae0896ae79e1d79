/**
 * Expressions in CEL: the conditions and amounts of a policy.
 *
 * @module
 */
import type { Report } from "../diagnostic.ts";
import type { StringSchema } from "../schema.ts";
import { compile } from "./compiler.ts";
import { bounded, CHARACTERS_PER_STEP, spend } from "./steps.ts";
import { ExpressionFault, type ExpressionNode, parse } from "./syntax.ts";
import { type Evaluate, expect } from "./term.ts";
import { type Fields, keysOf, type Type, typeOf } from "./values.ts";
import { type ExpressionUse, type Scope, type Variable, VARIABLES } from "./variables.ts";

export { type Callable, CALLABLES } from "./catalogue.ts";
export { parseTimestamp } from "./time-functions.ts";
export { type ExpressionNode, type ExpressionUse, type Scope, type Variable, VARIABLES };

const GIVEN_TYPES: Record<ExpressionUse["gives"], Type[]> = {
  boolean: ["bool"],
  number: ["number"],
  values: ["string", "number", "bool", "list"],
};

const EXAMPLES = { boolean: 'agent == "name"', number: "1", values: "session" };

function reportFault(source: string, { code, message, range, suggestion }: ExpressionFault, report: Report): void {
  const { start, end } = range;
  report(code, [], `At character ${start + 1}: ${message}`, {
    span: [start, end],
    ...(suggestion !== undefined &&
      { suggestion, fix: { action: "replace", value: source.slice(0, start) + suggestion + source.slice(end) } }),
  });
}

/** The schema of an option that holds an expression. Its errors carry `span`, the place inside the string. */
export function expressionField(description: string, use: ExpressionUse): StringSchema {
  return {
    type: "string",
    description,
    role: "expression",
    expression: use,
    example: EXAMPLES[use.gives],
    refine(source, report): void {
      try {
        expect(compile(source, use.sees), ...GIVEN_TYPES[use.gives]);
      } catch (error) {
        if (!(error instanceof ExpressionFault)) throw error;
        reportFault(source, error, report);
      }
    },
  };
}

/** Whether a value is plain data. It pays for its size, since a short list can hold one long text many times over. */
function isData(value: unknown): boolean {
  spend(typeof value === "string" ? 1 + value.length / CHARACTERS_PER_STEP : 1);
  const type = typeOf(value);
  if (type === "list") return Array.from(value as unknown[]).every(isData);
  if (type === "map") return keysOf(value as Fields).every((key) => isData((value as Fields)[key]));
  return type === "string" || type === "number" || type === "bool" || type === "null";
}

/**
 * Makes an expression ready to run. Neither this nor the function that it returns ever throws.
 *
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const isLarge = compileExpression("args.amount > 200");
 * const call = { tool: "refund", agent: "support", session: "s1", now: 0 };
 * assert.equal(isLarge({ ...call, args: { amount: 250 } }), true);
 * assert.equal(isLarge({ ...call, args: { amount: "250" } }), undefined);
 * ```
 *
 * @param source Text that `expressionField` has accepted.
 * @returns A function that gives JSON data (with a bigint for an integer past 2^53), or `undefined` when the
 * expression cannot be evaluated: a field is missing, a type is wrong, or it takes too many steps.
 */
export function compileExpression(source: string): (scope: Scope) => unknown {
  let evaluate: Evaluate;
  try {
    ({ evaluate } = compile(source, Object.keys(VARIABLES) as Variable[]));
  } catch {
    return () => undefined;
  }
  const toData: Evaluate = (scope) => {
    const value = evaluate(scope);
    return typeof value === "boolean" || isData(value) ? value : undefined;
  };
  return (scope) => bounded(toData, scope);
}

/** An expression's tree, with the range of each node, or nothing if the text does not parse. */
export function parseExpression(source: string): ExpressionNode | undefined {
  try {
    return parse(source);
  } catch {
    return undefined;
  }
}
