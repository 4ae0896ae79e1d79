// Holds an expression against the schemas of the tools that it is for.
import { nearest } from "../core/mod.ts";
import { CALLABLES, type Diagnostic, type ExpressionNode, parseExpression } from "../core/policy/mod.ts";
import type { Name } from "./names.ts";
import { childrenOf, type ToolField } from "./tool-fields.ts";

export type Root = "args" | "result";

/** A place in the arguments or the result, as a `ToolField` writes it. */
export interface FieldPath {
  root: Root;
  path: string;
}

/** What is known of a part of an expression. No types means any. */
interface Known {
  types: string[];
  field?: FieldPath;
}

type Locals = ReadonlyMap<string, Known>;

const ANY: Known = { types: [] };
const COMPARISONS = ["==", "!=", "<", "<=", ">", ">="];
const OPERAND_TYPES: Record<string, string[]> = {
  ...Object.fromEntries(["&&", "||", "!_"].map((operator) => [operator, ["boolean"]])),
  ...Object.fromEntries(["-", "-_", "*", "/", "%"].map((operator) => [operator, ["number"]])),
};
const GIVEN_TYPES = { boolean: ["boolean"], number: ["number"], values: ["string", "number", "boolean", "array"] };
const RECEIVER_TYPES: Record<string, string[]> = {
  text: ["string"],
  list: ["array", "object"],
  value: ["string", "array", "object"],
  time: ["timestamp"],
};
const NAMES = ["tool", "agent", "session", "user", "server"];

/** The JSON types that a method can be called on. None means any. */
export const receiverTypes = (usage: string): string[] => RECEIVER_TYPES[usage.split(".")[0]] ?? [];

export const typesOf = (fields: ToolField[]): string[] =>
  fields.some(({ types }) => types.length === 0) ? [] : [
    ...new Set(fields.flatMap(({ types }) => types).map((type) => type === "integer" ? "number" : type)),
  ].filter((type) => type !== "null");

export const mayMeet = (a: string[], b: string[]): boolean =>
  a.length === 0 || b.length === 0 || a.some((type) => b.includes(type));

const phrase = (types: string[]): string =>
  types.map((type) => type === "array" ? "a list" : type === "object" ? "an object" : `a ${type}`).join(" or ");

class Checker {
  readonly diagnostics: Diagnostic[] = [];

  constructor(readonly name: Name, readonly fieldsOf: (root: Root) => ToolField[]) {}

  /** Flags `node` if it is a field that cannot be of any of `types`. */
  expect(node: ExpressionNode, { types, field }: Known, wanted: string[], use = "is needed here"): void {
    if (!field || mayMeet(types, wanted)) return;
    const written = this.name.text.slice(node.start, node.end);
    const message = `The catalogue says that ${written} is ${phrase(types)}, but ${phrase(wanted)} ${use}.`;
    this.#warn("type-mismatch", node.start, node.end, message);
  }

  visit(node: ExpressionNode, locals: Locals): Known {
    const visit = (part: ExpressionNode) => this.visit(part, locals);
    switch (node.op) {
      case "value": {
        const type = typeof node.args === "bigint" ? "number" : typeof node.args;
        return type === "object" ? ANY : { types: [type] };
      }
      case "id":
        if (locals.has(node.args)) return locals.get(node.args)!;
        if (node.args === "args" || node.args === "result") return this.#at({ root: node.args, path: "" });
        return node.args === "now" ? { types: ["timestamp"] } : NAMES.includes(node.args) ? { types: ["string"] } : ANY;
      case ".":
        return this.#member(visit(node.args[0]), node.args[1], node.end - node.args[1].length);
      case ".?":
        // What it gives is wrapped, so only the name can be wrong.
        return { ...this.#member(visit(node.args[0]), node.args[1], node.end - node.args[1].length), types: [] };
      case "[]": {
        const [holder, key] = [visit(node.args[0]), node.args[1]];
        if (key.op === "value" && typeof key.args === "string") return this.#member(holder, key.args, key.start + 1);
        visit(key);
        return this.#itemOf(holder);
      }
      case "rcall":
        return this.#method(...node.args, locals);
      default:
        this.#operands(node, locals);
        return node.op === "list" ? { types: ["array"] } : ANY;
    }
  }

  #operands({ op, args }: ExpressionNode, locals: Locals): void {
    const parts = [args].flat(2).filter((part) => typeof part === "object") as ExpressionNode[];
    const known = parts.map((part) => this.visit(part, locals));
    const compare = (side: number, other: Known) =>
      this.expect(parts[side], known[side], other.types, "is what it meets");
    if (COMPARISONS.includes(op) || op === "+") known[0].field ? compare(0, known[1]) : compare(1, known[0]);
    if (op === "?:") this.expect(parts[0], known[0], ["boolean"]);
    if (op in OPERAND_TYPES) parts.forEach((part, side) => this.expect(part, known[side], OPERAND_TYPES[op]));
    if (op !== "in") return;
    const list = parts[1];
    this.expect(list, known[1], ["array", "object"]);
    if (list.op !== "list" || list.args.some((item) => item.op !== "value")) return;
    compare(0, { types: [...new Set(list.args.flatMap((item) => this.visit(item, locals).types))] });
  }

  #method(name: string, receiver: ExpressionNode, args: ExpressionNode[], locals: Locals): Known {
    const holder = this.visit(receiver, locals);
    const usage = CALLABLES.find((each) => each.isMethod && each.name === name)?.usage ?? "";
    this.expect(receiver, holder, receiverTypes(usage));
    const [first, ...rest] = args;
    const binds = first?.op === "id" && /\((x|name),/.test(usage);
    const bound = () => name === "bind" ? rest[0] ? this.visit(rest.shift()!, locals) : ANY : this.#itemOf(holder);
    const inner = binds ? new Map(locals).set(first.args, bound()) : locals;
    for (const part of binds ? rest : args) this.visit(part, inner);
    return name === "size" ? { types: ["number"] } : ANY;
  }

  #at(field: FieldPath): Known {
    const found = this.fieldsOf(field.root).filter(({ path }) => path === field.path);
    return found.length > 0 ? { types: typesOf(found), field } : ANY;
  }

  #itemOf({ field, types }: Known): Known {
    return field && types.join() === "array" ? this.#at({ ...field, path: `${field.path}[]` }) : ANY;
  }

  #member({ field }: Known, key: string, start: number): Known {
    if (!field) return ANY;
    const fields = this.fieldsOf(field.root);
    const known = this.#at({ ...field, path: field.path ? `${field.path}.${key}` : key });
    const isOpen = fields.some(({ path, isOpen }) => path === field.path && isOpen);
    // A tool that takes any field may give this one any type.
    if (isOpen) return ANY;
    if (known.field) return known;
    const keys = [...childrenOf(fields, field.path).keys()];
    const meant = nearest(key, keys);
    const hint = meant
      ? ` Did you mean "${meant}"?`
      : keys.length > 0
      ? ` Known: ${keys.slice(0, 12).join(", ")}.`
      : "";
    const message = `The catalogue has no field "${key}" in ${
      [field.root, field.path].filter(Boolean).join(".")
    }.${hint}`;
    this.#warn(
      field.root === "args" ? "unknown-argument" : "unknown-result-field",
      start,
      start + key.length,
      message,
      meant,
    );
    return ANY;
  }

  #warn(code: string, start: number, end: number, message: string, suggestion?: string): void {
    const { path, text } = this.name;
    const fix = { action: "replace", value: text.slice(0, start) + suggestion + text.slice(end) } as const;
    const mending = suggestion !== undefined && /^\w+$/.test(suggestion) && { suggestion, fix };
    this.diagnostics.push({ code, severity: "warning", path, message, span: [start, end], ...mending });
  }
}

/** The warnings for the expression that `name` is. A field is at fault only when it is wrong for every tool. */
export function checkExpression(name: Name, fieldsOf: (root: Root) => ToolField[]): Diagnostic[] {
  const tree = parseExpression(name.text);
  if (!tree) return [];
  const checker = new Checker(name, fieldsOf);
  checker.expect(tree, checker.visit(tree, new Map()), GIVEN_TYPES[name.expression!.gives]);
  return checker.diagnostics;
}
