// @ts-nocheck: tests are untyped
import { fileURLToPath } from "node:url";
import { loadPolicyFile } from "../../policy-file/load.ts";
import { toolCall } from "../support/mcp/fixtures.ts";

export const policy = await loadPolicyFile(
  fileURLToPath(new URL("../../examples/starter.tollgate.yaml", import.meta.url)),
);
export const callOf = (id: number, lines = 4) =>
  JSON.stringify(toolCall(id, "read_file", { path: "notes/tides.md", lines }));

export const ANSWER = `const answer = ({ id, params }) => JSON.stringify({ jsonrpc: "2.0", id, result: {
  content: [{ type: "text", text: "High tide at the north pier is at 12:40, and low at 18:55.\\n".repeat(params.arguments.lines) }] } });`;
