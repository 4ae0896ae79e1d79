// One tool call inside LangChain, from the gate's leave to its scanned output.
import {
  type BaseGate,
  GateRefusal,
  type GovernanceDecision,
  type Outcome,
  release,
  type ToolCall,
} from "../core/mod.ts";
import { enforce, runAsTool } from "./caller.ts";

interface Tool {
  _call(...parameters: unknown[]): unknown;
  responseFormat?: string;
}

const PAUSED: Outcome = { error: "The tool was interrupted" };

/**
 * One allowed call. Its output is scanned inside the tool, because LangChain hands a tool's output to callbacks, traces
 * and `streamEvents` before middleware sees it.
 */
export class AdmittedCall {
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

  async handle<Request extends { tool: unknown }, Reply>(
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
    if (!isControlFlow(error)) release(await this.#gate.complete(decision, { error }));
    else {
      // A handoff has done its work. A tool that is paused has not, and so must satisfy no prerequisite.
      const isPaused = "interrupts" in (error as object);
      const { allowed, decision: review } = await this.#gate.complete(decision, isPaused ? PAUSED : { result: null });
      if (!allowed) throw new GateRefusal(review!);
    }
    throw error;
  }
}

export type Instance = Record<string, unknown> & { constructor: new (fields: object) => unknown };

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

/** LangGraph pauses a run, as for `interrupt()`, by throwing. */
export function isControlFlow(error: unknown): boolean {
  return (error as { is_bubble_up?: boolean } | undefined)?.is_bubble_up === true;
}

function isGenerator(output: unknown): output is AsyncGenerator<unknown> {
  return typeof (output as AsyncGenerator | undefined)?.next === "function";
}
