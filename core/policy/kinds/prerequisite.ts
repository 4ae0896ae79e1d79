import { SHELF_SIZE } from "../../ledger/shelves.ts";
import type { Step } from "../../ledger/steps.ts";
import { canonicalJson } from "../../value/canonical-json.ts";
import { CALL_VARIABLES, unordered } from "../entry.ts";
import { compileExpression, expressionField, type Variable } from "../expression/mod.ts";
import { seconds, toolGlobs } from "../fields.ts";
import { digestOf } from "../flow/tokens.ts";
import { GlobSet } from "../glob.ts";
import type { Check, Gleaner, PolicyKind, Scoped } from "../kind.ts";
import { answerIn, reportsError } from "../result-data.ts";

/** These tools run only after another has, and only on what it gave. */
export interface PrerequisitePolicy extends Scoped {
  type: "prerequisite";
  /** Tool globs. */
  tools: readonly string[];
  /** Globs of the tools of which one must have run, without error, earlier in the session. */
  after: readonly string[];
  /** An expression that must hold of that call's `result`. */
  provided?: string;
  /** An expression for the value, or the list of values, that the `result` gives. */
  gives?: string;
  /** An expression for the values in `args` that must each have been given. */
  needs?: string;
  /** One of the values of `needs` is enough. */
  any?: boolean;
  /** Admitting a call uses up what it needed. */
  once?: boolean;
  within_seconds?: number;
}

/** A call may need this many values, which bounds the ledger's work. */
const MAX_NEEDS = 1000;

const RESULT_VARIABLES: Variable[] = ["result", "tool", "agent", "session", "user", "server", "now"];

/** The values of `gives` or `needs` as text, in which 7 and "7" are one id. Nothing, if there is no telling. */
function valuesOf(given: unknown): string[] | undefined {
  const values = [given].flat();
  if (values.some((value) => value == null)) return undefined;
  return values.map((value) => typeof value === "object" ? canonicalJson(value) : String(value));
}

export const prerequisite: PolicyKind<PrerequisitePolicy> = {
  type: "prerequisite",
  description: "Denies a call unless an earlier call of the session has given what it needs.",
  reasonCode: "PREREQUISITE_MISSING",
  risk: 75,
  options: {
    properties: {
      tools: toolGlobs("The tools that need an earlier call."),
      after: toolGlobs("The tools of which one must have run, without error, earlier in the session."),
      provided: expressionField("What must hold of that call's result.", { gives: "boolean", sees: RESULT_VARIABLES }),
      gives: expressionField("The value, or the list of values, that the result gives.", {
        gives: "values",
        sees: RESULT_VARIABLES,
      }),
      needs: expressionField("The value, or the list of values, that must each have been given.", {
        gives: "values",
        sees: CALL_VARIABLES,
      }),
      any: { type: "boolean", description: "One of the values of needs is enough.", default: false },
      once: { type: "boolean", description: "Admitting a call uses up what it needed.", default: false },
      within_seconds: { ...seconds("How long what a result gives stays good."), example: 600 },
    },
    required: ["tools", "after"],
    refine(policy, report): void {
      if ("gives" in policy === "needs" in policy) return;
      const [has, key, value] = "gives" in policy ? ["gives", "needs", "args.id"] : ["needs", "gives", "result.id"];
      report("missing-key", [], `Missing the key "${key}", which goes with "${has}".`, {
        fix: { action: "add", key, value },
      });
    },
  },
  lint(policy, { requireRunnable }): void {
    for (const option of ["tools", "after"] as const) {
      policy[option].forEach((glob, index) => requireRunnable(glob, [option, index]));
    }
  },
  compile({ tools, after, provided, gives, needs, any, once, within_seconds }, { identity, source, verdict: bare }) {
    // What was given under other terms is not given under these, whatever the entry is called. Nor may an entry with
    // `once`, perhaps only on trial, use up what its twin without was given.
    const key = identity([unordered(tools), once ?? false], [unordered(after), provided ?? null, gives ?? null]);
    const digestsOf = (values: string[]): string[] => values.map((value) => digestOf(`${key}:${value}`));
    const hasRun = [digestOf(key)];
    const [isMet, given, needed] = [provided, gives, needs].map((each) => each && compileExpression(each));

    const detail = `It needs an earlier call to ${after.slice(0, 5).join(" or ")}${
      needs ? " that gave its value" : ""
    }`;
    const verdict = { ...bare, findings: [{ ...source, detail }] };
    const within_ms = within_seconds && Math.round(within_seconds * 1000);
    const plain: Step = { kind: "prerequisite", needs: hasRun, any, once, within_ms, verdict };
    const check: Check = (call) => {
      const values = needed ? valuesOf(needed(call)) : [];
      if (!values || values.length > MAX_NEEDS || (once && new Set(values).size < values.length)) {
        return { kind: "deny", verdict };
      }
      return values.length > 0 ? { ...plain, needs: digestsOf(values) } : plain;
    };
    const glean: Gleaner = (scope, gleanings) => {
      if (!scope.isResult || reportsError(scope.result)) return;
      const view = { ...scope, result: answerIn(scope.result) };
      const digests = given ? digestsOf(valuesOf(given(view)) ?? []) : [];
      if (!isMet || isMet(view) === true) {
        gleanings.given = [...gleanings.given ?? [], ...hasRun, ...digests.slice(0, SHELF_SIZE)];
      } else gleanings.withdrawn = [...gleanings.withdrawn ?? [], ...given ? digests : hasRun];
    };
    const [guarded, earlier] = [new GlobSet(tools), new GlobSet(after)];
    return {
      keepsSessions: true,
      beforeTool: (tool) => guarded.matches(tool) ? check : undefined,
      gleanFrom: (tool) => earlier.matches(tool) ? { glean } : undefined,
    };
  },
};
