// The shapes of request bodies. A fault is a 400 that names the field, and never quotes its value.
import { isName, MAX_NAME_LENGTH, nearest } from "../core/mod.ts";
import { Problem } from "./problem.ts";

/** What one field may hold. */
export interface Field<Value> {
  expected: string;
  isOptional?: boolean;
  accepts(value: unknown): value is Value;
}

export const NAME: Field<string> = {
  expected: `a well-formed string of 1 to ${MAX_NAME_LENGTH} characters`,
  accepts: isName,
};

export const BOOLEAN: Field<boolean> = { expected: "true or false", accepts: (value) => typeof value === "boolean" };

export const ANY: Field<unknown> = { expected: "JSON", isOptional: true, accepts: (_value): _value is unknown => true };

export const STRINGS: Field<string[]> = {
  expected: "a list of strings",
  accepts: (value): value is string[] => Array.isArray(value) && value.every((item) => typeof item === "string"),
};

export function oneOf<Choice extends string>(...choices: Choice[]): Field<Choice> {
  return { expected: choices.join(" or "), accepts: (value): value is Choice => choices.includes(value as Choice) };
}

/** It may be left out, or be null. */
export function optional<Value>(field: Field<Value>): Field<Value | undefined> {
  return { ...field, isOptional: true };
}

export function badField(name: string, expected: string): Problem {
  return new Problem(400, `"${name}" must be ${expected}.`, name);
}

export function checkField<Value>(name: string, value: unknown, field: Field<Value>): Value {
  if (field.accepts(value)) return value;
  if (field.isOptional && (value === undefined || value === null)) return undefined as Value;
  if (value === undefined) throw new Problem(400, `"${name}" is missing. It must be ${field.expected}.`, name);
  throw badField(name, field.expected);
}

/** An unknown field is refused: were `arguments` ignored, a call would pass with nothing scanned. */
export function checkFields<Fields>(
  body: Record<string, unknown>,
  shape: { [Name in keyof Fields]: Field<Fields[Name]> },
): Fields {
  for (const name of Object.keys(body)) {
    if (!Object.hasOwn(shape, name)) throw unknownField(name, Object.keys(shape));
  }
  const fields = {} as Fields;
  for (const name in shape) fields[name] = checkField(name, body[name], shape[name]);
  return fields;
}

function unknownField(name: string, known: string[]): Problem {
  const list = `The fields are ${known.join(", ")}.`;
  // A longer name, or a number, may be data that was put in the wrong place.
  if (!/^[a-z_-]{1,18}\d?$/i.test(name)) return new Problem(400, `The body has an unknown field. ${list}`);
  const meant = nearest(name, known);
  return new Problem(400, `"${name}" is not a field.${meant ? ` Did you mean "${meant}"?` : ""} ${list}`, name);
}
