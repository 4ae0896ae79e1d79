// Shows what the real gate decides: above each test, and for a call that the author tries.
import type { CodeLens, Location } from "vscode-languageserver";
import { Gate } from "../../core/gate.ts";
import type { CatalogueTool, GovernanceDecision, ToolCall } from "../../core/mod.ts";
import { isLiteral } from "../../core/policy/mod.ts";
import { fieldsOf } from "../../policy-file/tool-fields.ts";
import type { CheckedPolicy } from "../../policy-file/check.ts";
import { follow, holdsUnknown, type SourceNode } from "../../policy-file/source.ts";
import { type OpenFile, rangeOf } from "./open-file.ts";

/** The command that a CodeLens runs, with a `Location`. */
export const REVEAL_COMMAND = "tollgate.reveal";

/** A decision, in words and with the place that it came from. */
export interface Explained {
  decision: GovernanceDecision;
  summary: string;
  source?: Location;
}

function explain(file: OpenFile, root: SourceNode, decision: GovernanceDecision): Explained {
  const { action, reason_codes, findings: [finding] } = decision;
  const said = `${action} · ${reason_codes.join(", ")}`;
  if (!finding) return { decision, summary: said };
  const { policy, policy_index, detail } = finding;
  const { node, isExact } = follow(root, policy_index === undefined ? [policy] : ["policies", policy_index, "type"]);
  if (!isExact) return { decision, summary: `${said} · ${detail ?? `by ${policy}`}` };
  const range = rangeOf(file, node);
  return {
    decision,
    summary: `${said} · by ${policy}, line ${range.start.line + 1}`,
    source: { uri: file.document.uri, range },
  };
}

function whyNotRunnable(root: SourceNode): string {
  return holdsUnknown(root) ? "part of the policy is known only when the script runs" : "the policy has errors";
}

export function codeLenses(file: OpenFile, { root, tests }: CheckedPolicy): CodeLens[] {
  return (root.entries?.find(({ key }) => key === "tests")?.node.items ?? []).map((test, index): CodeLens => {
    const { start } = test.reference ?? test;
    const range = rangeOf(file, { start, end: start });
    if (!tests) return { range, command: { title: `Not run: ${whyNotRunnable(root)}`, command: "" } };
    const { summary, source } = explain(file, root, tests[index].decision);
    const title = `${tests[index].mismatches.length === 0 ? "✓" : "✗"} ${summary}`;
    return {
      range,
      command: source ? { title, command: REVEAL_COMMAND, arguments: [source] } : { title, command: "" },
    };
  });
}

/** False for a lone constructor's call, which says nothing of what the rest of its gate would decide. */
export function isWhole({ root }: CheckedPolicy): boolean {
  return root.entries?.[0]?.key !== "policies" || root.entries[0].keySpan !== undefined;
}

/** Decides one call on a fresh gate, as `ENFORCE` would. No tool runs. */
export async function tryCall(file: OpenFile, { root, document }: CheckedPolicy, call: ToolCall): Promise<Explained> {
  if (!document) throw new Error(`Cannot try a call: ${whyNotRunnable(root)}.`);
  const gate = new Gate(document);
  gate.mode = "ENFORCE";
  return explain(file, root, await gate.check(call));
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
