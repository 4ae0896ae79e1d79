// The OpenAI Agents SDK hands a tool's failure to guardrails as if it were a result, which would satisfy a
// prerequisite.
import type { McpServer } from "./openai-shapes.ts";

/** The SDK's stand-ins for the error of a tool that has no `errorFunction`, and for one that has run out of time. */
const STAND_IN = /^(?:An error occurred while running the tool|Tool '[^']*' timed out after \d+ms\.$)/;

type Reply = { isError?: boolean; content?: unknown[] };

const watched = new WeakSet<McpServer>();
/** The content of each MCP reply that had `isError`, and its first block. The SDK hands on one of the two. */
const mcpErrors = new WeakSet<object>();

function noteError(reply: Reply): Reply {
  const content = (Array.isArray(reply) ? reply : reply.content ?? []) as unknown[] & Reply;
  if (reply.isError ?? content.isError) { for (const part of [content, content[0]]) mcpErrors.add(Object(part)); }
  return reply;
}

/** Watches this server's calls, so that `hasFailed` can tell which ended in an error. */
export function watchForErrors(server: McpServer): void {
  if (watched.has(server)) return;
  watched.add(server);
  for (const method of ["callTool", "callToolResult"] as const) {
    const call = server[method];
    if (call) server[method] = async (...parameters) => noteError(await call.apply(server, parameters) as Reply);
  }
}

export function hasFailed(output: unknown): boolean {
  return typeof output === "string" ? STAND_IN.test(output) : mcpErrors.has(output as object);
}
