// What a host's settings must say for it to run the hook.
import { homedir } from "node:os";
import { resolve } from "node:path";
import { claudeCodeEntry } from "../../adapters/hooks/claude-code.ts";
import type { Dialect, Fields, Launch } from "../../adapters/hooks/dialect.ts";
import { DIALECTS, hookPath } from "../../adapters/hooks/hosts.ts";
import { placeToQuery } from "../../adapters/hooks/place.ts";
import { loadPolicyFile } from "../../policy-file/load.ts";
import { UsageError, UserError } from "../command.ts";
import { userName } from "./find-place.ts";
import { type HookOptions, KEY_VARIABLE, quoted } from "./options.ts";
import { BLOCK } from "./wire.ts";

export type SettingsOptions = HookOptions & { http?: boolean };

function launchOf({ host, policy, data, url, agent, user, project }: HookOptions): Launch {
  // A host runs a hook in whichever folder the agent has moved to.
  const gate = url === undefined ? { policy: resolve(policy), data: resolve(data) } : { url };
  const flags = Object.entries({ ...gate, project: project && resolve(project), agent, user })
    .flatMap(([name, value]) =>
      value === undefined ? [] : value.startsWith("-") ? `--${name}=${value}` : [`--${name}`, value]
    );
  // Under node_modules, Deno neither finds the configuration nor runs TypeScript unless it is named.
  const deno = ["run", "-A", "--quiet", "--config", resolve(import.meta.dirname!, "../../deno.json")];
  const [command, args] = [Deno.execPath(), [
    ...deno,
    resolve(import.meta.dirname!, "start.ts"),
    "hook",
    host,
    ...flags,
  ]];
  return { command, args, line: `${[command, ...args].map(quoted).join(" ")} || exit ${BLOCK}` };
}

function httpEntry({ host, url, agent, user, project }: HookOptions): Fields {
  const { origin, pathname } = new URL(url!);
  const place = {
    agent,
    user: user ?? userName(Deno.env.toObject()),
    project: project && resolve(project),
    home: homedir(),
  };
  return claudeCodeEntry({
    type: "http",
    url: origin + pathname.replace(/\/$/, "") + hookPath(host) + placeToQuery(place),
    headers: { Authorization: `Bearer $${KEY_VARIABLE}` },
    allowedEnvVars: [KEY_VARIABLE],
  });
}

/** Whether a handler in a host's settings is this hook, wherever it was installed from. */
export function isOurs(handler: unknown): boolean {
  const { command, bash, args, url, allowedEnvVars } = Object(handler);
  if (typeof url === "string") return url.includes(hookPath("")) && String(allowedEnvVars).includes(KEY_VARIABLE);
  return /cli[/\\]hook[/\\]start\.ts'? hook /.test([command, bash, args].flat().join(" "));
}

/** The entry for each event. Settings that cannot work would block every prompt, so this refuses to make them. */
export async function entriesFor(options: SettingsOptions): Promise<Record<string, Fields>> {
  const { host, url, http } = options;
  if (url === undefined) await loadPolicyFile(options.policy);
  else if (!/^https?:$/.test(URL.parse(url)?.protocol ?? "")) throw new UsageError("--url takes an http or https URL.");
  const { events, entry, title }: Dialect = DIALECTS[host];
  if (Deno.build.os === "windows" && host !== "claude-code") {
    throw new UserError(`The hook for ${title} needs a POSIX shell. On Windows, install it under WSL.`);
  }
  const names = Object.keys(events).filter((name) => !events[name].isOptional);
  return Object.fromEntries(names.map((name) => [name, http ? httpEntry(options) : entry(launchOf(options), name)]));
}

export async function settingsFor(options: SettingsOptions): Promise<Fields> {
  const hooks = Object.entries(await entriesFor(options)).map(([name, entry]) => [name, [entry]]);
  return { ...DIALECTS[options.host].preamble, hooks: Object.fromEntries(hooks) };
}
