// deno-lint-ignore-file no-explicit-any -- the two SDKs' clients are used alike, but their types differ
// Each way of running the gateway, and each official client to connect through it.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as HttpV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { openLocalKv } from "../../../cli/local-gate.ts";
import type { BaseGate } from "../../../core/base-gate.ts";
import { Gate } from "../../../core/gate.ts";
import type { PolicyDocument } from "../../../core/policy/document.ts";
import { KvStore } from "../../../edge/stores/kv-store.ts";
import { ADMIN_KEY, CLI_PATH, RUNTIMES, startServer } from "../server.ts";

export const GATEWAYS = ["stdio", ...RUNTIMES] as const;
export const CLIENTS = ["v1", "v2", "v2 on 2026-07-28"] as const;

export const denoRun = (...args: string[]) => [Deno.execPath(), "run", "-A", "--quiet", ...args];

/** A folder with a policy file and a ledger, and the command that wraps a server in them. */
export async function localWorkspace(policy: PolicyDocument) {
  const folder = await Deno.makeTempDir({ prefix: "tollgate-" });
  const file = join(folder, "mcp.tollgate.json");
  await Deno.writeTextFile(file, JSON.stringify(policy));
  const kv = await openLocalKv(folder);
  return {
    folder,
    file,
    gate: new Gate(policy, { store: new KvStore(kv) }),
    wrap: (server: string[], ...options: string[]) =>
      denoRun(CLI_PATH, "mcp", "--policy", file, "--data", folder, ...options, "--", ...server),
    async [Symbol.asyncDispose]() {
      kv.close();
      await Deno.remove(folder, { recursive: true });
    },
  };
}

export interface Gateway extends AsyncDisposable {
  gate: BaseGate;
  /** A command, or a URL. */
  address: string[] | string;
}

export async function startGateway(
  kind: typeof GATEWAYS[number],
  policy: PolicyDocument,
  { command, url }: { command: string[]; url: string },
): Promise<Gateway> {
  if (kind === "stdio") {
    const workspace = await localWorkspace(policy);
    return { ...workspace, address: workspace.wrap(command, "--server", "up") };
  }
  const server = await startServer(kind, { policy: { ...policy, mcp_servers: { up: { url } } } });
  return { ...server, address: `${server.url}/mcp/up` };
}

export const serverScript = (name: string, ...args: string[]) =>
  denoRun(fileURLToPath(new URL(`./${name}.ts`, import.meta.url)), ...args);

/** Connects a client whose user answers each form with `answer(form)`. With `answer: null`, it shows no forms. */
export async function connect(
  name: typeof CLIENTS[number],
  address: Gateway["address"],
  { answer = () => ({ action: "accept", content: {} }), key = ADMIN_KEY, env = {} }: any = {},
) {
  const info = { name: "test", version: "1.0.0" };
  const capabilities = answer ? { elicitation: {} } : {};
  const isV1 = name === "v1";
  const client: any = isV1 ? new ClientV1(info, { capabilities }) : new Client(info, {
    capabilities,
    versionNegotiation: { mode: name === "v2" ? "legacy" : { pin: "2026-07-28" } },
  });
  if (answer) {
    client.setRequestHandler(isV1 ? ElicitRequestSchema : "elicitation/create", ({ params }: any) => answer(params));
  }
  const requestInit = { headers: { authorization: `Bearer ${key}` } };
  await client.connect(
    typeof address === "string"
      ? new (isV1 ? HttpV1 : StreamableHTTPClientTransport)(new URL(address), { requestInit })
      : new (isV1 ? StdioV1 : StdioClientTransport)({
        command: address[0],
        args: address.slice(1),
        env: { ...Deno.env.toObject(), ...env },
        stderr: "ignore",
      }),
  );
  return {
    client,
    call: (name: string, args = {}, options?: any): Promise<any> =>
      isV1
        ? client.callTool({ name, arguments: args }, undefined, options)
        : client.callTool({ name, arguments: args }, options),
    /** The text of a call's result. */
    async say(name: string, args = {}): Promise<string> {
      return (await this.call(name, args)).content[0].text;
    },
    toolNames: async (): Promise<string[]> => (await client.listTools()).tools.map(({ name }: any) => name),
    [Symbol.asyncDispose]: () => client.close(),
  };
}
