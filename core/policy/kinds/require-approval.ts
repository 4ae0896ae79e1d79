import { toolGlobs } from "../fields.ts";
import { GlobSet } from "../glob.ts";
import type { PolicyKind, Scoped } from "../kind.ts";

/** These tools run only once a person has approved the call. */
export interface RequireApprovalPolicy extends Scoped {
  type: "require_approval";
  /** Tool globs. */
  tools: readonly string[];
}

export const requireApproval: PolicyKind<RequireApprovalPolicy> = {
  type: "require_approval",
  description: "Holds each call to these tools until a person approves it. One approval lets one retry through.",
  reasonCode: "APPROVAL_REQUIRED",
  risk: 50,
  options: { properties: { tools: toolGlobs("The tools that need approval.") }, required: ["tools"] },
  lint({ tools }, { requireRunnable }): void {
    tools.forEach((glob, index) => requireRunnable(glob, ["tools", index]));
  },
  compile({ tools }, { verdict }) {
    const globs = new GlobSet(tools);
    return { beforeTool: (tool) => globs.matches(tool) ? { kind: "hold", verdict } : undefined };
  },
};
