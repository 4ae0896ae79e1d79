import type { ArrayExpression, CallExpression, Identifier, Node, ObjectExpression } from "@babel/types";
import { GovernanceMode, OutputAction } from "../../core/mod.ts";
import { construct, CONSTRUCTORS, GovernancePolicy, type PolicyError } from "../../core/policy/mod.ts";
import { MAX_POLICY_LENGTH } from "../parse.ts";
import { locate, type Problem } from "../problem.ts";
import {
  type Entry,
  follow,
  listNode,
  objectNode,
  OTHER_KEYS,
  type SourceNode,
  type Span,
  UNKNOWN,
} from "../source.ts";
import { libraryPath, unwrap } from "./library.ts";
import { globalMethod, mayChange } from "./mutation.ts";
import { type Binding, fixedKey, type Scopes } from "./scopes.ts";

const MEMBERS: Record<string, Record<string, unknown>> = {
  GovernanceMode,
  OutputAction,
  GovernancePolicy: { ...GovernancePolicy },
};
const GLOBALS = new Map<string, unknown>([["undefined", undefined], ["NaN", NaN], ["Infinity", Infinity]]);
const OPERATORS: Record<string, (a: number, b: number) => number | boolean> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "**": (a, b) => a ** b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
  "===": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "!==": (a, b) => a !== b,
};

const spanOf = (node: Node): Span => ({ start: node.start!, end: node.end! });
const scalar = (node: Node, value: unknown = UNKNOWN): SourceNode => ({ ...spanOf(node), value });
const isText = (value: unknown): value is string | number => typeof value === "string" || typeof value === "number";

/** Later entries win, as in a spread. After keys that are not known, any earlier value may have been replaced. */
function combine(span: Span, entries: Entry[]): SourceNode {
  const lastOpen = entries.findLastIndex(({ key }) => key === OTHER_KEYS);
  const byKey = new Map(entries.filter(({ key }) => key !== OTHER_KEYS).map((entry) => [entry.key, entry]));
  for (const entry of entries.slice(0, Math.max(0, lastOpen))) {
    const { start, end } = entry.node;
    if (byKey.get(entry.key) === entry) byKey.set(entry.key, { ...entry, node: { start, end, value: UNKNOWN } });
  }
  return objectNode(span, [...byKey.values(), ...(lastOpen < 0 ? [] : [entries[lastOpen]])]);
}

function spreadEntries({ entries, start, end }: SourceNode): Entry[] {
  return entries ?? [{ key: OTHER_KEYS, node: { start, end, value: UNKNOWN } }];
}

/** Reads literals and the file's own constants. It runs nothing: all else is `UNKNOWN`. */
export class Evaluator {
  /** Calls that a constructor refuses before there is a policy to check. */
  readonly problems: Problem[] = [];
  readonly #scopes: Scopes;
  readonly #text: string;
  readonly #results = new Map<Node, SourceNode>();
  readonly #changing = new Map<Binding, boolean>();
  readonly #sizes = new WeakMap<object, number>();

  constructor(scopes: Scopes, text: string) {
    this.#text = text;
    this.#scopes = scopes;
  }

  evaluate(expression: Node): SourceNode {
    if (this.#results.has(expression)) return this.#results.get(expression)!;
    // A constant that is defined by way of itself finds this.
    this.#results.set(expression, scalar(expression));
    const inner = unwrap(expression);
    const read = this.#read(inner);
    const isPlainString = inner.type === "StringLiteral" ||
      inner.type === "TemplateLiteral" && inner.quasis.length === 1;
    if (isPlainString) read.written = this.#text.slice(read.start, read.end);
    const node = this.#sizeOf(read.value) > MAX_POLICY_LENGTH ? scalar(expression) : read;
    const isInPlace = node.start === expression.start && node.end === expression.end;
    const result = isInPlace ? node : { ...node, reference: spanOf(expression) };
    this.#results.set(expression, result);
    return result;
  }

  /** The name of the `GovernancePolicy` constructor that `call` calls, if it calls one. */
  constructorOf(call: Node): keyof typeof CONSTRUCTORS | undefined {
    const [owner, name, more] = call.type === "CallExpression" && libraryPath(call.callee, this.#scopes) || [];
    const isKnown = owner === "GovernancePolicy" && more === undefined && Object.hasOwn(CONSTRUCTORS, name);
    return isKnown ? name as keyof typeof CONSTRUCTORS : undefined;
  }

  /** Constants that repeat each other can double in size with every line. */
  #sizeOf(value: unknown): number {
    if (typeof value !== "object" || value === null) return typeof value === "string" ? value.length + 1 : 1;
    if (!this.#sizes.has(value)) {
      this.#sizes.set(value, Object.values(value).reduce((sum: number, part) => sum + this.#sizeOf(part), 1));
    }
    return this.#sizes.get(value)!;
  }

  #read(node: Node): SourceNode {
    switch (node.type) {
      case "StringLiteral":
      case "NumericLiteral":
      case "BooleanLiteral":
        return scalar(node, node.value);
      case "NullLiteral":
        return scalar(node, null);
      case "BigIntLiteral":
        return scalar(node, 0n);
      case "RegExpLiteral":
        return scalar(node, /(?:)/);
      case "TemplateLiteral":
        return this.#template(node, node.quasis.map(({ value }) => value.cooked ?? ""), node.expressions);
      case "TaggedTemplateExpression":
        if (globalMethod(node.tag, this.#scopes) !== "String.raw") return scalar(node);
        return this.#template(node, node.quasi.quasis.map(({ value }) => value.raw), node.quasi.expressions);
      case "UnaryExpression": {
        const { value } = this.evaluate(node.argument);
        if (node.operator === "!" && value !== UNKNOWN) return scalar(node, !value);
        return scalar(node, node.operator === "-" && typeof value === "number" ? -value : UNKNOWN);
      }
      case "BinaryExpression": {
        const [a, b] = [node.left, node.right].map((side) => this.evaluate(side).value);
        if (typeof a === "number" && typeof b === "number") return scalar(node, OPERATORS[node.operator]?.(a, b));
        return scalar(node, node.operator === "+" && isText(a) && isText(b) ? `${a}${b}` : UNKNOWN);
      }
      case "ConditionalExpression": {
        const { value } = this.evaluate(node.test);
        return value === UNKNOWN ? scalar(node) : this.evaluate(value ? node.consequent : node.alternate);
      }
      case "ArrayExpression":
        return this.#list(node);
      case "ObjectExpression":
        return this.#object(node);
      case "Identifier":
        return this.#libraryMember(node) ?? this.#constant(node);
      case "MemberExpression":
        return this.#libraryMember(node) ??
          this.#part(node, this.evaluate(node.object), [fixedKey(node.property, node.computed) ?? OTHER_KEYS]);
      case "CallExpression":
        if (globalMethod(node.callee, this.#scopes) !== "Object.freeze" || !node.arguments[0]) {
          return this.#policy(node);
        }
        return this.evaluate(node.arguments[0]);
      default:
        return scalar(node);
    }
  }

  #template(node: Node, raw: string[], expressions: Node[]): SourceNode {
    const values = expressions.map((expression) => this.evaluate(expression).value);
    return scalar(node, values.every(isText) ? String.raw({ raw }, ...values) : UNKNOWN);
  }

  #list(node: ArrayExpression): SourceNode {
    const items = node.elements.flatMap((element) => {
      if (element?.type !== "SpreadElement") return element ? this.evaluate(element) : scalar(node);
      return this.evaluate(element.argument).items ?? scalar(element);
    });
    return listNode(spanOf(node), items);
  }

  #object(node: ObjectExpression): SourceNode {
    const entries = node.properties.flatMap((property): Entry[] => {
      if (property.type === "SpreadElement") return spreadEntries(this.evaluate(property.argument));
      const key = property.computed ? this.evaluate(property.key).value : fixedKey(property.key);
      if (!isText(key) || key === "__proto__") return spreadEntries(scalar(property));
      const value = property.type === "ObjectProperty" ? this.evaluate(property.value) : scalar(property);
      return [{ key: String(key), keySpan: spanOf(property.key), node: value }];
    });
    return combine(spanOf(node), entries);
  }

  #libraryMember(node: Node): SourceNode | undefined {
    const path = libraryPath(node, this.#scopes);
    return path && scalar(node, path.length === 2 ? MEMBERS[path[0]]?.[path[1]] : UNKNOWN);
  }

  #constant(name: Identifier): SourceNode {
    const binding = this.#scopes.bindingOf(name);
    if (!binding) return { ...spanOf(name), value: GLOBALS.has(name.name) ? GLOBALS.get(name.name) : UNKNOWN };
    if (!binding.origin) return scalar(name);
    const node = this.#part(name, this.evaluate(binding.origin.from), binding.origin.keys);
    if (!node.entries && !node.items) return node;
    if (!this.#changing.has(binding)) this.#changing.set(binding, mayChange(binding, node.value, this.#scopes));
    return this.#changing.get(binding) ? scalar(name) : node;
  }

  #part(expression: Node, whole: SourceNode, keys: string[]): SourceNode {
    // An unknown item may be a spread, of any length.
    if (keys[0] === "length" && whole.items?.every(({ value }) => value !== UNKNOWN)) {
      return scalar(expression, whole.items.length);
    }
    const { node, isExact } = follow(whole, keys);
    return isExact && node.value !== UNKNOWN ? node : scalar(expression);
  }

  /** The policy that a constructor would make, with each option where its argument is written. */
  #policy(call: CallExpression): SourceNode {
    const name = this.constructorOf(call);
    if (!name || call.arguments.some(({ type }) => type === "SpreadElement")) return scalar(call);
    const { type, positional } = CONSTRUCTORS[name];
    const values = call.arguments.map((argument) => this.evaluate(argument));
    const options = values[positional.length];
    if (options && !options.entries && options.value !== UNKNOWN && options.value !== undefined) {
      try {
        construct(name, values.map(({ value }) => value));
      } catch (error) {
        this.problems.push(...(error as PolicyError).diagnostics.map((each) => locate(options, each)));
      }
    }
    const callee = call.callee.type === "MemberExpression" ? call.callee.property : call.callee;
    const policy = combine(spanOf(call), [
      ...(options?.value === undefined ? [] : spreadEntries(options)),
      ...positional.flatMap((key, index) => values[index]?.value === undefined ? [] : { key, node: values[index] }),
      { key: "type", node: scalar(callee, type) },
    ]);
    return { ...policy, literal: options?.entries && { start: options.start, end: options.end } };
  }
}
