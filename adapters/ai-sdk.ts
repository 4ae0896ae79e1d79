/**
 * Tollgate for the Vercel AI SDK, and for Cloudflare's agents, which use its tools.
 *
 * @module
 */
import { type BaseGate, callerOf, type Outcome, release, type ToolCall } from "../core/mod.ts";
import { meterStep, type PastStep } from "./ai-sdk-model.ts";
import {
  type AgentOptions,
  assumeRead,
  barredProviderTools,
  callerFor,
  enforce,
  isDelegated,
  type Message,
  newestWords,
  runAsTool,
  using,
} from "./caller.ts";

export type { AgentOptions, Message };

/** Who is running the tools. */
export type GovernOptions = AgentOptions;

/** What Tollgate reads of the argument to `prepareStep`. */
export interface Step<LanguageModel = unknown> {
  /** The model that is about to be called. */
  model?: LanguageModel;
  /** The steps so far. */
  steps?: readonly PastStep[];
  /** From 0. */
  stepNumber: number;
  /** The conversation so far. */
  messages: readonly Message[];
  /** What the user has added during the run. */
  experimental_steeringMessages?: readonly Message[];
}

/** Settings to spread into `generateText`, `streamText` or `new ToolLoopAgent`. */
export interface Governed<Tools> {
  /** Governed copies of the tools. */
  tools: Tools;
  /**
   * Notes the user's words, and rejects with a `GateRefusal` when the agent is frozen or a budget is spent. The model
   * that it gives is the step's own, with its usage reported.
   */
  prepareStep: <LanguageModel>(step: Step<LanguageModel>) => Promise<{ model?: LanguageModel }>;
}

interface Tool {
  type?: string;
  execute?(input: unknown, options: unknown): unknown;
  experimental_toolCaller?: { bind?(tools: unknown): Tool };
}

/**
 * Puts a gate before and after each tool that has an `execute`, and before each model step.
 *
 * ```ts ignore
 * await generateText({ model, prompt, ...govern(gate, tools, { agent: "support", session: chatId }) });
 * ```
 *
 * @param gate A `Gate`, or a `RemoteGate`.
 * @param tools The tool set. It is not changed.
 * @param options Who is calling.
 */
export function govern<Tools extends Record<string, object>>(
  gate: BaseGate,
  tools: Tools,
  options: GovernOptions = {},
): Governed<Tools> {
  const callTo = (tool: string): ToolCall => using(tool, callerFor(options, undefined), options);
  const governed = Object.fromEntries(
    Object.entries(tools).map(([name, tool]) => [name, governTool(gate, name, tool, callTo)]),
  );
  return {
    tools: governed as Tools,
    async prepareStep<LanguageModel>(step: Step<LanguageModel>) {
      const { stepNumber, messages, experimental_steeringMessages = [] } = step;
      const caller = callerFor(options, undefined);
      const fresh = stepNumber === 0 ? messages : experimental_steeringMessages;
      enforce(await gate.turn({ ...caller, input: isDelegated(options) ? undefined : newestWords(fresh) }));
      const model = await meterStep(gate, caller, step, options.model);
      if (stepNumber === 0) await assumeRead(gate, caller, toolsThatAnswered(messages), options);
      const provided = providerTools(tools);
      const barred = await barredProviderTools(gate, caller, provided, options);
      // The SDK offers the tools that it can list. To give it `activeTools` would undo the application's own.
      for (const name of provided) Object.defineProperty(governed, name, { enumerable: !barred.has(name) });
      return { model: model as LanguageModel };
    },
  };
}

function toolsThatAnswered(messages: readonly Message[]): unknown[] {
  return messages.flatMap(({ content }) => Array.isArray(content) ? content : [])
    .flatMap((part) => part?.type === "tool-result" ? [part.toolName] : []);
}

function providerTools(tools: Record<string, Tool>): string[] {
  return Object.keys(tools).filter((name) => tools[name].type === "provider" && !tools[name].execute);
}

function governTool(gate: BaseGate, name: string, tool: Tool, callTo: (tool: string) => ToolCall): Tool {
  // The SDK keeps some of a tool's settings in properties that a spread would drop.
  const properties: PropertyDescriptorMap = Object.getOwnPropertyDescriptors(tool);
  const { execute, experimental_toolCaller: toolCaller } = tool;
  if (execute) {
    // The SDK looks at what `execute` returns at once, before the gate has said whether the tool may be called.
    const governed = Object.prototype.toString.call(execute) === "[object AsyncGeneratorFunction]" ? stream : run;
    const value = (args: unknown, options: unknown) => {
      return governed(gate, { ...callTo(name), args }, (input) => execute.call(tool, input, options));
    };
    properties.execute = { value, enumerable: true, writable: true, configurable: true };
  }
  if (toolCaller?.bind) {
    // The SDK runs the tool that `bind` makes in place of this one.
    const bind = (tools: unknown) => governTool(gate, name, toolCaller.bind!(tools), callTo);
    properties.experimental_toolCaller = { value: { ...toolCaller, bind } };
  }
  return Object.create(Object.getPrototypeOf(tool), properties);
}

function run(gate: BaseGate, call: ToolCall, execute: (args: unknown) => unknown): Promise<unknown> {
  return gate.run(call, (args) => runAsTool(call, () => finalOutput(execute(args))));
}

function finalOutput(output: unknown): unknown {
  const isStream = typeof (output as AsyncIterable<unknown> | undefined)?.[Symbol.asyncIterator] === "function";
  return isStream ? lastPart(output as AsyncIterable<unknown>) : output;
}

async function lastPart(parts: AsyncIterable<unknown>): Promise<unknown> {
  let last;
  for await (last of parts);
  return last;
}

/** Each part is scanned before the application sees it, and a withheld one is left out. The model gets the last. */
async function* stream(gate: BaseGate, call: ToolCall, execute: (args: unknown) => unknown): AsyncGenerator<unknown> {
  const decision = enforce(await gate.check(call));
  const source = { tool: call.tool, ...callerOf(call) };
  let parts: AsyncGenerator<unknown> | undefined;
  let outcome: Outcome = { result: undefined };
  let isLastShown = true;
  let completion;
  try {
    parts = execute(call.args) as AsyncGenerator<unknown>;
    for (let part; !(part = await runAsTool(call, () => parts!.next())).done;) {
      outcome = { result: part.value };
      const screened = await gate.screen(source, outcome);
      isLastShown = screened.allowed;
      if (isLastShown) yield screened.result;
    }
  } catch (error) {
    outcome = { error };
  } finally {
    // This also runs when the reader stops early.
    await parts?.return(undefined).catch((error) => outcome = { error });
    completion = await gate.complete(decision, outcome);
  }
  const result = release(completion);
  if (!isLastShown) yield result;
}
