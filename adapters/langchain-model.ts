// Where LangChain keeps a model's name and a reply's tokens.
import type { Tokens } from "./meter.ts";

interface Model {
  model?: unknown;
  modelName?: unknown;
  /** Of a model made by `initChatModel`, or named by a string. */
  _defaultConfig?: Model;
  /** Of a model with settings bound to it. */
  bound?: Model;
}

interface Reply {
  usage_metadata?: { input_tokens?: number; output_tokens?: number };
  response_metadata?: { model_name?: string; model?: string };
  messages?: Reply[];
  update?: Reply;
}

export function modelName(model: unknown): string | undefined {
  if (model === undefined) return undefined;
  const { model: name, modelName: alias, _defaultConfig, bound } = model as Model;
  return [name, alias].find((each) => typeof each === "string") ?? modelName(_defaultConfig ?? bound);
}

/** With structured output, the model's message comes first in a list, or in a command's. */
export function usageIn(reply: unknown): Tokens & { model?: string } {
  const { messages, update } = reply as Reply;
  const { usage_metadata, response_metadata } = (messages ?? update?.messages)?.[0] ?? reply as Reply;
  return {
    model: response_metadata?.model_name ?? response_metadata?.model,
    input: usage_metadata?.input_tokens,
    output: usage_metadata?.output_tokens,
  };
}
