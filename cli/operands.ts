import { didYouMean, UsageError } from "./command.ts";

/**
 * Splits `ACTION [OPERAND]`. `actions` gives the placeholder of each action's operand, or null if it takes none.
 */
export function readAction<Action extends string>(
  operands: string[],
  actions: Record<Action, string | null>,
): [action: Action, operand: string] {
  const names = Object.keys(actions) as Action[];
  const [action, ...rest] = operands as [Action?, ...string[]];
  if (action === undefined || !names.includes(action)) {
    throw new UsageError(`Name one of: ${names.join(", ")}.${action ? didYouMean(action, names) : ""}`);
  }
  const placeholder = actions[action];
  if (rest.length !== (placeholder ? 1 : 0) || rest[0] === "") {
    throw new UsageError(placeholder ? `${action} takes one ${placeholder}.` : `${action} takes only options.`);
  }
  return [action, rest[0]];
}
