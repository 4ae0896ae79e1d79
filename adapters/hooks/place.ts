// Where a coding agent works, and for whom: what the hook's own machine knows, and no event says.
import type { Caller } from "../../core/mod.ts";
import type { HookEvent } from "./dialect.ts";

export interface Place {
  agent?: string;
  user?: string;
  project?: string;
  home?: string;
  /** The files and folders through which an agent could change its own gate. */
  gate_files?: string[];
  /** The MCP servers in the settings of a host that joins a server's name to a tool's with a hyphen. */
  servers?: string[];
}

/** The query in which a place travels to a served gate. A list has one item to a line. */
export function placeToQuery(place: Place): string {
  const pairs = Object.entries(place).map(([name, value]) => [name, [value ?? []].flat().join("\n")]);
  return `?${new URLSearchParams(pairs.filter(([, value]) => value !== ""))}`.replace(/\?$/, "");
}

export function placeFromQuery({ gate_files, servers, ...names }: { [Name in keyof Place]: string }): Place {
  return { ...names, gate_files: gate_files?.split("\n"), servers: servers?.split("\n") };
}

/** Subagents act under the same names as their parent, so that one freeze stops them all and taint reaches them. */
export function callerAt(
  { agent, user, project, home, gate_files = [], servers = [] }: Place,
  event: HookEvent,
): Caller {
  const call = "call" in event ? event.call : undefined;
  const named = servers.filter((name) => call?.tool.startsWith(`${name}-`)).sort((a, b) => b.length - a.length);
  const folders = Object.entries({ cwd: event.cwd, project: project ?? event.cwd, home }).filter(([, path]) => path);
  const context = { ...Object.fromEntries(folders), gate_files };
  return { agent, session: event.session, user, server: named[0] ?? call?.server, context };
}
