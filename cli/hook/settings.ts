import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { sha256 } from "../../core/mod.ts";
import { hookPath } from "../../adapters/hooks/protocol.ts";
import { hookSettings } from "../../adapters/hooks/settings.ts";
import { loadPolicyFile } from "../../policy-file/load.ts";
import { UsageError } from "../command.ts";
import { type HookOptions, KEY_VARIABLE } from "./options.ts";

const START = import.meta.resolve("./start.ts");

/** Not in the data folder: an agent that is confined to its project could write code there for the hook to run. */
function defaultCache(flags: string[]): string {
  const folder = Deno.env.get("XDG_CACHE_HOME") || join(homedir(), ".cache");
  return join(folder, "tollgate", `hook-${sha256(JSON.stringify([START, ...flags])).slice(0, 16)}.mjs`);
}

export async function settingsFor(
  { policy, data, url, agent, http, cache }: HookOptions & { http?: boolean; cache?: string },
): Promise<object> {
  // Settings that cannot work would block every prompt.
  if (url === undefined) await loadPolicyFile(policy);
  else if (!/^https?:$/.test(URL.parse(url)?.protocol ?? "")) throw new UsageError("--url takes an http or https URL.");
  if (http) {
    const { origin, pathname } = new URL(url!);
    return hookSettings({
      type: "http",
      url: origin + pathname.replace(/\/$/, "") + hookPath(agent),
      headers: { Authorization: `Bearer $${KEY_VARIABLE}` },
      allowedEnvVars: [KEY_VARIABLE],
    });
  }
  // Claude Code runs a hook in whichever folder the agent has moved to.
  const flags = url === undefined ? ["--policy", resolve(policy), "--data", resolve(data)] : ["--url", url];
  if (agent !== undefined) flags.push(`--agent=${agent}`);
  // Under node_modules, Deno neither finds the configuration nor runs TypeScript unless it is named.
  const deno = ["run", "-A", "--config", resolve(import.meta.dirname!, "../../deno.json")];
  const args = [...deno, START, "hook", "--cache", resolve(cache ?? defaultCache(flags)), ...flags];
  return hookSettings({ type: "command", command: Deno.execPath(), args });
}
