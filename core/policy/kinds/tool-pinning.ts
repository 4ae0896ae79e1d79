import { toolGlobs } from "../fields.ts";
import { GlobSet } from "../glob.ts";
import type { PolicyKind, Scoped } from "../kind.ts";

/** An MCP server's tool whose definition has changed is hidden and held, until a person accepts the difference. */
export interface ToolPinningPolicy extends Scoped {
  type: "tool_pinning";
  /** Tool globs. Defaults to every tool. */
  tools?: readonly string[];
}

export const toolPinning: PolicyKind<ToolPinningPolicy> = {
  type: "tool_pinning",
  description: "Remembers each MCP server's tool definitions as first seen. A tool that changes is hidden, and its " +
    "calls are held, until a person accepts the difference.",
  reasonCode: "TOOL_CHANGED",
  risk: 80,
  options: { properties: { tools: toolGlobs("The tools to pin. Without it, all of them.") } },
  compile({ tools = ["*"] }, { verdict }) {
    const globs = new GlobSet(tools);
    return {
      pinsTools: true,
      beforeTool: (tool) => globs.matches(tool) ? { kind: "pin", verdict, action: "HOLD" } : undefined,
    };
  },
};
