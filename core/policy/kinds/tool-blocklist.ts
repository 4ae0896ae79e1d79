import { toolGlobs } from "../fields.ts";
import { GlobSet } from "../glob.ts";
import type { PolicyKind, Scoped } from "../kind.ts";

/** These tools may not run. */
export interface ToolBlocklistPolicy extends Scoped {
  type: "tool_blocklist";
  /** Tool globs. */
  blocked: readonly string[];
}

export const toolBlocklist: PolicyKind<ToolBlocklistPolicy> = {
  type: "tool_blocklist",
  description: "Denies every tool whose name matches one of the globs.",
  reasonCode: "TOOL_BLOCKED",
  risk: 80,
  options: { properties: { blocked: toolGlobs("The tools that may not run.") }, required: ["blocked"] },
  compile({ blocked }, { verdict }) {
    const globs = new GlobSet(blocked);
    return {
      barsAll: globs.findCover("*") !== undefined,
      beforeTool: (tool) => globs.matches(tool) ? { kind: "deny", verdict } : undefined,
    };
  },
};
