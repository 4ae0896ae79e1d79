import { coerce, isJson } from "./coerce.ts";
import { type Details, type Diagnostic, type Path, type Report, SEVERITIES } from "./diagnostic.ts";
import {
  type ListSchema,
  type MapSchema,
  type NumberSchema,
  type ObjectSchema,
  type Schema,
  selectVariant,
  spelling,
  type StringSchema,
} from "./schema.ts";
import { isRecord } from "../value/is-record.ts";
import { listed, reportMissingType, reportUnknownKeys, reportUnknownValue } from "./unknown-words.ts";

/** Past this many errors, no more effort goes into guessing what was meant. */
const MAX_GUESSED = 50;

const EXPECTED: Record<Schema["type"], string> = {
  string: "a string",
  number: "a number",
  integer: "a whole number",
  boolean: "true or false",
  list: "a list",
  object: "an object",
  map: "an object",
  variant: "an object with a `type`",
  json: "JSON data",
};

function describe(value: unknown): string {
  if (value === null || value === undefined) return "nothing";
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  if (Array.isArray(value)) return "a list";
  if (typeof value !== "object") return `a ${typeof value}`;
  return isRecord(value) ? "an object" : `a ${value.constructor?.name}`;
}

/** Holds values against schemas, and gathers every fault. */
export class Conformer {
  readonly diagnostics: Diagnostic[] = [];
  errorCount = 0;

  reporterAt(base: Path, shared?: Details): Report {
    return (code, path, message, details) => {
      const severity = SEVERITIES[code];
      if (severity === "error") this.errorCount++;
      const diagnostic: Diagnostic = { code, severity, path: [...base, ...path], message, ...shared, ...details };
      if (diagnostic.on_key && diagnostic.fix?.action === "replace") {
        diagnostic.fix = { action: "rename", key: String(diagnostic.fix.value) };
      }
      this.diagnostics.push(diagnostic);
    };
  }

  /** A private copy of `value` with its choices spelt canonically, or `undefined` in place of each faulty part. */
  conform(declared: Schema, value: unknown, path: Path, shared?: Details): unknown {
    const schema = selectVariant(declared, value);
    const report = this.reporterAt(path, shared);
    const errorsBefore = this.errorCount;
    const copy = this.#copy(schema, value, path, report);
    if (copy === undefined) return undefined;
    // Each branch of #copy returns the type that its schema's `refine` takes.
    schema.refine?.(copy as never, report);
    // Lints may then take each policy that is left as whole.
    return declared.type === "variant" && this.errorCount > errorsBefore ? undefined : copy;
  }

  /** Whether `value` is right for `schema`, as it is or once its type is mended. */
  #fits(schema: Schema, value: unknown): boolean {
    if (this.errorCount >= MAX_GUESSED) return false;
    // Starting at the limit keeps a trial from making trials of its own.
    const trial = Object.assign(new Conformer(), { errorCount: MAX_GUESSED });
    trial.conform(schema, schema.type === "list" && coerce(schema, value) || value, []);
    return trial.errorCount === MAX_GUESSED;
  }

  #copy(schema: Schema, value: unknown, path: Path, report: Report): unknown {
    if (schema.type === "string" && typeof value === "string") return this.#string(schema, value, report);
    if (schema.type === "number" && typeof value === "number") return this.#number(schema, value, report);
    if (schema.type === "integer" && Number.isInteger(value)) return this.#number(schema, Number(value), report);
    if (schema.type === "boolean" && typeof value === "boolean") return value;
    if (schema.type === "json" && isJson(value)) return JSON.parse(JSON.stringify(value));
    if (schema.type === "list" && Array.isArray(value)) return this.#list(schema, value, path, report);
    if (schema.type === "object" && isRecord(value)) return this.#object(schema, value, path, report);
    if (schema.type === "map" && isRecord(value)) return this.#map(schema, value, path, report);
    if (schema.type === "variant" && isRecord(value)) {
      return unknownVariant(Object.keys(schema.variants), value, report);
    }
    const meant = coerce(schema, value);
    const message = `Expected ${EXPECTED[schema.type]}, but found ${describe(value)}.`;
    report("wrong-type", [], message, meant === undefined ? {} : { fix: { action: "replace", value: meant } });
  }

  #string({ choices, open }: StringSchema, value: string, report: Report): string | void {
    if (choices && !open) {
      const allowed = Object.keys(choices);
      return spelling(value, allowed) ?? reportUnknownValue("unknown-value", [], value, allowed, report);
    }
    return value === "" ? report("empty-value", [], "This string must not be empty.") : value;
  }

  #number({ minimum = -Infinity, maximum = Infinity }: NumberSchema, value: number, report: Report): number | void {
    if (!Number.isFinite(value)) return report("out-of-range", [], `Expected a finite number, but found ${value}.`);
    if (value >= minimum && value <= maximum) return value;
    const range = maximum < 1e9
      ? `from ${minimum} to ${maximum}`
      : value < minimum
      ? `of at least ${minimum}`
      : `of at most ${maximum}`;
    report("out-of-range", [], `Expected a number ${range}, but found ${value}.`);
  }

  #list({ items, mayBeEmpty }: ListSchema, value: unknown[], path: Path, report: Report): unknown[] | void {
    if (value.length === 0 && !mayBeEmpty) {
      const allowed = items.type === "string" && items.choices ? Object.keys(items.choices) : undefined;
      return report("empty-value", [], `This list needs at least one entry.${listed(allowed)}`, {
        ...(allowed && { allowed }),
        fix: { action: "remove" },
      });
    }
    return Array.from(value, (item, index) => this.conform(items, item, [...path, index]));
  }

  #object(schema: ObjectSchema, value: Record<string, unknown>, path: Path, report: Report): unknown {
    const allowed = Object.keys(schema.properties);
    const given = Object.keys(value).filter((key) => value[key] !== undefined);
    if (given.length === 0 && schema.needsAKey) {
      return report("empty-value", [], `This object needs at least one key.${listed(allowed)}`, { allowed });
    }
    const misspelt = given.every((key) => Object.hasOwn(schema.properties, key)) ? [] : reportUnknownKeys(
      schema,
      new Map(given.map((key) => [key, value[key]])),
      (key, part) => this.#fits(schema.properties[key], part),
      report,
    );
    for (const key of schema.required ?? []) {
      // A misspelt key is one fault, not two.
      if (given.includes(key) || misspelt.includes(key)) continue;
      const { example } = schema.properties[key];
      report(
        "missing-key",
        [],
        `Missing the key "${key}".`,
        example === undefined ? {} : { fix: { action: "add", key, value: example } },
      );
    }
    return Object.fromEntries(
      allowed.filter((key) => given.includes(key))
        .map((key) => [key, this.conform(schema.properties[key], value[key], [...path, key])]),
    );
  }

  #map(schema: MapSchema, value: Record<string, unknown>, path: Path, report: Report): unknown {
    const entries = Object.entries(value);
    if (entries.length === 0 && !schema.mayBeEmpty) {
      return report("empty-value", [], "This object needs at least one key.");
    }
    return Object.fromEntries(entries.map(([key, part]) => {
      this.conform(schema.keys, key, [...path, key], { on_key: true });
      return [key, this.conform(schema.values, part, [...path, key])];
    }));
  }
}

function unknownVariant(allowed: string[], entry: Record<string, unknown>, report: Report): void {
  const { type } = entry;
  if (typeof type === "string") {
    return reportUnknownValue("unknown-policy-type", ["type"], type, allowed, report);
  }
  if (type === undefined) return reportMissingType(entry, allowed, report);
  report("wrong-type", ["type"], `Expected a policy type, but found ${describe(type)}.${listed(allowed)}`, { allowed });
}
