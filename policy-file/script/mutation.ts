import type { Node } from "@babel/types";
import { libraryPath, unwrap } from "./library.ts";
import { type Binding, fixedKey, type Scopes } from "./scopes.ts";

const READING_METHODS =
  /^(at|concat|every|filter|find|flatMap|forEach|includes|indexOf|join|map|slice|some|to[A-Z]\w+)$/;
const READING_GLOBALS = /^(console\.\w+|JSON\.stringify|Object\.(entries|keys|values))$/;
const READING_PARENTS =
  /^(TS\w+|BinaryExpression|TemplateLiteral|Export(Specifier|DefaultDeclaration)|(If|ForOf|ForIn)Statement)$/;
const HOLDING_PARENTS = /^(Array|Object)Expression$|^(ObjectProperty|SpreadElement)$/;

/** The name of a global's method, such as `Object.freeze`. */
export function globalMethod(callee: Node, scopes: Scopes): string | undefined {
  if (callee.type !== "MemberExpression" || callee.object.type !== "Identifier") return undefined;
  if (scopes.bindingOf(callee.object)) return undefined;
  return `${callee.object.name}.${fixedKey(callee.property, callee.computed)}`;
}

const isContainer = (value: unknown): boolean => typeof value === "object" && value !== null;

/** The part of `value` at `key`. Where the key is not known, any list or object stands in. */
const partOf = (value: unknown, key: string | undefined): unknown =>
  key !== undefined && Object.hasOwn(Object(value), key) ? Object(value)[key] : {};

/** Follows a constant's list or object wherever it goes. One that is handed to other code may change. */
class Watcher {
  readonly #seen = new Set<Binding>();

  constructor(readonly scopes: Scopes) {}

  staysAsIs(binding: Binding, value: unknown): boolean {
    if (this.#seen.has(binding)) return true;
    this.#seen.add(binding);
    return binding.uses.every((use) => this.#isOnlyRead(use, value));
  }

  #isOnlyRead(node: Node, value: unknown): boolean {
    const parent = this.scopes.parentOf(node)!;
    if (unwrap(parent) === unwrap(node)) return this.#isOnlyRead(parent, value);
    if (!isContainer(value)) return !isTarget(node, parent);
    if (HOLDING_PARENTS.test(parent.type)) return this.#isOnlyRead(parent, {});
    switch (parent.type) {
      case "MemberExpression":
        return parent.object !== node ||
          this.#isOnlyRead(parent, partOf(value, fixedKey(parent.property, parent.computed)));
      case "VariableDeclarator":
        return this.#aliasStays(parent.id, value);
      case "CallExpression":
      case "NewExpression": {
        if (parent.callee === node) {
          return node.type === "MemberExpression" && READING_METHODS.test(fixedKey(node.property) ?? "");
        }
        const method = globalMethod(parent.callee, this.scopes) ?? "";
        if (method === "Object.freeze") return this.#isOnlyRead(parent, value);
        return READING_GLOBALS.test(method) || libraryPath(parent.callee, this.scopes) !== undefined;
      }
      default:
        return READING_PARENTS.test(parent.type);
    }
  }

  #aliasStays(pattern: Node, value: unknown): boolean {
    if (!isContainer(value)) return true;
    if (pattern.type === "Identifier") return this.staysAsIs(this.scopes.bindingOf(pattern)!, value);
    return pattern.type === "ObjectPattern" &&
      pattern.properties.every((each) =>
        each.type === "ObjectProperty" && this.#aliasStays(each.value, partOf(value, fixedKey(each.key, each.computed)))
      );
  }
}

function isTarget(node: Node, parent: Node): boolean {
  if (parent.type === "AssignmentExpression") return parent.left === node;
  return /^(UpdateExpression|\w+Pattern)$/.test(parent.type) || ("operator" in parent && parent.operator === "delete");
}

/** Whether a constant's list or object may no longer be `value`, as after `blocked.push(name)`. */
export function mayChange(binding: Binding, value: unknown, scopes: Scopes): boolean {
  return !new Watcher(scopes).staysAsIs(binding, value);
}
