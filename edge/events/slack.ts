// Slack's incoming webhooks. Agents choose names, so all text but the link is plain.
import type { AuditEntry } from "../../core/audit/mod.ts";
import type { GovernanceDecision } from "../../core/mod.ts";
import { describeFinding, describeReason } from "../console/reasons.ts";
import { visible } from "../console/visible.ts";
import { approvalUrl, type Protocol } from "./events.ts";

const MAX_TEXT_LENGTH = 3000;
const MAX_REASONS = 5;

const quoted = (name: unknown): string => JSON.stringify(name);

/** Without this, text could mention a channel or pass for a link. */
function escape(text: string): string {
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  if (escaped.length <= MAX_TEXT_LENGTH) return escaped;
  return `${escaped.slice(0, MAX_TEXT_LENGTH - 1).replace(/&\w*$/, "").toWellFormed()}…`;
}

function describeDecision(decision: GovernanceDecision): string[] {
  const { action, allowed, mode, agent_name, tool_name, server_name, user_id, session_id } = decision;
  const done = { ALLOW: "allowed", DENY: "denied", HOLD: "held for approval" }[action];
  const tool = `${quoted(tool_name)}${server_name ? ` on ${quoted(server_name)}` : ""}`;
  const what = tool_name === "*" ? "An agent's run" : `${decision.of_result ? "The result of" : "A call to"} ${tool}`;
  const verdict = allowed && action !== "ALLOW" ? `would have been ${done}, but ran in ${mode}` : `was ${done}`;
  return [
    `${what} ${verdict}.`,
    `Agent ${quoted(agent_name)}${user_id ? `, for ${quoted(user_id)}` : ""}, in session ${quoted(session_id)}.`,
    ...decision.reason_codes.slice(0, MAX_REASONS).map((code) => `${describeReason(code)} (${code}).`),
    ...decision.findings.slice(0, MAX_REASONS).map(describeFinding),
  ];
}

function describe(entry: AuditEntry): string[] {
  if (entry.kind === "decision") return describeDecision(entry.record);
  const { timestamp_ms: _, by, by_key: __, ...facts } = entry.record;
  const heading = `${entry.kind[0].toUpperCase()}${entry.kind.slice(1)}${by ? `, by ${quoted(by)}` : ""}.`;
  return [heading, ...Object.entries(facts).map(([name, value]) => `${name}: ${quoted(value)}`)];
}

export const slack: Protocol = {
  batch: 1,
  rejections: [400],
  request([{ entry }], source) {
    const [heading, ...details] = describe(entry).map(visible);
    const title = `Tollgate (${source.workspace}): ${heading}`;
    const link = approvalUrl(source, entry);
    const blocks = [
      { type: "plain_text", text: escape([title, ...details].join("\n")), emoji: false },
      ...link ? [{ type: "mrkdwn", text: `<${escape(link)}|Review it in the console>`, verbatim: true }] : [],
    ].map((text) => ({ type: "section", text }));
    const message = { text: escape(title), blocks, mrkdwn: false, unfurl_links: false, unfurl_media: false };
    return { url: source.url, body: JSON.stringify(message) };
  },
};
