import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Dialect, Fields } from "../../adapters/hooks/dialect.ts";
import { DIALECTS, type Host } from "../../adapters/hooks/hosts.ts";
import { UsageError, UserError } from "../command.ts";
import { editSettings, isObject, type Settings } from "../settings-file.ts";
import { KEY_VARIABLE } from "./options.ts";
import { entriesFor, isOurs, type SettingsOptions } from "./settings.ts";

const FIRST_POLICY = `# The preset denies catastrophes, holds what you might mean, and redacts secrets from results.
# "tollgate policy show" prints all that is in force. Add your own rules under "policies".
extends: ["tollgate:coding-agent"]
policies: []
`;

type InstallOptions = SettingsOptions & { global?: boolean };

function settingsPath({ host, global, project = "." }: InstallOptions): string {
  const { files }: Dialect = DIALECTS[host];
  if (!global) return resolve(project, files.project);
  const [folder, file] = files.global;
  return resolve((files.folderVariable && Deno.env.get(files.folderVariable)) || join(homedir(), folder), file);
}

/** An event's list without this hook, which may stand alone or in a group with others. */
function withoutOurs(entries: unknown[]): unknown[] {
  return entries.flatMap((entry) => {
    if (!isObject(entry) || !Array.isArray(entry.hooks)) return isOurs(entry) ? [] : [entry];
    const hooks = entry.hooks.filter((handler) => !isOurs(handler));
    return hooks.length === entry.hooks.length ? [entry] : hooks.length > 0 ? [{ ...entry, hooks }] : [];
  });
}

/** Makes `wanted` the only entries of this hook in the settings. */
function setEntries(path: string, settings: Settings, wanted: Record<string, Fields>): void {
  const misshapen = (what: string) => new UserError(`${path} was left as it is: ${what}.`);
  const hooks = settings.hooks ?? {};
  if (!isObject(hooks)) throw misshapen('"hooks" is not an object');
  const before = structuredClone(hooks);
  for (const event of Object.keys({ ...hooks, ...wanted })) {
    const entries = hooks[event] ?? [];
    const entry = Object.hasOwn(wanted, event) ? [wanted[event]] : [];
    if (!Array.isArray(entries)) {
      if (entry.length > 0) throw misshapen(`"hooks.${event}" is not a list`);
      continue;
    }
    const others = withoutOurs(entries);
    const isAsWanted = isDeepStrictEqual(others, entries.filter((each) => !isDeepStrictEqual(each, entry[0]))) &&
      entries.length === others.length + entry.length;
    if (isAsWanted) continue;
    if (others.length + entry.length > 0) hooks[event] = [...others, ...entry];
    else delete hooks[event];
  }
  if (isDeepStrictEqual(hooks, before)) return;
  if (Object.keys(hooks).length > 0) settings.hooks = hooks;
  else delete settings.hooks;
}

/** Writes a policy that extends the preset, unless there is a file at `path`. */
function writeFirstPolicy(path: string): boolean {
  if (existsSync(path)) return false;
  if (!/\.(?:ya?ml|json)$/i.test(path)) throw new UsageError(`A policy's name ends in .yaml or .json, unlike ${path}.`);
  const text = /\.json$/i.test(path) ? '{ "extends": ["tollgate:coding-agent"], "policies": [] }\n' : FIRST_POLICY;
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(path, text, { createNew: true });
  return true;
}

function disabledBy(host: Host, { disableAllHooks, hooksConfig }: Settings): string | undefined {
  if (disableAllHooks === true) return "disableAllHooks";
  return host === "gemini" && Object(hooksConfig).enabled === false ? "hooksConfig.enabled" : undefined;
}

export async function install(given: InstallOptions): Promise<void> {
  const options = { ...given, project: given.global ? given.project : given.project ?? "." };
  const { host, url, policy } = options;
  const { title, preamble, notes }: Dialect = DIALECTS[host];
  const path = settingsPath(options);
  // Nothing is written for settings that cannot be read.
  editSettings(path, (settings) => {
    const key = disabledBy(host, settings);
    if (key) throw new UserError(`${path} turns every hook off with "${key}". Remove that, and install again.`);
  });
  if (url === undefined && writeFirstPolicy(policy)) {
    console.log(`Wrote ${policy}, which extends tollgate:coding-agent.`);
  }
  const entries = await entriesFor(options);
  const isChanged = editSettings(path, (settings) => {
    Object.assign(settings, { ...preamble, ...settings });
    setEntries(path, settings, entries);
  });
  console.log(isChanged ? `Installed the hook in ${path}. Restart ${title}.` : `The hook is already in ${path}.`);
  const gateNote = url === undefined
    ? `Its policy is ${resolve(policy)}, and its ledger is in ${resolve(options.data)}.`
    : `Put an agent key in ${KEY_VARIABLE}, in the environment of ${title}.`;
  for (const note of [gateNote, ...notes]) console.log(`- ${note}`);
}

export function uninstall(options: InstallOptions): void {
  const path = settingsPath(options);
  const { preamble = {} }: Dialect = DIALECTS[options.host];
  let isEmpty = false;
  const isChanged = editSettings(path, (settings) => {
    setEntries(path, settings, {});
    isEmpty = isDeepStrictEqual(settings, preamble);
  });
  if (!isChanged) return console.log(`The hook is not in ${path}.`);
  const isDisposable = isEmpty && !Deno.lstatSync(path).isSymlink && !Deno.readTextFileSync(path).includes("/");
  if (isDisposable) Deno.removeSync(path);
  console.log(`Removed the hook from ${path}. The policy and the ledger stay.`);
}
