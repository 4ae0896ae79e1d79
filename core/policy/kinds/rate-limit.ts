import type { Per, RateStep } from "../../ledger/steps.ts";
import { perField, seconds, toolGlob } from "../fields.ts";
import { format1RateKey } from "../format-1.ts";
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
  per?: Per;
  /** With `wait`, a call through a gate in this process waits for its slot. Defaults to `deny`. */
  on_exceeded?: "deny" | "wait";
  /** A call that would have to wait longer is denied. Defaults to the window. */
  max_wait_seconds?: number;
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
      per: perField("count"),
      on_exceeded: {
        type: "string",
        description: "What becomes of a call for which there is no room.",
        default: "deny",
        choices: { deny: "It is denied at once.", wait: "It waits for its slot, unless the gate is asked over HTTP." },
      },
      max_wait_seconds: {
        ...seconds("A call that would have to wait longer is denied. Without it, the window."),
        maximum: 86_400,
      },
    },
    required: ["max_calls", "window_seconds"],
  },
  lint({ tool }, { requireRunnable }): void {
    if (tool !== undefined) requireRunnable(tool, ["tool"]);
  },
  compile(policy, { counter: counterOf, verdict }) {
    const { max_calls, window_seconds, tool, per, max_wait_seconds = window_seconds } = { ...DEFAULTS, ...policy };
    const globs = new GlobSet([tool]);
    const lasts_ms = Math.round(window_seconds * 1000);
    const format_1_key = format1RateKey(policy);
    const counter = counterOf({ unit: "calls", per, tools: [tool], limit: max_calls, lasts_ms, format_1_key });
    const step: RateStep = { kind: "rate", counter, verdict };
    if (policy.on_exceeded === "wait") step.max_wait_ms = Math.min(max_wait_seconds, 86_400) * 1000;
    return { waits: step.max_wait_ms !== undefined, beforeTool: (name) => globs.matches(name) ? step : undefined };
  },
};
