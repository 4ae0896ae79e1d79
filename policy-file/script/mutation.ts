import type { Node } from "@babel/types";
import { libraryPath, unwrap } from "./library.ts";
import { type Binding, fixedKey, type Scopes } from "./scopes.ts";

const READING_METHODS =
  /^(at|concat|every|filter|find|flatMap|forEach|includes|indexOf|join|map|slice|some|to[A-Z]\w+)$/;
const READING_GLOBALS = /^(console\.\w+|JSON\.stringify|Object\.(entries|keys|values))$/;
const READING_PARENTS =
  /^(TS\w+|(Binary|Logical)Expression|TemplateLiteral|Export(Specifier|DefaultDeclaration)|(If|ForOf|ForIn)Statement)$/;
const HOLDING_PARENTS = /^(Array|Object)Expression$|^(ObjectProperty|SpreadElement)$/;

/** The name of a global's method, such as `Object.freeze`. */
export function globalMethod(callee: Node, scopes: Scopes): string | undefined {
  if (callee.type !== "MemberExpression" || callee.object.type !== "Identifier") return undefined;
  if (scopes.bindingOf(callee.object)) return undefined;
  return `${callee.object.name}.${fixedKey(callee.property, callee.computed)}`;
}

/** Whether the list or object at `node` is only read from there on. One that is handed to other code may change. */
function isOnlyRead(node: Node, scopes: Scopes, seen: Set<Binding>): boolean {
  const parent = scopes.parentOf(node)!;
  if (unwrap(parent) === unwrap(node) || HOLDING_PARENTS.test(parent.type)) return isOnlyRead(parent, scopes, seen);
  switch (parent.type) {
    case "MemberExpression":
      return parent.object !== node || fixedKey(parent.property) === "length" && !isAssigned(parent, scopes) ||
        isOnlyRead(parent, scopes, seen);
    case "VariableDeclarator": {
      const alias = parent.id.type === "Identifier" ? scopes.bindingOf(parent.id) : undefined;
      return alias?.origin !== undefined && !mayChange(alias, scopes, seen);
    }
    case "CallExpression":
    case "NewExpression": {
      if (parent.callee === node) {
        return node.type === "MemberExpression" && READING_METHODS.test(fixedKey(node.property) ?? "");
      }
      const method = globalMethod(parent.callee, scopes) ?? "";
      if (method === "Object.freeze") return isOnlyRead(parent, scopes, seen);
      return READING_GLOBALS.test(method) || libraryPath(parent.callee, scopes) !== undefined;
    }
    default:
      return READING_PARENTS.test(parent.type);
  }
}

function isAssigned(node: Node, scopes: Scopes): boolean {
  return /^(Assignment|Update)Expression$/.test(scopes.parentOf(node)!.type);
}

/** Whether a constant's list or object may no longer be as it is written, as after `blocked.push(name)`. */
export function mayChange(binding: Binding, scopes: Scopes, seen: Set<Binding> = new Set()): boolean {
  if (seen.has(binding)) return false;
  seen.add(binding);
  return !scopes.usesOf(binding).every((use) => isOnlyRead(use, scopes, seen));
}
