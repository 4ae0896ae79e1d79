import type { Step } from "../../ledger/steps.ts";
import { ARGUMENT_CHECKS, type ArgumentCheck, type Constraint } from "../arguments/checks.ts";
import { valuesAt } from "../field-path.ts";
import { fieldPath, toolGlob } from "../fields.ts";
import { GlobSet } from "../glob.ts";
import type { Check, PolicyKind, Scoped } from "../kind.ts";
import type { ObjectSchema } from "../schema.ts";
import { isRecord } from "../../value/is-record.ts";

/** What a tool may be called with. */
export interface ArgValidationPolicy extends Scoped {
  type: "arg_validation";
  /** A tool glob. */
  tool: string;
  /** By argument name, or by a path such as `options.region` or `files[].path`. */
  constraints: Readonly<Record<string, Constraint>>;
}

const CHECKS = Object.entries(ARGUMENT_CHECKS) as [keyof Constraint, ArgumentCheck<unknown>][];

const CONSTRAINT: ObjectSchema = {
  type: "object",
  description: "What this argument must be.",
  properties: Object.fromEntries(CHECKS.map(([name, { schema }]) => [name, schema])),
  needsAKey: true,
  example: { max_length: 500 },
  refine(constraint, report): void {
    for (const [lower, upper] of [["min_length", "max_length"], ["min", "max"]]) {
      const { [lower]: low, [upper]: high } = constraint;
      if (typeof low !== "number" || typeof high !== "number" || low <= high) continue;
      report("contradictory-bounds", [upper], `${upper} (${high}) is below ${lower} (${low}), so no value can pass.`);
    }
  },
};

export const argValidation: PolicyKind<ArgValidationPolicy> = {
  type: "arg_validation",
  description: "Denies a call whose arguments break a constraint. Arguments that are not named pass.",
  reasonCode: "ARG_VALIDATION:{argument}:{check}",
  risk: 85,
  options: {
    properties: {
      tool: toolGlob("The tools whose arguments are checked."),
      constraints: {
        type: "map",
        description: "The checks for each argument, by its name or by a path such as options.region or files[].path.",
        keys: fieldPath("argument-path"),
        values: CONSTRAINT,
        example: { argument: CONSTRAINT.example },
      },
    },
    required: ["tool", "constraints"],
  },
  lint: ({ tool }, { requireRunnable }) => requireRunnable(tool, ["tool"]),
  compile({ tool, constraints }, { source, verdict: { risk_score } }) {
    const denial = (path: string, kind: string): Step => ({
      kind: "deny",
      verdict: { reason_codes: [`ARG_VALIDATION:${path}:${kind}`], risk_score, findings: [{ ...source, kind, path }] },
    });
    const rules = Object.entries(constraints).map(([path, constraint]) => ({
      path,
      read: valuesAt(path),
      checks: CHECKS.filter(([name]) => constraint[name] !== undefined)
        .map(([name, { compile, readsAnyShape }]) => ({ name, readsAnyShape, passes: compile(constraint[name]) })),
    }));
    const check: Check = ({ args, context }) => {
      const isShapeless = args != null && !isRecord(args);
      for (const { path, read, checks } of rules) {
        const values = read(args);
        for (const { name, readsAnyShape, passes } of checks) {
          if (isShapeless && readsAnyShape && !passes(args, context)) return denial("*", name);
          for (const value of values) {
            if ((value !== undefined || name === "required") && !passes(value, context)) return denial(path, name);
          }
        }
      }
    };
    const globs = new GlobSet([tool]);
    return { beforeTool: (name) => globs.matches(name) ? check : undefined };
  },
};
