import type { Node } from "@babel/types";
import { UNKNOWN } from "../source.ts";
import type { Evaluator } from "./evaluate.ts";
import type { Scopes } from "./scopes.ts";

function leaves(statement: Node): boolean {
  if (statement.type === "BlockStatement") return statement.body.some(leaves);
  return /^(Return|Throw|Continue|Break)Statement$/.test(statement.type);
}

/** False where the file's own constants show that `node` never runs, as in `names.length ? [block(names)] : []`. */
export function mayRun(node: Node, scopes: Scopes, evaluator: Evaluator): boolean {
  const is = (test: Node, truth: boolean): boolean => {
    const { value } = evaluator.evaluate(test);
    return value !== UNKNOWN && Boolean(value) === truth;
  };
  const skips = (parent: Node, part: Node): boolean => {
    switch (parent.type) {
      case "ConditionalExpression":
      case "IfStatement":
        return part !== parent.test && is(parent.test, part === parent.alternate);
      case "LogicalExpression":
        return part === parent.right && parent.operator !== "??" && is(parent.left, parent.operator === "||");
      case "BlockStatement":
        return parent.body.some((guard) =>
          guard.type === "IfStatement" && guard.end! <= part.start! && leaves(guard.consequent) && is(guard.test, true)
        );
      default:
        return false;
    }
  };
  for (let part = node, parent; (parent = scopes.parentOf(part)); part = parent) if (skips(parent, part)) return false;
  return true;
}
