// Writes values in a file's own syntax, each on one line.
import { isRecord } from "../../core/mod.ts";
import type { Syntax } from "./open-file.ts";

const PLAIN_YAML = /^(?!(true|false|null)$)([a-z_]|\.\.?\/)([\w ./*@-]*[\w./*@-])?$/i;

/** `quote` is the mark that the author used there, if any. */
export function writeString(text: string, syntax: Syntax, quote = ""): string {
  // In YAML's single quotes, a backslash is only a backslash.
  const needsEscapes = syntax === "yaml" ? /['\p{Cc}]/u : /['\\\p{Cc}]/u;
  if (quote === "'" && syntax !== "json" && !needsEscapes.test(text)) return `'${text}'`;
  return syntax === "yaml" && quote === "" && PLAIN_YAML.test(text) ? text : JSON.stringify(text);
}

export function writeKey(key: string, syntax: Syntax, quote = ""): string {
  return syntax === "script" && quote === "" && /^[a-z_]\w*$/i.test(key) ? key : writeString(key, syntax, quote);
}

export function writeValue(value: unknown, syntax: Syntax, quote = ""): string {
  if (typeof value === "string") return writeString(value, syntax, quote);
  if (Array.isArray(value)) return `[${value.map((item) => writeValue(item, syntax, quote)).join(", ")}]`;
  if (!isRecord(value)) return String(value);
  const entries = Object.entries(value).map(([key, part]) => `${writeKey(key, syntax)}: ${writeValue(part, syntax)}`);
  return entries.length > 0 ? `{ ${entries.join(", ")} }` : "{}";
}

/** The quotation mark that the text at `offset` starts with, if any. */
export function quoteAt(text: string, offset: number): string {
  return text[offset] === '"' || text[offset] === "'" ? text[offset] : "";
}
