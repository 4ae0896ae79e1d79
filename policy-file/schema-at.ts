import { DOCUMENT_SCHEMA, type Path, type Schema, selectVariant } from "../core/policy/mod.ts";

function partOf(schema: Schema, step: string | number): Schema | undefined {
  if (typeof step === "number") return schema.type === "list" ? schema.items : undefined;
  if (schema.type === "object") return Object.hasOwn(schema.properties, step) ? schema.properties[step] : undefined;
  return schema.type === "map" ? schema.values : undefined;
}

/** The schema that `document` is held against at `path`. A policy's is that of its kind, once it names one. */
export function schemaAt(document: unknown, path: Path): Schema | undefined {
  let schema: Schema = DOCUMENT_SCHEMA;
  let value = document;
  for (const step of path) {
    const part = partOf(schema, step);
    if (!part) return undefined;
    value = Object(value)[step];
    schema = selectVariant(part, value);
  }
  return schema;
}
