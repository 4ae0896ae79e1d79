/**
 * Plays a recording through a policy, or through two to compare them. It runs no tool, and needs no disk.
 *
 * @module
 */
import type { PolicyDocument } from "../../core/policy/mod.ts";
import { readRecording } from "./recording.ts";
import { type Judgement, Simulation, type Summary } from "./simulation.ts";

export { type EntryTally, type Judgement, OUTCOMES, type Summary } from "./simulation.ts";

/** A policy, and what to call it in the totals. */
export interface NamedPolicy {
  name: string;
  document: PolicyDocument;
}

/** A call that is not simply allowed or, in a comparison, that the two policies decide differently. */
export interface Listed extends Judgement {
  line: number;
  tool: string;
  against?: Judgement;
}

/** What one chunk of a recording held. */
export interface Batch {
  listed: Listed[];
  faults: { line: number; fault: string }[];
}

export interface Totals extends Summary {
  bad_lines: number;
  against?: Summary;
  /** How many calls the two policies decide differently. */
  changed?: number;
}

const isPlain = ({ outcome, findings }: Judgement): boolean => outcome === "allowed" && findings.length === 0;

/** A denial for another reason is a change too: it shows which rule now does the work. */
export function differ(first: Judgement, second: Judgement): boolean {
  const codes = ({ reason_codes }: Judgement) => reason_codes.toSorted().join("\n");
  return first.outcome !== second.outcome || codes(first) !== codes(second);
}

/** Whether a policy's verdicts rest on when each call came. */
function needsTime({ policies = [] }: PolicyDocument): boolean {
  return policies.some((entry) =>
    entry.type === "rate_limit" || "period" in entry || "within_seconds" in entry ||
    /\bnow\b/.test(JSON.stringify(entry, ["when", "unless", "provided"]))
  );
}

/**
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const replay = new Replay({ name: "new", document: { policies: [{ type: "tool_blocklist", blocked: ["shell"] }] } });
 * const recording = [new TextEncoder().encode('{"tool": "shell"}\n')];
 * for await (const { listed } of replay.play(recording, "calls.jsonl")) console.log(listed);
 * assert.equal((await replay.totals()).outcomes.denied, 1);
 * ```
 */
export class Replay {
  /** How many lines have been read, blank ones aside. */
  lines = 0;
  #badLines = 0;
  #listed = 0;
  #isTimed = false;
  readonly #simulations: Simulation[];

  /** @throws {PolicyError} when a document has errors. */
  constructor(policy: NamedPolicy, against?: NamedPolicy) {
    this.#simulations = [policy, ...against ? [against] : []].map(({ name, document }) =>
      new Simulation(name, document)
    );
  }

  /** Plays JSON Lines in flat memory. It throws, naming `name`, if they are not UTF-8. */
  async *play(chunks: Iterable<Uint8Array>, name: string): AsyncGenerator<Batch> {
    const [simulation, other] = this.#simulations;
    const [limits] = this.#simulations.map(({ gate }) => gate.rulebook.limits).sort((a, b) =>
      b.max_bytes - a.max_bytes
    );
    for (const entries of readRecording(chunks, name, limits)) {
      const batch: Batch = { listed: [], faults: [] };
      for (const entry of entries) {
        if ("fault" in entry) {
          batch.faults.push(entry);
          continue;
        }
        const { event, line, timestamp_ms } = entry;
        this.#isTimed ||= timestamp_ms !== undefined;
        try {
          const judgement = await simulation.play(event, line, timestamp_ms);
          const against = other && await other.play(event, line, timestamp_ms);
          const isNotable = judgement && (against ? differ(judgement, against) : !isPlain(judgement));
          if (isNotable && "tool" in event) batch.listed.push({ line, tool: event.tool, ...judgement, against });
        } catch (error) {
          batch.faults.push({ line, fault: (error as Error).message });
        }
      }
      this.lines += entries.length;
      this.#badLines += batch.faults.length;
      this.#listed += batch.listed.length;
      yield batch;
    }
  }

  async totals(): Promise<Totals> {
    const [summary, against] = await Promise.all(this.#simulations.map((simulation) => simulation.summary()));
    return { ...summary, bad_lines: this.#badLines, ...(against && { against, changed: this.#listed }) };
  }

  /** Whether the totals mislead, because a policy looks at the time and no line gave one. */
  get lacksTime(): boolean {
    return !this.#isTimed && this.lines > this.#badLines &&
      this.#simulations.some(({ gate }) => needsTime(gate.rulebook.document));
  }
}
