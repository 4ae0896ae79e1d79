import { renameSync, writeFileSync } from "node:fs";
import { type CatalogueTool, DEFAULT_LIMITS, endsWithin } from "../../core/mod.ts";
import { maskSecrets } from "../../core/value/mod.ts";
import { errorResponse, type Fields, isRequest, type Message, parsePacket } from "../../adapters/mcp/json-rpc.ts";
import { tooSlow } from "../../adapters/mcp/pending.ts";
import { toolsOf } from "../../adapters/mcp/results.ts";
import { UserError } from "../command.ts";
import { visible } from "../../edge/console/visible.ts";
import type { ServerLink } from "./server-link.ts";

const METHOD_NOT_FOUND = -32601;
/** How much of its standard error is shown of a server that fails, and how long that is waited for. */
const LOG_LINES = 10;
const LAST_WORDS_MS = 200;
const CLIENT = { name: "tollgate", version: "1" };
/** Servers list some tools only to a client that has these. */
const CAPABILITIES = { elicitation: { form: {}, url: {} }, roots: {}, sampling: {} };
const HANDSHAKE = { protocolVersion: "2025-11-25", capabilities: CAPABILITIES, clientInfo: CLIENT };
const WITHOUT_HANDSHAKE = {
  _meta: {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": CAPABILITIES,
    "io.modelcontextprotocol/clientInfo": CLIENT,
  },
};

/** Writes the file that `init` and the editor read, with secrets masked. */
export function saveCatalogue(path: string, tools: readonly CatalogueTool[]): void {
  // The editor watches the file, and several gateways may write it at once.
  const draft = `${path}.${Deno.pid}.tmp`;
  try {
    writeFileSync(draft, `${JSON.stringify(maskSecrets({ tools }, DEFAULT_LIMITS), null, 2)}\n`);
    renameSync(draft, path);
  } catch (error) {
    throw new UserError(`Cannot save the tools to ${path}: ${(error as Error).message}`);
  }
}

/** Gives a function that takes each page of a server's listing and, with the last, gives all of its tools. */
export function toolGatherer(
  server: string | undefined,
): (page: Fields, isFirstPage: boolean) => CatalogueTool[] | undefined {
  const tools = new Map<string, CatalogueTool>();
  return (page, isFirstPage) => {
    if (isFirstPage) tools.clear();
    // The name is the user's to give, so one that the server wrote is dropped.
    for (const tool of toolsOf(page)) tools.set(tool.name, { ...tool, server });
    return typeof page.nextCursor === "string" ? undefined : [...tools.values()];
  };
}

async function* messagesOf(server: ServerLink): AsyncGenerator<Message> {
  for await (const lines of server.lines(DEFAULT_LIMITS.max_bytes)) {
    for (const { text } of lines) {
      try {
        yield* parsePacket(text, DEFAULT_LIMITS).messages;
      } catch {
        // Servers print banners.
      }
    }
  }
}

/** A server may wait for these before it lists anything. */
function answerTo({ id, method }: Message): Message {
  if (method === "ping") return { id, result: {} };
  return method === "roots/list"
    ? { id, result: { roots: [] } }
    : errorResponse(id, METHOD_NOT_FOUND, "Nobody is here.");
}

async function listTools(server: ServerLink, name: string | undefined): Promise<CatalogueTool[]> {
  const messages = messagesOf(server);
  let id = 0;
  async function ask(method: string, params: Fields): Promise<Message> {
    const written = server.write([{ id: ++id, method, params }]);
    for (;;) {
      const { done, value } = await messages.next();
      if (done) throw new UserError("The MCP server exited before it listed its tools.");
      if (value.id === id && value.method === undefined) return written.then(() => value);
      if (isRequest(value)) server.write([answerTo(value)]);
    }
  }
  const isModern = (await ask("initialize", HANDSHAKE)).error !== undefined;
  if (!isModern) await server.write([{ method: "notifications/initialized" }]);
  const gather = toolGatherer(name);
  let cursor: unknown;
  for (;;) {
    const { result, error } = await ask("tools/list", { ...isModern && WITHOUT_HANDSHAKE, cursor });
    // Such a server has only resources or prompts.
    if (error?.code === METHOD_NOT_FOUND) return [];
    if (!result) throw new UserError(`The MCP server refused to list its tools (error ${Number(error!.code)}).`);
    const tools = gather(result, cursor === undefined);
    if (tools) return tools;
    cursor = result.nextCursor;
  }
}

/** Asks a server that has no client for its tools, and stops it. */
export async function askForTools(
  server: ServerLink,
  { name, timeoutMs }: { name?: string; timeoutMs: number },
): Promise<CatalogueTool[]> {
  const log: string[] = [];
  const logged = (async () => {
    for await (const text of server.log?.() ?? []) {
      if (log.push(...text.split("\n")) > LOG_LINES) log.splice(0, log.length - LOG_LINES);
    }
  })();
  try {
    const tools = listTools(server, name);
    if (!await endsWithin(timeoutMs, tools)) throw new UserError(tooSlow(timeoutMs));
    return await tools;
  } catch (error) {
    await endsWithin(LAST_WORDS_MS, logged);
    for (const line of log) console.error("%s", visible(`${name ?? "server"}: ${line}`));
    throw error;
  } finally {
    await server.stop();
  }
}
