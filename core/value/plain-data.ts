import type { Contents } from "./containers.ts";
import { withDigitsOf } from "./exact-digits.ts";
import { type Limits, unreadable, unseen } from "./limits.ts";
import { Rewrite } from "./rewrite.ts";
import { Tally } from "./tally.ts";

/** Turns every container into a list or a record. */
class JsonCopy extends Rewrite {
  constructor(limits: Limits) {
    super(new Tally(limits), { seesPrivate: true });
  }

  protected override leaf(value: unknown): unknown {
    if (typeof value === "function") return undefined;
    return typeof value === "symbol" || (typeof value === "number" && !Number.isFinite(value)) ? String(value) : value;
  }

  protected override revisit(): unknown {
    return "[circular]";
  }

  protected override close(object: object, { kind, keys, values }: Contents): unknown {
    if (kind === "opaque") throw unseen();
    if (keys === undefined && kind !== "list" && kind !== "set") return values[0];
    if (keys === undefined || (Array.isArray(object) && keys.every((key) => typeof key === "number"))) {
      return withDigitsOf(object, values.map((value) => value ?? null));
    }
    const entries = keys.map((key, index) => [key, values[index]]).filter(([, value]) => value !== undefined);
    const areNames = keys.every((key) => typeof key === "string") && new Set(keys).size === keys.length;
    if (areNames || kind === "record") return withDigitsOf(object, Object.fromEntries(entries));
    // A name stays a key, because it is context for the scanner.
    return entries.map(([key, value]) => typeof key === "string" ? { [key]: value } : [key ?? null, value]);
  }
}

class PlainCopy extends JsonCopy {
  protected override leaf(value: unknown): unknown {
    return typeof value === "bigint" ? String(value) : super.leaf(value);
  }

  protected override close(object: object, contents: Contents): unknown {
    return contents.kind === "opaque" ? "[unreadable]" : super.close(object, contents);
  }
}

function copy(walk: JsonCopy, value: unknown): unknown {
  try {
    return walk.visit(value);
  } catch (error) {
    throw unreadable(error);
  }
}

/**
 * A copy for `stringifyJson` that holds all the text of the original, to be scanned elsewhere.
 *
 * @throws {UnreadableInput} when part of the value cannot be seen.
 */
export function toJsonData(value: unknown, limits: Limits): unknown {
  return copy(new JsonCopy(limits), value);
}

/** A copy for `JSON.stringify`, to show to a person. It marks what cannot be seen. */
export function toPlainData(value: unknown, limits: Limits): unknown {
  return copy(new PlainCopy(limits), value) ?? null;
}
