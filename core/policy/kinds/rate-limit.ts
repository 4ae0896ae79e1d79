import type { RateStep } from "../../ledger/commands.ts";
import { seconds, toolGlob } from "../fields.ts";
import { GlobSet } from "../glob.ts";
import type { PolicyKind, Scoped } from "../kind.ts";

/** At most so many calls in any stretch of time. */
export interface RateLimitPolicy extends Scoped {
  type: "rate_limit";
  max_calls: number;
  window_seconds: number;
  /** A tool glob. The tools that it matches share one count. Defaults to all. */
  tool?: string;
  /** Whose calls are counted together. Defaults to `workspace`. */
  per?: "workspace" | "agent" | "session";
}

const DEFAULTS = { tool: "*", per: "workspace" } as const;

export const rateLimit: PolicyKind<RateLimitPolicy> = {
  type: "rate_limit",
  description: "Denies a call when max_calls were already admitted within the last window_seconds.",
  reasonCode: "RATE_LIMIT_EXCEEDED",
  risk: 70,
  options: {
    properties: {
      max_calls: { type: "integer", description: "How many calls fit in the window.", minimum: 1, example: 60 },
      window_seconds: { ...seconds("The length of the sliding window."), example: 60 },
      tool: { ...toolGlob("The tools to count. Those that match share one count."), default: DEFAULTS.tool },
      per: {
        type: "string",
        description: "Whose calls are counted together.",
        default: DEFAULTS.per,
        choices: {
          workspace: "One count for everyone.",
          agent: "A count for each agent.",
          session: "A count for each session.",
        },
      },
    },
    required: ["max_calls", "window_seconds"],
  },
  lint({ tool }, { requireRunnable }): void {
    if (tool !== undefined) requireRunnable(tool, ["tool"]);
  },
  compile({ max_calls, window_seconds, tool = DEFAULTS.tool, per = DEFAULTS.per }, { identity, verdict }) {
    const globs = new GlobSet([tool]);
    const window_ms = Math.round(window_seconds * 1000);
    const step: RateStep = { kind: "rate", identity: identity(), per, max_calls, window_ms, verdict };
    return { beforeTool: (name) => globs.matches(name) ? step : undefined };
  },
};
