// The macros that go through a list's items or a map's keys.
import { settle, type Type } from "./values.ts";

/** Evaluates one of a macro's bodies for an item. */
type Body = (item: unknown) => unknown;

export interface Loop {
  usage: string;
  description: string;
  /** The types of the expressions after the variable's name. */
  bodies: readonly Type[];
  gives: Type;
  run(items: unknown[], ...bodies: Body[]): unknown;
}

function filter(items: unknown[], test: Body): unknown[] | undefined {
  const kept: unknown[] = [];
  for (const item of items) {
    const holds = test(item);
    if (typeof holds !== "boolean") return undefined;
    if (holds) kept.push(item);
  }
  return kept;
}

function map(items: unknown[] | undefined, transform: Body): unknown[] | undefined {
  const values = items && Array.from(items, (item) => transform(item));
  return values?.includes(undefined) ? undefined : values;
}

export const LOOPS: readonly Loop[] = [
  {
    usage: "list.all(x, test)",
    description: "Whether the test holds for every item.",
    bodies: ["bool"],
    gives: "bool",
    run: (items, test) => settle(items, false, test),
  },
  {
    usage: "list.exists(x, test)",
    description: "Whether the test holds for some item.",
    bodies: ["bool"],
    gives: "bool",
    run: (items, test) => settle(items, true, test),
  },
  {
    usage: "list.exists_one(x, test)",
    description: "Whether the test holds for exactly one item.",
    bodies: ["bool"],
    gives: "bool",
    run(items, test) {
      const kept = filter(items, test);
      return kept && kept.length === 1;
    },
  },
  {
    usage: "list.filter(x, test)",
    description: "The items for which the test holds.",
    bodies: ["bool"],
    gives: "list",
    run: filter,
  },
  { usage: "list.map(x, value)", description: "A value for each item.", bodies: ["any"], gives: "list", run: map },
  {
    usage: "list.map(x, test, value)",
    description: "A value for each item for which the test holds.",
    bodies: ["bool", "any"],
    gives: "list",
    run: (items, test, transform) => map(filter(items, test), transform),
  },
];
