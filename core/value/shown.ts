// What an instance keeps out of its fields, and still shows through its class's getters or `toString`.
import { type Contents, emptyLike, fill, TEXT_FORM } from "./containers.ts";

/** What each instance showed. It is asked once, so that every walk of one reading meets the same leaves. */
export type Shown = Map<object, [name: string, value: unknown][]>;

/**
 * A getter such as `negated` makes a new instance that has the same getter, so made objects are followed only so far.
 */
const MAX_MADE_LEVELS = 2;
const THREW = Symbol();
const ENDS = new Set<unknown>([Object.prototype, Array.prototype, Error.prototype, null]);
const namesByClass = new WeakMap<object, string[]>();

function namesOf(prototype: object): string[] {
  if (ENDS.has(prototype)) return [];
  let names = namesByClass.get(prototype);
  if (names === undefined) {
    const own = Object.entries(Object.getOwnPropertyDescriptors(prototype))
      .filter(([name, { get }]) => get && name !== "__proto__").map(([name]) => name);
    if (Object.hasOwn(prototype, "toString") || Object.hasOwn(prototype, Symbol.toPrimitive)) own.push(TEXT_FORM);
    namesByClass.set(prototype, names = [...new Set([...own, ...namesOf(Object.getPrototypeOf(prototype))])]);
  }
  return names;
}

function ask(object: object, name: string): unknown {
  try {
    const value = name === TEXT_FORM ? String(object) : Reflect.get(object, name);
    // Nobody else awaits a promise that was made for this question.
    if (value instanceof Promise) value.catch(() => {});
    return value;
  } catch {
    return THREW;
  }
}

const isObject = (value: unknown) => typeof value === "object" && value !== null;

/**
 * The answers of an instance that a copy of its fields does not give. All others follow from those fields, and are
 * scanned and redacted there. `level` counts the getters that led to the instance.
 */
export function shownBy(object: object, fields: Contents, level: number): [string, unknown][] {
  const names = namesOf(Object.getPrototypeOf(object));
  const hasOwnText = Object.hasOwn(object, "toString") && object instanceof Error && !names.includes(TEXT_FORM);
  if (names.length === 0 && !hasOwnText) return [];
  const copy = emptyLike(object);
  fill(copy, object, fields);
  const shown: [string, unknown][] = [];
  for (const name of hasOwnText ? [...names, TEXT_FORM] : names) {
    if (Object.hasOwn(copy, name)) continue;
    const derived = ask(copy, name);
    if (isObject(derived)) continue;
    const value = ask(object, name);
    if (value === THREW || Object.is(value, derived)) continue;
    if (level < MAX_MADE_LEVELS || !isObject(value) || value === ask(object, name)) shown.push([name, value]);
  }
  return shown;
}
