import { existsSync, readFileSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { Dialect } from "../../adapters/hooks/dialect.ts";
import { DIALECTS, senderOf } from "../../adapters/hooks/hosts.ts";
import type { Place } from "../../adapters/hooks/place.ts";
import type { HookOptions } from "./options.ts";
import type { Question } from "./reply.ts";
import { socketFolder } from "./socket.ts";
import type { Invocation } from "./wire.ts";

/** An agent that could change these could change its own gate. */
const OWN_CODE = ["cli", "core", "adapters", "policy-file", "edge", "deno.json"]
  .map((name) => resolve(import.meta.dirname!, "../..", name));

export function userName(env: Invocation["env"]): string | undefined {
  try {
    return env.USER || env.USERNAME || userInfo().username;
  } catch {
    // A container's user may have no name.
    return undefined;
  }
}

/** The repository that a folder is in, or else the folder. A home folder kept in git is no project. */
function projectAround(start: string): string {
  for (let folder = start; folder !== homedir() && folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
  }
  return start;
}

function copilotServers(project: string, { COPILOT_HOME }: Invocation["env"]): string[] {
  const own = join(COPILOT_HOME || join(homedir(), ".copilot"), "mcp-config.json");
  return [own, join(project, ".mcp.json"), join(project, ".github/mcp.json")].flatMap((path) => {
    try {
      return Object.keys(JSON.parse(readFileSync(path, "utf8")).mcpServers);
    } catch {
      return [];
    }
  });
}

/** @param gateFiles The policy's files and the data folder, if they are on this machine. */
export function findPlace(options: HookOptions, { cwd, env, json, event }: Question, gateFiles: string[] = []): Place {
  const host = senderOf(options.host, json);
  const { projectVariable }: Dialect = DIALECTS[host];
  // Codex names no project. It starts a hook there, whereas the folder in an event is the model's to choose.
  const start = projectVariable === undefined ? cwd : resolve(cwd, event.cwd ?? ".");
  const project = resolve(cwd, env[projectVariable ?? ""] || options.project || projectAround(start));
  const isOwnProject = OWN_CODE[0] === join(project, "cli");
  return {
    agent: options.agent,
    user: options.user ?? userName(env),
    project,
    home: homedir(),
    gate_files: [...gateFiles, socketFolder() ?? [], isOwnProject ? [] : OWN_CODE].flat(),
    servers: host === "copilot" && "call" in event && event.call.server ? copilotServers(project, env) : undefined,
  };
}
