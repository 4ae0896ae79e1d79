// The options of a stdio gateway that `wrap` also takes, and writes into each entry.
import { type Caller, CONTEXT_RULE, isContext, isName, nameRule } from "../../core/mod.ts";
import { DEFAULT_MCP_TIMEOUT_SECONDS } from "../../core/policy/mod.ts";
import { DATA_OPTION, POLICY_OPTION, UsageError } from "../command.ts";
import { readContextOption } from "../context-option.ts";

export const KEY_VARIABLE = "TOLLGATE_KEY";
const MAX_TIMEOUT_SECONDS = 86_400;

export const GATEWAY_OPTIONS = {
  policy: POLICY_OPTION,
  data: DATA_OPTION,
  url: { value: "URL", description: `Ask a running service instead, with the key in ${KEY_VARIABLE}` },
  agent: { value: "NAME", description: "The agent's name (default: the key's, or unknown)" },
  session: { value: "NAME", description: "The session, for budgets and data flow (default: the key's, or default)" },
  user: { value: "NAME", description: "The person for whom the agent acts" },
  context: { value: "NAME=VALUE", multiple: true, description: "An entry of the context that conditions see" },
  timeout: {
    value: "SECONDS",
    description: `How long a request may go without an answer or progress (default: ${DEFAULT_MCP_TIMEOUT_SECONDS})`,
  },
} as const;

export type GatewayFlags =
  & { policy: string; data: string; context?: string[] }
  & { [Name in "url" | "agent" | "session" | "user" | "server" | "timeout"]?: string };

/** @throws {UsageError} for a value that no gateway could start with. */
export function readFlags(flags: GatewayFlags): { caller: Caller; timeout_ms: number } {
  const { url, policy, data, agent, session, user, server, timeout = DEFAULT_MCP_TIMEOUT_SECONDS } = flags;
  if (url !== undefined && (policy !== POLICY_OPTION.default || data !== DATA_OPTION.default)) {
    throw new UsageError("With --url, the service has the policy and the ledger: leave out --policy and --data.");
  }
  if (url !== undefined && !/^https?:$/.test(URL.parse(url)?.protocol ?? "")) {
    throw new UsageError("--url takes an http or https URL.");
  }
  const names = { agent, session, user, server };
  for (const [name, value] of Object.entries(names)) {
    if (value !== undefined && !isName(value)) throw new UsageError(`${nameRule(name)}.`);
  }
  const timeout_ms = Number(timeout) * 1000;
  if (!(timeout_ms > 0 && timeout_ms <= MAX_TIMEOUT_SECONDS * 1000)) {
    throw new UsageError(`--timeout takes a number of seconds, above 0 and up to ${MAX_TIMEOUT_SECONDS}.`);
  }
  const context = readContextOption(flags.context);
  if (context !== undefined && !isContext(context)) throw new UsageError(`--context must make ${CONTEXT_RULE}.`);
  return { caller: { ...names, context }, timeout_ms };
}
