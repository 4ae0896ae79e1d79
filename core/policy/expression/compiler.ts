// Turns a parsed expression into closures, and checks its names and types on the way.
import { access, presence } from "./access.ts";
import { meantBy, NAMED_FUNCTIONS, NAMED_LOOPS, unknownCall } from "./catalogue.ts";
import { TYPE_NAMES } from "./functions.ts";
import type { Loop } from "./loops.ts";
import { OPERATORS } from "./operators.ts";
import { spend } from "./steps.ts";
import { ExpressionFault, type ExpressionNode, parse, type Range } from "./syntax.ts";
import { apply, constant, type Evaluate, expect, folded, mayBe, phrase, type Term } from "./term.ts";
import { type Fields, fromBigInt, keysOf, type Type, typeOf } from "./values.ts";
import { type Variable, VARIABLES } from "./variables.ts";

/** A name that a macro gives to a value. */
interface Local {
  name: string;
  type: Type;
  value?: unknown;
}

/** What it costs to start a loop. */
const LOOP_STEPS = 8;

const rangeOf = ({ start, end }: Range): Range => ({ start, end });
const numeric = (type: Type): Type => type === "int" ? "number" : type;

function literal(range: Range, value: unknown): Term {
  const number = typeof value === "bigint" ? fromBigInt(value) : undefined;
  if (number !== undefined) return constant(range, "int", number);
  if (typeof value === "bigint" || (typeof value === "object" && value !== null) || !typeOf(value)) {
    throw new ExpressionFault("Bytes, unsigned integers and numbers this large are not supported.", range);
  }
  return constant(range, typeOf(value)!, value);
}

/** `||` when `decisive` is true, `&&` when false. Either side may settle it, even if the other cannot be evaluated. */
function logical(decisive: boolean, left: Evaluate, right: Evaluate): Evaluate {
  return (scope) => {
    const first = left(scope);
    if (first === decisive) return decisive;
    const second = right(scope);
    return second === decisive || (first === !decisive && second === first) ? second : undefined;
  };
}

/** The values of all the parts, or nothing if one cannot be evaluated. */
function together(parts: Term[]): (...scope: Parameters<Evaluate>) => unknown[] | undefined {
  return (scope) => {
    const values = parts.map(({ evaluate }) => evaluate(scope));
    return values.includes(undefined) ? undefined : values;
  };
}

class Compiler {
  readonly #locals: Local[] = [];
  /** How many nodes have been compiled, which tells what one turn of a loop costs. */
  #nodeCount = 0;

  constructor(readonly source: string, readonly sees: readonly Variable[]) {}

  term(node: ExpressionNode): Term {
    this.#nodeCount++;
    const range = rangeOf(node);
    switch (node.op) {
      case "value":
        return literal(range, node.args);
      case "id":
        return this.#name(range, node.args);
      case ".":
      case ".?":
        return access(range, this.term(node.args[0]), constant(range, "string", node.args[1]), node.op === ".?");
      case "[]":
      case "[?]":
        return access(range, this.term(node.args[0]), this.term(node.args[1]), node.op === "[?]");
      case "list": {
        const items = node.args.map((item) => this.#typed(item, "any"));
        return folded({ range, type: "list", evaluate: together(items) }, items);
      }
      case "map":
        return this.#map(range, node.args);
      case "&&":
      case "||": {
        const [left, right] = node.args.map((side) => this.#typed(side, "bool").evaluate);
        return { range, type: "bool", evaluate: logical(node.op === "||", left, right) };
      }
      case "?:":
        return this.#choice(range, ...node.args);
      case "call":
        return this.#call(node, node.args[0], undefined, node.args[1]);
      case "rcall":
        return this.#call(node, ...node.args);
      default:
        return this.#operator(range, node.op, [node.args].flat().map((operand) => this.term(operand)));
    }
  }

  #typed(node: ExpressionNode, ...types: Type[]): Term {
    return expect(this.term(node), ...types);
  }

  #name(range: Range, name: string): Term {
    const local = this.#locals.findLast((each) => each.name === name);
    if (local) return { range, type: local.type, evaluate: () => local.value };
    const variable = this.sees.find((each) => each === name);
    if (variable) return { range, type: VARIABLES[variable].type, evaluate: VARIABLES[variable].read };
    if (Object.hasOwn(TYPE_NAMES, name)) return constant(range, "string", TYPE_NAMES[name]);

    const names = [...this.#locals.map((each) => each.name), ...this.sees];
    const isElsewhere = Object.hasOwn(VARIABLES, name);
    const suggestion = isElsewhere ? undefined : meantBy(name, [...names, "true", "false", "null"]);
    const fault = isElsewhere ? `"${name}" is not known at this point.` : `Unknown variable "${name}".`;
    const mayBeField = !isElsewhere && this.sees.includes("args");
    const guess = suggestion
      ? ` Did you mean "${suggestion}"?`
      : mayBeField
      ? ` Did you mean args.${name}, or the text "${name}"?`
      : "";
    throw new ExpressionFault(`${fault}${guess} Allowed: ${names.join(", ")}.`, range, suggestion, "unknown-name");
  }

  #map(range: Range, entries: [ExpressionNode, ExpressionNode][]): Term {
    const keys = entries.map(([key]) => this.#typed(key, "string"));
    const values = entries.map(([, value]) => this.#typed(value, "any"));
    if (keys.some((key) => key.literal === undefined)) throw new ExpressionFault("Write a map's keys out.", range);
    const readValues = together(values);
    const evaluate: Evaluate = (scope) => {
      spend(keys.length * 8);
      const read = readValues(scope);
      return read && Object.fromEntries(read.map((value, index) => [keys[index].literal, value]));
    };
    return folded({ range, type: "map", evaluate }, values);
  }

  #choice(range: Range, test: ExpressionNode, ...branches: ExpressionNode[]): Term {
    const holds = this.#typed(test, "bool").evaluate;
    const [yes, no] = branches.map((branch) => this.#typed(branch, "any"));
    const evaluate: Evaluate = (scope) => {
      const answer = holds(scope);
      return answer === true ? yes.evaluate(scope) : answer === false ? no.evaluate(scope) : undefined;
    };
    const shared = numeric(yes.type) === numeric(no.type) ? numeric(yes.type) : "any";
    return { range, type: yes.type === no.type ? yes.type : shared, evaluate };
  }

  #operator(range: Range, operator: string, operands: Term[]): Term {
    const [left, right] = operands.map(({ type }) => numeric(type));
    // Such a comparison has one answer for every call, so it is a mistake.
    const isMismatched = (operator === "==" || operator === "!=") && !mayBe(left, right);
    const term = isMismatched ? undefined : apply(range, OPERATORS[operator], operands);
    if (term) return folded(term, operands);
    const given = operands.map(({ type }) => phrase(type)).join(" and ");
    throw new ExpressionFault(`${operator.replace("_", "")} cannot take ${given}.`, range);
  }

  #call(node: ExpressionNode, name: string, receiver: ExpressionNode | undefined, args: ExpressionNode[]): Term {
    const range = rangeOf(node);
    const [first] = args;
    if (name === "has" && !receiver && args.length === 1 && first.op === ".") {
      return presence(range, this.term(first.args[0]), constant(range, "string", first.args[1]));
    }
    if (receiver && first?.op === "id") {
      if (name === "bind" && receiver.args === "cel" && args.length === 3) return this.#bind(range, first.args, args);
      const loop = NAMED_LOOPS.find((each) => each.name === name && each.bodies.length === args.length - 1);
      if (loop) return this.#loop(range, loop, receiver, first.args, args.slice(1));
    }
    // Patterns aside, CEL lets only `size` be written both ways.
    const known = NAMED_FUNCTIONS.find((each) =>
      each.name === name && (each.isMethod === !!receiver || name === "matches")
    );
    if (!known) {
      const start = this.source.indexOf(name, receiver?.end ?? node.start);
      throw unknownCall(name, receiver !== undefined, { start, end: start + name.length });
    }
    const operands = (receiver ? [receiver, ...args] : args).map((operand) => this.term(operand));
    const term = apply(range, known.overloads, operands);
    if (term) return folded(term, operands, `${known.usage}: ${known.description}`);
    const given = operands.map(({ type }) => phrase(type)).join(" and ") || "nothing";
    throw new ExpressionFault(`${known.usage} cannot take ${given}. ${known.description}`, range);
  }

  /** Compiles `body` with `local` in sight, as a function of the local's value. */
  #within(
    local: Local,
    body: ExpressionNode,
    type: Type,
  ): Term & { given(value: unknown, ...scope: Parameters<Evaluate>): unknown } {
    const nodesBefore = this.#nodeCount;
    this.#locals.push(local);
    const term = this.#typed(body, type);
    this.#locals.pop();
    const steps = this.#nodeCount - nodesBefore;
    return {
      ...term,
      given(value, scope) {
        spend(steps);
        local.value = value;
        try {
          return term.evaluate(scope);
        } finally {
          // A compiled policy must not keep a call's values alive.
          local.value = undefined;
        }
      },
    };
  }

  #bind(range: Range, name: string, [, value, body]: ExpressionNode[]): Term {
    const { type, evaluate } = this.term(value);
    const inner = this.#within({ name, type }, body, "any");
    return { range, type: inner.type, evaluate: (scope) => inner.given(evaluate(scope), scope) };
  }

  #loop(range: Range, loop: Loop, receiver: ExpressionNode, name: string, bodies: ExpressionNode[]): Term {
    const collection = this.#typed(receiver, "list", "map").evaluate;
    const inner = bodies.map((body, index) => this.#within({ name, type: "any" }, body, loop.bodies[index]));
    const evaluate: Evaluate = (scope) => {
      spend(LOOP_STEPS);
      const value = collection(scope);
      const items = typeOf(value) === "map" ? keysOf(value as Fields) : value;
      if (!Array.isArray(items)) return undefined;
      return loop.run(items, ...inner.map((body) => (item: unknown) => body.given(item, scope)));
    };
    return { range, type: loop.gives, evaluate };
  }
}

/** @throws {ExpressionFault} at the first fault in the text. */
export function compile(source: string, sees: readonly Variable[]): Term {
  return new Compiler(source, sees).term(parse(source));
}
