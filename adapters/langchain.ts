/**
 * Tollgate as middleware for LangChain's `createAgent`.
 *
 * @module
 */
import { type BaseGate, type Caller, GateRefusal } from "../core/mod.ts";
import {
  type AgentOptions,
  assumeRead,
  barredProviderTools,
  callerFor,
  enforce,
  isDelegated,
  type Message,
  newestWords,
  using,
} from "./caller.ts";
import { AdmittedCall, type Instance, isControlFlow } from "./langchain-call.ts";
import { modelName, usageIn } from "./langchain-model.ts";
import { chargeModel, clearModel } from "./meter.ts";

export type { AgentOptions, Message };

/** What Tollgate reads of LangChain's runtime. */
export interface Runtime {
  /** The run's configuration. */
  configurable?: { thread_id?: string; [key: string]: unknown };
  /** Aborts the run. */
  signal?: AbortSignal;
}

/** Who is running the tools. A function is given the run's `configurable`, whose `thread_id` is the default session. */
export type GovernOptions = AgentOptions<Record<string, unknown>>;

/** What Tollgate reads of a request to run a tool. */
export interface ToolRequest {
  /** The model's call. */
  toolCall: { id?: string; name: string; args: unknown };
  /** Absent when no tool has that name. */
  tool: unknown;
  /** The run that the call is in. */
  runtime: Runtime;
}

/** An entry for `createAgent`'s `middleware`. */
export interface Middleware {
  /** `Tollgate`. */
  name: string;
  /** Notes the user's words, and rejects when the agent is frozen. */
  beforeAgent(state: { messages: readonly Message[] }, runtime: Runtime): Promise<undefined>;
  /** Rejects when the agent is frozen or a budget is spent, and reports usage. */
  wrapModelCall<Request extends { runtime: Runtime; model?: unknown; tools?: readonly object[] }, Reply>(
    request: Request,
    handler: (request: Request) => Reply | Promise<Reply>,
  ): Promise<Reply>;
  /** Checks a call, and scans its output. */
  wrapToolCall<Request extends ToolRequest, Reply>(
    request: Request,
    handler: (request: Request) => Reply | Promise<Reply>,
  ): Promise<Reply>;
}

/**
 * Middleware that puts a gate before and after each tool, and before each model call. List it after any that changes
 * calls.
 *
 * ```ts ignore
 * const agent = createAgent({ model, tools, middleware: [govern(gate, { agent: "support" })] });
 * ```
 *
 * @param gate A `Gate`, or a `RemoteGate`.
 * @param options Who is calling. The session defaults to the run's `thread_id`.
 */
export function govern(gate: BaseGate, options: GovernOptions = {}): Middleware {
  function callerOf({ configurable = {} }: Runtime): Caller {
    const caller = callerFor(options, configurable);
    return { ...caller, session: caller.session ?? configurable.thread_id?.toString() };
  }
  return {
    name: "Tollgate",
    // Later, other middleware may add human messages that a model wrote, such as a summary.
    async beforeAgent({ messages }, runtime) {
      const caller = callerOf(runtime);
      const input = isDelegated(options) ? undefined : newestWords(messages);
      enforce(await gate.turn({ ...caller, input }));
      const answers = messages.filter(({ type }) => type === "tool") as { name?: string }[];
      await assumeRead(gate, caller, answers.map(({ name }) => name), options);
    },
    // Unlike `beforeModel`, this takes no step from the run's recursion limit.
    async wrapModelCall(request, handler) {
      const caller = callerOf(request.runtime);
      enforce(await gate.turn(caller));
      const model = options.model ?? modelName(request.model);
      if (model !== undefined) await clearModel(gate, caller, model);
      const provided = request.tools?.filter(isProviderTool).map(nameOf) ?? [];
      const barred = await barredProviderTools(gate, caller, provided, options);
      const tools = request.tools?.filter((tool) => !isProviderTool(tool) || !barred.has(nameOf(tool)));
      const reply = await handler(barred.size === 0 ? request : { ...request, tools });
      const usage = usageIn(reply);
      const answerer = model ?? usage.model ?? "unknown";
      await chargeModel(gate, caller, answerer, usage);
      // Only the reply named this model, so its price could not be checked before the call.
      if (model === undefined) await clearModel(gate, caller, answerer);
      return reply;
    },
    async wrapToolCall(request, handler) {
      const { name, args } = request.toolCall;
      const call = { ...using(name, callerOf(request.runtime), options), args };
      try {
        const admitted = new AdmittedCall(gate, call, enforce(await gate.check(call)));
        return await admitted.handle(request, handler);
      } catch (error) {
        if (isControlFlow(error) || request.runtime.signal?.aborted) throw error;
        // With any `wrapToolCall` in place, LangChain would end the run instead of telling the model.
        const content = error instanceof GateRefusal ? error.message : `${error}\n Please fix your mistakes.`;
        return errorMessage(request, handler, content);
      }
    },
  };
}

/** LangChain passes on to the provider any tool that it cannot invoke. */
const isProviderTool = ({ invoke }: { invoke?: unknown }): boolean => invoke === undefined;

/** The name of a provider-run tool. Google's have neither a name nor a type, only a key. */
const nameOf = (tool: { name?: unknown; type?: unknown }): unknown => tool.name ?? tool.type ?? Object.keys(tool)[0];

/**
 * Without importing LangChain, the way to a real `ToolMessage` is to have it answer a call to a tool that is not there.
 */
async function errorMessage<Request extends ToolRequest, Reply>(
  request: Request,
  handler: (request: Request) => Reply | Promise<Reply>,
  content: string,
): Promise<Reply> {
  const { id, name } = request.toolCall;
  const sample = await handler({ ...request, tool: undefined, toolCall: { id, name: "tollgate:error", args: {} } });
  return new (sample as Instance).constructor({ content, name, tool_call_id: id, status: "error" }) as Reply;
}
