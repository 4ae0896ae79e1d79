// What calls and tokens cost.
import type { Price } from "../ledger/steps.ts";
import { MAX_AMOUNT, toUnits } from "../money.ts";
import type { Charge } from "../records.ts";
import { UnreadableInput } from "../value/limits.ts";
import { amount, glob, toolGlob } from "./fields.ts";
import { GlobSet, isLiteral } from "./glob.ts";
import type { MapSchema } from "./schema.ts";

/** What a million tokens cost. */
export interface ModelCost {
  input: number;
  output: number;
}

const lintShadowedPrices: MapSchema["refine"] = (prices, report) => {
  const names = Object.keys(prices);
  const globs = new GlobSet(names);
  for (const name of names.filter((name) => !isLiteral(name))) {
    const wider = globs.findWider(name);
    if (wider === undefined || names.indexOf(wider) > names.indexOf(name)) continue;
    report("shadowed-entry", [name], `This price is never used: "${wider}" comes first and matches the same names.`, {
      on_key: true,
    });
  }
};

export const TOOL_COSTS: MapSchema = {
  type: "map",
  description: "Exact prices, by tool glob: a tool's own name wins, then the first glob that matches. " +
    "A priced call that does not fit in what remains is denied.",
  keys: toolGlob("A tool glob."),
  values: amount("The price of one call."),
  mayBeEmpty: true,
  example: { tool_name: 0.01 },
  refine: lintShadowedPrices,
};

export const MODEL_COSTS: MapSchema = {
  type: "map",
  description: "What a million tokens cost, by model glob. With it, the adapters charge each model call.",
  keys: glob("A model glob."),
  values: {
    type: "object",
    description: "What a million tokens cost.",
    properties: {
      input: { ...amount("A million tokens that the model reads."), example: 3 },
      output: { ...amount("A million tokens that it writes."), example: 15 },
    },
    required: ["input", "output"],
  },
  example: { model_name: { input: 3, output: 15 } },
  refine: lintShadowedPrices,
};

/** Looks a name up in a table of globs. */
export function priceList<Value>(table: Readonly<Record<string, Value>> = {}): (name: string) => Value | undefined {
  const globs = new GlobSet(Object.keys(table));
  return (name) => {
    const found = globs.find(name);
    return found === undefined ? undefined : table[found];
  };
}

export function isAmount(value: unknown): value is number {
  return typeof value === "number" && value >= 0 && value <= MAX_AMOUNT;
}

function tokenCost({ model, input_tokens = 0, output_tokens = 0 }: Charge, cost: ModelCost | undefined): number {
  for (const [name, count] of Object.entries({ input_tokens, output_tokens })) {
    if (!Number.isSafeInteger(count) || count < 0) {
      throw new UnreadableInput(`"${name}" must be a whole number of at least 0`);
    }
  }
  if (cost === undefined) throw new UnreadableInput(`The model ${JSON.stringify(model)} has no price in model_costs`);
  return (input_tokens * cost.input + output_tokens * cost.output) / 1e6;
}

/** @throws {UnreadableInput} when a charge has no amount, has two, or names a model with no price. */
export function priceOfCharge(charge: Charge, costOf: (model: string) => ModelCost | undefined): Price {
  const { cost, model, input_tokens, output_tokens } = charge;
  const hasTokens = input_tokens !== undefined || output_tokens !== undefined;
  if (cost === undefined ? typeof model !== "string" || !hasTokens : hasTokens) {
    throw new UnreadableInput('A charge has either "cost", or "model" with "input_tokens" and "output_tokens"');
  }
  const spent = cost === undefined ? tokenCost(charge, costOf(model!)) : cost;
  if (!isAmount(spent)) throw new UnreadableInput(`"cost" must be a number from 0 to ${MAX_AMOUNT}`);
  return { units: toUnits(spent), exact: true };
}
