// The `at` of a test's call or a recording's line.
import { parseTimestamp } from "./expression/mod.ts";

export const TIME_RULE = '"at" must be an ISO time since 1970 with its offset, such as 2030-01-31T09:00:00Z';

const ISO_TIME = /^([\d-]{10})(?:[T ](\d\d:\d\d)(:[\d.]+)? ?(?:Z|([+-]\d\d):?(\d\d)?))?$/i;

/** In milliseconds. The seconds and the offset's minutes may be left out, and a date alone is its midnight in UTC. */
export function readTime(at: unknown): number | undefined {
  const match = typeof at === "string" ? at.match(ISO_TIME) : null;
  if (match === null) return undefined;
  const [, day, minute = "00:00", second = ":00", offsetHours = "+00", offsetMinutes = "00"] = match;
  const time = parseTimestamp(`${day}T${minute}${second}${offsetHours}:${offsetMinutes}`);
  return time && +time >= 0 ? +time : undefined;
}
