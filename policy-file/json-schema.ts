import { DOCUMENT_SCHEMA, type Schema, type StringSchema } from "../core/policy/mod.ts";

type Keywords = Record<string, unknown>;

/** Matches `words` in any letter case, which JSON Schema has no flag for. */
function anyCase(words: string[]): string {
  const spell = (word: string) =>
    word.replace(/[^\w-]/g, "\\$&").replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);
  return `^(${words.map(spell).join("|")})$`;
}

/** The `enum` is what editors offer; the pattern lets the other spellings pass. */
function choice(meanings: [word: string, meaning?: string][], isOpen = false): Keywords {
  const words = meanings.map(([word]) => word);
  const enumDescriptions = meanings.some(([, meaning]) => meaning) ? meanings.map(([, meaning]) => meaning) : undefined;
  return {
    type: "string",
    anyOf: [{ enum: words, enumDescriptions }, isOpen ? { minLength: 1 } : { pattern: anyCase(words) }],
  };
}

function stringKeywords({ choices, open }: StringSchema): Keywords {
  return choices ? choice(Object.entries(choices), open) : { type: "string", minLength: 1 };
}

function keywords(schema: Schema): Keywords {
  switch (schema.type) {
    case "string":
      return stringKeywords(schema);
    case "number":
    case "integer":
      return { type: schema.type, minimum: schema.minimum, maximum: schema.maximum };
    case "boolean":
      return { type: "boolean" };
    case "json":
      return {};
    case "list":
      return { type: "array", items: convert(schema.items), minItems: schema.mayBeEmpty ? undefined : 1 };
    case "map":
      return {
        type: "object",
        propertyNames: convert(schema.keys),
        additionalProperties: convert(schema.values),
        minProperties: schema.mayBeEmpty ? undefined : 1,
      };
    case "object":
      return {
        type: "object",
        properties: Object.fromEntries(Object.entries(schema.properties).map(([key, part]) => [key, convert(part)])),
        required: schema.required,
        additionalProperties: false,
        minProperties: schema.needsAKey ? 1 : undefined,
      };
    case "variant": {
      const variants = Object.entries(schema.variants);
      return {
        type: "object",
        properties: { type: choice(variants.map(([name, { description }]) => [name, description])) },
        required: ["type"],
        // Unlike `oneOf`, this gives the faults of the chosen kind alone.
        allOf: variants.map(([name, variant]) => ({
          if: { properties: { type: { type: "string", pattern: anyCase([name]) } }, required: ["type"] },
          then: convert(variant),
        })),
      };
    }
  }
}

function convert(schema: Schema): Keywords {
  const { description, example } = schema;
  return {
    description,
    ...keywords(schema),
    default: schema.default,
    examples: example === undefined ? example : [example],
  };
}

/**
 * The policy document's JSON Schema, as text. It accepts every valid policy and refuses each fault of shape; rules such
 * as "this regex compiles" are beyond it.
 */
export function policyJsonSchema(): string {
  const header = { $schema: "http://json-schema.org/draft-07/schema#", title: "Tollgate policy" };
  return `${JSON.stringify({ ...header, ...convert(DOCUMENT_SCHEMA) }, null, 2)}\n`;
}
