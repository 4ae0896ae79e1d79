// The calendar's hours, days, weeks and months in a time zone.
import { DAY_MS, HOUR_MS } from "../time.ts";
import { offsetAt } from "./time-zone.ts";

/** The longest that each period can be, with a change of clocks in it. */
export const LONGEST_PERIOD_MS = {
  hour: HOUR_MS,
  day: DAY_MS + 2 * HOUR_MS,
  week: 7 * DAY_MS + 2 * HOUR_MS,
  month: 31 * DAY_MS + 2 * HOUR_MS,
} as const;

export type PeriodName = keyof typeof LONGEST_PERIOD_MS;

interface Period {
  start_ms: number;
  end_ms: number;
}

/** A period's first moment and the next one's, as a wall clock shows them. A week starts on Monday. */
function wallClockBounds(name: Exclude<PeriodName, "hour">, wall: Date): number[] {
  const [year, month, day] = [wall.getUTCFullYear(), wall.getUTCMonth(), wall.getUTCDate()];
  if (name === "month") return [Date.UTC(year, month), Date.UTC(year, month + 1)];
  const first = name === "week" ? day - (wall.getUTCDay() + 6) % 7 : day;
  return [Date.UTC(year, month, first), Date.UTC(year, month, first + (name === "week" ? 7 : 1))];
}

/** The first moment at which a zone's clocks show `wall` or later. Where they change, they skip or repeat a time. */
function firstMomentAt(wall: number, zone: string): number {
  const moments = [wall - DAY_MS, wall + DAY_MS].map((near) => wall - offsetAt(zone, near));
  return Math.min(...moments.filter((moment) => moment + offsetAt(zone, moment) >= wall));
}

export function periodAt(name: PeriodName, zone: string, now: number): Period {
  const wall = now + offsetAt(zone, now);
  if (name === "hour") {
    const start_ms = now - (wall - Math.floor(wall / HOUR_MS) * HOUR_MS);
    return { start_ms, end_ms: start_ms + HOUR_MS };
  }
  const [start_ms, end_ms] = wallClockBounds(name, new Date(wall)).map((bound) => firstMomentAt(bound, zone));
  return { start_ms, end_ms };
}

/** As `periodAt`, working each period out once. */
export function calendar(name: PeriodName, zone: string): (now: number) => Period {
  let latest: Period = { start_ms: 0, end_ms: 0 };
  return (now) => now >= latest.start_ms && now < latest.end_ms ? latest : latest = periodAt(name, zone, now);
}
