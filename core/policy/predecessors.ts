// The limits that edits have replaced, and that a ledger keeps in force for a time. It cannot tell what they say of a
// call, since it never sees arguments, so it hands them back to be compiled beside the policy.
import type { Command } from "../ledger/commands.ts";
import { isLimit, type LimitEntry, type LimitStep } from "../ledger/steps.ts";
import { compileEntry, type Entry, isFor } from "./entry.ts";
import type { ScannedCall } from "./kind.ts";
import { KINDS, type Policy } from "./kinds/index.ts";
import { stepsOf } from "./plan.ts";

/** How long they are remembered. A ledger names again those that it still needs. */
const KEPT_MS = 60_000;

export class Predecessors {
  readonly #known = new Map<string, Entry>();
  #until_ms = 0;

  learn(entries: Record<string, LimitEntry>, now: number): void {
    if (this.#known.size === 0) this.#until_ms = now + KEPT_MS;
    for (const [name, entry] of Object.entries(entries)) {
      const { type } = entry as Policy;
      this.#known.set(name, compileEntry(KINDS[type], entry, { policy: type }));
    }
  }

  /** A command about a call or a charge, with the say of each. Nearly always none is known, and it stays as it is. */
  addTo(command: Command<"admit" | "turn">, call: ScannedCall): Command<"admit" | "turn"> {
    if (this.#known.size === 0) return command;
    const predecessors: Record<string, LimitStep | null> = {};
    for (const [name, entry] of this.#known) {
      const applies = isFor(entry, call.agent, call.server) && (command.op === "admit" || entry.countsCharges);
      const say = applies && entry.sayOn(call.tool);
      // An amount that cannot be worked out is no count, and may be the very slip that the edit mended.
      predecessors[name] = say && stepsOf([say], call).find(isLimit) || null;
    }
    if (call.now >= this.#until_ms) this.#known.clear();
    return { ...command, predecessors };
  }
}
