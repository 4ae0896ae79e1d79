import { loadPolicyFile } from "../policy-file/load.ts";
import { Replay } from "../policy-file/replay/mod.ts";
import { defineCommand, FORMAT_OPTION, POLICY_OPTION, UsageError, UserError } from "./command.ts";
import { jsonPrinter, type Printer, textPrinter } from "./replay/printers.ts";
import { Terminal } from "./replay/terminal.ts";

/** Past this many, bad lines are only counted. */
const MAX_NAMED_FAULTS = 20;
const CHUNK_BYTES = 64 * 1024;

/** A file or standard input, read a chunk at a time. */
class Input {
  readonly name: string;
  readonly #source: { readSync(buffer: Uint8Array): number | null };
  readonly #size: number = 0;
  #read = 0;

  constructor(path: string) {
    this.name = path === "-" ? "stdin" : path;
    this.#source = Deno.stdin;
    if (path === "-") return;
    try {
      const file = this.#source = Deno.openSync(path);
      const { isDirectory, size } = file.statSync();
      if (isDirectory) throw new UserError(`${path} is a folder, not a file.`);
      this.#size = size;
    } catch (error) {
      throw error instanceof Deno.errors.NotFound ? new UserError(`There is no file ${path}.`) : error;
    }
  }

  get fractionRead(): number {
    return this.#read / this.#size;
  }

  *chunks(): Generator<Uint8Array> {
    const buffer = new Uint8Array(CHUNK_BYTES);
    for (let length; (length = this.#source.readSync(buffer)) !== null;) {
      this.#read += length;
      yield buffer.subarray(0, length);
    }
  }
}

interface Output {
  lists: boolean;
  printer: Printer;
  terminal: Terminal;
}

async function report(replay: Replay, input: Input, { lists, printer, terminal }: Output): Promise<number> {
  let namedFaults = 0;
  for await (const { listed, faults } of replay.play(input.chunks(), input.name)) {
    for (const { line, fault } of faults) {
      if (++namedFaults <= MAX_NAMED_FAULTS) terminal.warn(`${input.name}:${line}: ${fault}.`);
    }
    if (lists) terminal.print(listed.map(printer.call).join(""));
    terminal.progress(replay.lines, input.fractionRead);
  }
  const totals = await replay.totals();
  terminal.print(printer.end(totals));
  if (replay.lines === 0) terminal.warn(`${input.name} is empty.`);
  if (replay.lacksTime) {
    terminal.warn("No line has a timestamp_ms or an at, so rate limits, periods and now saw every call at one moment.");
  }
  return totals.bad_lines > 0 ? 1 : 0;
}

/** Prints a replay of the recording at `path`, and resolves with the exit code. */
export async function replayFile(replay: Replay, path: string, printer: Printer, lists: boolean): Promise<number> {
  const terminal = new Terminal();
  try {
    return await report(replay, new Input(path), { lists, printer, terminal });
  } finally {
    terminal.clear();
  }
}

export default defineCommand({
  usage: ["[--policy FILE] CALLS.jsonl [--list]", "[--policy FILE] --against OTHER CALLS.jsonl"],
  details:
    `Each line of CALLS.jsonl (or - for standard input) is a call, a turn or a charge. No tool runs, and nothing is stored.
  {"tool": "search", "args": {"q": "tides"}, "result": "High at 6:10"}
  {"input": "When is high tide?"}
  {"model": "small", "input_tokens": 900, "output_tokens": 40}
A call may have "result" or "error". Any line may have "agent", "session", "user", "server", "context", and a
time: "at" (ISO) or "timestamp_ms".
The exit code is 1 if a line cannot be read; the other lines are still replayed.`,
  options: {
    policy: POLICY_OPTION,
    against: { value: "OTHER", description: "A second policy: list the calls that it decides differently" },
    list: { description: "List each call that is not simply allowed" },
    format: FORMAT_OPTION,
  },
  async run({ policy, against, list = false, format }, operands): Promise<number> {
    if (operands.length !== 1) throw new UsageError("Name one file of calls, or - for standard input.");
    if (list && against !== undefined) throw new UsageError("--against makes a list of its own, so leave out --list.");
    const load = async (name: string) => ({ name, document: await loadPolicyFile(name) });
    const replay = new Replay(await load(policy), against === undefined ? undefined : await load(against));
    const listKey = against !== undefined ? "changes" : list ? "listed" : undefined;
    const printer = format === "json" ? jsonPrinter(listKey) : textPrinter(policy, against);
    return replayFile(replay, operands[0], printer, listKey !== undefined);
  },
});
