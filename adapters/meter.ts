// Reports what a model's replies cost. Under a policy with no `model_costs`, the gate takes no notice.
import { type BaseGate, type Caller, GateRefusal } from "../core/mod.ts";
import { enforce } from "./caller.ts";

/** The tokens of one reply. A provider may leave either out. */
export interface Tokens {
  input?: number;
  output?: number;
}

/** Rejects if the model has no price, and with a `GateRefusal` if a budget is spent, before any more is. */
export async function clearModel(gate: BaseGate, caller: Caller, model: string): Promise<void> {
  enforce(await gate.charge({ ...caller, model, input_tokens: 0, output_tokens: 0, if_priced: true }));
}

/**
 * Charges a reply, and rejects with a `GateRefusal` if that could not be done. The reply that spends the last of a
 * budget has been paid for, so it stands: `clearModel` stops the next.
 */
export async function chargeModel(gate: BaseGate, caller: Caller, model: string, tokens: Tokens): Promise<void> {
  const { input = 0, output = 0 } = tokens;
  const decision = await gate.charge({ ...caller, model, input_tokens: input, output_tokens: output, if_priced: true });
  if (!decision.allowed && decision.reason_codes.includes("GATE_ERROR")) throw new GateRefusal(decision);
}
