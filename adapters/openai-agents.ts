/**
 * Tollgate for the OpenAI Agents SDK.
 *
 * @module
 */
import type { BaseGate } from "../core/mod.ts";
import type { AgentOptions } from "./caller.ts";
import { Governor } from "./openai-governor.ts";
import type { Agent } from "./openai-shapes.ts";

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

/** Who is running the tools. An agent's name defaults to its `name`, and a function is given the run's `context`. */
export type GovernOptions<Context> = AgentOptions<Context>;

/**
 * Puts a gate before and after the tools, and before each model call, of an agent and of those it hands off to.
 *
 * ```ts ignore
 * const support = govern(gate, new Agent({ name: "support", tools }), { session: chatId });
 * ```
 *
 * @param gate A `Gate`, or a `RemoteGate`.
 * @param agent It is changed in place, and returned.
 * @param options Who is calling.
 */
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
