// What each kind of object holds, and how to make another like it. Every walk of a value takes its rules from here.
import { withDigitsOf } from "./exact-digits.ts";

/** What an object holds. */
export interface Contents {
  /**
   * A `record` has properties and a `map` has keys of any type; a `list` and a `set` have positions. `text`, `bytes`
   * and `json` stand for one other value. What an `opaque` object holds cannot be seen.
   */
  kind: "record" | "map" | "list" | "set" | "text" | "bytes" | "json" | "opaque";
  /** For a record or a map, the key of each value. */
  keys?: unknown[];
  values: unknown[];
  /** Whether the object's own code gave a value, and so may give another next time. */
  mayVary: boolean;
  /** For an opaque object: it has no fields, and only its getters and `toString` give out what it holds. */
  isPrivate?: boolean;
}

/** The key under which contents hold what an instance's `toString` gives. */
export const TEXT_FORM = "toString()";
/** What stands for something that could not be scanned. */
export const UNREDACTABLE = "[REDACTED:unredactable]";

type Fields = Record<PropertyKey, unknown>;
export type Bytes = ArrayBufferLike | ArrayBufferView;

const lookupGetter = (Object.prototype as unknown as Fields).__lookupGetter__ as (key: PropertyKey) => unknown;
/**
 * V8 gives every error's `stack` the same built-in getter. An error made on import has V8 parse a whole bundle again.
 */
const stackGetter = () => knownStackGetter ??= lookupGetter.call(new Error(), "stack");
let knownStackGetter: unknown;
const ERROR_FIELDS = ["name", "message", "stack"];
const OPAQUE_TAGS = /^(?:Response|Request|Blob|File|FormData|Weak(?:Map|Set|Ref)|\w*Stream)$/;
const INDEX = /^(?:0|[1-9]\d{0,8})$/;
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

const tagOf = (object: object) => Object.prototype.toString.call(object).slice(8, -1);
export const isError = (object: object): object is Error => object instanceof Error || tagOf(object) === "Error";

export function hasGetter(object: object, key: PropertyKey): boolean {
  return lookupGetter.call(object, key) !== undefined;
}

/** Whether a value that was read lies in its property, and was not made up by a getter or a proxy. */
export function isStored(property: PropertyDescriptor | undefined, value: unknown): boolean {
  return property !== undefined && property.get === undefined && Object.is(property.value, value);
}

export function isBytes(object: object): object is Bytes {
  return ArrayBuffer.isView(object) || tagOf(object).endsWith("ArrayBuffer");
}

export function viewBytes(bytes: Bytes): Uint8Array {
  return ArrayBuffer.isView(bytes)
    ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)
    : new Uint8Array(bytes);
}

/** Whether an object is `{…}` and nothing more, so that a walk may read it without `open`. */
export function isPlainRecord(object: object): object is Fields {
  const prototype = Object.getPrototypeOf(object);
  return (prototype === Object.prototype || prototype === null) && !hasJson(object) && !yieldsLater(object);
}

/** Whether an array has no class, holes or named properties. */
export function isPlainList(array: unknown[]): boolean {
  if (Object.getPrototypeOf(array) !== Array.prototype || hasJson(array)) return false;
  const { length } = array;
  if (Object.values(array).length !== length) return false;
  // A named property makes up the count for a hole. Listing the keys is slow, and a hole reads as `undefined`.
  return !array.includes(undefined) || Object.keys(array)[length - 1] === String(length - 1);
}

function hasJson(object: object): object is { toJSON(): unknown } {
  return typeof (object as Fields).toJSON === "function";
}

/** Promises, streams and generators. */
function yieldsLater(object: object): boolean {
  const fields = object as Fields;
  return typeof fields.then === "function" || fields[Symbol.asyncIterator] !== undefined ||
    (typeof fields.next === "function" && Symbol.iterator in fields);
}

/** An instance with no field to read, whose class can still give out data, keeps that data in private. */
function keepsPrivateData(object: object): boolean {
  for (let at = Object.getPrototypeOf(object); at && Object.getPrototypeOf(at); at = Object.getPrototypeOf(at)) {
    const givesData = (key: PropertyKey) => key === "toString" || key === Symbol.iterator || hasGetter(at, key);
    if (Reflect.ownKeys(at).some(givesData)) return true;
  }
  return false;
}

/** Reads an object once. With `ignoresJson`, one that has a `toJSON` method is read by its fields. */
export function open(object: object, ignoresJson = false): Contents {
  if (Array.isArray(object) ? isPlainList(object) : isPlainRecord(object)) return openPlain(object);
  if (isBytes(object)) return { kind: "bytes", values: [decoder.decode(viewBytes(object))], mayVary: false };
  if (isError(object)) return openError(object);
  const text = builtInText(object);
  if (text !== undefined) return { kind: "text", values: [text], mayVary: false };
  if (hasJson(object) && !ignoresJson) return openJson(object);
  const keys = Object.keys(object);
  if (
    object instanceof Set || object instanceof Map || object instanceof Headers || object instanceof URLSearchParams
  ) {
    // A serialiser writes a collection's properties, so they count among its entries.
    const own = openFields(object, keys);
    const values = [...object.values(), ...own.values];
    if (object instanceof Set) return { kind: "set", values: [...values, ...keys], mayVary: own.mayVary };
    return { kind: "map", keys: [...object.keys(), ...keys], values, mayVary: own.mayVary };
  }
  if (Array.isArray(object)) return openFields(object, keys.map((key) => INDEX.test(key) ? Number(key) : key));
  if (yieldsLater(object) || OPAQUE_TAGS.test(tagOf(object))) return { kind: "opaque", values: [], mayVary: false };
  if (keys.length === 0 && keepsPrivateData(object)) {
    return { kind: "opaque", values: [], mayVary: false, isPrivate: !(Symbol.iterator in object) };
  }
  return openFields(object, keys);
}

/** The primitive that a built-in object stands for. */
function builtInText(object: object): unknown {
  if (object instanceof Date && object.toJSON === Date.prototype.toJSON) return object.toJSON();
  if (object instanceof URL || object instanceof RegExp) return String(object);
  const isBoxed = object instanceof String || object instanceof Number || object instanceof Boolean ||
    object instanceof BigInt;
  return isBoxed ? object.valueOf() : undefined;
}

function openJson(object: { toJSON(): unknown }): Contents {
  const output = object.toJSON();
  return output === object ? open(object, true) : { kind: "json", values: [output], mayVary: true };
}

function openFields(object: object, keys: (string | number)[]): Contents {
  const values = new Array(keys.length);
  let mayVary = false;
  for (let index = 0; index < keys.length; index++) {
    values[index] = (object as Fields)[keys[index]];
    mayVary ||= !isStored(Object.getOwnPropertyDescriptor(object, keys[index]), values[index]);
  }
  return { kind: "record", keys, values, mayVary };
}

function openPlain(object: object): Contents {
  if (!Array.isArray(object)) return openFields(object, Object.keys(object));
  return { kind: "list", values: object.slice(), mayVary: object.some((_, index) => hasGetter(object, index)) };
}

function orMarker(read: () => unknown): unknown {
  try {
    return read();
  } catch {
    return UNREDACTABLE;
  }
}

function openError(error: Error): Contents {
  const keys = [...new Set([...ERROR_FIELDS, ...Object.getOwnPropertyNames(error)])]
    .filter((key) => (key !== "toJSON" && key !== "toString") || typeof Reflect.get(error, key) !== "function");
  const values = keys.map((key) => orMarker(() => Reflect.get(error, key)));
  const mayVary = !keys.every((key) =>
    !hasGetter(error, key) || lookupGetter.call(error, key) === stackGetter() ||
    (error instanceof DOMException && ERROR_FIELDS.includes(key))
  );
  if (!hasJson(error)) return { kind: "record", keys, values, mayVary };
  // An error stays an error, so its JSON form is one more field and does not stand for the whole.
  const output = orMarker(() => error.toJSON());
  values.push(output === error ? { ...error, toJSON: undefined } : output);
  return { kind: "record", keys: [...keys, "toJSON"], values, mayVary: true };
}

/** An empty container of the same kind and, where it can be, of the same class. */
export function emptyLike(object: object): object {
  if (object instanceof Headers) return new Headers();
  if (object instanceof URLSearchParams) return new URLSearchParams();
  // A subclass of these may need private fields, which no copy can have.
  if (object instanceof Map) return new Map();
  if (object instanceof Set) return new Set();
  if (Array.isArray(object)) return new Array(object.length);
  const prototype = Object.getPrototypeOf(object);
  if (object instanceof DOMException) return Object.setPrototypeOf(new DOMException("", object.name), prototype);
  if (isError(object)) return Object.setPrototypeOf(new Error(), prototype);
  return prototype === Object.prototype ? {} : Object.create(prototype);
}

/** Puts contents into what `emptyLike(original)` made. */
export function fill(copy: object, original: object, { keys, values }: Contents): void {
  withDigitsOf(original, copy);
  const isErrorCopy = copy instanceof Error;
  const isPlain = Object.getPrototypeOf(copy) === Object.prototype;
  for (let index = 0; index < values.length; index++) {
    const key = (keys ? keys[index] : index) as string;
    const value = values[index];
    if (isPlain && !(key in copy)) (copy as Fields)[key] = value;
    else if (Array.isArray(copy) && typeof key === "number") copy[key] = value;
    else if (copy instanceof Map) copy.set(key, value);
    else if (copy instanceof Set) copy.add(value);
    else if (copy instanceof Headers) copy.append(key.replace(/[^\w!#$%&'*+.^`|~-]/g, "_"), value as string);
    else if (copy instanceof URLSearchParams) copy.append(key, value as string);
    else if (key === TEXT_FORM && !Object.hasOwn(original, key)) {
      define(copy, "toString", () => value, false);
      if (Symbol.toPrimitive in copy) define(copy, Symbol.toPrimitive, () => value, false);
    } else if (isErrorCopy && key === "toJSON" && hasJson(original)) define(copy, key, () => value, false);
    else define(copy, key, value, Object.getOwnPropertyDescriptor(original, key)?.enumerable ?? !(key in original));
  }
}

/** Unlike assignment, this runs no setter, and takes `__proto__` as a name. */
function define(object: object, key: PropertyKey, value: unknown, enumerable: boolean): void {
  Object.defineProperty(object, key, { value, enumerable, writable: true, configurable: true });
}

/** Bytes of the same class that spell `text`, or nothing when the original is not text and would be damaged. */
export function bytesLike(original: Bytes, text: string): Bytes | undefined {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(viewBytes(original));
  } catch {
    return undefined;
  }
  const bytes = new TextEncoder().encode(text);
  if (original instanceof Uint8Array) return Object.setPrototypeOf(bytes, Object.getPrototypeOf(original));
  if (original instanceof DataView) return new DataView(bytes.buffer);
  return ArrayBuffer.isView(original) ? undefined : bytes.buffer;
}
