// @ts-nocheck: tests are untyped
// One run of a client against the model, as a program of its own so that both can be put where there is only loopback.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import * as jsonc from "jsonc-parser";
import { CLIENTS, type McpServers } from "./clients.ts";
import { serveModel, type Step } from "./model.ts";

export interface Conversation {
  host: string;
  project: string;
  home: string;
  script: Step[];
  mcpServers?: McpServers;
  /** Leaves the client's own prompts on. With nobody to answer, they deny. */
  isAsking?: boolean;
  env?: Record<string, string>;
}

const PATIENCE_MS = 180_000;

if (import.meta.main) {
  const { host, project, home, script, mcpServers = {}, isAsking, env }: Conversation = JSON.parse(Deno.args[0]);
  await using model = serveModel(script);
  const client = CLIENTS[host].start(model.url, project, mcpServers);
  for (const [name, text] of Object.entries(client.files ?? {})) {
    Deno.mkdirSync(dirname(join(home, name)), { recursive: true });
    const path = join(home, name);
    // It may hold what `hook install --global` wrote.
    const saved = name.endsWith(".json") && existsSync(path) && jsonc.parse(Deno.readTextFileSync(path));
    Deno.writeTextFileSync(path, saved ? JSON.stringify({ ...saved, ...JSON.parse(text) }) : text);
  }
  // Where the network cannot be taken away, whatever is not for loopback goes to the model, which refuses it.
  const proxy = { HTTP_PROXY: model.url, HTTPS_PROXY: model.url, NO_PROXY: "127.0.0.1" };
  const { stdout, stderr } = await new Deno.Command(client.command[0], {
    args: [...client.command.slice(1), ...isAsking ? [] : client.allowAll ?? []],
    cwd: project,
    clearEnv: true,
    env: { PATH: Deno.env.get("PATH")!, HOME: home, USER: "ana", SHELL: "/bin/bash", ...proxy, ...client.env, ...env },
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).output();
  const shown = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes)).join("\n");
  console.log(JSON.stringify({ sent: model.sent, shown }));
}
