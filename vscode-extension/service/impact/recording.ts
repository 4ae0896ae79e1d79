// Plays a recording through policies in short slices, so that typing and diagnostics never wait for it.
import type { PolicyDocument } from "../../../core/policy/mod.ts";
import type { ReadFile } from "../../../policy-file/files.ts";
import { type Entry, readRecording } from "../../../policy-file/replay/recording.ts";
import { type Judgement, Simulation } from "../../../policy-file/replay/simulation.ts";

const MAX_RECORDING_BYTES = 32 * 2 ** 20;
const CHUNK_BYTES = 8192;
const SLICE_MS = 4;
/** Enough for the saved policy and the last few edits. */
const MAX_KEPT = 4;

export type RecordedEvent = Extract<Entry, { event: unknown }>;

/** One policy's way through the recording. It can be left and taken up again. */
interface Run {
  /** Let go at the end, with all its sessions. */
  simulation?: Simulation;
  /** By position in `events`. A turn has none. */
  judgements: (Judgement | undefined)[];
  slice?: Promise<void>;
}

function* chunksOf(text: string): Generator<Uint8Array> {
  const encoder = new TextEncoder();
  for (let at = 0; at < text.length;) {
    const chunk = new Uint8Array(CHUNK_BYTES);
    const { read, written } = encoder.encodeInto(text.slice(at, at + CHUNK_BYTES), chunk);
    at += read;
    yield chunk.subarray(0, written);
  }
}

const recordings = new WeakMap<object, Recording>();

export class Recording {
  /** Those read so far: all of them, once any policy has been judged. */
  readonly events: RecordedEvent[] = [];
  readonly faults: { line: number; fault: string }[] = [];
  readonly #text: string;
  readonly #runs = new Map<string, Run>();
  #reader?: Generator<Entry[]>;

  private constructor(readonly uri: string, text: string) {
    this.#text = text;
  }

  /** The recording that the file at `from` names as `reference`, or why it cannot be read. */
  static named(reference: string, from: string, read: ReadFile): Recording | string {
    const file = read(reference, from, MAX_RECORDING_BYTES);
    if ("code" in file) return file.message;
    if (!recordings.has(file)) recordings.set(file, new Recording(file.path, file.text));
    return recordings.get(file)!;
  }

  /** What a policy makes of each event, or nothing if `isWanted` turns false first. */
  async judge(
    { tests: _, ...document }: PolicyDocument,
    isWanted: () => boolean,
  ): Promise<Run["judgements"] | undefined> {
    const key = JSON.stringify(document);
    const run: Run = this.#runs.get(key) ?? { simulation: new Simulation("", document), judgements: [] };
    this.#runs.delete(key);
    this.#runs.set(key, run);
    if (this.#runs.size > MAX_KEPT) this.#runs.delete(this.#runs.keys().next().value!);
    while (run.simulation) {
      await pause();
      if (!isWanted()) return undefined;
      if (!run.simulation) break;
      await (run.slice ??= this.#advance(run).finally(() => run.slice = undefined));
    }
    return run.judgements;
  }

  async #advance(run: Run): Promise<void> {
    const { simulation, judgements } = run as Required<Run>;
    this.#reader ??= readRecording(chunksOf(this.#text), this.uri, simulation.gate.rulebook.limits);
    for (const deadline = performance.now() + SLICE_MS; run.simulation && performance.now() < deadline;) {
      const next = this.events[judgements.length];
      if (next) judgements.push(await simulation.play(next.event, next.line, next.timestamp_ms));
      else if (!this.#readOn()) run.simulation = undefined;
    }
  }

  #readOn(): boolean {
    const { done, value } = this.#reader!.next();
    if (done) return false;
    for (const entry of value) "fault" in entry ? this.faults.push(entry) : this.events.push(entry);
    return true;
  }
}

/** Lets waiting messages in. */
function pause(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}
