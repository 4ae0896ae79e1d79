import type { Contents } from "./containers.ts";
import { type Limits, unreadable } from "./limits.ts";
import { Rewrite } from "./rewrite.ts";

class PlainCopy extends Rewrite {
  protected override leaf(value: unknown): unknown {
    if (typeof value === "function") return "[function]";
    const hasJsonForm = typeof value === "number" ? Number.isFinite(value) : !/^(?:bigint|symbol)$/.test(typeof value);
    return hasJsonForm ? value ?? null : String(value);
  }

  protected override revisit(): unknown {
    return "[circular]";
  }

  protected override close(object: object, { kind, keys, values }: Contents): unknown {
    if (kind === "opaque") return "[unreadable]";
    if (keys === undefined) return kind === "list" || kind === "set" ? values : values[0];
    if (Array.isArray(object) && keys.every((key) => typeof key === "number")) return values;
    const entries = keys.map((key, index) => [key, values[index]]);
    const areNames = keys.every((key) => typeof key === "string") && new Set(keys).size === keys.length;
    return areNames || kind === "record" ? Object.fromEntries(entries) : entries;
  }
}

/** A copy made only of what JSON can hold, which shows as much of the original as it can. */
export function toPlainData(value: unknown, limits: Limits): unknown {
  try {
    return new PlainCopy(limits).visit(value);
  } catch (error) {
    throw unreadable(error);
  }
}
