import { seconds } from "./fields.ts";
import { variableName } from "./notify.ts";
import type { MapSchema } from "./schema.ts";

/** A Streamable HTTP server that the edge function fronts at `/mcp/{name}`. */
export interface McpServer {
  url: string;
  /** The environment variable that holds the server's bearer token. */
  token_env?: string;
  /** How long a request may go without an answer or progress. Defaults to 120. */
  timeout_seconds?: number;
}

export const DEFAULT_MCP_TIMEOUT_SECONDS = 120;

export const MCP_SERVERS: MapSchema = {
  type: "map",
  description: "The MCP servers that the edge function fronts, each at /mcp/{name}.",
  example: { name: { url: "https://mcp.example.com/mcp" } },
  keys: {
    type: "string",
    refine(name, report): void {
      if (/^[\w-]{1,64}$/.test(name)) return;
      report("invalid-name", [], "A server's name is 1 to 64 letters, digits, _ or -.");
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
          } else if (new URL(url).username || new URL(url).password) {
            report("invalid-url", [], "Credentials do not belong in the policy. Name their variable in token_env.");
          }
        },
      },
      token_env: variableName("The environment variable that holds the server's bearer token.", "MCP_TOKEN"),
      timeout_seconds: {
        ...seconds("How long a request may go without an answer or progress. Ten times this ends it in any case."),
        default: DEFAULT_MCP_TIMEOUT_SECONDS,
      },
    },
  },
};
