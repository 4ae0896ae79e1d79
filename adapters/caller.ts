// Who is acting, and whether their prompt is the user's. All adapters share this, so agents of different frameworks nest.
import { AsyncLocalStorage } from "node:async_hooks";
import { type BaseGate, type Caller, GateRefusal, type GovernanceDecision, isName, release } from "../core/mod.ts";

/** The options that every adapter takes. */
export interface AgentOptions {
  /** The name that freezes, `agents` globs and records use. */
  agent?: string;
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

/** A sub-agent stays in its parent's session unless it names its own, or it would start untainted. */
export function sessionOf(named: string | undefined): string | undefined {
  return named ?? enclosing.getStore()?.session;
}

/** Whether a turn that starts now was prompted by a model. */
export function isDelegated(options: AgentOptions): boolean {
  return options.delegated === true || enclosing.getStore() !== undefined;
}

/**
 * Taints the session as these tools' output would, for output that may reach the model without passing the gate: that
 * of a tool which the provider runs, or in a history that is older than the gate's memory of the session.
 */
export async function assumeRead(gate: BaseGate, caller: Caller, tools: readonly unknown[]): Promise<void> {
  // A history also holds whatever names the model made up.
  const names = new Set(tools.map((tool) => isName(tool) ? tool : "unknown"));
  await Promise.all([...names].map(async (tool) => release(await gate.screen({ ...caller, tool }, { result: null }))));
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
