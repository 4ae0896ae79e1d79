import { existsSync } from "node:fs";
import process from "node:process";
import { Writable } from "node:stream";
import { DEFAULT_LIMITS, isName, nameRule } from "../core/mod.ts";
import { DEFAULT_MCP_TIMEOUT_SECONDS } from "../core/policy/mod.ts";
import { RemoteGate } from "../edge/client.ts";
import { wireLimits } from "../adapters/mcp/json-rpc.ts";
import { scansOutput } from "../adapters/mcp/screener.ts";
import { Sealer } from "../adapters/mcp/sealer.ts";
import { DATA_OPTION, defineCommand, POLICY_OPTION, UsageError, UserError } from "./command.ts";
import { openLocalGate } from "./local-gate.ts";
import { CatalogueWriter, saveTools } from "./mcp/catalogue.ts";
import { LineWriter, readLines } from "./mcp/lines.ts";
import { recorder } from "./mcp/recording.ts";
import { ServerProcess } from "./mcp/server-process.ts";
import { type GatewayOptions, StdioGateway } from "./mcp/stdio-gateway.ts";

const KEY_VARIABLE = "TOLLGATE_KEY";
const MAX_TIMEOUT_SECONDS = 86_400;

async function openGate(
  { url, policy, data }: { url?: string; policy: string; data: string },
): Promise<Pick<GatewayOptions, "gate" | "scansOutput" | "limits">> {
  if (url === undefined) {
    const gate = await openLocalGate({ policy, data });
    return { gate, scansOutput: scansOutput(gate.rulebook.document), limits: wireLimits(gate.rulebook.limits) };
  }
  if (policy !== POLICY_OPTION.default || data !== DATA_OPTION.default) {
    throw new UsageError("With --url, the service has the policy and the ledger: leave out --policy and --data.");
  }
  const key = Deno.env.get(KEY_VARIABLE);
  if (!key) throw new UserError(`Set ${KEY_VARIABLE} to a key of the service.`);
  // The service's policy is not known here, and can change at any time.
  return { gate: new RemoteGate({ url, key }), scansOutput: true, limits: wireLimits(DEFAULT_LIMITS) };
}

function untilSignal(): Promise<void> {
  const signals = ["SIGINT", ...Deno.build.os === "windows" ? [] : ["SIGTERM", "SIGHUP"] as const] as const;
  return new Promise((resolve) => signals.forEach((signal) => Deno.addSignalListener(signal, resolve)));
}

/** A catalogue that cannot be written is no reason to fail the client's listing. */
function toolSaver(path: string): GatewayOptions["onTools"] {
  const catalogue = new CatalogueWriter(path);
  return (page, isFirstPage) => {
    try {
      catalogue.add(page, isFirstPage);
    } catch (error) {
      console.error((error as Error).message);
    }
  };
}

export default defineCommand({
  usage: ["[OPTIONS] -- COMMAND...", "--url URL [OPTIONS] -- COMMAND...", "--save-tools FILE -- COMMAND..."],
  details: "Put this in an MCP client's configuration, in the place of the server's own COMMAND.\n" +
    "With --save-tools and no client, it asks the server for its tools, saves them and exits.",
  options: {
    policy: POLICY_OPTION,
    data: DATA_OPTION,
    url: { value: "URL", description: `Ask a running service instead, with the key in ${KEY_VARIABLE}` },
    agent: { value: "NAME", description: "The agent's name (default: the key's, or unknown)" },
    session: { value: "NAME", description: "The session, for budgets and data flow (default: the key's, or default)" },
    timeout: {
      value: "SECONDS",
      default: String(DEFAULT_MCP_TIMEOUT_SECONDS),
      description: "How long a request may go without an answer or progress",
    },
    record: { value: "FILE", description: "Append each call to a file for replay, with secrets masked" },
    "save-tools": { value: "FILE", description: "Write the server's tools to a catalogue, for init and the editor" },
  },
  async run(options, command) {
    const { agent, session, record, "save-tools": toolsPath } = options;
    if (command.length === 0) throw new UsageError("Give the server's command after --.");
    for (const [name, value] of Object.entries({ agent, session })) {
      if (value !== undefined && !isName(value)) throw new UsageError(`${nameRule(name)}.`);
    }
    const timeout_ms = Number(options.timeout) * 1000;
    if (!(timeout_ms > 0 && timeout_ms <= MAX_TIMEOUT_SECONDS * 1000)) {
      throw new UsageError(`--timeout takes a number of seconds, above 0 and up to ${MAX_TIMEOUT_SECONDS}.`);
    }
    const save = async (path: string) =>
      console.error(`Saved ${await saveTools(command, path, timeout_ms)} tools to ${path}.`);
    // The first policy is drafted from the catalogue, so there may be none yet.
    const hasNoPolicy = !options.url && options.policy === POLICY_OPTION.default && !existsSync(options.policy);
    if (toolsPath !== undefined && (Deno.stdin.isTerminal() || hasNoPolicy)) return save(toolsPath);

    const governed = await openGate(options);
    const onCall = record === undefined ? undefined : recorder(record);
    const stopped = untilSignal();
    let hasClient = false;
    async function* input(): GatewayOptions["input"] {
      for await (const lines of readLines(Deno.stdin.readable, governed.limits.max_bytes)) {
        hasClient = true;
        yield lines;
      }
    }
    const code = await new StdioGateway({
      ...governed,
      caller: { agent, session },
      sealer: new Sealer(crypto.randomUUID()),
      timeout_ms,
      onCall,
      onTools: toolsPath === undefined ? undefined : toolSaver(toolsPath),
      server: new ServerProcess(command, "piped"),
      input: input(),
      // `Deno.stdout` would hand each line to another thread, which costs a good part of a call.
      output: new LineWriter(Writable.toWeb(process.stdout)),
    }).run(stopped);
    if (toolsPath !== undefined && code === 0 && !hasClient) await save(toolsPath);
    // A read of stdin cannot be called off, and would keep the process alive.
    Deno.exit(code);
  },
});
