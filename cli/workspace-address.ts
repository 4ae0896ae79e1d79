// Which workspace an admin command acts on.
import { resolve } from "node:path";
import { ADMIN_KEY_VARIABLE, KEY_VARIABLE, URL_VARIABLE } from "../edge/variables.ts";
import { checkWorkspace, DEFAULT_WORKSPACE } from "../edge/workspace.ts";
import { DATA_OPTION, UsageError, UserError } from "./command.ts";
import { ledgerPath, openLocalKv } from "./local-gate.ts";

export const WORKSPACE_OPTIONS = {
  url: {
    value: "URL",
    description: `A running service, with a key in ${ADMIN_KEY_VARIABLE} or ${KEY_VARIABLE} (default: ${URL_VARIABLE})`,
  },
  data: { value: "DIR", description: `With no URL, the folder of a local ledger (default: ${DATA_OPTION.default})` },
  workspace: { value: "NAME", description: `Which workspace (default: the key's own, or ${DEFAULT_WORKSPACE})` },
} as const;

export interface WorkspaceAddress {
  url?: string;
  data?: string;
  workspace?: string;
}

/** The service that an address names, or nothing for a local ledger. */
export function serviceUrl({ url, data, workspace }: WorkspaceAddress): string | undefined {
  if (workspace !== undefined) checkWorkspace(workspace);
  if (url !== undefined && data !== undefined) throw new UsageError("Give --url or --data, not both.");
  return data === undefined ? url ?? (Deno.env.get(URL_VARIABLE) || undefined) : undefined;
}

/** The local ledger that an address names, which must be there already. */
export async function openAddressed(
  { data, workspace = DEFAULT_WORKSPACE }: WorkspaceAddress,
): Promise<{ kv: Deno.Kv; place: string }> {
  const folder = resolve(data ?? DATA_OPTION.default);
  if (!await Deno.stat(ledgerPath(folder)).catch(() => false)) {
    throw new UserError(
      `There is no ledger in ${folder}. Name the folder that serve, mcp or hook uses with --data, or a service with --url.`,
    );
  }
  return { kv: await openLocalKv(folder), place: `the workspace "${workspace}" of ${folder}` };
}
