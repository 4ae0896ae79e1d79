import { POLICY_OPTION } from "./command.ts";

/**
 * For commands that take policy files as operands. Every other command spells it so, and people type it out of habit.
 */
export const POLICY_ALIAS = { value: "FILE", description: "The same as naming FILE" } as const;

/** Each file named, once, or else the default. */
export function policyFiles(policy: string | undefined, operands: string[]): string[] {
  const named = policy === undefined ? operands : [policy, ...operands];
  return named.length > 0 ? [...new Set(named)] : [POLICY_OPTION.default];
}
