// The arguments that a policy's author has chosen to put in the record.
import { createScanner } from "../detect/scanner.ts";
import type { Scanner } from "../detect/types.ts";
import { UNREDACTABLE } from "../value/containers.ts";
import type { Limits } from "../value/limits.ts";
import { toPlainData } from "../value/plain-data.ts";
import { readValue } from "../value/read.ts";
import { redactValue } from "../value/redact.ts";
import { keysOf, valuesAt } from "./field-path.ts";
import { fieldPath, type ListsByTool, listsByTool, listsFor } from "./fields.ts";
import type { MapSchema } from "./schema.ts";

/** These keep a record small. A longer value is cut. */
const MAX_FIELDS = 20;
const MAX_VALUE_LENGTH = 500;

export const AUDIT_FIELDS: MapSchema = listsByTool(
  "The arguments to put in each call's record, with secrets masked.",
  fieldPath("argument-path"),
  { tool_name: ["argument"] },
);

/** Gives a call's chosen arguments by their paths, or nothing if it has none of them. */
export type FieldPicker = (args: unknown) => Record<string, unknown> | undefined;

let secrets: Scanner | undefined;

function masked(path: string, value: unknown, limits: Limits): unknown {
  secrets ??= createScanner({ pii: [], secrets: true, injection: [] });
  // Under its own name, since a password is known by that.
  const reading = readValue({ [keysOf(path).at(-1)!]: toPlainData(value, limits) }, secrets, limits);
  const redaction = redactValue(reading, reading.hits);
  const clean = redaction.complete ? Object.values(redaction.value as object)[0] : UNREDACTABLE;
  const text = typeof clean === "string" ? clean : JSON.stringify(clean);
  return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH).toWellFormed()}…` : clean;
}

export function fieldPicker(chosen: ListsByTool | undefined, tool: string, limits: Limits): FieldPicker | undefined {
  const paths = [...new Set(listsFor(chosen)(tool).flat())].slice(0, MAX_FIELDS);
  if (paths.length === 0) return undefined;
  const readers = paths.map((path) => ({ path, read: valuesAt(path) }));
  return (args) => {
    const fields = readers.flatMap(({ path, read }) => {
      const values = read(args).filter((value) => value != null);
      if (values.length === 0) return [];
      return [[path, masked(path, values.length > 1 || path.includes("[]") ? values : values[0], limits)]];
    });
    return fields.length > 0 ? Object.fromEntries(fields) : undefined;
  };
}
