// What the commands on a served policy share.
import { describeDifference } from "../../core/policy/mod.ts";
import { stringifyJson } from "../../core/mod.ts";
import type { PolicyChange, PolicyUpdate, RemoteGate } from "../../edge/client.ts";
import { visible } from "../../edge/console/visible.ts";
import { FORMAT_OPTION, UsageError, UserError } from "../command.ts";
import { WORKSPACE_OPTIONS } from "../reach-workspace.ts";

export const SERVED_OPTIONS = { format: FORMAT_OPTION, ...WORKSPACE_OPTIONS } as const;

export function shortDigest(digest: string): string {
  return digest.slice(0, 12);
}

/** The whole history, newest first. */
export async function* historyOf(gate: RemoteGate): AsyncIterable<PolicyChange> {
  for (
    let page = await gate.policy.history();
    page.length > 0;
    page = await gate.policy.history(page.at(-1)!.version)
  ) {
    yield* page;
  }
}

/** The change that has this number, or the newest whose digest starts like this. */
export async function findVersion(gate: RemoteGate, name: string): Promise<PolicyChange> {
  const isDigest = /^[\da-f]{8,64}$/i.test(name);
  if (!isDigest && !/^\d+$/.test(name)) {
    throw new UsageError("Name a version by its number, or by 8 or more digits of its digest.");
  }
  for await (const change of historyOf(gate)) {
    if (isDigest ? change.policy_digest.startsWith(name.toLowerCase()) : change.version === Number(name)) return change;
  }
  throw new UserError(`There is no version ${name}. "tollgate policy history" lists them.`);
}

export function differenceText({ difference }: PolicyUpdate): string {
  return difference.map((each) => visible(describeDifference(each))).join("\n") || "Nothing differs.";
}

export function outcomeText({ version, policy_digest }: PolicyUpdate, place: string): string {
  const digest = `digest ${shortDigest(policy_digest)}`;
  return version
    ? `Version ${version} (${digest}) is in force in ${place}.`
    : `That policy (${digest}) was already in force in ${place}.`;
}

export function printUpdate(update: PolicyUpdate, place: string, format: string): void {
  console.log(format === "json" ? stringifyJson(update) : `${differenceText(update)}\n\n${outcomeText(update, place)}`);
}
