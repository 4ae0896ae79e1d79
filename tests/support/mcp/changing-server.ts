// @ts-nocheck: tests are untyped
// A server whose tools are whatever a JSON file says at the moment. Run it with that file to get stdio.
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { serveOnLoopback, text } from "./fixtures.ts";

function serverFor(file) {
  const server = new Server({ name: "changing", version: "1.0.0" }, { capabilities: { tools: { listChanged: true } } });
  const withSchema = (tool) => ({ inputSchema: { type: "object" }, ...tool });
  server.setRequestHandler("tools/list", () => ({ tools: JSON.parse(Deno.readTextFileSync(file)).map(withSchema) }));
  server.setRequestHandler("tools/call", async ({ params }) => {
    if (params.arguments?.announce) await server.sendToolListChanged();
    return text(`${params.name} ran.`);
  });
  return server;
}

export const startChangingServer = (file) => serveOnLoopback(createMcpHandler(() => serverFor(file)).fetch);

if (import.meta.main) serveStdio(() => serverFor(Deno.args[0] ?? Deno.env.get("TOOLS_FILE")));
