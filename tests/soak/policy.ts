import type { PolicyDocument } from "../../mod.ts";

export const RATE = { max_calls: 5, window_seconds: 3 };
/** What a call costs whose client is not told its price, as over MCP or from a hook. */
export const FLAT_PRICE = 0.003;

/** Each revision has its own price, so a decision shows which one made it. */
export const searchPrice = (revision: number) => (1001 + revision) / 1e6;

export function soakPolicy(revision: number, mcpUrl: string): PolicyDocument {
  return {
    cost_per_call: FLAT_PRICE,
    tool_costs: { search: searchPrice(revision) },
    // Short, so that the sweeper works throughout.
    session_idle_seconds: 90,
    approval_ttl_seconds: 90,
    mcp_servers: { echo: { url: mcpUrl } },
    notify: [{ type: "webhook", url_env: "EVENTS_URL", secret_env: "EVENTS_SECRET", events: ["deny"] }],
    policies: [
      { type: "tool_blocklist", blocked: ["delete_*"] },
      { type: "secret_detection" },
      { type: "prompt_injection_block" },
      { type: "pii_block", categories: ["credit_card"] },
      { type: "rate_limit", tool: "limited", ...RATE },
      { type: "require_approval", tools: ["deploy"] },
      { type: "data_flow", sinks: { send_mail: ["to"] }, action: "DENY" },
      { type: "output_scan", categories: ["ssn"], pii_action: "REDACT", secret_action: "BLOCK" },
    ],
  };
}
