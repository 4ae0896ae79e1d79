// How arguments, results and errors cross the wire and come back.
import type { Scanner } from "../../core/detect/mod.ts";
import { InputTooLarge, type Limits, stringifyJson } from "../../core/mod.ts";
import { emptyLike, fill, readValue, toJsonData } from "../../core/value/mod.ts";

/** The served policy sets the real limits. These only bound the client's own work. */
export const CLIENT_LIMITS: Limits = { max_bytes: 256 * 1024 * 1024, max_values: 16_000_000, max_depth: 1024 };

/** A value made ready to send, or the reason that it cannot be. */
export type Payload = { value: unknown; json: string } | { value: unknown; omitted: "too_large" | "unreadable" };

/** Any scanner has the streams and responses inside an error replaced by a marker, which can be sent. */
const BLIND: Scanner = { scan: () => [], scanNumber: () => undefined };

export function pack(given: unknown): Payload {
  try {
    // A getter or `toJSON` is asked once, so that what is sent is what the caller goes on to use.
    const { value } = readValue(given, given instanceof Error ? BLIND : undefined, CLIENT_LIMITS);
    return { value, json: stringifyJson(toJsonData(value, CLIENT_LIMITS)) };
  } catch (error) {
    return { value: given, omitted: error instanceof InputTooLarge ? "too_large" : "unreadable" };
  }
}

/** A request's JSON: `fields`, and the payload under `name`. */
export function envelope(fields: object, name: string, payload: Payload): string {
  if ("omitted" in payload) return stringifyJson({ ...fields, [name]: null, omitted: payload.omitted });
  if (payload.value === undefined && name !== "result" && name !== "error") return stringifyJson(fields);
  // The payload is already text, and may be large.
  return `${stringifyJson({ ...fields, [name]: 0 }).slice(0, -"0}".length)}${payload.json}}`;
}

/** The sanitised copy of an error, as an error of the original's class. */
export function reviveError(original: unknown, copy: unknown): unknown {
  if (!(original instanceof Error) || typeof copy !== "object" || copy === null) return copy;
  const error = emptyLike(original);
  const keys = Object.keys(copy);
  const values = Object.entries(copy).map(([key, value]) => reviveError(Reflect.get(original, key), value));
  fill(error, original, { kind: "record", keys, values, mayVary: false });
  return error;
}
