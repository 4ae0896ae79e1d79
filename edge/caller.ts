// Who a request says is calling, held against what its key allows.
import { type CallContext, type Caller, callerOf, CONTEXT_RULE, isContext } from "../core/mod.ts";
import type { EdgeContext } from "./context.ts";
import { type Field, NAME, optional, STRING } from "./fields.ts";
import { Problem } from "./problem.ts";

/** As in the library, an empty name is no name. */
const CALLER_NAME: Field<string> = {
  ...NAME,
  accepts: (value): value is string => value === "" || NAME.accepts(value),
};

export const CONTEXT: Field<CallContext> = {
  expected: CONTEXT_RULE,
  schema: {
    type: "object",
    additionalProperties: { type: ["string", "number", "boolean", "array", "null"], items: { type: "string" } },
  },
  accepts: isContext,
};

/** A caller's fields in a body. */
export const CALLER = {
  agent: optional(CALLER_NAME, "Defaults to the key's agent, or `unknown`."),
  session: optional(CALLER_NAME, "Defaults to the key's pinned session, or `default`."),
  user: optional(CALLER_NAME, "Whom the agent acts for. Defaults to the key's pinned user."),
  server: optional(CALLER_NAME, "The server that has the tool."),
  context: optional(CONTEXT, "Facts for the policy's conditions, beside those that the key pins. Never recorded."),
  traceparent: optional(STRING, "The W3C `traceparent` of the span that makes the call."),
};

/** Whether the key may speak for the user. */
export function maySendTurns(c: EdgeContext): boolean {
  return c.get("principal").turns !== false;
}

function pin(field: string, claimed: string | undefined, pinned: string | undefined): string | undefined {
  if (pinned === undefined || !claimed || claimed === pinned) return pinned ?? claimed;
  throw new Problem(403, `This key acts only with the ${field} ${JSON.stringify(pinned)}.`, field);
}

/** The pinned entries, and the others that the request may add. */
function pinContext(claimed: CallContext = {}, pinned: CallContext | undefined, mayAdd: boolean): CallContext {
  for (const [name, value] of Object.entries(claimed)) {
    const isPinned = pinned !== undefined && Object.hasOwn(pinned, name);
    if (value === null || (isPinned ? JSON.stringify(pinned[name]) === JSON.stringify(value) : mayAdd)) continue;
    const fault = isPinned ? "pins an entry of context to another value" : "may not supply context";
    throw new Problem(403, `This key ${fault}.`, "context");
  }
  return { ...claimed, ...pinned };
}

/**
 * The caller that a request acts as. An agent key supplies whatever it pins. One that is barred from turns may be in
 * the agent's own hands, so it can add no user and no context.
 *
 * @throws {Problem} 403, when the request claims anything else.
 */
export function bindCaller(c: EdgeContext, claimed: Caller = {}): Caller {
  const { agent_name, session_id, user_id, context } = c.get("principal");
  const speaksForUser = maySendTurns(c);
  if (claimed.user && user_id === undefined && !speaksForUser) {
    throw new Problem(403, "This key may not name a user.", "user");
  }
  return {
    ...callerOf(claimed),
    traceparent: claimed.traceparent ?? c.req.header("traceparent"),
    agent: pin("agent", claimed.agent, agent_name),
    session: pin("session", claimed.session, session_id),
    user: pin("user", claimed.user, user_id),
    context: (claimed.context ?? context) && pinContext(claimed.context, context, speaksForUser),
  };
}
