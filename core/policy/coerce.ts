import { isRecord } from "../value/is-record.ts";
import { type ListSchema, type Schema, spelling } from "./schema.ts";

const MAX_JSON_DEPTH = 64;
const MAX_SPLIT_LENGTH = 4096;

export function isJson(value: unknown, ancestors: unknown[] = []): boolean {
  if (value === null || typeof value === "string" || typeof value === "boolean") return true;
  if (typeof value === "number") return Number.isFinite(value);
  if (!Array.isArray(value) && !isRecord(value)) return false;
  if (ancestors.length >= MAX_JSON_DEPTH || ancestors.includes(value)) return false;
  const lineage = [...ancestors, value];
  return Object.values(value).every((part) => isJson(part, lineage));
}

/** The entries that one string lists. A comma in brackets, as in `a{1,3}`, parts none. */
export function entriesIn(text: string, atSpaces: boolean): string[] {
  if (text.length > MAX_SPLIT_LENGTH) return [text];
  const separator = atSpaces ? /(?:[,;]|\s+-\s|\s)(?![^[]*\])/ : /,(?![^[{(]*[\]})])/;
  return text.split(separator).map((entry) => entry.trim()).filter(Boolean);
}

function listOf({ items }: ListSchema, value: unknown): unknown[] | undefined {
  if (isRecord(value)) return items.type !== "string" && isJson(value) ? [value] : undefined;
  if (typeof value !== "string") return undefined;
  // With dashes, quoted parts, round brackets or a spare closing one, it is a list already, and only its text can be mended.
  if (/^-|\s-\s|, *["']|^\(.*,.*\)$/.test(value) || value.split("]").length > value.split("[").length) return undefined;
  if (items.type === "json") {
    return /^[a-z_][\w-]*(, *[a-z_][\w-]*)*$/i.test(value) ? entriesIn(value, false) : undefined;
  }
  return items.type === "string" ? entriesIn(value, items.role === "tool-glob") : undefined;
}

/** What an author who wrote `value` in the wrong type most likely meant. */
export function coerce(schema: Schema, value: unknown): unknown {
  if (schema.type === "list") return listOf(schema, value);
  if (schema.type === "variant") {
    const type = spelling(value, Object.keys(schema.variants));
    return type && { type };
  }
  if (schema.type === "string") return typeof value === "number" && !schema.choices ? String(value) : undefined;
  if (typeof value !== "string") return undefined;
  if (schema.type === "boolean") {
    return /^(true|yes|on)$/i.test(value) || (/^(false|no|off)$/i.test(value) ? false : undefined);
  }
  if (schema.type === "number" || schema.type === "integer") {
    return /^\$?\d+(\.\d+)?$/.test(value) ? Number(value.replace("$", "")) : undefined;
  }
}
