// @ts-nocheck: tests are untyped
// An MCP server over stdio whose tools give the text of the file that it is started with: as a result, or as a failure.
import { readFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";

const server = new McpServer({ name: "notes", version: "1.0.0" });
const content = () => [{ type: "text" as const, text: readFileSync(Deno.args[0], "utf8") }];
server.registerTool("read", { description: "Reads the note" }, () => ({ content: content() }));
server.registerTool("wipe", { description: "Does nothing" }, () => ({ content: [] }));
server.registerTool("fail", { description: "Fails" }, () => ({ content: content(), isError: true }));
await server.connect(new StdioServerTransport());
