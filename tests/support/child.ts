const PATIENCE_MS = 60_000;

/** A long-running process whose output can be waited for. */
export class Child {
  /** Both streams, so far. */
  output = "";
  readonly #process: Deno.ChildProcess;
  readonly #ended: Promise<Deno.CommandStatus>;
  #hasEnded = false;

  constructor(command: string, options: Deno.CommandOptions) {
    this.#process = new Deno.Command(command, { ...options, stdin: "null", stdout: "piped", stderr: "piped" }).spawn();
    const gather = async (stream: ReadableStream<Uint8Array<ArrayBuffer>>) => {
      for await (const text of stream.pipeThrough(new TextDecoderStream())) this.output += text;
    };
    this.#ended = Promise.all([gather(this.#process.stdout), gather(this.#process.stderr)])
      .then(() => this.#process.status)
      .finally(() => this.#hasEnded = true);
  }

  get pid(): number {
    return this.#process.pid;
  }

  /** Waits for the output from the offset `from` to match. If it never does, the process is ended. */
  async waitFor(pattern: RegExp, from = 0): Promise<RegExpMatchArray> {
    for (const deadline = Date.now() + PATIENCE_MS;;) {
      const match = this.output.slice(from).match(pattern);
      if (match) return match;
      if (this.#hasEnded || Date.now() > deadline) break;
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    await this.kill();
    throw new Error(`The process never printed ${pattern}:\n${this.output}`);
  }

  kill(signal: Deno.Signal = "SIGKILL"): Promise<Deno.CommandStatus> {
    try {
      this.#process.kill(signal);
    } catch {
      // It has already ended.
    }
    return this.#ended;
  }
}
