import type { Outcome } from "./records.ts";
import { UnreadableInput } from "./value/limits.ts";

export const SCREENED_ROLES = ["plumbing", "description", "definition", "answer"] as const;

export function splitOutcome(outcome: Outcome): { output: unknown; failed: boolean } {
  if (typeof outcome !== "object" || outcome === null) {
    throw new UnreadableInput("An outcome is { result } or { error }");
  }
  const { result, error } = outcome as { result?: unknown; error?: unknown };
  const failed = error != null || ("error" in outcome && !("result" in outcome));
  return { output: failed ? error : result, failed };
}
