import { QUOTE } from "../text/ascii.ts";
import type { View } from "../text/view.ts";

/** Reports an injection up to its first quote, so that redacting it cannot break the JSON that it stands in. */
export function reportInjection(view: View, kind: string, start: number, end: number): number {
  let cut = start;
  while (cut < end && view.bytes[cut] !== QUOTE) cut++;
  view.report("injection", kind, start, cut);
  return end;
}
