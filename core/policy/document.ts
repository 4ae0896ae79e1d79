import type { GovernanceMode } from "../records.ts";
import { DEFAULT_LIMITS, type PolicyLimits } from "../value/limits.ts";
import { AUDIT_FIELDS } from "./audit-fields.ts";
import { entryOptions } from "./entry.ts";
import { EXTENDS } from "./extends/schema.ts";
import { amount, type ListsByTool, seconds } from "./fields.ts";
import type { PolicyKind } from "./kind.ts";
import { KINDS, type Policy } from "./kinds/index.ts";
import { MCP_SERVERS, type McpServer } from "./mcp-servers.ts";
import { NOTIFY, type Receiver } from "./notify.ts";
import { MODEL_COSTS, type ModelCost, TOOL_COSTS } from "./prices.ts";
import type { NumberSchema, ObjectSchema } from "./schema.ts";
import { type PolicyTest, TESTS } from "./test-schema.ts";

/** A whole policy: what a policy file holds, and what `new Gate` takes. */
export interface PolicyDocument {
  $schema?: string;
  /** Presets, and in a file other files, to start from. */
  extends?: readonly string[];
  /** Defaults to `ENFORCE`. */
  mode?: GovernanceMode;
  /** What all sessions together may spend. Unlimited by default. */
  budget_limit?: number;
  /** The estimated cost of a call to a tool with no price. Defaults to 0.002. */
  cost_per_call?: number;
  /** Exact prices, by tool glob. */
  tool_costs?: Readonly<Record<string, number>>;
  /** What a million tokens cost, by model glob. */
  model_costs?: Readonly<Record<string, ModelCost>>;
  /** By tool glob: the arguments to put in each call's record, with secrets masked. */
  audit_fields?: ListsByTool;
  /** How long an idle session keeps its spend and history. Defaults to a day. */
  session_idle_seconds?: number;
  /** How long a held call waits for an answer, and an answer for the retry. Defaults to an hour. */
  approval_ttl_seconds?: number;
  /** Audit entries older than this are deleted. Without it, all are kept. */
  audit_retention_days?: number;
  limits?: Partial<PolicyLimits>;
  /** A saved MCP `tools/list` result, for editors. The gate never reads it. */
  tools?: string;
  /** Recorded calls, on which editors show what each entry does. The gate never reads it. */
  recording?: string;
  mcp_servers?: Readonly<Record<string, McpServer>>;
  notify?: readonly Receiver[];
  policies?: readonly Policy[];
  tests?: readonly PolicyTest[];
}

export const DOCUMENT_DEFAULTS = {
  mode: "ENFORCE",
  cost_per_call: 0.002,
  session_idle_seconds: 86_400,
  approval_ttl_seconds: 3600,
} as const;

function schemaOf(kind: PolicyKind): ObjectSchema {
  const { type, description, options } = kind;
  return {
    ...options,
    type: "object",
    description,
    properties: {
      type: { type: "string", description: "The kind of policy.", choices: { [type]: description } },
      ...options.properties,
      ...entryOptions(kind),
    },
    required: ["type", ...options.required ?? []],
  };
}

/** The schema of one entry of `policies`. */
export const POLICY_SCHEMA = {
  type: "variant",
  variants: Object.fromEntries(Object.values(KINDS).map((kind) => [kind.type, schemaOf(kind)])),
} as const;

const limit = (name: keyof PolicyLimits, description: string, maximum: number): NumberSchema => ({
  type: "integer",
  description,
  default: DEFAULT_LIMITS[name],
  minimum: 1,
  maximum,
});

export const DOCUMENT_SCHEMA: ObjectSchema = {
  type: "object",
  description: "A Tollgate policy.",
  properties: {
    $schema: { type: "string", description: "The JSON Schema, for editors without the language server." },
    extends: EXTENDS,
    mode: {
      type: "string",
      description: "How far the gate goes.",
      default: DOCUMENT_DEFAULTS.mode,
      choices: {
        ENFORCE: "Stops what a policy denies.",
        MONITOR: "Records what it would stop, and lets it run. Results are still scanned, and BLOCK becomes REDACT.",
        OBSERVE: "Skips every policy and the kill switch. Calls are only recorded and charged.",
      },
    },
    budget_limit: {
      ...amount(
        "What all sessions together may spend, checked before any policy (BUDGET_EXCEEDED). Unlimited if absent.",
      ),
      example: 10,
    },
    cost_per_call: {
      ...amount("The estimated cost of a call to a tool with no price."),
      default: DOCUMENT_DEFAULTS.cost_per_call,
    },
    tool_costs: TOOL_COSTS,
    model_costs: MODEL_COSTS,
    audit_fields: AUDIT_FIELDS,
    session_idle_seconds: {
      ...seconds("How long an idle session keeps its spend and history."),
      default: DOCUMENT_DEFAULTS.session_idle_seconds,
    },
    approval_ttl_seconds: {
      ...seconds("How long a held call waits for an answer, and an answer for the retry."),
      default: DOCUMENT_DEFAULTS.approval_ttl_seconds,
    },
    audit_retention_days: {
      type: "integer",
      description: "Audit entries older than this are deleted. Without it, all are kept.",
      minimum: 1,
    },
    limits: {
      type: "object",
      description: "How much arguments or a result may hold (INPUT_TOO_LARGE). The defaults are lower on Cloudflare.",
      properties: {
        max_bytes: limit("max_bytes", "Bytes of text.", 256 * 1024 * 1024),
        max_values: limit("max_values", "Values of any type.", 16_000_000),
        max_depth: limit("max_depth", "Levels of nesting.", 512),
      },
    },
    tools: {
      type: "string",
      role: "file",
      description:
        "A saved MCP tools/list result, relative to this file, for editors and `tollgate check`. The gate never reads it.",
      example: "./tools.json",
    },
    recording: {
      type: "string",
      description:
        "Recorded calls, relative to this file, on which the editor shows what each entry does. The gate never reads it.",
      example: "./calls.jsonl",
    },
    mcp_servers: MCP_SERVERS,
    notify: NOTIFY,
    policies: {
      type: "list",
      description: "Checked in order. The first denial ends it.",
      items: POLICY_SCHEMA,
      mayBeEmpty: true,
    },
    tests: TESTS,
  },
};
