import { renameSync, writeFileSync } from "node:fs";
import { type CatalogueTool, DEFAULT_LIMITS } from "../../core/mod.ts";
import { maskSecrets } from "../../core/value/mod.ts";
import { type Fields, type Message, parsePacket, stringifyPacket } from "../../adapters/mcp/json-rpc.ts";
import { tooSlow } from "../../adapters/mcp/pending.ts";
import { toolsOf } from "../../adapters/mcp/results.ts";
import { UserError } from "../command.ts";
import { readLines } from "./lines.ts";
import { endsWithin, ServerProcess } from "./server-process.ts";

const CLIENT = { name: "tollgate", version: "1" };
const HANDSHAKE = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: CLIENT };
const WITHOUT_HANDSHAKE = {
  _meta: {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": CLIENT,
  },
};

/** Gathers every tool of a server, those that the policy hides included, into the file that the editor reads. */
export class CatalogueWriter {
  readonly #tools = new Map<string, CatalogueTool>();

  constructor(private readonly path: string) {}

  get size(): number {
    return this.#tools.size;
  }

  /** Writes the file once the last page is in. */
  add(page: Fields, isFirstPage: boolean): void {
    if (isFirstPage) this.#tools.clear();
    for (const tool of toolsOf(page)) this.#tools.set(tool.name, tool);
    if (typeof page.nextCursor === "string") return;
    // The editor watches the file, and several gateways may write it at once.
    const draft = `${this.path}.${Deno.pid}.tmp`;
    try {
      const catalogue = maskSecrets({ tools: [...this.#tools.values()] }, DEFAULT_LIMITS);
      writeFileSync(draft, `${JSON.stringify(catalogue, null, 2)}\n`);
      renameSync(draft, this.path);
    } catch (error) {
      throw new UserError(`Cannot save the tools to ${this.path}: ${(error as Error).message}`);
    }
  }
}

async function* messagesOf({ process }: ServerProcess): AsyncGenerator<Message> {
  for await (const lines of readLines(process.stdout, DEFAULT_LIMITS.max_bytes)) {
    for (const { text } of lines) {
      try {
        yield* parsePacket(text, DEFAULT_LIMITS).messages;
      } catch {
        // Servers print banners.
      }
    }
  }
}

async function listTools(server: ServerProcess, catalogue: CatalogueWriter): Promise<void> {
  const messages = messagesOf(server);
  let id = 0;
  async function ask(method: string, params: Fields): Promise<Message> {
    await server.input.write(stringifyPacket([{ id: ++id, method, params }]));
    for (;;) {
      const { done, value } = await messages.next();
      if (done) throw new UserError("The MCP server exited before it listed its tools.");
      if (value.id === id && value.method === undefined) return value;
    }
  }
  const isModern = (await ask("initialize", HANDSHAKE)).error !== undefined;
  if (!isModern) await server.input.write(stringifyPacket([{ method: "notifications/initialized" }]));
  let cursor: unknown;
  do {
    const { result, error } = await ask("tools/list", { ...isModern && WITHOUT_HANDSHAKE, cursor });
    if (!result) throw new UserError(`The MCP server refused to list its tools (error ${Number(error!.code)}).`);
    catalogue.add(result, cursor === undefined);
    cursor = result.nextCursor;
  } while (typeof cursor === "string");
}

/** Starts a server just to save its tools, and gives their number. */
export async function saveTools(command: string[], path: string, timeoutMs: number): Promise<number> {
  const catalogue = new CatalogueWriter(path);
  const server = new ServerProcess(command, "inherit");
  try {
    if (!await endsWithin(timeoutMs, listTools(server, catalogue))) throw new UserError(tooSlow(timeoutMs));
    return catalogue.size;
  } finally {
    await server.stop();
  }
}
