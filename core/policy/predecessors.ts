// The limits that edits have replaced, and that a ledger keeps in force for a time. It cannot tell what they say of a
// call, since it never sees arguments, so it hands them back to be compiled beside the policy.
import type { Command } from "../ledger/commands.ts";
import type { Predecessor, Step } from "../ledger/steps.ts";
import { compileEntry, type Entry, isFor } from "./entry.ts";
import type { ScannedCall } from "./kind.ts";
import { KINDS, type Policy } from "./kinds/index.ts";
import { stepsOf } from "./plan.ts";

export class Predecessors {
  readonly #known = new Map<string, { entry: Entry; until_ms: number }>();

  learn(predecessors: readonly Predecessor[]): void {
    for (const { name, entry, until_ms } of predecessors) {
      const { type } = entry as Policy;
      this.#known.set(name, { entry: compileEntry(KINDS[type], entry, { policy: type }), until_ms });
    }
  }

  /** A command about a call or a charge, with the say of each. Nearly always none is known, and it stays as it is. */
  addTo(command: Command<"admit" | "turn">, call: ScannedCall): Command<"admit" | "turn"> {
    if (this.#known.size === 0) return command;
    const predecessors: Record<string, Step | null> = {};
    const terms = { ...command.terms };
    for (const [name, { entry, until_ms }] of this.#known) {
      if (until_ms <= call.now) this.#known.delete(name);
      const applies = isFor(entry, call.agent, call.server) && (command.op === "admit" || entry.countsCharges);
      const say = applies && entry.sayOn(call.tool);
      predecessors[name] = say && stepsOf([say], call)[0] || null;
      if (entry.keepsSessions) terms.keeps_sessions = true;
    }
    return { ...command, terms, predecessors };
  }
}
