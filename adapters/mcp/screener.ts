import type { BaseGate, Caller, Completion, GovernanceDecision, Outcome, OutputSource } from "../../core/mod.ts";
import type { PolicyDocument } from "../../core/policy/mod.ts";
import { openBlobs } from "./blobs.ts";
import type { Fields } from "./json-rpc.ts";
import type { Sealer } from "./sealer.ts";

/** The gate that a connection answers to, and under which names. */
export interface Governance {
  gate: BaseGate;
  caller: Caller;
  /** False when the policy is known to change no result, so that nothing need be opened, sealed or widened. */
  scansOutput(): boolean;
  sealer: Sealer;
  /** Is told why a tool that the policy allows is left out of a listing. */
  onHidden?(denial: string): void;
}

/** What may pass, or the denial's message. What passes untouched is the very object that was given. */
export type Screened = Fields | string;

export function scansOutput({ mode, policies = [] }: PolicyDocument): boolean {
  return mode !== "OBSERVE" && policies.some(({ type }) => type === "output_scan");
}

export function pinsTools({ policies = [] }: PolicyDocument): boolean {
  return policies.some(({ type }) => type === "tool_pinning");
}

/** Shows parts of MCP messages to the gate. */
export class Screener {
  constructor(readonly governance: Governance) {}

  /** Scans what closes no call, as if `tool` had returned it. */
  screen(tool: string, as: OutputSource["as"], value: Fields): Promise<Screened> {
    if (Object.keys(value).length === 0) return Promise.resolve(value);
    const { gate, caller } = this.governance;
    return this.#review(value, (result) => gate.screen({ ...caller, tool, as }, { result }));
  }

  /** Scans what a tool gave, and closes its call. `onOutcome` is shown what the gate is. */
  complete(
    decision: GovernanceDecision,
    value: Fields,
    hasFailed: boolean,
    onOutcome: (outcome: Outcome) => void,
  ): Promise<Screened> {
    return this.#review(value, (opened) => {
      const outcome: Outcome<Fields> = hasFailed ? { error: opened } : { result: opened };
      onOutcome(outcome);
      return this.governance.gate.complete(decision, outcome);
    });
  }

  /** A token that must come back to the server intact, in a form that the client may see. */
  seal(token: string): string {
    return this.governance.scansOutput() ? this.governance.sealer.seal(token) : token;
  }

  async #review(value: Fields, ask: (opened: Fields) => Promise<Completion<Fields>>): Promise<Screened> {
    const blobs = this.governance.scansOutput() ? openBlobs(value) : undefined;
    const completion = await ask(blobs?.opened ?? value);
    const passed = "error" in completion ? completion.error : completion.result;
    // `MONITOR` puts a marker in the place of what it cannot scan.
    if (!completion.allowed || typeof passed === "string") return String(passed);
    return blobs ? blobs.close(passed as Fields) : passed as Fields;
  }
}
