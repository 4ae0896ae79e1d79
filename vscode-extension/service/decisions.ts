// What the real gate decides of a test, or of a call that the author tries.
import type { Location } from "vscode-languageserver";
import { callerOf, type CatalogueTool, type GovernanceDecision } from "../../core/mod.ts";
import {
  isLiteral,
  type Origin,
  type PolicyDocument,
  type PolicyTest,
  Rulebook,
  runPolicyTest,
} from "../../core/policy/mod.ts";
import { fieldsOf } from "../../policy-file/tool-fields.ts";
import type { CheckedPolicy } from "../../policy-file/check.ts";
import { follow, holdsUnknown, type SourceNode } from "../../policy-file/source.ts";
import { type OpenFile, rangeOf } from "./open-file.ts";
import { shortName } from "./parents.ts";

/** A decision, in words and with the place that it came from. */
export interface Explained {
  decision: GovernanceDecision;
  summary: string;
  /** A place in this file, or an entry that it inherits. */
  source?: Location | Origin;
}

export function explain(file: OpenFile, { root, origins }: CheckedPolicy, decision: GovernanceDecision): Explained {
  const { action, reason_codes, findings } = decision;
  const said = `${action} · ${reason_codes.join(", ")}`;
  // An entry that is only on trial did not make the decision.
  const finding = findings.find(({ would }) => !would);
  if (!finding) return { decision, summary: said };
  const { policy, policy_index = -1, policy_id, detail } = finding;
  const [origin, by] = [origins?.[policy_index], `by ${policy_id ?? policy}`];
  if (origin?.via !== undefined) {
    return { decision, summary: `${said} · ${by}, from ${shortName(origin.source)}`, source: origin };
  }
  const { node, isExact } = follow(root, origin ? ["policies", origin.index, "type"] : [policy]);
  if (!isExact) return { decision, summary: `${said} · ${detail ?? by}` };
  const range = rangeOf(file, node);
  return {
    decision,
    summary: `${said} · ${by}, line ${range.start.line + 1}`,
    source: { uri: file.document.uri, range },
  };
}

export function whyNotRunnable(root: SourceNode): string {
  return holdsUnknown(root) ? "part of the policy is known only when the script runs" : "the policy has errors";
}

/** @throws {Error} saying why, when no gate would take the policy. */
export function soundDocument({ root, document }: CheckedPolicy): PolicyDocument {
  if (!document) throw new Error(`This cannot be done while ${whyNotRunnable(root)}.`);
  return document;
}

/** False for a lone constructor's call, which says nothing of what the rest of its gate would decide. */
export function isWhole({ root }: CheckedPolicy): boolean {
  return root.entries?.[0]?.key !== "policies" || root.entries[0].keySpan !== undefined;
}

/** A call, and what happened in its session before it. */
export type TriedCall = PolicyTest["call"] & Pick<PolicyTest, "before">;

/** Decides one call on a fresh gate, as `ENFORCE` would. No tool runs. */
export async function tryCall(
  file: OpenFile,
  policy: CheckedPolicy,
  { before = [], ...call }: TriedCall,
): Promise<Explained> {
  // The earlier events are the same caller's, unless they name another.
  const test = { name: "", before: before.map((event) => ({ ...callerOf(call), ...event })), call, expect: {} };
  return explain(file, policy, (await runPolicyTest(new Rulebook(soundDocument(policy)), test)).decision);
}

/** A tool to try, with arguments to start from. */
export interface ToolChoice {
  name: string;
  description?: string;
  args: Record<string, unknown>;
}

const BLANKS: Record<string, unknown> = { integer: 0, number: 0, boolean: false, array: [], object: {} };

/** The catalogue's tools or, without one, those that the policy names. */
export function toolChoices({ catalogue, names }: CheckedPolicy): ToolChoice[] {
  const named = names.filter(({ role, text }) => role.startsWith("tool-") && isLiteral(text));
  const tools: readonly CatalogueTool[] = catalogue?.tools ??
    [...new Set(named.map(({ text }) => text))].map((name) => ({ name }));
  return tools.map(({ name, description, inputSchema }) => {
    const { required } = Object(inputSchema);
    const fields = fieldsOf(inputSchema).filter(({ path }) => Array.isArray(required) && required.includes(path));
    const args = Object.fromEntries(fields.map(({ path, types }) => [path, BLANKS[types[0]] ?? ""]));
    return { name, args, ...(typeof description === "string" && { description }) };
  });
}
