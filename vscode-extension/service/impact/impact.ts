// What the policy in the editor does to recorded calls, in numbers and call by call.
import { stringifyJson } from "../../../core/mod.ts";
import type { CheckedPolicy } from "../../../policy-file/check.ts";
import { differ } from "../../../policy-file/replay/mod.ts";
import type { Judgement } from "../../../policy-file/replay/simulation.ts";
import type { RecordedEvent, Recording } from "./recording.ts";

const MAX_LISTED = 1000;
const MAX_SHOWN_ARGUMENTS = 200;

/** Which calls a lens is about: those decided otherwise than by the saved file, or those that some entries object to. */
export type Subject = "changes" | { entry: number } | { parent: number };

/** A recorded call, as a list shows it. */
export interface ListedCall {
  line: number;
  tool: string;
  args: string;
  decision: string;
}

export interface CallList {
  title: string;
  recording: string;
  calls: ListedCall[];
}

const VERBS: Record<string, string> = {
  denied: "denies",
  held: "holds",
  withheld: "withholds",
  redacted: "redacts",
  flagged: "flags",
};

const figure = (count: number): string => count.toLocaleString("en-US");
const said = ({ outcome, reason_codes }: Judgement): string => [outcome, ...reason_codes].join(" · ");

export class Impact {
  readonly #recording: Recording;
  readonly #judgements: (Judgement | undefined)[];
  readonly #saved: (Judgement | undefined)[] | undefined;
  readonly #calls: string;
  /** For each subject, what was done to each of its calls, by position in the recording. */
  readonly #verbs = new Map<string, Map<number, string>>();

  /** @param saved What the saved file makes of the same events, if it holds a sound policy. */
  constructor(
    { origins = [] }: CheckedPolicy,
    recording: Recording,
    judgements: (Judgement | undefined)[],
    saved?: (Judgement | undefined)[],
  ) {
    this.#recording = recording;
    this.#judgements = judgements;
    this.#saved = saved;
    const count = judgements.filter(Boolean).length;
    this.#calls = `${figure(count)} recorded call${count === 1 ? "" : "s"}`;
    judgements.forEach((judgement, at) => {
      if (!judgement) return;
      if (saved && differ(judgement, saved[at]!)) this.#of("changes").set(at, judgement.outcome);
      for (const { policy_index, would } of judgement.findings) {
        if (policy_index === undefined) continue;
        const { index, via } = origins[policy_index];
        const verb = would ? `would ${would.toLowerCase()}` : VERBS[judgement.outcome] ?? VERBS.flagged;
        this.#of(via === undefined ? { entry: index } : { parent: via }).set(at, verb);
      }
    });
  }

  title(subject: Subject): string {
    const verbs = [...this.#of(subject).values()];
    if (subject === "changes") return this.#changesTitle(verbs.length);
    const parts = [...new Set(verbs)].sort().map((verb) =>
      `${verb} ${figure(verbs.filter((each) => each === verb).length)}`
    );
    const text = `${parts.join(", ") || "objects to none"} of ${this.#calls}`;
    return "parent" in subject ? `This parent ${text}` : text[0].toUpperCase() + text.slice(1);
  }

  hasCalls(subject: Subject): boolean {
    return this.#of(subject).size > 0;
  }

  list(subject: Subject): CallList {
    const all = [...this.#of(subject).keys()];
    const calls = all.slice(0, MAX_LISTED).map((at): ListedCall => {
      const { line, event } = this.#recording.events[at];
      const { tool, args } = event as { tool: string; args?: unknown };
      const before = subject === "changes" ? `${said(this.#saved![at]!)} → ` : "";
      const shown = (stringifyJson(args) ?? "").slice(0, MAX_SHOWN_ARGUMENTS);
      return { line, tool, args: shown, decision: before + said(this.#judgements[at]!) };
    });
    const cut = all.length > MAX_LISTED ? ` (the first ${figure(MAX_LISTED)})` : "";
    return { title: this.title(subject) + cut, recording: this.#recording.uri, calls };
  }

  /** The events up to the call on `line`, and what became of that call. */
  upTo(line: number): [RecordedEvent[], Judgement] {
    const at = this.#recording.events.findIndex((each) => each.line === line);
    const judgement = this.#judgements[at];
    if (!judgement) throw new Error(`Line ${line} of the recording holds no call.`);
    return [this.#recording.events.slice(0, at + 1), judgement];
  }

  #changesTitle(count: number): string {
    const [first, ...others] = this.#recording.faults;
    const skipped = first
      ? ` · Skipped line ${first.line}${others.length > 0 ? ` and ${figure(others.length)} more` : ""}: ${first.fault}`
      : "";
    if (!this.#saved) return `${this.#calls}; the saved file has no sound policy to compare with${skipped}`;
    const differing = count === 1
      ? "1 decision differs"
      : count
      ? `${figure(count)} decisions differ`
      : "No decision differs";
    return `${differing} from the saved file, in ${this.#calls}${skipped}`;
  }

  #of(subject: Subject): Map<number, string> {
    const key = JSON.stringify(subject);
    if (!this.#verbs.has(key)) this.#verbs.set(key, new Map());
    return this.#verbs.get(key)!;
  }
}
