import type { CallContext } from "../core/mod.ts";
import { UsageError } from "./command.ts";

/** A call's context from `--context NAME=VALUE`. A value is text, unless it is JSON for a number, boolean or list. */
export function readContextOption(pairs: string[] | undefined): CallContext | undefined {
  if (pairs === undefined) return undefined;
  const entries = pairs.map((pair) => {
    const [, name, text] = pair.match(/^([^=]+)=(.*)$/s) ?? [];
    if (name === undefined) throw new UsageError("--context takes NAME=VALUE.");
    return [name, valueOf(text)];
  });
  if (new Set(entries.map(([name]) => name)).size < entries.length) {
    throw new UsageError("--context names an entry twice.");
  }
  return Object.fromEntries(entries);
}

function valueOf(text: string): unknown {
  try {
    const value = JSON.parse(text);
    // An id of 20 digits, or a version such as 1.10, would not survive as a number.
    return value === null || (typeof value === "number" && String(value) !== text) ? text : value;
  } catch {
    return text;
  }
}
