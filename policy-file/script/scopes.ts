import type { CallExpression, Identifier, ImportDeclaration, NewExpression, Node, Program } from "@babel/types";

export type Call = CallExpression | NewExpression;

/** What a name stands for, where that is fixed: an import, or the part at `keys` of a constant's initial value. */
export interface Binding {
  declaration: Identifier;
  uses: Identifier[];
  origin?: { from: Node | ImportDeclaration; keys: string[] };
}

const FUNCTION = /^(Function(Declaration|Expression)|ArrowFunctionExpression|(Object|Class|ClassPrivate)Method)$/;
const BLOCK = /^(Program|(TSModule|Static)Block|(Block|Switch|For|ForIn|ForOf)Statement)$/;

function isNode(value: unknown): value is Node {
  return typeof (value as Node | null)?.type === "string";
}

/** A key that is written as a name or a string. */
export function fixedKey(key: Node, computed?: boolean | null): string | undefined {
  if (key.type === "StringLiteral" || key.type === "NumericLiteral") return String(key.value);
  return key.type === "Identifier" && !computed ? key.name : undefined;
}

/** A program's names, each with its declaration and its uses, and each node's parent. */
export class Scopes {
  readonly calls: Call[] = [];
  readonly #parents = new Map<Node, Node>();
  readonly #bindings = new Map<Node, Map<string, Binding>>();

  constructor(program: Program) {
    const pending: Node[] = [program];
    for (const node of pending) {
      for (const part of Object.values(node).flat().filter(isNode)) {
        this.#parents.set(part, node);
        pending.push(part);
      }
      this.#note(node);
    }
    for (const name of pending.filter((node) => node.type === "Identifier")) {
      const binding = this.#isKey(name) ? undefined : this.bindingOf(name);
      if (binding && binding.declaration !== name) binding.uses.push(name);
    }
  }

  parentOf(node: Node): Node | undefined {
    return this.#parents.get(node);
  }

  bindingOf(name: Identifier): Binding | undefined {
    for (let scope: Node | undefined = name; scope; scope = this.parentOf(scope)) {
      const binding = this.#bindings.get(scope)?.get(name.name);
      if (binding) return binding;
    }
  }

  #isKey(name: Identifier): boolean {
    const { key, property, computed } = this.parentOf(name) as { key?: Node; property?: Node; computed?: boolean };
    return !computed && (key === name || property === name);
  }

  #enclosing(node: Node, kind: RegExp): Node {
    let scope = this.parentOf(node)!;
    while (!kind.test(scope.type) && scope.type !== "Program") scope = this.parentOf(scope)!;
    return scope;
  }

  #note(node: Node): void {
    if ("params" in node && FUNCTION.test(node.type)) node.params.forEach((param) => this.#declare(node, param));
    switch (node.type) {
      case "CallExpression":
      case "NewExpression":
        return void this.calls.push(node);
      case "ImportDeclaration":
        return node.specifiers.forEach((specifier) => {
          if (specifier.type === "ImportDefaultSpecifier") return this.#declare(this.parentOf(node)!, specifier.local);
          const keys = specifier.type === "ImportSpecifier" ? [fixedKey(specifier.imported)!] : [];
          this.#declare(this.parentOf(node)!, specifier.local, { from: node, keys });
        });
      case "VariableDeclaration":
        return node.declarations.forEach(({ id, init }) => {
          const scope = this.#enclosing(node, node.kind === "var" ? FUNCTION : BLOCK);
          this.#declare(scope, id, node.kind === "const" && init ? { from: init, keys: [] } : undefined);
        });
      case "FunctionDeclaration":
      case "ClassDeclaration":
      case "TSEnumDeclaration":
        return this.#declare(this.#enclosing(node, BLOCK), node.id);
      case "FunctionExpression":
      case "ClassExpression":
        return this.#declare(node, node.id);
      case "CatchClause":
        return this.#declare(node, node.param);
    }
  }

  #declare(scope: Node, pattern: Node | null | undefined, origin?: Binding["origin"]): void {
    switch (pattern?.type) {
      case "Identifier":
        if (!this.#bindings.has(scope)) this.#bindings.set(scope, new Map());
        return void this.#bindings.get(scope)!.set(pattern.name, { declaration: pattern, uses: [], origin });
      case "ObjectPattern":
        return pattern.properties.forEach((property) => {
          if (property.type === "RestElement") return this.#declare(scope, property);
          const key = fixedKey(property.key, property.computed);
          this.#declare(scope, property.value, origin && key ? { ...origin, keys: [...origin.keys, key] } : undefined);
        });
      case "ArrayPattern":
        return pattern.elements.forEach((element) => this.#declare(scope, element));
      case "AssignmentPattern":
        return this.#declare(scope, pattern.left);
      case "RestElement":
        return this.#declare(scope, pattern.argument);
      case "TSParameterProperty":
        return this.#declare(scope, pattern.parameter);
    }
  }
}
