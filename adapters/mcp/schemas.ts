// Clients check results against a tool's JSON Schemas, so the schemas must agree with redaction.
import { isRecord, stringifyJson } from "../../core/mod.ts";
import { MARKER_PREFIX } from "../../core/value/mod.ts";
import type { Fields } from "./json-rpc.ts";

const MARKER_PATTERN = `\\${MARKER_PREFIX}`;
const MARKED_TEXT = { type: "string", pattern: MARKER_PATTERN };

const HOLD_NAMED_SCHEMAS = ["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];
const HOLD_SCHEMAS = `allOf anyOf oneOf items prefixItems additionalItems unevaluatedItems contains propertyNames
  additionalProperties unevaluatedProperties`.split(/\s+/);
/** Constraints that a string with a marker in it may fail. */
const ON_TEXT = ["format", "pattern", "minLength", "maxLength", "enum", "const"];
/** Constraints that redaction can fail in ways that no alternative covers. */
const UNKEEPABLE = ["uniqueItems", "maxContains", "not", "if", "then", "else", "oneOf"];
/** Keywords whose values are data, which means something else once redacted. */
const LITERAL = ["enum", "const", "default", "pattern"];

function mapSchemas(schema: unknown, change: (schema: Fields) => Fields): unknown {
  if (Array.isArray(schema)) return schema.map((each) => mapSchemas(each, change));
  if (!isRecord(schema)) return schema;
  const mapValues = (record: Fields, map: (value: unknown, key: string) => unknown): Fields =>
    Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]));
  return change(mapValues(schema, (value, keyword) => {
    if (HOLD_SCHEMAS.includes(keyword)) return mapSchemas(value, change);
    const isNamed = HOLD_NAMED_SCHEMAS.includes(keyword) && isRecord(value);
    return isNamed ? mapValues(value, (each) => mapSchemas(each, change)) : value;
  }));
}

function select(schema: Fields, isKept: (keyword: string) => boolean): Fields {
  return Object.fromEntries(Object.entries(schema).filter(([keyword]) => isKept(keyword)));
}

function withChoice(schema: Fields, anyOf: unknown): Fields {
  if (schema.anyOf === undefined) return { ...schema, anyOf };
  return { ...schema, allOf: [schema.allOf ?? [], { anyOf }].flat() };
}

function admitMarker(original: Fields): Fields {
  const types = [original.type].flat();
  const isNumber = (types.includes("number") || types.includes("integer")) && !types.includes("string");
  const isAtRisk = (keyword: string) => ON_TEXT.includes(keyword) || (isNumber && keyword === "type");
  // Subschemas stay where they are, because a `$ref` may point at them.
  let schema = select(original, (keyword) => !isAtRisk(keyword) && !UNKEEPABLE.includes(keyword));
  if (original.oneOf !== undefined) schema = withChoice(schema, original.oneOf);
  if (Object.keys(original).some(isAtRisk)) schema = withChoice(schema, [select(original, isAtRisk), MARKED_TEXT]);
  if (!isRecord(schema.patternProperties)) return schema;
  return { ...schema, patternProperties: { ...schema.patternProperties, [MARKER_PATTERN]: {} } };
}

/** A schema that accepts whatever `schema` does, and any redacted form of that. */
export function admitMarkers(schema: unknown): unknown {
  return mapSchemas(schema, admitMarker);
}

/** A schema that was itself redacted, without the constraints that would now ask for a marker. */
export function dropRedactedLiterals(schema: unknown): unknown {
  return mapSchemas(
    schema,
    (each) => select(each, (key) => !LITERAL.includes(key) || !stringifyJson(each[key]).includes(MARKER_PREFIX)),
  );
}
