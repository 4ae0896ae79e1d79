import { type CompletionItem, CompletionItemKind as Kind } from "vscode-languageserver";
import type { ObjectSchema, VariantSchema } from "../../core/policy/mod.ts";
import type { ReadFile } from "../../policy-file/files.ts";
import { readNames, type WrittenPolicy } from "../../policy-file/check.ts";
import { follow, lineAt } from "../../policy-file/source.ts";
import { type Candidate, candidatesFor, fields } from "./candidates.ts";
import { type Cursor, findCursors } from "./cursor.ts";
import { describeKind, describeOption } from "./describe.ts";
import { type OpenFile, rangeOf } from "./open-file.ts";
import { replaceableIds } from "./parents.ts";
import { escapeSnippet, Snippet, withoutStops } from "./snippet.ts";
import { writeKey, writeValue } from "./write-value.ts";

interface Offer extends Omit<Candidate, "value"> {
  label: string;
  kind: Kind;
  snippet: string;
}

/** The offers at one cursor. */
class Offers {
  /** The keys or values that the enclosing object or list has already. */
  readonly #present: unknown[];
  readonly #indent: string | undefined;
  /** Whether the key being typed has its colon, and so its value, already. */
  readonly #isKeyAlone: boolean;

  constructor(
    readonly file: OpenFile,
    readonly cursor: Cursor,
    readonly policy: WrittenPolicy,
    readonly read: ReadFile,
  ) {
    const holder = follow(cursor.root, cursor.path.slice(0, -1)).node;
    this.#present = holder.entries?.map(({ key }) => key) ?? holder.items?.map(({ value }) => value) ?? [];
    const line = lineAt(file.text, cursor.span.start);
    // Editors indent a snippet as far as its first line; a dash puts the keys further in than that.
    const lead =
      (file.text.slice(line.start, cursor.span.start).trimStart() + cursor.form.before).match(/^\s*(-\s+)*/)![0];
    this.#indent = holder.isBlock ? " ".repeat(lead.length) : undefined;
    this.#isKeyAlone = /^\s*:/.test(file.text.slice(cursor.span.end, line.end));
  }

  all(): Offer[] {
    const { schema, isKey, path, root } = this.cursor;
    if (schema.type === "variant") return this.#kinds(schema);
    if (schema.type === "object") return this.#options(schema);
    if (schema.type === "map") return this.#keys(candidatesFor(schema.keys, this.policy));
    if (isKey) {
      // Free-form data beside a tool's name is that tool's arguments.
      const { tool } = Object(follow(root, path.slice(0, -2)).node.value);
      const names = path.at(-2) === "args" && typeof tool === "string"
        ? fields(this.policy, { role: "argument-path", tool })
        : [];
      return this.#keys(names.filter(({ value }) => !/[.[]/.test(String(value))));
    }
    const isInList = typeof path.at(-1) === "number";
    const candidates = path.length === 3 && path[0] === "policies" && path[2] === "id"
      ? replaceableIds(root, this.file, this.read)
      : candidatesFor(schema, this.policy);
    return candidates.filter(({ value }) => !isInList || !this.#present.includes(value))
      .map(({ value, ...about }) => {
        let stops = 0;
        const written = escapeSnippet(writeValue(value, this.file.syntax, this.cursor.quote));
        // A reason code has blanks to fill in.
        const snippet = written.replace(/\{(\w+)\\\}/g, (_, blank) => `\${${++stops}:${blank}}`);
        return { ...about, label: String(value), kind: Kind.Value, snippet };
      });
  }

  #key(key: string): string {
    return escapeSnippet(writeKey(key, this.file.syntax, this.cursor.quote));
  }

  #keys(candidates: Candidate[]): Offer[] {
    return candidates.filter(({ value }) => !this.#present.includes(value)).map(({ value, ...about }) => {
      const snippet = this.#key(String(value)) + (this.#isKeyAlone ? "" : ": $1");
      return { ...about, label: String(value), kind: Kind.Field, snippet };
    });
  }

  #options(schema: ObjectSchema): Offer[] {
    const { required = [], properties } = schema;
    const keys = [...new Set([...required, ...Object.keys(properties)])].filter((key) => !this.#present.includes(key));
    const snippet = () => new Snippet(this.file.syntax, this.#indent);
    const offers = keys.map((key): Offer => ({
      label: key,
      kind: Kind.Property,
      detail: required.includes(key) ? "required" : undefined,
      documentation: describeOption(properties[key]),
      snippet: this.#isKeyAlone ? this.#key(key) : snippet().entry(key, properties[key], this.cursor.quote),
    }));
    if (this.#isKeyAlone || this.#present.length > 1 || required.length < 2) return offers;
    const whole = snippet();
    return [{
      label: required.join(", "),
      kind: Kind.Snippet,
      snippet: whole.required(schema, []).join(whole.separator),
    }, ...offers];
  }

  #kinds({ variants }: VariantSchema): Offer[] {
    const { isKey, quote } = this.cursor;
    if (isKey && this.#present.includes("type")) return [];
    if (this.#isKeyAlone) return this.#keys([{ value: "type" }]);
    const kinds = Object.entries(variants).map(([type, variant]): Offer => {
      const snippet = new Snippet(this.file.syntax, this.#indent);
      const head = (isKey ? `${this.#key("type")}: ` : "") + writeValue(type, this.file.syntax, quote);
      const options = snippet.required(variant, ["type", ...this.#present.map(String)]);
      return {
        label: type,
        kind: Kind.Class,
        documentation: describeKind(type),
        snippet: [head, ...options].join(snippet.separator),
      };
    });
    return isKey ? [...kinds, ...this.#keys([{ value: "type" }])] : kinds;
  }
}

export function complete(
  file: OpenFile,
  offset: number,
  read: ReadFile,
  hasSnippets: boolean,
): CompletionItem[] {
  const items = findCursors(file, offset).flatMap((cursor) => itemsAt(file, cursor, read, hasSnippets));
  return items.map((item, index) => ({
    ...item,
    // `$schema` is seldom what an author is after.
    sortText: String(item.label.startsWith("$") ? items.length : index).padStart(5, "0"),
  }));
}

function itemsAt(file: OpenFile, cursor: Cursor, read: ReadFile, hasSnippets: boolean): CompletionItem[] {
  const { quote, form, span } = cursor;
  const offers = new Offers(file, cursor, readNames(cursor.root, file.path, read), read).all();
  const lead = file.text.slice(span.start, span.end) === "-" ? "-" : quote;
  return [...new Map(offers.map((offer) => [offer.label, offer])).values()].map((offer) => {
    const { label, kind, detail, documentation } = offer;
    const snippet = form.before + offer.snippet + escapeSnippet(form.after);
    return {
      label,
      kind,
      ...(detail && { detail }),
      ...(documentation && { documentation: { kind: "markdown", value: documentation } }),
      filterText: lead + label + quote,
      insertTextFormat: hasSnippets ? 2 : 1,
      // Lines after the first are indented as far as it is.
      insertTextMode: 2,
      textEdit: { range: rangeOf(file, span), newText: hasSnippets ? snippet : withoutStops(snippet) },
    };
  });
}
