import { existsSync } from "node:fs";
import process from "node:process";
import { Writable } from "node:stream";
import { Sealer } from "../adapters/mcp/sealer.ts";
import { type Command, defineCommand, POLICY_OPTION, UsageError } from "./command.ts";
import { askForTools, saveCatalogue, toolGatherer } from "./mcp/catalogue.ts";
import { GATEWAY_OPTIONS, readFlags } from "./mcp/gateway-options.ts";
import { LineWriter, readLines } from "./mcp/lines.ts";
import { recorder } from "./mcp/recording.ts";
import { ServerProcess } from "./mcp/server-process.ts";
import { APPROVER_KEY_VARIABLE, setUp } from "./mcp/setup.ts";
import { type GatewayOptions, StdioGateway } from "./mcp/stdio-gateway.ts";

/** The name is computed so that a gateway's start neither fetches nor parses the OAuth client. */
function subcommand(name: string, summary: string): { summary: string; load(): Promise<Command> } {
  return { summary, load: async () => (await import(import.meta.resolve(`./mcp/${name}.ts`))).default };
}

function untilSignal(): Promise<void> {
  const signals = ["SIGINT", ...Deno.build.os === "windows" ? [] : ["SIGTERM", "SIGHUP"] as const] as const;
  return new Promise((resolve) => signals.forEach((signal) => Deno.addSignalListener(signal, resolve)));
}

/** A catalogue that cannot be written is no reason to fail the client's listing. */
function toolSaver(path: string, server: string | undefined): GatewayOptions["onTools"] {
  const gather = toolGatherer(server);
  return (page, isFirstPage) => {
    try {
      const tools = gather(page, isFirstPage);
      if (tools) saveCatalogue(path, tools);
    } catch (error) {
      console.error((error as Error).message);
    }
  };
}

export default defineCommand({
  usage: ["[OPTIONS] -- COMMAND...", "--server NAME [OPTIONS]", "--save-tools FILE -- COMMAND..."],
  details: "Put this in an MCP client's configuration, in the place of the server's own COMMAND.\n" +
    "With no COMMAND, it fronts the hosted server NAME of the policy's mcp_servers.\n" +
    "With --save-tools and no client, it asks the server for its tools, saves them and exits.",
  subcommands: {
    wrap: subcommand("wrap", "Put all of a client's stdio servers behind the gateway"),
    unwrap: subcommand("unwrap", "Take them out again"),
    login: subcommand("login", "Log in to a hosted server with OAuth"),
    logout: subcommand("logout", "Forget a hosted server's login"),
  },
  options: {
    server: { value: "NAME", description: "The server's name, for policies, approvals and records" },
    ask: { description: `Put each hold to the client's user (with --url, by the key in ${APPROVER_KEY_VARIABLE})` },
    ...GATEWAY_OPTIONS,
    record: { value: "FILE", description: "Append each call to a file for replay, with secrets masked" },
    "save-tools": { value: "FILE", description: "Write the server's tools to a catalogue, for init and the editor" },
  },
  async run(options, command) {
    const { server: name, ask, record, "save-tools": toolsPath } = options;
    if (command.length === 0 && name === undefined) {
      throw new UsageError("Give the server's command after --, or a hosted server's name with --server.");
    }
    const { caller, timeout_ms } = readFlags(options);
    // The first policy is drafted from the catalogue, so there may be none yet.
    const hasNoPolicy = !options.url && options.policy === POLICY_OPTION.default && !existsSync(options.policy);
    const onlySaves = toolsPath !== undefined && (Deno.stdin.isTerminal() || hasNoPolicy);
    const save = async (path: string) => {
      const server = command.length > 0 ? new ServerProcess(command) : (await setUp(options, caller, command)).start();
      const tools = await askForTools(server, { name, timeoutMs: timeout_ms });
      saveCatalogue(path, tools);
      console.error(`Saved ${tools.length} tools to ${path}.`);
    };
    if (onlySaves) return save(toolsPath);

    const { start, approverGate, timeout_seconds, ...governed } = await setUp(options, caller, command);
    if (ask && !approverGate) throw new UsageError("With --url, --ask needs the server's command after --.");
    const by = caller.user ?? (Deno.env.get("USER") || Deno.env.get("USERNAME") || "MCP client");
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
      caller,
      approver: ask ? { gate: approverGate!, by } : undefined,
      sealer: new Sealer(crypto.randomUUID()),
      timeout_ms: options.timeout === undefined && timeout_seconds ? timeout_seconds * 1000 : timeout_ms,
      onCall,
      onHidden: (denial) => console.error("%s", `A tool is hidden from the client. ${denial}`),
      onTools: toolsPath === undefined ? undefined : toolSaver(toolsPath, name),
      server: start(),
      input: input(),
      // `Deno.stdout` would hand each line to another thread, which costs a good part of a call.
      output: new LineWriter(Writable.toWeb(process.stdout)),
    }).run(stopped);
    if (toolsPath !== undefined && code === 0 && !hasClient) await save(toolsPath);
    // A read of stdin cannot be called off, and would keep the process alive.
    Deno.exit(code);
  },
});
