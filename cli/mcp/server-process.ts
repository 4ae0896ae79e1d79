import { type Message, stringifyPacket } from "../../adapters/mcp/json-rpc.ts";
import { endsWithin } from "../../core/mod.ts";
import { lineMasker } from "../../core/value/mod.ts";
import { UserError } from "../command.ts";
import { type Line, LineWriter, readLines } from "./lines.ts";
import type { Ending, ServerLink } from "./server-link.ts";

/** How long a server has to exit after each way of asking. */
const GRACE_MS = 1_000;
const MAX_LOG_LINE_LENGTH = 2 ** 20;

/** An MCP server that speaks over its standard streams. */
export class ServerProcess implements ServerLink {
  readonly ended: Promise<Ending>;
  readonly #process: Deno.ChildProcess;
  readonly #input: LineWriter;

  /** `env` is added to this process's own variables. */
  constructor([command, ...args]: string[], { cwd, env: added }: { cwd?: string; env?: Record<string, string> } = {}) {
    // A server could otherwise approve its own calls, or print the gate's key for the model.
    const env = Object.fromEntries(
      Object.entries({ ...Deno.env.toObject(), ...added }).filter(([name]) =>
        !/^TOLLGATE_.*(?:KEY|SECRET)$/.test(name)
      ),
    );
    const streams = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
    try {
      this.#process = new Deno.Command(command, { args, cwd, env, clearEnv: true, ...streams }).spawn();
    } catch (error) {
      const cause = error instanceof Deno.errors.NotFound ? "there is no such program." : (error as Error).message;
      throw new UserError(`Cannot start the MCP server ${JSON.stringify(command)}: ${cause}`);
    }
    this.#input = new LineWriter(this.#process.stdin);
    this.ended = this.#process.status.then(({ code, signal }) => ({
      code,
      reason: `The MCP server exited with ${signal ?? `code ${code}`}.`,
    }));
  }

  write(messages: Message[], isBatch?: boolean): Promise<void> {
    return this.#input.write(stringifyPacket(messages, isBatch));
  }

  lines(maxLength: number): AsyncIterable<Line[]> {
    return readLines(this.#process.stdout, maxLength);
  }

  async *log(): AsyncGenerator<string> {
    const mask = lineMasker();
    for await (const lines of readLines(this.#process.stderr, MAX_LOG_LINE_LENGTH)) {
      yield lines.map(({ text, isCut }) => isCut ? "[a line that is too long]" : mask(text)).join("\n");
    }
  }

  /** Closes its input, as the protocol asks, and then insists. */
  async stop(): Promise<void> {
    this.#input.close();
    for (const signal of ["SIGTERM", "SIGKILL"] as const) {
      if (await endsWithin(GRACE_MS, this.ended)) return;
      this.#process.kill(signal);
    }
    await this.ended;
  }
}
