// Starts a client's servers as the client would, to learn their tools.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, resolve, sep } from "node:path";
import { parseEnv } from "node:util";
import type { CatalogueTool } from "../../core/mod.ts";
import { isObject } from "../settings-file.ts";
import { askForTools } from "./catalogue.ts";
import type { Entry } from "./client-config.ts";
import { ServerProcess } from "./server-process.ts";

/** Fills in `${NAME}`, `${NAME:-default}`, `${env:NAME}`, `~` and the editors' folders. What only a client knows stays. */
function expand(text: string, folder: string): string {
  const known = new Map([
    ["workspaceFolder", folder],
    ["workspaceRoot", folder],
    ["CLAUDE_PROJECT_DIR", folder],
    ["workspaceFolderBasename", basename(folder)],
    ["userHome", homedir()],
    ["pathSeparator", sep],
    ["/", sep],
  ]);
  return text.replace(/^~(?=[\\/]|$)/, () => homedir()).replace(
    /\$\{(?:env:)?(\w+|\/)(?::-([^}]*))?\}/g,
    (whole, name: string, fallback?: string) => known.get(name) ?? Deno.env.get(name) ?? fallback ?? whole,
  );
}

/** The tools of the server that `command` starts, each marked with the entry's name. */
export async function surveyEntry(entry: Entry, command: string[], timeoutMs: number): Promise<CatalogueTool[]> {
  const { name, settings: { cwd, env, envFile }, folder, isDisabled } = entry;
  if (isDisabled) throw new Error("It is disabled.");
  const expanded = (value: unknown) => expand(String(value), folder);
  const variables = Object.entries(isObject(env) ? env : {}).map(([key, value]) => [key, expanded(value)]);
  const start = resolve(folder, expanded(cwd ?? "."));
  if (!existsSync(start)) throw new Error(`There is no folder ${start}.`);
  const server = new ServerProcess(command.map(expanded), {
    cwd: start,
    env: {
      ...envFile === undefined ? {} : parseEnv(Deno.readTextFileSync(resolve(folder, expanded(envFile)))),
      ...Object.fromEntries(variables),
    },
  });
  return await askForTools(server, { name, timeoutMs });
}
