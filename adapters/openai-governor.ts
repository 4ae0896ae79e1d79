// Hooks one agent of the OpenAI Agents SDK up to a gate.
import {
  type BaseGate,
  type Caller,
  type GovernanceDecision,
  isName,
  type Outcome,
  type ToolCall,
  undecided,
} from "../core/mod.ts";
import {
  type AgentOptions,
  assumeRead,
  barredProviderTools,
  callerFor,
  enclosingCall,
  enforce,
  isDelegated,
  newestWords,
  runAsTool,
  using,
} from "./caller.ts";
import { chargeModel, clearModel } from "./meter.ts";
import { hasFailed, watchForErrors } from "./openai-failures.ts";
import type { Agent, CallEvent, FunctionCall, RunContext, Tool, Verdict } from "./openai-shapes.ts";
import { AFTER_LAST_REPLY, charged, meterNextReply, modelName } from "./openai-usage.ts";

type Options = AgentOptions<unknown>;

const OPTIONS = ["agent", "session", "user", "context", "server", "model", "delegated"] as const;
const EDITS = ["createFile", "updateFile", "deleteFile"] as const;
const ALLOW: Verdict = { behavior: { type: "allow" } };
const replaceWith = (message: unknown): Verdict => ({ behavior: { type: "rejectContent", message } });

/** By a run's `usage`, which is the one object that it shares with every run that `asTool` nests in it. */
const runCallers = new WeakMap<object, Caller>();
const attached = new WeakSet<Agent>();
const governorOf = (agent: Agent) => agent.inputGuardrails.find((guardrail) => guardrail instanceof Governor);

const nameOf = ({ name, namespace }: FunctionCall) => namespace && namespace !== name ? `${namespace}.${name}` : name;

/** A shell with no `shell` of its own runs in the provider's container. */
const isHosted = ({ type, shell }: Tool) =>
  type === "hosted_tool" || type === "computer" || (type === "shell" && !shell);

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
export class Governor {
  readonly name = "Tollgate";
  readonly runInParallel = false;
  #gate: BaseGate;
  /** Those given for this agent. They outweigh the inherited, whichever came first. */
  #own: Options;
  /** Those of an agent that hands off to this one, or that it is a clone of. */
  #inherited: Options;
  #open = new WeakMap<FunctionCall, GovernanceDecision>();

  constructor(gate: BaseGate, own: Options, inherited: Options = {}) {
    this.#gate = gate;
    this.#own = { ...own };
    this.#inherited = inherited;
  }

  get #options(): Options {
    return Object.fromEntries(OPTIONS.map((key) => [key, this.#own[key] ?? this.#inherited[key]]));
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
          "`session` a function of the run's context, and `user` and `context` too",
      );
    };
    if (this.#gate !== later.#gate) refuse("gate");
    const merge = <Key extends keyof Options>(key: Key): void => {
      const mine = later.#own[key] === undefined ? this.#inherited : this.#own;
      const value = later.#options[key];
      if (value === undefined || (mine === this.#inherited && this.#own[key] !== undefined)) return;
      if ((mine[key] ??= value) !== value) refuse(key);
    };
    OPTIONS.forEach(merge);
  }

  readonly execute = async ({ agent, input, context }: { agent: Agent; input: unknown; context: RunContext }) => {
    this.#attach(agent);
    const caller = this.#caller(agent, context);
    const words = Array.isArray(input) ? newestWords(input) : input;
    const decision = await this.#gate.turn({ ...caller, input: isDelegated(this.#options) ? undefined : words });
    if (decision.allowed && Array.isArray(input)) {
      await assumeRead(this.#gate, caller, toolsThatAnswered(input), this.#options);
    }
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
    await charged(context);
    // With `preApprovalInputGuardrails` the SDK asks twice about one call, perhaps in two processes.
    const decision = await this.#gate.check({ ...call, id: isName(toolCall.callId) ? toolCall.callId : undefined });
    if (!decision.allowed) return replaceWith(decision.message);
    this.#open.set(toolCall, decision);
    return ALLOW;
  }

  async afterTool({ agent, context, toolCall, output }: CallEvent): Promise<Verdict> {
    const outcome = hasFailed(output) ? { error: output } : { result: output };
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
    const options = this.#options;
    const first = runCallers.get(usage);
    const caller = callerFor(options, context, enclosingCall() ?? first);
    if (first === undefined) runCallers.set(usage, caller);
    return { ...caller, agent: options.agent ?? agent.name };
  }

  #call(agent: Agent, run: RunContext, toolCall: FunctionCall): ToolCall {
    return using(nameOf(toolCall), this.#caller(agent, run), this.#options);
  }

  async #beforeModel(agent: Agent, run: RunContext): Promise<void> {
    const caller = this.#caller(agent, run);
    const model = this.#options.model ?? modelName(agent);
    await charged(run);
    enforce(await this.#gate.turn(caller));
    await clearModel(this.#gate, caller, model);
    meterNextReply(run, (tokens) => chargeModel(this.#gate, caller, model, tokens));
  }

  #attach(agent: Agent): void {
    if (attached.has(agent)) return;
    attached.add(agent);
    const { clone, getAllTools, getSystemPrompt } = agent;
    // Where a tool's output may end the run, any output guardrail would change which runs the SDK can resume.
    if (agent.toolUseBehavior === "run_llm_again") {
      agent.outputGuardrails = [...agent.outputGuardrails, AFTER_LAST_REPLY];
    }
    // A clone may be given other guardrails, and a run that resumes calls none.
    agent.clone = (config) => {
      const copy = clone.call(agent, config);
      copy.inputGuardrails = copy.inputGuardrails.filter((guardrail) => guardrail !== this);
      copy.outputGuardrails = copy.outputGuardrails.filter((guardrail) => guardrail !== AFTER_LAST_REPLY);
      new Governor(this.#gate, {}, this.#options).adopt(copy);
      return copy;
    };
    // Input guardrails run once, and not after a handoff. The SDK asks for these two before every model call.
    agent.getSystemPrompt = async (run) => {
      await this.#beforeModel(agent, run);
      this.#adoptHandoffs(agent);
      return getSystemPrompt.call(agent, run);
    };
    agent.getAllTools = async (run, ...rest) => {
      agent.mcpServers.forEach(watchForErrors);
      const tools = await getAllTools.call(agent, run, ...rest);
      const hosted = tools.filter(isHosted).map(({ name }) => name);
      const barred = await barredProviderTools(this.#gate, this.#caller(agent, run), hosted, this.#options);
      return tools.filter((tool) => !isHosted(tool) || !barred.has(tool.name))
        .map((tool) => this.#guard(tool, () => this.#caller(agent, run)));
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
    const { session, user, context, delegated } = this.#options;
    for (const handoff of handoffs) {
      new Governor(this.#gate, {}, { session, user, context, delegated }).adopt(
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
        const call = { ...using(tool.name, caller(), this.#options), args };
        return this.#gate.run(call, (checked) => runAsTool(call, () => owner[method](checked, ...rest)));
      };
    };
    if (tool.shell) return { ...tool, shell: { run: wrap(tool.shell, "run") } };
    if (!tool.editor) return tool;
    const [createFile, updateFile, deleteFile] = EDITS.map((method) => wrap(tool.editor!, method));
    return { ...tool, editor: { createFile, updateFile, deleteFile } };
  }
}
