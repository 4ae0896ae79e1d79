// The fields of requests. A fault is a 400 that names the field, and never quotes its value.
import { isName, isRecord, MAX_NAME_LENGTH, nearest } from "../core/mod.ts";
import { withDigitsOf } from "../core/value/mod.ts";
import { Problem } from "./problem.ts";

/** What one field may hold. */
export interface Field<Value> {
  expected: string;
  /** The same as JSON Schema. */
  schema: Record<string, unknown>;
  isOptional?: boolean;
  accepts(value: unknown): value is Value;
}

export type Shape<Fields> = { [Name in keyof Fields]: Field<Fields[Name]> };

export const NAME: Field<string> = {
  expected: `a well-formed string of 1 to ${MAX_NAME_LENGTH} characters`,
  schema: { type: "string", minLength: 1, maxLength: MAX_NAME_LENGTH },
  accepts: isName,
};

export const BOOLEAN: Field<boolean> = {
  expected: "true or false",
  schema: { type: "boolean" },
  accepts: (value) => typeof value === "boolean",
};

export const NUMBER: Field<number> = {
  expected: "a number",
  schema: { type: "number" },
  accepts: (value) => typeof value === "number",
};

export const ANY: Field<unknown> = {
  expected: "JSON",
  schema: {},
  isOptional: true,
  accepts: (_value): _value is unknown => true,
};

export const OBJECT: Field<Record<string, unknown>> = {
  expected: "an object",
  schema: { type: "object" },
  accepts: isRecord,
};

export const STRING: Field<string> = {
  expected: "a string",
  schema: { type: "string" },
  accepts: (value) => typeof value === "string",
};

export function listOf<Item>(item: Field<Item>): Field<Item[]> {
  return {
    expected: `a list, in which each item is ${item.expected}`,
    schema: { type: "array", items: item.schema },
    accepts: (value): value is Item[] => Array.isArray(value) && value.every(item.accepts),
  };
}

export function wholeNumber(minimum: number, maximum?: number): Field<number> {
  return {
    expected: `a whole number ${maximum === undefined ? `of at least ${minimum}` : `from ${minimum} to ${maximum}`}`,
    schema: { type: "integer", minimum, maximum },
    accepts: (value): value is number =>
      Number.isSafeInteger(value) && (value as number) >= minimum && (value as number) <= (maximum ?? Infinity),
  };
}

export function oneOf<Choice extends string>(...choices: Choice[]): Field<Choice> {
  return {
    expected: choices.join(" or "),
    schema: { enum: choices },
    accepts: (value): value is Choice => choices.includes(value as Choice),
  };
}

/** The field, with words for the OpenAPI file. */
export function described<Value>(field: Field<Value>, description: string | undefined): Field<Value> {
  return description === undefined ? field : { ...field, schema: { ...field.schema, description } };
}

/** It may be left out, or be null. */
export function optional<Value>(field: Field<Value>, description?: string): Field<Value | undefined> {
  return { ...described(field, description), isOptional: true };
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
export function checkFields<Fields>(given: Record<string, unknown>, shape: Shape<Fields>, noun = "field"): Fields {
  for (const name of Object.keys(given)) {
    if (!Object.hasOwn(shape, name)) throw unknownField(name, Object.keys(shape), noun);
  }
  const fields = {} as Fields;
  for (const name in shape) fields[name] = checkField(name, given[name], shape[name]);
  return withDigitsOf(given, fields as object) as Fields;
}

/** As `checkFields`. A number or a boolean is read as JSON, and counts as absent if it is empty. */
export function checkQuery<Fields>(query: URLSearchParams, shape: Shape<Fields>): Fields {
  const given: Record<string, unknown> = Object.create(null);
  for (const [name, text] of query) {
    const field = Object.hasOwn(shape, name) ? shape[name as keyof Fields] : undefined;
    if (field && name in given) throw badField(name, "given only once");
    const isText = !["integer", "number", "boolean"].includes(field?.schema.type as string);
    given[name] = isText || !/^((0|[1-9]\d*)(\.\d+)?|true|false|)$/.test(text) ? text : JSON.parse(text || "null");
  }
  return checkFields(given, shape, "query parameter");
}

function unknownField(name: string, known: string[], noun: string): Problem {
  const list = known.length > 0 ? `The ${noun}s are ${known.join(", ")}.` : "This route takes none.";
  // A longer name, or a number, may be data that was put in the wrong place.
  if (!/^[a-z_-]{1,18}\d?$/i.test(name)) return new Problem(400, `The request has an unknown ${noun}. ${list}`);
  const meant = nearest(name, known);
  return new Problem(400, `"${name}" is not a ${noun}.${meant ? ` Did you mean "${meant}"?` : ""} ${list}`, name);
}
