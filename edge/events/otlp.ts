// OpenTelemetry spans over OTLP/HTTP with JSON. A receipt is the GenAI conventions' `execute_tool` span, from the
// call's admission to its end. The conventions name no guardrail yet, so a decision and its verdict go under
// `tollgate`.
import type { AuditEntry } from "../../core/audit/mod.ts";
import type { GovernanceDecision, TEECReceipt } from "../../core/mod.ts";
import { Misconfigured, type Protocol } from "./events.ts";

const INTERNAL = 1;
const STATUS_ERROR = 2;
const TRACES_PATH = "/v1/traces";

type Attributes = Record<string, unknown>;

function anyValue(value: unknown): object {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  if (typeof value === "boolean") return { boolValue: value };
  if (typeof value === "number") return { doubleValue: value };
  if (typeof value === "bigint") return { intValue: String(value) };
  return { stringValue: typeof value === "string" ? value : JSON.stringify(value) };
}

function keyValues(attributes: Attributes): object[] {
  return Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : { key, value: anyValue(value) }
  );
}

/** A double cannot hold nanoseconds since 1970. */
const nanoseconds = (time_ms: number): string => String(BigInt(Math.round(time_ms * 1000)) * 1000n);

function callAttributes(record: GovernanceDecision | TEECReceipt): Attributes {
  return {
    // The defaults stand for no name, and the conventions forbid an invented one.
    "gen_ai.tool.name": record.tool_name === "*" ? undefined : record.tool_name,
    "gen_ai.agent.name": record.agent_name === "unknown" ? undefined : record.agent_name,
    "gen_ai.conversation.id": record.session_id === "default" ? undefined : record.session_id,
    "user.id": record.user_id,
    "tollgate.server": record.server_name,
    "tollgate.decision_id": record.decision_id,
    "tollgate.action": record.action,
    "tollgate.reason_codes": record.reason_codes,
    "tollgate.risk_score": record.risk_score,
  };
}

function describe(entry: AuditEntry): { name: string; start_ms: number; attributes: Attributes } {
  const { timestamp_ms } = entry.record;
  if (entry.kind === "receipt") {
    const { tool_name, decision_id, execution_outcome, policy_digest } = entry.record;
    return {
      name: `execute_tool ${tool_name}`,
      // A decision's id is a version 7 UUID, which starts with its time.
      start_ms: Math.min(parseInt(decision_id.replace("-", "").slice(0, 12), 16), timestamp_ms),
      attributes: {
        "gen_ai.operation.name": "execute_tool",
        ...callAttributes(entry.record),
        "error.type": { executed: undefined, error: "tool_error", blocked: "blocked", abandoned: "abandoned" }[
          execution_outcome
        ],
        "tollgate.execution_outcome": execution_outcome,
        "tollgate.policy_digest": policy_digest,
      },
    };
  }
  if (entry.kind === "decision") {
    const { tool_name, allowed, mode, findings, approval_id, cost_tracked, evaluation_time_ms } = entry.record;
    const policies = [...new Set(findings.map(({ policy, policy_id }) => policy_id ?? policy))];
    return {
      name: `tollgate.decision ${tool_name}`,
      start_ms: timestamp_ms - evaluation_time_ms,
      attributes: {
        ...callAttributes(entry.record),
        "tollgate.allowed": allowed,
        "tollgate.mode": mode,
        "tollgate.policies": policies.length > 0 ? policies : undefined,
        "tollgate.approval_id": approval_id,
        "tollgate.cost": cost_tracked,
      },
    };
  }
  const facts = Object.entries(entry.record).filter(([name]) => name !== "timestamp_ms");
  const attributes = Object.fromEntries(facts.map(([name, value]) => [`tollgate.${name}`, value]));
  return { name: `tollgate.${entry.kind}`, start_ms: timestamp_ms, attributes };
}

/** Its ids come from the entry, so a span that is sent twice is the same span. */
function spanOf(entry: AuditEntry): object {
  const { seq, hash, record } = entry;
  const { name, start_ms, attributes } = describe(entry);
  const { traceparent, decision_id } = record as Partial<GovernanceDecision>;
  const [, traceId = decision_id?.replaceAll("-", "") ?? hash.slice(32), parentSpanId] = traceparent?.split("-") ?? [];
  return {
    traceId,
    spanId: hash.slice(0, 16),
    parentSpanId,
    name,
    kind: INTERNAL,
    startTimeUnixNano: nanoseconds(start_ms),
    endTimeUnixNano: nanoseconds(record.timestamp_ms),
    attributes: keyValues({ ...attributes, "tollgate.audit_seq": BigInt(seq) }),
    status: attributes["error.type"] ? { code: STATUS_ERROR } : undefined,
  };
}

/** A bearer token, or headers as in `OTEL_EXPORTER_OTLP_HEADERS`. */
function headersOf(secret: string): Record<string, string> {
  const pairs = secret.split(",").map((pair) => pair.match(/^\s*([\w-]+)\s*=\s*([^=\s].*?)\s*$/));
  try {
    const entries = pairs.map((pair): [string, string] | null => pair && [pair[1], decodeURIComponent(pair[2])]);
    const headers = entries.every((each) => each !== null) ? entries : { authorization: `Bearer ${secret}` };
    return Object.fromEntries(new Headers(headers));
  } catch {
    throw new Misconfigured("The secret is neither a token nor a list of name=value headers");
  }
}

export const otlp: Protocol = {
  batch: 500,
  takes_receipts: true,
  rejections: [400, 413],
  request(events, { url, secret, workspace }) {
    if (!url.pathname.endsWith(TRACES_PATH)) url.pathname = url.pathname.replace(/\/*$/, TRACES_PATH);
    const resource = { attributes: keyValues({ "service.name": "tollgate", "tollgate.workspace": workspace }) };
    const scopeSpans = [{ scope: { name: "tollgate" }, spans: events.map(({ entry }) => spanOf(entry)) }];
    const body = JSON.stringify({ resourceSpans: [{ resource, scopeSpans }] });
    return { url, headers: secret === undefined ? undefined : headersOf(secret), body };
  },
  countRejected: (answer) => Number(answer.match(/"rejectedSpans"\s*:\s*"?(\d{1,6})/)?.[1] ?? 0),
};
