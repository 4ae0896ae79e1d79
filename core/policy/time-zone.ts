import type { Report } from "./diagnostic.ts";
import type { StringSchema } from "./schema.ts";
import { nearest } from "./suggest.ts";

/** An offset at the end of a text: `+05:30` by itself, or in what `Intl` prints. */
const OFFSET = /([+-])(\d\d):(\d\d)(?::(\d\d))?$/;
const FIXED_ZONE = /^[+-]([01]\d|2[0-3]):[0-5]\d$/;

/** Each known zone's formatter, with its last answer: asking `Intl` takes longer than the rest of a check. */
const zones = new Map<string, { format: Intl.DateTimeFormat; minute: number; offset: number }>();

function readOffset(text: string): number {
  const [, sign, hours = 0, minutes = 0, seconds = 0] = text.match(OFFSET) ?? [];
  return (sign === "-" ? -1000 : 1000) * (+hours * 3600 + +minutes * 60 + +seconds);
}

/**
 * How far a zone's clocks are ahead of UTC, in milliseconds.
 *
 * @param zone An IANA name, or a fixed offset such as `+05:30`.
 * @param time Milliseconds since 1970.
 * @throws {RangeError} when the zone is unknown.
 */
export function offsetAt(zone: string, time: number): number {
  if (zone === "UTC") return 0;
  if (FIXED_ZONE.test(zone)) return readOffset(zone);
  // Names are read in any letter case, so this keeps the cache as small as the list of zones.
  const name = zone.toLowerCase();
  let known = zones.get(name);
  if (known === undefined) {
    const format = new Intl.DateTimeFormat("en-US", { timeZone: zone, timeZoneName: "longOffset" });
    zones.set(name, known = { format, minute: NaN, offset: 0 });
  }
  const minute = Math.floor(time / 60_000);
  if (known.minute !== minute) [known.offset, known.minute] = [readOffset(known.format.format(time)), minute];
  return known.offset;
}

/** Refuses a zone that this runtime does not know. It also loads the zone, so that the first check need not. */
export function checkTimeZone(zone: string, report: Report): void {
  try {
    offsetAt(zone, 0);
  } catch {
    const names = ["UTC", ...Intl.supportedValuesOf("timeZone")];
    const suggestion = nearest(zone, names);
    const hint = suggestion ? `Did you mean "${suggestion}"?` : 'Write an IANA name, such as "Europe/Berlin".';
    report(
      "unknown-time-zone",
      [],
      `Unknown time zone ${JSON.stringify(zone)}. ${hint}`,
      suggestion ? { suggestion, fix: { action: "replace", value: suggestion } } : {},
    );
  }
}

export function timeZoneField(description: string): StringSchema {
  return { type: "string", description, default: "UTC", example: "Europe/Berlin", refine: checkTimeZone };
}
