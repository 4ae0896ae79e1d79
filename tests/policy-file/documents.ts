// @ts-nocheck: tests are untyped
// Policy documents drawn from the schemas, most of them with a few faults.
import * as fc from "fast-check";
import { DOCUMENT_SCHEMA } from "../../core/policy/document.ts";

const WORDS = [
  "a",
  "read_*",
  "*",
  "a.b",
  "example.com",
  "https://example.com",
  "🔥 é",
  "yes",
  "1",
  "null",
  "a: b",
  "#",
  "(",
  "a\nb",
];
const word = fc.constantFrom(...WORDS);
const junk = fc.oneof(fc.constantFrom(null, true, "", [], {}, -1, 0.5, 1e21, [[]], { zzz: 1 }), word);

function sound(schema) {
  switch (schema.type) {
    case "string":
      if (schema.choices) {
        return fc.constantFrom(...Object.keys(schema.choices).flatMap((each) => [each, each.toUpperCase()]));
      }
      return schema.example ? fc.constant(schema.example) : fc.constantFrom("a", "b");
    case "number":
    case "integer":
      return fc.constantFrom(1, schema.example ?? schema.default ?? 1);
    case "boolean":
      return fc.boolean();
    case "json":
      return junk;
    case "list":
      return fc.array(arbitrary(schema.items), { minLength: 1, maxLength: 3 });
    case "map":
      return fc.dictionary(sound(schema.keys), arbitrary(schema.values), {
        minKeys: 1,
        maxKeys: 2,
        noNullPrototype: true,
      });
    case "variant":
      return fc.oneof(...Object.values(schema.variants).map(sound));
    case "object": {
      const { properties, required = [] } = schema;
      const optional = Object.keys(properties).filter((key) => !required.includes(key));
      const parts = Object.fromEntries(Object.entries(properties).map(([key, part]) => [key, arbitrary(part)]));
      const pick = (keys) =>
        fc.record(Object.fromEntries(keys.map((key) => [key, parts[key]])), { noNullPrototype: true });
      return fc.subarray(optional, { minLength: Math.min(1, optional.length), maxLength: Math.min(3, optional.length) })
        .chain((keys) => pick([...required, ...keys, ...("policies" in parts ? ["policies"] : [])]));
    }
  }
}

function arbitrary(schema) {
  return fc.oneof({ weight: 25, arbitrary: sound(schema) }, junk);
}

export const documents = sound(DOCUMENT_SCHEMA);
