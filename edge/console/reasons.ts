// Reason codes and findings in words, for the console and the command line.
import type { Finding } from "../../core/mod.ts";

const PII_NAMES: Record<string, string> = {
  ssn: "a Social Security number",
  credit_card: "a card number",
  email: "an e-mail address",
  phone: "a phone number",
  iban: "an IBAN",
};

const FAILED_CHECKS: Record<string, string> = {
  required: "is missing",
  type: "has the wrong type",
  allowed_values: "is not one of the allowed values",
  max_length: "is too long",
  min_length: "is too short",
  min: "is below its minimum",
  max: "is above its maximum",
  blocked_terms: "holds a blocked term",
  blocked_words: "holds a blocked word",
  blocked_patterns: "matches a blocked pattern",
  allowed_patterns: "matches no allowed pattern",
  path_within: "leaves the allowed folders",
  url_hosts: "names a host that is not allowed",
};

const spaced = (name: string) => name.replaceAll("_", " ");
const lookUp = <Value>(table: Record<string, Value>, key: string) => Object.hasOwn(table, key) ? table[key] : undefined;
const pii = (category: string) => lookUp(PII_NAMES, category) ?? `personal data${category && ` (${spaced(category)})`}`;

function failedCheck(detail: string): string {
  const [, argument, check] = detail.match(/^(.*):(\w+)$/s) ?? [];
  if (argument === undefined) return "An argument fails a check";
  const subject = argument === "*" ? "The input" : `Argument “${argument}”`;
  return `${subject} ${lookUp(FAILED_CHECKS, check) ?? `fails the ${spaced(check)} check`}`;
}

/** Each takes what follows the code's first colon, or "". */
const REASONS: Record<string, string | ((detail: string) => string)> = {
  POLICY_ALLOW: "Within policy",
  PRE_APPROVED: "Within policy, and approved in advance",
  OBSERVE_PASSTHROUGH: "Not checked, since the gate only observes",
  AGENT_FROZEN: "The agent is frozen",
  TOOL_NOT_ALLOWED: "The tool is not on the allowlist",
  TOOL_BLOCKED: "The tool is on the blocklist",
  TOOL_CHANGED: "The server has changed the tool's definition",
  SHELL: (rule) => `The call meets the shell rule “${rule}”`,
  PREREQUISITE_MISSING: "An earlier call that this one needs is missing",
  BUDGET_EXCEEDED: "A budget has no room for the call",
  RATE_LIMIT_EXCEEDED: "Too many calls in too short a time",
  SECRET_DETECTED: "The arguments hold a secret",
  PII_DETECTED: (category) => `The arguments hold ${pii(category)}`,
  PROMPT_INJECTION: (hit) => `Prompt injection${hit && `: ${spaced(hit.split("/")[0])}`}`,
  ARG_VALIDATION: failedCheck,
  DATA_FLOW: (argument) =>
    argument === "*" || argument === ""
      ? "The call follows untrusted content"
      : `Nothing trusted vouches for “${argument}”`,
  APPROVAL_REQUIRED: "The tool needs a person’s approval",
  APPROVAL_REJECTED: "A person rejected the call",
  OUTPUT_INJECTION_DETECTED: "The result holds a prompt injection",
  OUTPUT_PII_DETECTED: (category) => `The result holds ${pii(category)}`,
  OUTPUT_SECRET_DETECTED: "The result holds a secret",
  OUTPUT_REDACTED: "It was redacted",
  OUTPUT_NOT_WITHHELD: "The host could not redact or withhold it",
  OUTPUT_REDACTION_INCOMPLETE: "It could not be fully redacted",
  OUTPUT_BLOCKED: "It was withheld",
  INPUT_TOO_LARGE: "The input is too large to check",
  GATE_ERROR: "The gate could not decide",
};

/** One reason code as a sentence with no full stop. A code that is not known here stands for itself. */
export function describeReason(code: string): string {
  const [name, ...detail] = code.split(":");
  const reason = lookUp(REASONS, name) ?? code;
  return typeof reason === "string" ? reason : reason(detail.join(":"));
}

/** Which policy objected, to what and where. */
export function describeFinding(finding: Finding): string {
  const { policy, policy_id, policy_index, kind, path, tainted_by, source_tool, detail } = finding;
  const source = policy_index === undefined ? policy : `${policy} (${policy_id ?? `policies[${policy_index}]`})`;
  const origin = source_tool
    ? `from the result of ${source_tool}`
    : tainted_by && `after untrusted output from ${tainted_by}`;
  const facts = [kind, path && `in “${path}”`, origin, detail];
  return [source, facts.filter(Boolean).join(" ")].filter(Boolean).join(": ");
}
