import { loadPolicyFile } from "../policy-file/load.ts";
import { defineCommand, FORMAT_OPTION, POLICY_OPTION, UsageError, UserError } from "./command.ts";
import { jsonPrinter, type Printer, textPrinter } from "./replay/printers.ts";
import { readRecording } from "./replay/recording.ts";
import { type Judgement, Simulation } from "./replay/simulation.ts";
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

/** A denial for another reason is a change too: it shows which rule now does the work. */
function differ(first: Judgement, second: Judgement): boolean {
  const codes = ({ reason_codes }: Judgement) => reason_codes.toSorted().join("\n");
  return first.outcome !== second.outcome || codes(first) !== codes(second);
}

interface Replay {
  input: Input;
  simulation: Simulation;
  other: Simulation | undefined;
  lists: boolean;
  printer: Printer;
  terminal: Terminal;
}

async function replay({ input, simulation, other, lists, printer, terminal }: Replay): Promise<number> {
  const rulebooks = [simulation, other ?? simulation].map(({ gate }) => gate.rulebook);
  const limits = rulebooks.map(({ limits }) => limits).sort((a, b) => b.max_bytes - a.max_bytes)[0];
  let [lines, bad_lines, changed] = [0, 0, 0];
  let isTimed = false;
  for (const entries of readRecording(input.chunks(), input.name, limits)) {
    let output = "";
    for (const entry of entries) {
      if ("fault" in entry) {
        if (++bad_lines <= MAX_NAMED_FAULTS) terminal.warn(`${input.name}:${entry.line}: ${entry.fault}.`);
        continue;
      }
      const { event, line, timestamp_ms } = entry;
      isTimed ||= timestamp_ms !== undefined;
      const judgement = await simulation.play(event, line, timestamp_ms);
      const against = other && await other.play(event, line, timestamp_ms);
      if (!judgement || !("tool" in event)) continue;
      if (against ? !differ(judgement, against) : !lists || judgement.outcome === "allowed") continue;
      changed++;
      output += printer.call({ line, tool: event.tool, ...judgement, against });
    }
    terminal.print(output);
    terminal.progress(lines += entries.length, input.fractionRead);
  }
  const comparison = other && { against: await other.summary(), changed };
  terminal.print(printer.end({ ...await simulation.summary(), bad_lines, ...comparison }));
  if (lines === 0) terminal.warn(`${input.name} is empty.`);
  const limitsRate = rulebooks.some(({ document }) => document.policies?.some(({ type }) => type === "rate_limit"));
  if (limitsRate && !isTimed && lines > bad_lines) {
    terminal.warn("No line has a timestamp_ms, so rate limits saw every call arrive at the same moment.");
  }
  return bad_lines > 0 ? 1 : 0;
}

export default defineCommand({
  usage: ["[--policy FILE] CALLS.jsonl [--list]", "[--policy FILE] --against OTHER CALLS.jsonl"],
  details: `Each line of CALLS.jsonl (or - for standard input) is a call or a turn. No tool runs, and nothing is stored.
  {"tool": "search", "args": {"q": "tides"}, "result": "High at 6:10"}
  {"input": "When is high tide?"}
A call may have "result" or "error". Any line may have "agent", "session" and "timestamp_ms".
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
    const simulate = async (path: string) => new Simulation(path, await loadPolicyFile(path));
    const simulation = await simulate(policy);
    const other = against === undefined ? undefined : await simulate(against);
    const listKey = other ? "changes" : list ? "listed" : undefined;
    const printer = format === "json" ? jsonPrinter(listKey) : textPrinter(policy, against);
    const terminal = new Terminal();
    try {
      return await replay({ input: new Input(operands[0]), simulation, other, lists: list, printer, terminal });
    } finally {
      terminal.clear();
    }
  },
});
