/**
 * Tollgate for the OpenAI Agents SDK.
 *
 * @module
 */
import {
  type BaseGate,
  type Caller,
  type GovernanceDecision,
  type Outcome,
  type ToolCall,
  undecided,
} from "../core/mod.ts";
import { type AgentOptions, assumeRead, enforce, isDelegated, newestWords, runAsTool, sessionOf } from "./caller.ts";
import type { Agent, CallEvent, FunctionCall, RunContext, Tool, Verdict } from "./openai-shapes.ts";

export type { AgentOptions };

/** What `govern` needs of an `Agent`. */
export interface GovernableAgent<Context> {
  /** The agent's name. */
  name: string;
  /** Tollgate adds one of its own. */
  inputGuardrails: unknown[];
  /** Carries the type of the run's context. */
  getSystemPrompt(run: { context: Context }): unknown;
}

/** Who is running the tools. An agent's name defaults to its `name`. */
export interface GovernOptions<Context> extends AgentOptions {
  /** The conversation, or how to find it in a run's `context`. Under `asTool`, it defaults to the parent's. */
  session?: string | ((context: Context) => string | undefined);
}

/** Puts a gate before and after the tools, and before each model call, of an agent and of those it hands off to. */
export function govern<Subject extends GovernableAgent<Context>, Context = ContextOf<Subject>>(
  gate: BaseGate,
  agent: Subject,
  options: GovernOptions<Context> = {},
): Subject {
  new Governor(gate, options as GovernOptions<unknown>).adopt(agent as unknown as Agent);
  return agent;
}

/** The type of an agent's run context. */
export type ContextOf<Subject> = Subject extends GovernableAgent<infer Context> ? Context : never;

/** The SDK's stand-in for the error of a tool that has no `errorFunction`. */
const DEFAULT_ERROR = "An error occurred while running the tool";
const EDITS = ["createFile", "updateFile", "deleteFile"] as const;
const ALLOW: Verdict = { behavior: { type: "allow" } };
const replaceWith = (message: unknown): Verdict => ({ behavior: { type: "rejectContent", message } });

/** By a run's `usage`, which is the one object that it shares with every run that `asTool` nests in it. */
const runSessions = new WeakMap<object, string>();
const attached = new WeakSet<Agent>();
const governorOf = (agent: Agent) => agent.inputGuardrails.find((guardrail) => guardrail instanceof Governor);

const nameOf = ({ name, namespace }: FunctionCall) => namespace && namespace !== name ? `${namespace}.${name}` : name;

function toolsThatAnswered(history: (FunctionCall & { type?: string })[]): unknown[] {
  return history.filter(({ type = "" }) => /^hosted_tool_call$|_call_(?:result|output)$/.test(type))
    .map((item) => nameOf(item) ?? item.type!.replace(/_call_\w+$/, ""));
}

// The SDK ties approvals and MCP servers to the identity of a tool and of its `invoke`, so neither can stay wrapped.
// Agents may share a tool, so its guardrails look up the gate of whichever is calling.
const BEFORE_TOOL = {
  type: "tool_input",
  name: "Tollgate",
  run: (event: CallEvent) => governorOf(event.agent)?.beforeTool(event) ?? ALLOW,
};
const AFTER_TOOL = {
  type: "tool_output",
  name: "Tollgate",
  run: (event: CallEvent) => governorOf(event.agent)?.afterTool(event) ?? ALLOW,
};

/** Has the call that the SDK has just announced run as `caller`'s tool. It returns a function that undoes this. */
function encloseNextCall(tool: Tool, caller: Caller): () => void {
  const invoke = tool.invoke!;
  const undo = () => {
    if (tool.invoke === enclosed) tool.invoke = invoke;
  };
  const enclosed = tool.invoke = (...parameters: unknown[]): unknown => {
    undo();
    return runAsTool(caller, () => invoke.apply(tool, parameters));
  };
  return undo;
}

/** One agent's gate and options. It is an input guardrail too. */
class Governor {
  readonly name = "Tollgate";
  readonly runInParallel = false;
  #gate: BaseGate;
  /** Those given for this agent. They outweigh the inherited, whichever came first. */
  #own: GovernOptions<unknown>;
  /** Those of an agent that hands off to this one, or that it is a clone of. */
  #inherited: GovernOptions<unknown>;
  #open = new WeakMap<FunctionCall, GovernanceDecision>();

  constructor(gate: BaseGate, own: GovernOptions<unknown>, inherited: GovernOptions<unknown> = {}) {
    this.#gate = gate;
    this.#own = { ...own };
    this.#inherited = inherited;
  }

  get #options(): GovernOptions<unknown> {
    const [own, inherited] = [this.#own, this.#inherited];
    return {
      agent: own.agent ?? inherited.agent,
      session: own.session ?? inherited.session,
      delegated: own.delegated ?? inherited.delegated,
    };
  }

  adopt(agent: Agent): void {
    const earlier = governorOf(agent);
    if (earlier) earlier.#reconcile(this, agent);
    else agent.inputGuardrails = [...agent.inputGuardrails, this];
    (earlier ?? this).#attach(agent);
  }

  #reconcile(later: Governor, { name }: Agent): void {
    const refuse = (what: string): never => {
      throw new TypeError(
        `Cannot govern agent ${JSON.stringify(name)} again with another \`${what}\`: govern it once, and make ` +
          "`session` a function of the run's context",
      );
    };
    if (this.#gate !== later.#gate) refuse("gate");
    const merge = <Key extends keyof GovernOptions<unknown>>(key: Key): void => {
      const mine = later.#own[key] === undefined ? this.#inherited : this.#own;
      const value = later.#options[key];
      if (value === undefined || (mine === this.#inherited && this.#own[key] !== undefined)) return;
      if ((mine[key] ??= value) !== value) refuse(key);
    };
    (["agent", "session", "delegated"] as const).forEach(merge);
  }

  readonly execute = async ({ agent, input, context }: { agent: Agent; input: unknown; context: RunContext }) => {
    this.#attach(agent);
    const caller = this.#caller(agent, context);
    const words = Array.isArray(input) ? newestWords(input) : input;
    const decision = await this.#gate.turn({ ...caller, input: isDelegated(this.#options) ? undefined : words });
    if (decision.allowed && Array.isArray(input)) await assumeRead(this.#gate, caller, toolsThatAnswered(input));
    return { tripwireTriggered: !decision.allowed, outputInfo: decision };
  };

  async beforeTool({ agent, context, toolCall }: CallEvent): Promise<Verdict> {
    const call = this.#call(agent, context, toolCall);
    try {
      // The SDK parses the text in the same way, so the gate sees what the tool will.
      call.args = JSON.parse(toolCall.arguments);
    } catch {
      return replaceWith(undecided(call, "The arguments are not JSON that fits the tool's parameters").message);
    }
    const decision = await this.#gate.check(call);
    if (!decision.allowed) return replaceWith(decision.message);
    this.#open.set(toolCall, decision);
    return ALLOW;
  }

  async afterTool({ agent, context, toolCall, output }: CallEvent): Promise<Verdict> {
    const hasFailed = typeof output === "string" && output.startsWith(DEFAULT_ERROR);
    const outcome = hasFailed ? { error: output } : { result: output };
    const completion = await (this.#close(toolCall, outcome) ??
      this.#gate.screen(this.#call(agent, context, toolCall), outcome));
    if (!completion.decision) return ALLOW;
    // The SDK types the replacement as a string, but takes it as the tool's output whatever it is.
    return replaceWith("error" in completion ? completion.error : completion.result);
  }

  #close(toolCall: FunctionCall, outcome: Outcome) {
    const decision = this.#open.get(toolCall);
    this.#open.delete(toolCall);
    return decision && this.#gate.complete(decision, outcome);
  }

  #caller(agent: Agent, { context, usage }: RunContext): Caller {
    const { session, agent: name = agent.name } = this.#options;
    const named = typeof session === "function" ? session(context) : session;
    if (named !== undefined && !runSessions.has(usage)) runSessions.set(usage, named);
    return { agent: name, session: sessionOf(named ?? runSessions.get(usage)) };
  }

  #call(caller: Agent, run: RunContext, toolCall: FunctionCall): ToolCall {
    const { agent, session } = this.#caller(caller, run);
    return { tool: nameOf(toolCall), args: undefined, agent, session };
  }

  #attach(agent: Agent): void {
    if (attached.has(agent)) return;
    attached.add(agent);
    const { clone, getAllTools, getSystemPrompt } = agent;
    // A clone may be given other guardrails, and a run that resumes calls none.
    agent.clone = (config) => {
      const copy = clone.call(agent, config);
      copy.inputGuardrails = copy.inputGuardrails.filter((guardrail) => guardrail !== this);
      new Governor(this.#gate, {}, this.#options).adopt(copy);
      return copy;
    };
    // Input guardrails run once, and not after a handoff. The SDK asks for these two before every model call.
    agent.getSystemPrompt = async (run) => {
      enforce(await this.#gate.turn(this.#caller(agent, run)));
      this.#adoptHandoffs(agent);
      return getSystemPrompt.call(agent, run);
    };
    agent.getAllTools = async (run, ...rest) => {
      const tools = await getAllTools.call(agent, run, ...rest);
      const hosted = tools.filter(({ type }) => type === "hosted_tool" || type === "computer");
      if (hosted.length > 0) await assumeRead(this.#gate, this.#caller(agent, run), hosted.map(({ name }) => name));
      return tools.map((tool) => this.#guard(tool, () => this.#caller(agent, run)));
    };

    const undoings = new WeakMap<FunctionCall, () => void>();
    agent.on("agent_tool_start", (run, tool, { toolCall }) => {
      // Not every other kind of tool, nor a call whose arguments the SDK hides, is announced as the same object twice.
      if (this.#open.has(toolCall)) undoings.set(toolCall, encloseNextCall(tool, this.#caller(agent, run)));
    });
    agent.on("agent_tool_end", (_run, _tool, text, { toolCall }) => {
      undoings.get(toolCall)?.();
      // The call is still open if the tool threw out of the run, or an earlier guardrail rejected its output.
      this.#close(toolCall, { error: text });
    });
    this.#adoptHandoffs(agent);
  }

  #adoptHandoffs({ handoffs }: Agent): void {
    const { session, delegated } = this.#options;
    for (const handoff of handoffs) {
      new Governor(this.#gate, {}, { session, delegated }).adopt(
        "agent" in handoff ? handoff.agent : handoff,
      );
    }
  }

  #guard(tool: Tool, caller: () => Caller): Tool {
    if (tool.type === "function") {
      if (tool.inputGuardrails?.includes(BEFORE_TOOL) && tool.outputGuardrails?.includes(AFTER_TOOL)) return tool;
      // Coming last, they neither charge a call that another guardrail stops nor keep another from running.
      tool.inputGuardrails = [...(tool.inputGuardrails ?? []).filter((each) => each !== BEFORE_TOOL), BEFORE_TOOL];
      tool.outputGuardrails = [...(tool.outputGuardrails ?? []).filter((each) => each !== AFTER_TOOL), AFTER_TOOL];
      return tool;
    }
    const wrap = <Name extends string>(owner: Record<Name, (...args: unknown[]) => unknown>, method: Name) => {
      return (args: unknown, ...rest: unknown[]) => {
        const call = { tool: tool.name, args, ...caller() };
        return this.#gate.run(call, (checked) => runAsTool(call, () => owner[method](checked, ...rest)));
      };
    };
    if (tool.shell) return { ...tool, shell: { run: wrap(tool.shell, "run") } };
    if (!tool.editor) return tool;
    const [createFile, updateFile, deleteFile] = EDITS.map((method) => wrap(tool.editor!, method));
    return { ...tool, editor: { createFile, updateFile, deleteFile } };
  }
}
