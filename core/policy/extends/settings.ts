import { isRecord } from "../../value/is-record.ts";
import type { PolicyDocument } from "../document.ts";

/** These are merged by rules of their own, or speak only of the file that holds them. */
const NOT_INHERITED = ["$schema", "tools", "recording", "extends", "policies", "tests"];

function merge(earlier: unknown, later: unknown): unknown {
  if (Array.isArray(earlier) && Array.isArray(later)) {
    return [...new Map([...earlier, ...later].map((item) => [JSON.stringify(item), item])).values()];
  }
  // Of the globs that match a tool, the first sets its price, so the later document's keys go first.
  return isRecord(earlier) && isRecord(later) ? { ...later, ...earlier, ...later } : later;
}

/** The documents' settings as one. A later value wins, maps are merged by key, and lists are joined. */
export function mergeSettings(documents: PolicyDocument[]): PolicyDocument {
  const settings: Record<string, unknown> = {};
  for (const [key, value] of documents.flatMap((document) => Object.entries(document))) {
    if (value !== undefined && !NOT_INHERITED.includes(key)) settings[key] = merge(settings[key], value);
  }
  return settings;
}
