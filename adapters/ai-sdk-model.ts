// The AI SDK tells `prepareStep` nothing of a run's last reply, so usage is read from the model itself.
import type { BaseGate, Caller } from "../core/mod.ts";
import { chargeModel, clearModel, type Tokens } from "./meter.ts";

/** What Tollgate reads of a finished step. */
export interface PastStep {
  /** The model that answered. */
  model: { modelId: string };
  /** What its reply used. */
  usage: { inputTokens?: number; outputTokens?: number };
}

/** What Tollgate reads of a language model. */
interface Model {
  modelId: string;
  doGenerate(options: unknown): PromiseLike<{ usage?: Usage }>;
  doStream(options: unknown): PromiseLike<{ stream: ReadableStream<{ type: string; usage?: Usage }> }>;
}

interface Usage {
  inputTokens?: { total?: number };
  outputTokens?: { total?: number };
}

/** The same model, which has `charge` finish with each reply's tokens before the SDK acts on the reply's end. */
function metered(model: Model, charge: (tokens: Tokens) => Promise<void>): Model {
  const report = (usage?: Usage) => charge({ input: usage?.inputTokens?.total, output: usage?.outputTokens?.total });
  const calls: Omit<Model, "modelId"> = {
    async doGenerate(options) {
      const reply = await model.doGenerate(options);
      await report(reply.usage);
      return reply;
    },
    async doStream(options) {
      const reply = await model.doStream(options);
      const meter = new TransformStream({
        async transform(part, parts): Promise<void> {
          if (part.type === "finish") {
            await report(part.usage).catch((error) => parts.enqueue({ type: "error", error }));
          }
          parts.enqueue(part);
        },
      });
      return { ...reply, stream: reply.stream.pipeThrough(meter) };
    },
  };
  // A model's getters may read private fields, so they must run on the model itself.
  return new Proxy(model, { get: (_, key) => Reflect.get(Object.hasOwn(calls, key) ? calls : model, key) });
}

/** By a run's list of steps, the position of the last whose reply came through a metered model. */
const lastMetered = new WeakMap<object, number>();

/** Clears a step's model with the gate, and gives the model to call in its place. `name` overrides the model's own. */
export async function meterStep(
  gate: BaseGate,
  caller: Caller,
  { model, steps = [] }: { model?: unknown; steps?: readonly PastStep[] },
  name?: string,
): Promise<unknown> {
  const position = steps.length;
  // An application's own `prepareStep` may have put another model in place of the metered one.
  if (position > 0 && (lastMetered.get(steps) ?? -1) < position - 1) {
    const { model, usage } = steps[position - 1];
    await chargeModel(gate, caller, name ?? model.modelId, { input: usage.inputTokens, output: usage.outputTokens });
    lastMetered.set(steps, position - 1);
  }
  if (model === undefined) return undefined;
  const priced = name ?? (typeof model === "string" ? model : (model as Model).modelId);
  await clearModel(gate, caller, priced);
  return typeof model === "string" ? model : metered(model as Model, (tokens) => {
    lastMetered.set(steps, position);
    return chargeModel(gate, caller, priced, tokens);
  });
}
