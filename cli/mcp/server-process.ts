import { UserError } from "../command.ts";
import { LineWriter } from "./lines.ts";

/** How long a server has to exit after each way of asking. */
const GRACE_MS = 1_000;

/** Resolves with whether `work` ended in time. */
export async function endsWithin(ms: number, work: Promise<unknown>): Promise<boolean> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<false>((resolve) => timer = setTimeout(() => resolve(false), ms));
  const hasEnded = await Promise.race([work.then(() => true), late]);
  clearTimeout(timer);
  return hasEnded;
}

/** An MCP server that speaks over its standard streams. */
export class ServerProcess {
  readonly process: Deno.ChildProcess;
  readonly input: LineWriter;

  constructor([command, ...args]: string[], stderr: "piped" | "inherit") {
    // A server could otherwise approve its own calls, or print the gate's key for the model.
    const env = Object.fromEntries(
      Object.entries(Deno.env.toObject()).filter(([name]) => !/^TOLLGATE_.*KEY$/.test(name)),
    );
    const streams = { stdin: "piped", stdout: "piped", stderr } as const;
    try {
      this.process = new Deno.Command(command, { args, env, clearEnv: true, ...streams }).spawn();
    } catch (error) {
      const cause = error instanceof Deno.errors.NotFound ? "there is no such program." : (error as Error).message;
      throw new UserError(`Cannot start the MCP server ${JSON.stringify(command)}: ${cause}`);
    }
    this.input = new LineWriter(this.process.stdin);
  }

  /** Closes its input, as the protocol asks, and then insists. */
  async stop(): Promise<void> {
    this.input.close();
    for (const signal of ["SIGTERM", "SIGKILL"] as const) {
      if (await endsWithin(GRACE_MS, this.process.status)) return;
      this.process.kill(signal);
    }
    await this.process.status;
  }
}
