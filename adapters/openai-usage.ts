// The OpenAI Agents SDK has no hook on a model's reply. It does add each reply's tokens to the run's `usage`.
import type { Caller } from "../core/mod.ts";
import { enclosingCall } from "./caller.ts";
import type { Tokens } from "./meter.ts";
import type { Agent, RunContext, Usage } from "./openai-shapes.ts";

/** The charges of one run, and of those that `asTool` nests in it, which share its `usage`. */
class RunMeter {
  /** Nested runs may be at work together, and are told apart by the tool call that each is in. */
  readonly payers = new Map<Caller | undefined, (tokens: Tokens) => Promise<void>>();
  readonly charges = new Set<Promise<void>>();

  constructor(usage: Usage) {
    const add = usage.add.bind(usage);
    const value = (added: Usage): void => {
      add(added);
      const charge = this.payers.get(enclosingCall())?.({ input: added.inputTokens, output: added.outputTokens });
      if (charge === undefined) return;
      // A charge that fails stays in the set, so that `charged` throws its error.
      this.charges.add(charge);
      charge.then(() => this.charges.delete(charge), () => {});
    };
    Object.defineProperty(usage, "add", { value, configurable: true, writable: true });
  }
}

const meters = new WeakMap<Usage, RunMeter>();

/** Has `charge` called with the tokens of the reply that this run is about to ask for. */
export function meterNextReply({ usage }: RunContext, charge: (tokens: Tokens) => Promise<void>): void {
  if (!meters.has(usage)) meters.set(usage, new RunMeter(usage));
  meters.get(usage)!.payers.set(enclosingCall(), charge);
}

/** Resolves once every reply of the run so far is charged, and rejects if one could not be. */
export async function charged({ usage }: RunContext): Promise<void> {
  const charges = meters.get(usage)?.charges ?? new Set();
  await Promise.all([...charges].map((charge) => charge.finally(() => charges.delete(charge))));
}

/** An output guardrail that keeps a run from ending before its last reply is charged. */
export const AFTER_LAST_REPLY = {
  name: "Tollgate",
  async execute({ context }: { context: RunContext }): Promise<object> {
    await charged(context);
    return { tripwireTriggered: false, outputInfo: undefined };
  },
};

/** An agent that leaves its model to the runner does not know it. */
export function modelName({ model }: Agent): string {
  return (typeof model === "string" ? model : model?._model ?? model?.model) || "unknown";
}
