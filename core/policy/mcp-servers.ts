import { seconds } from "./fields.ts";
import type { MapSchema } from "./schema.ts";

/** A Streamable HTTP server that the edge function fronts at `/mcp/{name}`. */
export interface McpServer {
  url: string;
  /** The environment variable that holds the server's bearer token. */
  token_env?: string;
  timeout_seconds?: number;
}

export const MCP_SERVERS: MapSchema = {
  type: "map",
  description: "The MCP servers that the edge function fronts, each at /mcp/{name}.",
  example: { name: { url: "https://mcp.example.com/mcp" } },
  keys: {
    type: "string",
    refine(name, report): void {
      if (!/^[\w-]{1,64}$/.test(name)) {
        report("invalid-name", [], "A server's name is 1 to 64 letters, digits, _ or -.");
      }
    },
  },
  values: {
    type: "object",
    required: ["url"],
    properties: {
      url: {
        type: "string",
        description: "The server's Streamable HTTP endpoint.",
        example: "https://mcp.example.com/mcp",
        refine(url, report): void {
          if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
            report("invalid-url", [], "Expected an http or https URL.");
          }
        },
      },
      token_env: { type: "string", description: "The environment variable that holds the server's bearer token." },
      timeout_seconds: seconds("How long the server may stay silent."),
    },
  },
};
