import type { Type } from "./values.ts";

/** What an expression is evaluated against. */
export interface Scope {
  tool: string;
  args?: unknown;
  result?: unknown;
  agent: string;
  session: string;
  user?: string;
  server?: string;
  context?: Readonly<Record<string, unknown>>;
  /** Milliseconds since 1970. */
  now: number;
}

export type Variable = keyof Scope;

/** What an expression must give, and the variables that it may name. */
export interface ExpressionUse {
  /** `values` is a string, a number, a boolean or a list of them. */
  gives: "boolean" | "number" | "values";
  sees: readonly Variable[];
}

const NO_FIELDS = Object.freeze({});

/** Every variable that an expression may see. */
export const VARIABLES: Readonly<Record<Variable, { type: Type; description: string; read(scope: Scope): unknown }>> = {
  tool: { type: "string", description: "The tool's name.", read: (scope) => scope.tool },
  args: { type: "any", description: "The call's arguments.", read: (scope) => scope.args ?? NO_FIELDS },
  result: { type: "any", description: "What the tool returned.", read: (scope) => scope.result },
  agent: { type: "string", description: "The agent's name.", read: (scope) => scope.agent },
  session: { type: "string", description: "The session's name.", read: (scope) => scope.session },
  user: { type: "string", description: 'Whom the agent acts for, or "".', read: (scope) => scope.user ?? "" },
  server: { type: "string", description: 'The tool\'s server, or "".', read: (scope) => scope.server ?? "" },
  context: {
    type: "map",
    description: "What the host says about the call, such as a role.",
    read: (scope) => scope.context ?? NO_FIELDS,
  },
  now: { type: "timestamp", description: "The time of the call.", read: (scope) => new Date(scope.now) },
};
