import { Gate } from "../../core/gate.ts";
import { MemoryStore } from "../../core/ledger/mod.ts";
import type { Finding, GovernanceDecision, GovernanceMode } from "../../core/mod.ts";
import { isCharge, playEvent, type PolicyDocument, type SessionEvent } from "../../core/policy/mod.ts";

/** What can become of a call, from the call's own decision to what the scan did with its result. */
export const OUTCOMES = ["allowed", "flagged", "redacted", "withheld", "held", "denied"] as const;

/** What a policy made of one call. */
export interface Judgement {
  outcome: typeof OUTCOMES[number];
  /** Empty when the call and its result passed with nothing to say. */
  reason_codes: string[];
  findings: Finding[];
}

/** What one entry of `policies` objected to. */
export interface EntryTally extends Pick<Finding, "policy" | "policy_id"> {
  policy_index: number;
  /** How many calls it had a finding on, by what became of them or, in `MONITOR`, would have. */
  outcomes: Partial<Record<Judgement["outcome"] | `would_${"deny" | "hold"}`, number>>;
  /** The first few lines. */
  examples: number[];
}

export interface Summary {
  policy: string;
  mode: GovernanceMode;
  calls: number;
  turns: number;
  outcomes: Record<Judgement["outcome"], number>;
  /** How many calls got each code, the commonest first. */
  reason_codes: Record<string, number>;
  /** The first few lines that got each code. */
  examples: Record<string, number[]>;
  /** Every entry, in order. */
  entries: EntryTally[];
  total_cost: number;
}

const MAX_EXAMPLES = 3;
const ALLOWED: Judgement = { outcome: "allowed", reason_codes: [], findings: [] };

function judge(call: GovernanceDecision, result: GovernanceDecision | undefined): Judgement {
  const { reason_codes, findings } = call;
  const trials = findings.filter(({ would }) => would);
  const isOnlyTried = call.allowed && trials.length === findings.length;
  if (call.action !== "ALLOW" && !isOnlyTried) {
    return { outcome: call.action === "HOLD" ? "held" : "denied", reason_codes, findings };
  }
  if (result === undefined) return trials.length === 0 ? ALLOWED : { ...ALLOWED, findings: trials };
  const isRedacted = result.reason_codes.some((code) => code.startsWith("OUTPUT_REDACT"));
  const outcome = !result.allowed ? "withheld" : isRedacted ? "redacted" : "flagged";
  return { outcome, reason_codes: result.reason_codes, findings: [...trials, ...result.findings] };
}

/** A recording played through one policy, on a gate of its own whose clock is the recording's. */
export class Simulation {
  readonly gate: Gate;
  #now = 0;
  #calls = 0;
  #turns = 0;
  readonly #outcomes = Object.fromEntries(OUTCOMES.map((outcome) => [outcome, 0])) as Summary["outcomes"];
  readonly #codes = new Map<string, { count: number; lines: number[] }>();
  readonly #entries: EntryTally[];

  constructor(readonly policy: string, document: PolicyDocument) {
    const store = new MemoryStore({ max_audit_entries: 1, max_sessions: Number.MAX_SAFE_INTEGER });
    this.gate = new Gate(document, { store, clock: () => this.#now, may_wait: false });
    this.#entries = (this.gate.rulebook.document.policies ?? [])
      .map(({ type, id }, policy_index) => ({ policy: type, policy_index, policy_id: id, outcomes: {}, examples: [] }));
  }

  /** Plays one event, and judges it if it is a call. Time never runs backwards, and stands still without a timestamp. */
  async play(event: SessionEvent, line: number, timestamp_ms = 0): Promise<Judgement | undefined> {
    this.#now = Math.max(this.#now, timestamp_ms);
    // A recording's tokens cost nothing under a policy that prices none.
    const { decision, completion } = await playEvent(
      this.gate,
      "model" in event ? { ...event, if_priced: true } : event,
    );
    if (!("tool" in event)) return void (this.#turns += isCharge(event) ? 0 : 1);
    if (decision.action === "HOLD" && decision.approval_id) {
      // Later lines take the call as having run, and unanswered holds would fill the queue.
      await this.gate.answerApproval(decision.approval_id, { approved: true, by: "replay" });
      await playEvent(this.gate, event);
    }
    const judgement = judge(decision, completion?.decision);
    this.#count(judgement, line);
    return judgement;
  }

  #count({ outcome, reason_codes, findings }: Judgement, line: number): void {
    this.#calls++;
    this.#outcomes[outcome]++;
    for (const code of reason_codes) {
      if (!this.#codes.has(code)) this.#codes.set(code, { count: 0, lines: [] });
      const tally = this.#codes.get(code)!;
      if (tally.count++ < MAX_EXAMPLES) tally.lines.push(line);
    }
    for (const [index, would] of new Map(findings.map(({ policy_index, would }) => [policy_index, would]))) {
      if (index === undefined) continue;
      const { outcomes, examples } = this.#entries[index];
      const key = would === undefined ? outcome : would === "DENY" ? "would_deny" : "would_hold";
      outcomes[key] = (outcomes[key] ?? 0) + 1;
      if (examples.length < MAX_EXAMPLES) examples.push(line);
    }
  }

  async summary(): Promise<Summary> {
    const codes = [...this.#codes].sort(([, a], [, b]) => b.count - a.count);
    return {
      policy: this.policy,
      mode: this.gate.mode,
      calls: this.#calls,
      turns: this.#turns,
      outcomes: this.#outcomes,
      reason_codes: Object.fromEntries(codes.map(([code, { count }]) => [code, count])),
      examples: Object.fromEntries(codes.map(([code, { lines }]) => [code, lines])),
      entries: this.#entries,
      total_cost: await this.gate.totalCost(),
    };
  }
}
