import { isRecord } from "../../core/mod.ts";
import { Conformer, type ObjectSchema, type Schema } from "../../core/policy/mod.ts";
import type { Syntax } from "./open-file.ts";
import { writeKey, writeString } from "./write-value.ts";

export const escapeSnippet = (text: string): string => text.replace(/[$}\\]/g, "\\$&");

/** What a snippet comes to for an editor that has none. */
export function withoutStops(snippet: string): string {
  return snippet.replace(/\$\{\d+(?:\|([^,|]*)[^|]*\||:((?:\\.|[^\\}])*))\}|\$\d+/g, "$1$2").replace(/\\(.)/g, "$1");
}

/** Writes one snippet from schemas, with a tab stop for each thing that the author must choose. */
export class Snippet {
  readonly #syntax: Syntax;
  /** The indentation of a YAML block's keys, beyond that of the cursor's line. Missing between brackets. */
  readonly #indent: string | undefined;
  #stops = 0;

  constructor(syntax: Syntax, indent: string | undefined) {
    this.#syntax = syntax;
    this.#indent = indent;
  }

  /** What comes between two entries. */
  get separator(): string {
    return this.#indent === undefined ? ", " : `\n${this.#indent}`;
  }

  /** A key, and a value to start from. */
  entry(key: string, schema: Schema, quote = ""): string {
    const name = escapeSnippet(writeKey(key, this.#syntax, quote));
    const example = schema.example ?? schema.default;
    if (this.#indent === undefined) return `${name}: ${this.#value(schema)}`;
    const below = `${name}:${this.separator}  `;
    if (schema.type === "list" && ["object", "variant"].includes(schema.items.type)) {
      return `${below}- $${++this.#stops}`;
    }
    if (schema.type === "map" && isRecord(example)) return below + this.#exampleEntries(example, schema);
    return `${name}: ${this.#value(schema)}`;
  }

  /** The entries that an object must have, other than those in `present`. */
  required(schema: ObjectSchema, present: readonly string[]): string[] {
    // A rule such as "one of these two" shows only in the fix that it offers.
    const conformer = new Conformer();
    conformer.conform(schema, Object.fromEntries(present.map((key) => [key, null])), []);
    const offered = conformer.diagnostics.flatMap(({ fix }) => fix?.action === "add" ? fix.key : []);
    return [...new Set([...schema.required ?? [], ...offered])].filter((key) => !present.includes(key))
      .map((key) => this.entry(key, schema.properties[key]));
  }

  /** A stop with `text` in it, and any quotes around it. */
  #stop(text: string): string {
    const [, quote, inside] = text.match(/^("?)(.*)\1$/s)!;
    return `${quote}\${${++this.#stops}:${escapeSnippet(inside)}}${quote}`;
  }

  #value(schema: Schema): string {
    const example = schema.example ?? schema.default;
    const quote = this.#syntax === "yaml" ? "" : '"';
    if (schema.type === "boolean") {
      return `\${${++this.#stops}|${schema.default === true ? "false,true" : "true,false"}|}`;
    }
    if (schema.type === "string" && schema.choices) {
      const choices = new Set([...(typeof example === "string" ? [example] : []), ...Object.keys(schema.choices)]);
      return `${quote}\${${++this.#stops}|${[...choices].join(",")}|}${quote}`;
    }
    if (example !== undefined) return this.#example(example, schema);
    const stop = `$${++this.#stops}`;
    if (schema.type === "list") return `[${stop}]`;
    if (schema.type === "string") return quote + stop + quote;
    return schema.type === "object" || schema.type === "map" ? `{ ${stop} }` : stop;
  }

  #example(value: unknown, schema?: Schema): string {
    if (Array.isArray(value)) return `[${value.map((item) => this.#example(item)).join(", ")}]`;
    if (isRecord(value)) return `{ ${this.#exampleEntries(value, schema)} }`;
    return this.#stop(typeof value === "string" ? writeString(value, this.#syntax) : String(value));
  }

  #exampleEntries(value: Record<string, unknown>, schema?: Schema): string {
    return Object.entries(value).map(([key, part]) => {
      const name = writeKey(key, this.#syntax);
      return `${schema?.type === "map" ? this.#stop(name) : name}: ${this.#example(part)}`;
    }).join(", ");
  }
}
