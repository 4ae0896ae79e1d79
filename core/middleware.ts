import type { BaseGate } from "./base-gate.ts";
import { callerOf } from "./caller.ts";
import { Gate } from "./gate.ts";
import { splitOutcome } from "./outcome.ts";
import type { Caller, Outcome } from "./records.ts";
import { GateRefusal } from "./refusal.ts";
import { undecided } from "./undecided.ts";
import { parseJson } from "./value/parse-json.ts";
import { DEFAULT_LIMITS } from "./value/limits.ts";

/** A model's request to run a tool. */
export interface ToolEvent {
  id?: string;
  name: string;
  /** An object, or its JSON text. */
  arguments?: unknown;
}

/** The rest of a middleware chain. */
export type Next<Event, Context, Answer> = (event: Event, context: Context) => Answer | Promise<Answer>;

/** Makes one turn's middleware. */
export type MiddlewareFactory = (event?: unknown, context?: Caller) => GateMiddleware;

let installed: BaseGate | undefined;

/**
 * Makes `gate` the process-wide gate, which unbound middleware uses. `undefined` removes it.
 *
 * ```ts ignore
 * install(new Gate(policy));
 * const middleware = new GateMiddleware(turn, { agent: "coder" });
 * ```
 */
export function install(gate: BaseGate | undefined): void {
  installed = gate;
}

/** The process-wide gate, if one is installed. */
export function active(): BaseGate | undefined {
  return installed;
}

const GATE_FAILED = "The gate failed";
const NO_GATE = "No gate is installed. Call install(gate), or use makeGateMiddleware({ gate })";

function refuse(caller: Caller, tool: string | undefined, detail: string): { error: GateRefusal } {
  return { error: new GateRefusal(undecided({ ...caller, tool }, detail)) };
}

/** Governs one turn of an agent. It vetoes by resolving with `{ error }` without calling `next`. */
export class GateMiddleware {
  readonly #context: Caller | undefined;
  readonly #gate: BaseGate | undefined;

  /** Without `gate`, it looks for the installed one at each call. */
  constructor(_event?: unknown, context?: Caller, { gate }: { gate?: BaseGate } = {}) {
    this.#context = context;
    this.#gate = gate;
  }

  #callerOf(context: Caller | undefined): Caller {
    const given = Object.entries(callerOf(context ?? undefined)).filter(([, value]) => value != null);
    return { ...callerOf(this.#context ?? undefined), ...Object.fromEntries(given) };
  }

  /** Stops a frozen agent's turn. The user's words are the event itself if it is a string, or else its `input`. */
  async onTurn<Event, Context extends Caller, Answer>(
    next: Next<Event, Context, Answer>,
    event: Event,
    context: Context,
  ): Promise<Answer | { error: GateRefusal }> {
    const caller = this.#callerOf(context);
    const gate = this.#gate ?? installed;
    if (!gate) return refuse(caller, "*", NO_GATE);
    try {
      const input = typeof event === "string" ? event : (event as { input?: unknown } | undefined)?.input;
      const decision = await gate.turn({ ...caller, input });
      if (!decision.allowed) return { error: new GateRefusal(decision) };
    } catch {
      return refuse(caller, "*", GATE_FAILED);
    }
    return next(event, context);
  }

  /** Checks the call, runs the rest of the chain if it may, and scans what that gives or throws. It never rejects. */
  async onToolExecution<Event extends ToolEvent, Context extends Caller>(
    next: Next<Event, Context, Outcome>,
    event: Event,
    context: Context,
  ): Promise<Outcome> {
    const caller = this.#callerOf(context);
    const gate = this.#gate ?? installed;
    let tool: string | undefined;
    let toolFailed = false;
    try {
      tool = event.name;
      if (!gate) return refuse(caller, tool, NO_GATE);
      const given = event.arguments;
      const isText = typeof given === "string";
      const limits = gate instanceof Gate ? gate.rulebook.limits : DEFAULT_LIMITS;
      const call = {
        ...caller,
        tool,
        // Parsed when the gate reads it, so that the gate records a failure and its mode decides what follows.
        get args(): unknown {
          return isText ? parseJson(given.trim() || "{}", limits) : given;
        },
      };
      const result = await gate.run(call, async (checked) => {
        toolFailed = true;
        const outcome = await next(isText || checked === given ? event : { ...event, arguments: checked }, context);
        const { output, failed } = splitOutcome(outcome);
        if (failed) throw output;
        toolFailed = false;
        return output;
      });
      return { result };
    } catch (error) {
      if (toolFailed || error instanceof GateRefusal) return { error };
      return refuse(caller, tool, GATE_FAILED);
    }
  }
}

/**
 * A factory of middleware that is bound to `gate`, or without one to the installed gate.
 *
 * ```ts ignore
 * const middleware = makeGateMiddleware({ gate })(turn, { agent: "coder", session: "s1" });
 * const outcome = await middleware.onToolExecution(runTool, { name: "search", arguments: "{}" }, {});
 * ```
 *
 * @param options The gate to bind.
 */
export function makeGateMiddleware(options: { gate?: BaseGate } = {}): MiddlewareFactory {
  return (event, context) => new GateMiddleware(event, context, options);
}
