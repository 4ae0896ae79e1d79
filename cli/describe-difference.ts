import type { Difference } from "../core/mod.ts";
import { sharedEnds } from "../edge/console/shared-ends.ts";

/** How much unchanged text is shown on each side of a change. */
const CONTEXT_LENGTH = 200;

/** Two texts without the far parts of what both start and end with, so that a change in a long one is seen. */
function aroundChange(was: string, now: string): string[] {
  const [start, end] = sharedEnds(was, now).map((length) => Math.max(0, length - CONTEXT_LENGTH));
  return [was, now].map((text) => `${start ? "…" : ""}${text.slice(start, text.length - end)}${end ? "…" : ""}`);
}

/** The lines that show how one part of a tool's definition has changed. */
export function describeDifference({ path, was, now }: Difference): string[] {
  if (was !== undefined && now !== undefined) [was, now] = aroundChange(was, now);
  return [
    `${path || "The definition"}:`,
    ...was === undefined ? [] : [`- ${was}`],
    ...now === undefined ? [] : [`+ ${now}`],
  ];
}
