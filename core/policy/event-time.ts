// The `at` of a test's call or a recording's line.
import { parseTimestamp } from "./expression/mod.ts";

export const TIME_RULE = '"at" must be an ISO time since 1970 with its offset, such as 2030-01-31T09:00:00Z';

/** In milliseconds. The seconds may be left out, and a date alone is its midnight in UTC. */
export function readTime(at: unknown): number | undefined {
  if (typeof at !== "string") return undefined;
  const time = parseTimestamp(
    at.replace(/^[\d-]{10}$/, "$&T00:00Z").replace(/^(.{10})[T ](\d\d:\d\d)(:\d\d)?/i, withSeconds),
  );
  return time && +time >= 0 ? +time : undefined;
}

const withSeconds = (_: string, day: string, minute: string, second = ":00"): string => `${day}T${minute}${second}`;
