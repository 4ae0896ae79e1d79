// Who is acting, and whether their prompt is the user's. All adapters share this, so agents of different frameworks
// nest.
import { AsyncLocalStorage } from "node:async_hooks";
import { type BaseGate, type Caller, GateRefusal, type GovernanceDecision, isName, release } from "../core/mod.ts";

/** A value, or how to find it in what the framework knows of a run. */
export type PerRun<Value, Run> = Value | ((run: Run) => Value | undefined);

/** The options that every adapter takes. A sub-agent's `session`, `user` and `context` default to its parent's. */
export interface AgentOptions<Run = void> {
  /** The name that freezes, `agents` globs and records use. */
  agent?: string;
  /** The conversation. */
  session?: PerRun<string, Run>;
  /** The person for whom the agent acts. */
  user?: PerRun<string, Run>;
  /** Facts for a policy's conditions, such as the user's role. */
  context?: PerRun<NonNullable<Caller["context"]>, Run>;
  /** Where the tools live, or where the tool with a given name does. */
  server?: PerRun<string, string>;
  /** The name to look up in `model_costs`, in place of the one that the framework gives. */
  model?: string;
  /**
   * Says that a model writes this agent's prompts, so they vouch for nothing under `data_flow`. An agent that runs
   * inside a governed tool is known to be one.
   */
  delegated?: boolean;
}

const enclosing = new AsyncLocalStorage<Caller>();

/** Runs a tool's code, so that any agent which it starts knows itself for a sub-agent. */
export function runAsTool<Result>(caller: Caller, tool: () => Result): Result {
  return enclosing.run(caller, tool);
}

/** The caller of the governed tool that this code runs in, if it runs in one. Each call has an object of its own. */
export function enclosingCall(): Caller | undefined {
  return enclosing.getStore();
}

function valueIn<Value extends string | object, Run>(
  option: PerRun<Value, Run> | undefined,
  run: Run,
): Value | undefined {
  return typeof option === "function" ? option(run) : option;
}

/** Who acts in a run. A sub-agent takes after its parent, or it would start untainted and on nobody's budget. */
export function callerFor<Run>(options: AgentOptions<Run>, run: Run, parent: Caller = enclosingCall() ?? {}): Caller {
  return {
    agent: options.agent,
    session: valueIn(options.session, run) ?? parent.session,
    user: valueIn(options.user, run) ?? parent.user,
    context: valueIn(options.context, run) ?? parent.context,
  };
}

/** A caller's use of one tool. */
export function using(
  tool: string,
  caller: Caller,
  { server }: Pick<AgentOptions, "server">,
): Caller & { tool: string } {
  return { tool, ...caller, server: valueIn(server, tool) };
}

/** Whether a turn that starts now was prompted by a model. */
export function isDelegated({ delegated }: Pick<AgentOptions, "delegated">): boolean {
  return delegated === true || enclosingCall() !== undefined;
}

/**
 * Taints the session as these tools' output would, for output that may reach the model without passing the gate: that
 * of a tool which the provider runs, or in a history that is older than the gate's memory of the session.
 */
export async function assumeRead(
  gate: BaseGate,
  caller: Caller,
  tools: readonly unknown[],
  options: Pick<AgentOptions, "server">,
): Promise<void> {
  const sources = [...new Set(tools.map(toolName))].map((tool) => using(tool, caller, options));
  await Promise.all(sources.map((source) => gate.taint(source).then(release)));
}

/** A history may hold a name that the model made up, and that the gate would refuse. */
const toolName = (name: unknown): string => isName(name) ? name : "unknown";

/**
 * Of the tools that the provider would run, the names of those which the policy may deny or hold. No call of theirs
 * reaches the gate, so they must not be offered to the model. The others are taken as read.
 */
export async function barredProviderTools(
  gate: BaseGate,
  caller: Caller,
  tools: readonly unknown[],
  options: Pick<AgentOptions, "server">,
): Promise<Set<unknown>> {
  const runnable = await Promise.all(tools.map((name) => {
    const { tool, ...who } = using(toolName(name), caller, options);
    return gate.runnableTools([tool], who, { unchecked: true });
  }));
  await assumeRead(gate, caller, runnable.flat(), options);
  return new Set(tools.filter((_, index) => runnable[index].length === 0));
}

/** What the adapters read of any framework's message. */
export interface Message {
  /** Who wrote it. */
  role?: string;
  /** LangChain's word for the role. */
  type?: string;
  /** Text, or a list of parts. */
  content?: unknown;
}

function textsOf({ content }: Message): string[] {
  if (!Array.isArray(content)) return typeof content === "string" ? [content] : [];
  return content.flatMap((part) => part?.type === "text" || part?.type === "input_text" ? [part.text] : []);
}

/**
 * The text of the user's messages that end a conversation. Attachments are not the user's words, and earlier messages
 * had their own turns or are a model's summary.
 */
export function newestWords(messages: readonly Message[]): string[] | undefined {
  const start = messages.findLastIndex(({ role, type }) => role !== "user" && type !== "human") + 1;
  return start === messages.length ? undefined : messages.slice(start).flatMap(textsOf);
}

/** Throws a `GateRefusal` unless the decision lets its call or turn go on. */
export function enforce(decision: GovernanceDecision): GovernanceDecision {
  if (!decision.allowed) throw new GateRefusal(decision);
  return decision;
}
