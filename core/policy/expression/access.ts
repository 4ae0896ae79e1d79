// Reading a field or an item: `a.b`, `a[b]`, their optional forms `a.?b` and `a[?b]`, and `has(a.b)`.
import { CHARACTERS_PER_STEP, spend } from "./steps.ts";
import { ExpressionFault, type Range } from "./syntax.ts";
import { expect, mayBe, phrase, type Term } from "./term.ts";
import { fieldOf, type Fields, Optional, typeOf } from "./values.ts";

/** The holder is of the right type, and has no such field or item. */
const ABSENT = Symbol("absent");

function lookUp(holder: unknown, key: unknown): unknown {
  let found: unknown;
  if (typeof key === "string" && typeOf(holder) === "map") {
    spend(key.length / CHARACTERS_PER_STEP);
    found = fieldOf(holder as Fields, key);
  } else if (Number.isInteger(key) && Array.isArray(holder)) found = holder[key as number];
  else return undefined;
  return found === undefined ? ABSENT : found;
}

function lookUpOptional(holder: unknown, key: unknown): Optional | undefined {
  if (holder instanceof Optional) {
    if (holder.value === undefined) return holder;
    holder = holder.value;
  }
  // Models send null for an argument that they mean to leave out.
  const found = holder === null ? ABSENT : lookUp(holder, key);
  return found === undefined ? undefined : new Optional(found === ABSENT || found === null ? undefined : found);
}

function checkAccess(range: Range, holder: Term, key: Term): void {
  expect(key, "string", "number");
  const fits = (mayBe(holder.type, "map") && mayBe(key.type, "string")) ||
    (mayBe(holder.type, "list") && mayBe(key.type, "number"));
  if (fits || holder.type === "optional") return;
  const hint = key.literal === "length" ? " Did you mean size()?" : "";
  const part = key.type === "string" ? "fields" : "items";
  throw new ExpressionFault(`This is ${phrase(holder.type)}, which has no ${part}.${hint}`, range);
}

export function access(range: Range, holder: Term, key: Term, isOptional: boolean): Term {
  checkAccess(range, holder, key);
  const [readHolder, readKey, name] = [holder.evaluate, key.evaluate, key.literal];
  if (isOptional || holder.type === "optional") {
    return { range, type: "optional", evaluate: (scope) => lookUpOptional(readHolder(scope), readKey(scope)) };
  }
  const evaluate: Term["evaluate"] = (scope) => {
    const found = lookUp(readHolder(scope), name ?? readKey(scope));
    return found === ABSENT ? undefined : found;
  };
  return { range, type: "any", evaluate };
}

export function presence(range: Range, holder: Term, key: Term): Term {
  checkAccess(range, holder, key);
  const evaluate: Term["evaluate"] = (scope) => {
    const value = holder.evaluate(scope);
    if (value instanceof Optional && value.value === undefined) return false;
    const found = lookUp(value instanceof Optional ? value.value : value, key.literal);
    return found === undefined ? undefined : found !== ABSENT;
  };
  return { range, type: "bool", evaluate };
}
