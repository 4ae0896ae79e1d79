import { appendFileSync, openSync } from "node:fs";
import { createScanner } from "../../core/detect/mod.ts";
import { callerIn, parseJson, stringifyJson } from "../../core/mod.ts";
import { NO_LIMITS, readValue, redactValue } from "../../core/value/mod.ts";
import { withTextOfBlobs } from "../../adapters/mcp/blobs.ts";
import type { FilterOptions } from "../../adapters/mcp/filter.ts";
import { UserError } from "../command.ts";

const MARKER = "[REDACTED:secret]";
/** Holds the place of a marker that was in the data already, and so must not replay as a secret. */
const EARLIER_MARKER = "[REDACTED:earlier_secret]";
/** Has the form of a key, so that a replay finds a secret wherever the call held one. */
const STAND_IN = `[${["AKIA", "MASKEDBYTOLLGATE"].join("")}]`;

/** Gives a function that appends each call to `path`, as a line that `replay` reads. */
export function recorder(path: string): FilterOptions["onCall"] {
  const scanner = createScanner({ pii: [], secrets: true, injection: [] });
  let file: number;
  try {
    // Personal data is kept, since a replay needs it.
    file = openSync(path, "a", 0o600);
  } catch (error) {
    throw new UserError(`Cannot record to ${path}: ${(error as Error).message}`);
  }

  function maskedJson(value: unknown): string {
    const json = stringifyJson(value);
    if (json.includes(MARKER)) value = parseJson(json.replaceAll(MARKER, EARLIER_MARKER), NO_LIMITS);
    const reading = readValue(value, scanner, NO_LIMITS);
    if (reading.hits.length === 0) return json;
    const masked = redactValue(reading, reading.hits);
    return stringifyJson(masked.complete ? masked.value : MARKER)
      .replaceAll(MARKER, STAND_IN).replaceAll(EARLIER_MARKER, MARKER);
  }

  return ({ tool, args }, decision, outcome) => {
    try {
      const call = { timestamp_ms: decision.timestamp_ms, ...callerIn(decision), tool, args };
      const members = Object.entries({ ...call, ...withTextOfBlobs({ ...outcome }) })
        .filter(([, value]) => value !== undefined)
        .map(([name, value]) => `"${name}":${maskedJson(value)}`);
      appendFileSync(file, `{${members.join(",")}}\n`);
    } catch (error) {
      console.error(`A call is missing from ${path}: ${(error as Error).message}`);
    }
  };
}
