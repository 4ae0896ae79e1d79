import { toolGlobs } from "../fields.ts";
import { GlobSet } from "../glob.ts";
import type { PolicyKind, Scoped } from "../kind.ts";

/** Only these tools may run. */
export interface ToolAllowlistPolicy extends Scoped {
  type: "tool_allowlist";
  /** Tool globs. */
  allowed: readonly string[];
}

export const toolAllowlist: PolicyKind<ToolAllowlistPolicy> = {
  type: "tool_allowlist",
  description: "Denies every tool whose name matches none of the globs.",
  reasonCode: "TOOL_NOT_ALLOWED",
  risk: 80,
  options: {
    properties: { allowed: { ...toolGlobs("The tools that may run."), mayBeEmpty: true } },
    required: ["allowed"],
  },
  lint({ allowed }, { blocked, isAbsolute, report }): void {
    if (allowed.length === 0 && isAbsolute) {
      report("allows-nothing", ["allowed"], "This allowlist is empty, so no tool can run.");
    }
    allowed.forEach((glob, index) => {
      if (/^\*+$/.test(glob)) {
        report("allows-everything", ["allowed", index], `"${glob}" matches every tool, so this allowlist denies none.`);
      }
      const blocker = blocked.findCover(glob);
      if (blocker === undefined) return;
      const message = `"${glob}" is allowed here, but the blocklist entry "${blocker}" always denies it.`;
      report("allowed-but-blocked", ["allowed", index], message, { fix: { action: "remove" } });
    });
  },
  compile({ allowed }, { verdict }) {
    const globs = new GlobSet(allowed);
    return {
      barsAll: allowed.length === 0,
      beforeTool: (tool) => globs.matches(tool) ? undefined : { kind: "deny", verdict },
    };
  },
};
