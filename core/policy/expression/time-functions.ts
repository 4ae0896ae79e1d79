import { DAY_MS, HOUR_MS } from "../../time.ts";
import type { Report } from "../diagnostic.ts";
import { checkTimeZone, offsetAt } from "../time-zone.ts";
import { define, type ExpressionFunction, overload } from "./overload.ts";
import { spend } from "./steps.ts";
import { Duration } from "./values.ts";

const RFC_3339 = /^(\d{4}-\d\d-\d\d)T\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]\d\d:\d\d)$/i;
const DURATION_PART = /(\d+(?:\.\d*)?|\.\d+)(ns|us|ms|s|m|h)/gy;
const MAX_DURATION_LENGTH = 64;
const UNIT_MS: Record<string, number> = { ns: 1e-6, us: 1e-3, ms: 1, s: 1000, m: 60_000, h: HOUR_MS };
const PARSE_STEPS = 40;
/** What it costs to ask `Intl` about a zone. */
const ZONE_STEPS = 1000;

/** The time that an RFC 3339 text names. Without an offset it names none, since it would depend on the machine. */
export function parseTimestamp(text: string): Date | undefined {
  const day = text.match(RFC_3339)?.[1];
  const time = new Date(day === undefined ? NaN : text);
  // The engine would read 30 February as a day in March.
  return !Number.isNaN(+time) && new Date(day!).toISOString().startsWith(day!) ? time : undefined;
}

function parseDuration(text: string): Duration | undefined {
  if (text.length > MAX_DURATION_LENGTH) return undefined;
  const unsigned = text.replace(/^[+-]/, "");
  const parts = [...unsigned.matchAll(DURATION_PART)];
  if (unsigned !== "0" && (parts.length === 0 || parts.map(([part]) => part).join("") !== unsigned)) return undefined;
  const ms = parts.reduce((total, [, count, unit]) => total + +count * UNIT_MS[unit], 0);
  return new Duration(text.startsWith("-") ? -ms : ms);
}

function parser(type: string, parse: (text: string) => unknown): ExpressionFunction["overloads"][number] {
  return overload(`string -> ${type}`, (text: string) => {
    spend(PARSE_STEPS);
    return parse(text);
  });
}

/** A date whose UTC fields read as the clocks of `zone` do at `time`. */
function wallClock(time: Date, zone: string): Date | undefined {
  spend(ZONE_STEPS);
  try {
    return new Date(+time + offsetAt(zone, +time));
  } catch {
    return undefined;
  }
}

function vetZone(zone: string | undefined, report: Report): void {
  if (zone !== undefined) checkTimeZone(zone, report);
}

/** `unit` is given for the fields that a duration has too. */
function field(name: string, meaning: string, read: (time: Date) => number, unit?: string): ExpressionFunction {
  return define(
    `time.${name}(zone)`,
    `${meaning}, in UTC or in the zone given.${unit ? " Of a duration, its whole length in that unit." : ""}`,
    overload("timestamp -> int", read),
    overload("timestamp string -> int", (time: Date, zone: string) => {
      const local = wallClock(time, zone);
      return local && read(local);
    }, vetZone),
    ...unit ? [overload("duration -> int", ({ ms }: Duration) => Math.trunc(ms / UNIT_MS[unit]))] : [],
  );
}

const dayOfYear = (time: Date): number => (+time - new Date(time).setUTCMonth(0, 1)) / DAY_MS;

export const TIME_FUNCTIONS: readonly ExpressionFunction[] = [
  define(
    "timestamp(text)",
    'A time, from seconds since 1970 or from text with an offset, as in "2030-01-31T09:00:00Z".',
    parser("timestamp", parseTimestamp),
    overload("number -> timestamp", (seconds: number) => new Date(Number(seconds) * 1000)),
    overload("timestamp -> timestamp", (time: Date) => time),
  ),
  define("duration(text)", 'A length of time in h, m, s or ms, as in "1h30m".', parser("duration", parseDuration)),
  field("getFullYear", "The year", (time) => time.getUTCFullYear()),
  field("getMonth", "The month, from 0 for January", (time) => time.getUTCMonth()),
  field("getDate", "The day of the month, from 1", (time) => time.getUTCDate()),
  field("getDayOfMonth", "The day of the month, from 0", (time) => time.getUTCDate() - 1),
  field("getDayOfWeek", "The day of the week, from 0 for Sunday", (time) => time.getUTCDay()),
  field("getDayOfYear", "The day of the year, from 0", dayOfYear),
  field("getHours", "The hour, from 0 to 23", (time) => time.getUTCHours(), "h"),
  field("getMinutes", "The minute", (time) => time.getUTCMinutes(), "m"),
  field("getSeconds", "The second", (time) => time.getUTCSeconds(), "s"),
  field("getMilliseconds", "The millisecond", (time) => time.getUTCMilliseconds(), "ms"),
];
