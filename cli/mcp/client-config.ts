// The servers in an MCP client's configuration, and the command line that puts one behind the gateway.
import { existsSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { parseArgs } from "node:util";
import { UsageError, UserError } from "../command.ts";
import { editSettings, isObject, type Settings } from "../settings-file.ts";
import { GATEWAY_OPTIONS } from "./gateway-options.ts";

/**
 * Where clients keep their servers: Claude Desktop, Claude Code and Cursor; then VS Code's `mcp.json`, its settings in
 * either spelling, and its workspace files.
 */
const PLACES = [["mcpServers"], ["servers"], ["mcp", "servers"], ["mcp.servers"], ["settings", "mcp", "servers"]];
const MAIN = resolve(import.meta.dirname!, "../main.ts");
/** Under node_modules, Deno neither finds the configuration nor runs TypeScript unless it is named. */
const START = ["run", "-A", "--quiet", "--config", resolve(MAIN, "../../deno.json"), MAIN, "mcp"];
const FLAGS = {
  ...Object.fromEntries(
    [...Object.keys(GATEWAY_OPTIONS), "server", "record", "save-tools"].map((name) =>
      [name, { type: "string" }] as const
    ),
  ),
  context: { type: "string", multiple: true },
  ask: { type: "boolean" },
} as const;

export type Flags =
  & { [Name in "server" | "url" | "policy" | "data"]?: string }
  & Record<string, string | string[] | undefined>;

export interface Entry {
  /** What policies and records call the server. */
  name: string;
  /** The entry itself, which may be changed in place. */
  settings: Settings;
  /** The project that it belongs to. */
  folder: string;
  /** The client does not start it. */
  isDisabled: boolean;
}

/** How an entry starts its server. */
export interface Launch {
  /** The server's own command. It is empty for a gateway to a hosted server. */
  command: string[];
  /** Whether the entry has an `args` of its own, even an empty one. */
  hasArgs: boolean;
  /** The options of the gateway that it is already behind. */
  flags?: Flags;
}

function entriesIn(settings: Settings, path: string): Entry[] {
  const parent = dirname(resolve(path));
  const folder = /^\.(?:vscode|cursor)$/.test(basename(parent)) ? dirname(parent) : parent;
  const listIn = (holder: unknown, place: string[], folder: string): Entry[] => {
    const servers = place.reduce((value, key) => isObject(value) ? value[key] : undefined, holder);
    // Claude Code lists them beside the servers. Other clients mark the entry.
    const switchedOff = [isObject(holder) && holder.disabledMcpServers].flat();
    return Object.entries(isObject(servers) ? servers : {}).map(([name, entry]) => {
      const settings = isObject(entry) ? entry : {};
      const isDisabled = settings.disabled === true || settings.enabled === false || switchedOff.includes(name);
      return { name, settings, folder, isDisabled };
    });
  };
  const own = PLACES.flatMap((place) => listIn(settings, place, folder));
  // Claude Code keeps each project's private servers in the home folder, and two projects may each have a "db".
  const ofProjects = Object.entries(isObject(settings.projects) ? settings.projects : {})
    .flatMap(([project, holder]) => listIn(holder, PLACES[0], project));
  const byName = Map.groupBy([...own, ...ofProjects], ({ name }) => name);
  const apart = (entry: Entry) =>
    byName.get(entry.name)!.length > 1 ? { ...entry, name: `${entry.name}@${entry.folder}` } : entry;
  return [...own, ...ofProjects.map(apart)];
}

/** Shows `change` the servers of the file that `operands` names, and saves whatever it alters. */
export function editEntries<Result>(operands: string[], change: (entries: Entry[]) => Result): Result {
  const [path, ...others] = operands;
  if (path === undefined || others.length > 0) {
    throw new UsageError("Name one CONFIG, the client's configuration file.");
  }
  if (!existsSync(path)) throw new UserError(`There is no file ${path}.`);
  let result: Result;
  editSettings(path, (settings) => {
    const entries = entriesIn(settings, path);
    if (entries.length === 0) throw new UserError(`${path} has no server under "mcpServers" or "servers".`);
    result = change(entries);
  });
  return result!;
}

/** Reads `tollgate mcp …`, however it is started: as `wrap` wrote it, or by hand. */
function gatewayIn(words: string[]): Launch | undefined {
  const at = words.indexOf("mcp");
  const program = words[at - 1] ?? "";
  if (!/(?:cli[\\/]main\.ts|\btollgate(?:\.\w+|@[^\\/]*)?)$/.test(program)) return undefined;
  try {
    const args = words.slice(at + 1);
    const { values: { ask: _, ...given }, positionals } = parseArgs({ args, options: FLAGS, allowPositionals: true });
    const flags: Flags = given;
    // Other Deno programs have a cli/main.ts too.
    const isOurs = program === MAIN || /tollgate/i.test(program) || "policy" in flags;
    return isOurs ? { command: positionals, hasArgs: positionals.length > 1 || args[0] !== "--ask", flags } : undefined;
  } catch {
    return undefined;
  }
}

/** Some clients split such a command themselves, each in its own way. But a program's path may hold spaces too. */
function holdsArguments(command: string, folder: string): boolean {
  const [program, ...rest] = command.split(/\s/);
  const isFile = (path: string) => existsSync(resolve(folder, path)) && statSync(resolve(folder, path)).isFile();
  return rest.length > 0 && !isFile(command) && (!/[\\/$]/.test(program) || isFile(program));
}

/** How an entry starts, or why it cannot be put behind the gateway. */
export function launchOf({ settings, folder }: Entry): Launch | string {
  const { type = "stdio", command, args = [], url, serverUrl } = settings;
  if ((type !== "stdio" && type !== "local") || (command === undefined && (url ?? serverUrl) !== undefined)) {
    return 'it is not a stdio server. Name it under mcp_servers in the policy, and start "tollgate mcp --server NAME"';
  }
  if (typeof command !== "string" || command === "") return 'it has no "command"';
  if (!Array.isArray(args) || args.some((arg) => typeof arg !== "string")) return 'its "args" is not a list of strings';
  if (holdsArguments(command, folder)) return 'its "command" holds arguments. Move them to "args"';
  return gatewayIn([command, ...args]) ?? { command: [command, ...args], hasArgs: "args" in settings };
}

/** Makes an entry start the gateway, with its own command after `--`. */
export function wrapEntry({ settings }: Entry, { command, hasArgs }: Launch, flags: Flags): void {
  const options = Object.entries(flags).flatMap(([name, values = []]) =>
    [values].flat().flatMap((value) => value.startsWith("-") ? `--${name}=${value}` : [`--${name}`, value])
  );
  // The place of --ask tells `unwrap` whether to leave an empty `args` or none.
  const ordered = hasArgs ? [...options, "--ask"] : ["--ask", ...options];
  settings.command = Deno.execPath();
  settings.args = [...START, ...ordered, ...command.length > 0 ? ["--", ...command] : []];
}

export function unwrapEntry({ settings }: Entry, { command: [command, ...args], hasArgs }: Launch): void {
  settings.command = command;
  settings.args = hasArgs ? args : undefined;
}
