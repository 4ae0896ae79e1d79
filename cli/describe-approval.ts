import type { Approval } from "../core/mod.ts";
import { describeFinding, describeReason } from "../edge/console/reasons.ts";
import { visible, visibleJson } from "../edge/console/visible.ts";
import { describeDifference } from "./describe-difference.ts";

/** A held call as a person must see it in a terminal. */
export function describeApproval(approval: Approval): string {
  const { approval_id, agent_name, tool_name, session_id, reason_codes, findings, args, shortened } = approval;
  const [agent, tool, session] = [agent_name, tool_name, session_id].map((name) => JSON.stringify(name));
  const server = approval.server_name === undefined ? "" : ` on ${JSON.stringify(approval.server_name)}`;
  const user = approval.user_id === undefined ? "" : ` for ${JSON.stringify(approval.user_id)}`;
  const minutes = Math.max(1, Math.round((approval.expires_ms - Date.now()) / 60_000));
  const question = approval.difference
    ? `The tool ${tool}${server} has changed. Approving accepts the change`
    : `${agent} asks to call ${tool}${server}${user}, in session ${session}`;
  const lines = [
    `${question}. Expires in ${minutes} min.`,
    ...reason_codes.map((code) => `${describeReason(code)} (${code}).`),
    ...findings.map(describeFinding),
    ...(approval.unvouched ?? []).map(({ path, value, source_tool }) =>
      `Nothing vouches for ${JSON.stringify(value)} at ${path}${
        source_tool ? `, first seen in the result of ${source_tool}` : ""
      }.`
    ),
    ...approval.difference?.flatMap(describeDifference) ?? visibleJson(args).split("\n"),
    ...shortened ? ["Long values are cut short here."] : [],
  ];
  return [approval_id, ...lines.map(visible)].join("\n  ");
}
