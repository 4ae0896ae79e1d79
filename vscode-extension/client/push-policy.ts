import { ViewColumn, window, workspace } from "vscode";
import { describeDifference, type PolicyDocument } from "../../core/policy/mod.ts";
import { RemoteGate } from "../../edge/client.ts";
import { activeUri, type Ask, plain } from "./ask.ts";
import type { SavedGates } from "./saved-gates.ts";

const MAX_LINES = 16;
const MAX_WIDTH = 200;

/** Whether the person agrees to the changes. A dialog holds only so much, so longer ones open beside the policy. */
async function confirm(url: string, changes: string[]): Promise<boolean> {
  const count = changes.length === 1 ? "1 change" : `${changes.length} changes`;
  const question = plain(`Push ${count} to ${url}?`);
  if (changes.length <= MAX_LINES && changes.every(({ length }) => length <= MAX_WIDTH)) {
    return await window.showWarningMessage(question, { modal: true, detail: changes.join("\n") }, "Push") === "Push";
  }
  const document = await workspace.openTextDocument({ language: "diff", content: changes.join("\n") });
  await window.showTextDocument(document, { viewColumn: ViewColumn.Beside, preserveFocus: true });
  return await window.showWarningMessage(question, "Push", "Cancel") === "Push";
}

/** Shows how the policy in the active editor differs from the one in force at a gate, and then pushes it. */
export async function pushPolicy(ask: Ask, gates: SavedGates): Promise<void> {
  if (!workspace.isTrusted) throw new Error("A policy can be pushed only from a workspace that you trust.");
  const document = await ask<PolicyDocument>("tollgate.flatPolicy", activeUri());
  const gate = await gates.choose();
  if (!gate) return;
  const { policy } = new RemoteGate(gate);
  const compare = async () => (await policy.push(document, { dry_run: true })).difference.map(describeDifference);
  let [agreed, changes] = [[] as string[], await compare()];
  await gates.keep(gate);
  // Someone else may push while the question is open, and then it is no longer the same question.
  while (changes.length > 0 && changes.join("\n") !== agreed.join("\n")) {
    if (!await confirm(gate.url, changes)) return;
    [agreed, changes] = [changes, await compare()];
  }
  if (changes.length === 0) return void window.showInformationMessage("This policy is in force already.");
  const { version, policy_digest } = await policy.push(document);
  window.showInformationMessage(`Version ${version} is in force, with the digest ${policy_digest.slice(0, 12)}.`);
}
