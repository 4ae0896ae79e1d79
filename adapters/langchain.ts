/**
 * Tollgate as middleware for LangChain's `createAgent`.
 *
 * @module
 */
import {
  type BaseGate,
  type Caller,
  GateRefusal,
  type GovernanceDecision,
  type Outcome,
  release,
  type ToolCall,
} from "../core/mod.ts";
import {
  type AgentOptions,
  assumeRead,
  enforce,
  isDelegated,
  type Message,
  newestWords,
  runAsTool,
  sessionOf,
} from "./caller.ts";

export type { AgentOptions, Message };

/** What Tollgate reads of LangChain's runtime. */
export interface Runtime {
  /** The run's configuration. */
  configurable?: { thread_id?: string; [key: string]: unknown };
  /** Aborts the run. */
  signal?: AbortSignal;
}

/** Who is running the tools. */
export interface GovernOptions extends AgentOptions {
  /** The conversation. It defaults to the run's `thread_id`, and a sub-agent's to its parent's. */
  session?: string | ((configurable: Record<string, unknown>) => string | undefined);
}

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
  /** Rejects when the agent is frozen. */
  wrapModelCall<Request extends { runtime: Runtime; tools?: readonly object[] }, Reply>(
    request: Request,
    handler: (request: Request) => Reply | Promise<Reply>,
  ): Promise<Reply>;
  /** Checks a call, and scans its output. */
  wrapToolCall<Request extends ToolRequest, Reply>(
    request: Request,
    handler: (request: Request) => Reply | Promise<Reply>,
  ): Promise<Reply>;
}

/** Middleware that puts a gate before and after each tool, and before each model call. List it after any that changes calls. */
export function govern(gate: BaseGate, options: GovernOptions = {}): Middleware {
  function callerOf({ configurable = {} }: Runtime): Caller {
    const named = typeof options.session === "function" ? options.session(configurable) : options.session;
    return { agent: options.agent, session: sessionOf(named) ?? configurable.thread_id?.toString() };
  }
  return {
    name: "Tollgate",
    // Later, other middleware may add human messages that a model wrote, such as a summary.
    async beforeAgent({ messages }, runtime) {
      const caller = callerOf(runtime);
      const input = isDelegated(options) ? undefined : newestWords(messages);
      enforce(await gate.turn({ ...caller, input }));
      const answers = messages.filter(({ type }) => type === "tool") as { name?: string }[];
      await assumeRead(gate, caller, answers.map(({ name }) => name));
    },
    // Unlike `beforeModel`, this takes no step from the run's recursion limit.
    async wrapModelCall(request, handler) {
      const caller = callerOf(request.runtime);
      enforce(await gate.turn(caller));
      await assumeRead(gate, caller, providerTools(request.tools));
      return handler(request);
    },
    async wrapToolCall(request, handler) {
      const { agent, session } = callerOf(request.runtime);
      const call = { tool: request.toolCall.name, args: request.toolCall.args, agent, session };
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
function providerTools(tools: readonly { invoke?: unknown; name?: unknown; type?: unknown }[] = []): unknown[] {
  return tools.filter(({ invoke }) => invoke === undefined).map(({ name, type }) => name ?? type);
}

interface Tool {
  _call(...parameters: unknown[]): unknown;
  responseFormat?: string;
}

/**
 * One allowed call. Its output is scanned inside the tool, because LangChain hands a tool's output to callbacks, traces
 * and `streamEvents` before middleware sees it.
 */
class AdmittedCall {
  #gate: BaseGate;
  #call: ToolCall;
  /** Absent once an execution has taken it. */
  #decision: GovernanceDecision | undefined;
  /** Set once output is withheld. Middleware that retries takes that for a failure, but the tool has done its work. */
  #withheld: GateRefusal | undefined;

  constructor(gate: BaseGate, call: ToolCall, decision: GovernanceDecision) {
    this.#gate = gate;
    this.#call = call;
    this.#decision = decision;
  }

  async handle<Request extends ToolRequest, Reply>(
    request: Request,
    handler: (request: Request) => Reply | Promise<Reply>,
  ): Promise<Reply> {
    let reply;
    try {
      reply = await runAsTool(this.#call, () => handler({ ...request, tool: this.#scanning(request.tool as Tool) }));
    } catch (error) {
      if (this.#decision) await this.#fail(this.#decision, error);
      throw this.#withheld ?? error;
    }
    if (this.#withheld) throw this.#withheld;
    // Later middleware may have answered, or chosen another tool.
    return this.#decision ? await this.#finish(this.#decision, reply) as Reply : reply;
  }

  #scanning(tool: Tool | undefined): Tool | undefined {
    if (typeof tool?._call !== "function") return tool;
    const scanning: Tool = Object.create(tool);
    scanning._call = (...parameters) => this.#execute(tool, parameters);
    return scanning;
  }

  async #execute(tool: Tool, parameters: unknown[]): Promise<unknown> {
    if (this.#withheld) throw this.#withheld;
    // Each retry by later middleware is a call of its own.
    const decision = this.#decision ?? enforce(await this.#gate.check(this.#call));
    this.#decision = undefined;
    let output;
    try {
      output = await tool._call(...parameters);
    } catch (error) {
      return this.#fail(decision, error);
    }
    return isGenerator(output) ? this.#stream(decision, output, tool) : this.#finish(decision, output, tool);
  }

  /** A generator yields events for the application, and returns its result. */
  async *#stream(decision: GovernanceDecision, events: AsyncGenerator<unknown>, tool: Tool): AsyncGenerator<unknown> {
    const { args: _, ...source } = this.#call;
    let next;
    try {
      while (!(next = await events.next()).done) {
        const screened = await this.#gate.screen(source, { result: next.value });
        if (screened.allowed) yield screened.result;
      }
    } catch (error) {
      return this.#fail(decision, error);
    }
    return this.#finish(decision, next.value, tool);
  }

  async #finish(decision: GovernanceDecision, output: unknown, tool?: Tool): Promise<unknown> {
    const { outcome, replace } = takeApart(output, tool);
    const completion = await this.#gate.complete(decision, outcome);
    if (!completion.allowed) throw this.#withheld = new GateRefusal(completion.decision!);
    const sanitised = "error" in outcome ? completion.error : release(completion);
    return completion.decision ? replace(sanitised) : output;
  }

  async #fail(decision: GovernanceDecision, error: unknown): Promise<never> {
    release(await this.#gate.complete(decision, isControlFlow(error) ? { result: null } : { error }));
    throw error;
  }
}

type Instance = Record<string, unknown> & { constructor: new (fields: object) => unknown };

/** The part of a tool's output that can reach the model, and how to put another in its place. */
function takeApart(output: unknown, tool?: Tool): { outcome: Outcome; replace(sanitised: unknown): unknown } {
  if (tool?.responseFormat === "content_and_artifact" && Array.isArray(output)) {
    const { outcome, replace } = takeApart(output[0]);
    return { outcome, replace: (content) => [replace(content), output[1]] };
  }
  const instance = output as Instance | undefined;
  // The method tells a message or a command from fetched JSON that claims to be one.
  if (instance?.lc_direct_tool_output !== true || typeof instance.toJSON !== "function") {
    return { outcome: { result: output }, replace: (result) => result };
  }
  if (instance.lg_name === "Command") {
    const { update, goto, graph, resume } = instance;
    const replace = (update: unknown) => new instance.constructor({ update, goto, graph, resume });
    return { outcome: { result: update }, replace };
  }
  const { content, id, name, tool_call_id, status, artifact, metadata } = instance;
  return {
    outcome: status === "error" ? { error: content } : { result: content },
    replace: (content) => new instance.constructor({ content, id, name, tool_call_id, status, artifact, metadata }),
  };
}

/** Without importing LangChain, the way to a real `ToolMessage` is to have it answer a call to a tool that is not there. */
async function errorMessage<Request extends ToolRequest, Reply>(
  request: Request,
  handler: (request: Request) => Reply | Promise<Reply>,
  content: string,
): Promise<Reply> {
  const { id, name } = request.toolCall;
  const sample = await handler({ ...request, tool: undefined, toolCall: { id, name: "tollgate:error", args: {} } });
  return new (sample as Instance).constructor({ content, name, tool_call_id: id, status: "error" }) as Reply;
}

/** LangGraph pauses a run, as for `interrupt()`, by throwing. */
function isControlFlow(error: unknown): boolean {
  return (error as { is_bubble_up?: boolean } | undefined)?.is_bubble_up === true;
}

function isGenerator(output: unknown): output is AsyncGenerator<unknown> {
  return typeof (output as AsyncGenerator | undefined)?.next === "function";
}
