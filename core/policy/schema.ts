import { isRecord } from "../value/is-record.ts";
import type { Report } from "./diagnostic.ts";
import type { ExpressionUse } from "./expression/variables.ts";

/**
 * What a string names, for editors and catalogue checks. An `argument-path` or `result-field` belongs to the nearest
 * tool: a `tool` option of an enclosing object, or an enclosing key whose role is `tool-glob`.
 */
export type Role =
  | "tool-glob"
  | "tool-name"
  | "argument-path"
  | "argument-type"
  | "result-field"
  | "reason-code"
  | "regex"
  | "expression"
  | "parent"
  | "file";

interface Annotated<Value> {
  description?: string;
  default?: unknown;
  /** A valid value to start from, for snippets and quick fixes. */
  example?: unknown;
  /** Rules beyond the shape. It runs even when a part is faulty; that part is then `undefined`. */
  refine?(value: Value, report: Report): void;
}

export interface StringSchema extends Annotated<string> {
  type: "string";
  role?: Role;
  /** With the role `expression`: what it must give, and the variables that it may name. */
  expression?: ExpressionUse;
  /** The allowed values, each with its meaning. They are read in any letter case. */
  choices?: Readonly<Record<string, string>>;
  /** The choices are only offered and explained: any other string is valid too, and each stays as it is spelt. */
  open?: true;
}

export interface NumberSchema extends Annotated<number> {
  type: "number" | "integer";
  minimum?: number;
  maximum?: number;
}

export interface BooleanSchema extends Annotated<boolean> {
  type: "boolean";
}

export interface ListSchema extends Annotated<unknown[]> {
  type: "list";
  items: Schema;
  mayBeEmpty?: boolean;
}

/** An object with fixed keys. */
export interface ObjectSchema extends Annotated<Record<string, unknown>> {
  type: "object";
  properties: Readonly<Record<string, Schema>>;
  required?: readonly string[];
  /** Refuses `{}`. */
  needsAKey?: boolean;
}

/** An object whose keys the author chooses. */
export interface MapSchema extends Annotated<Record<string, unknown>> {
  type: "map";
  keys: StringSchema;
  values: Schema;
  mayBeEmpty?: boolean;
}

/** An object whose `type` key selects its schema. */
export interface VariantSchema extends Annotated<never> {
  type: "variant";
  variants: Readonly<Record<string, ObjectSchema>>;
}

/** Any JSON value. */
export interface JsonSchema extends Annotated<unknown> {
  type: "json";
}

/** The shape of a part of the policy document. Validation, completion, hover and the JSON Schema all read it. */
export type Schema =
  | StringSchema
  | NumberSchema
  | BooleanSchema
  | ListSchema
  | ObjectSchema
  | MapSchema
  | VariantSchema
  | JsonSchema;

/** The one of `names` that `word` spells, in any letter case. */
export function spelling(word: unknown, names: readonly string[]): string | undefined {
  if (typeof word !== "string") return undefined;
  const lower = word.toLowerCase();
  return names.find((name) => name.toLowerCase() === lower);
}

/** The variant that `value` selects, or `schema` itself when it is no variant or none is selected. */
export function selectVariant(schema: Schema, value: unknown): Schema {
  if (schema.type !== "variant" || !isRecord(value)) return schema;
  const name = spelling(value.type, Object.keys(schema.variants));
  return name === undefined ? schema : schema.variants[name];
}
