// What every route is given. A route names `authenticated` or `adminOnly` (auth.ts) first, and gets no gate without one.
import type { Context } from "hono";
import type { Gate } from "../core/gate.ts";
import type { AgentKey, KeyGrant, Store } from "../core/ledger/mod.ts";
import type { Caller } from "../core/mod.ts";
import type { Rulebook } from "../core/policy/mod.ts";
import { Problem } from "./problem.ts";

/** The deployment's variables and secrets. */
export type Environment = Readonly<Record<string, unknown>>;

/** Who sent a request: the holder of the admin key, or of an agent key with this grant. */
export type Principal = { role: "admin" } | ({ role: "agent" } & KeyGrant);

/** What all requests share. */
export interface Service {
  readonly rulebook: Rulebook;
  readonly env: Environment;
  /** Agent keys that were valid when last seen, by workspace and id. Any of them may have been revoked since. */
  readonly seenKeys: Map<string, AgentKey>;
  isAdminDigest(digest: string): boolean;
  storeOf(workspace: string): Store;
  gateOn(store: Store): Gate;
}

export interface EdgeEnv {
  Variables: {
    service: Service;
    principal: Principal;
    workspace: string;
    store: Store;
    gate: Gate;
  };
}

export type EdgeContext = Context<EdgeEnv>;

/**
 * The names that a request acts under. An agent key supplies its own, and its pinned session.
 *
 * @throws {Problem} 403, when the request claims others.
 */
export function bindCaller(c: EdgeContext, { agent, session }: Caller = {}): Caller {
  const principal = c.get("principal");
  if (principal.role === "admin") return { agent, session };
  const { agent_name, session_id = session } = principal;
  if (agent && agent !== agent_name) {
    throw new Problem(403, `This key acts only as the agent ${JSON.stringify(agent_name)}.`, "agent");
  }
  if (session && session !== session_id) {
    throw new Problem(403, `This key acts only in the session ${JSON.stringify(session_id)}.`, "session");
  }
  return { agent: agent_name, session: session_id };
}

/** Whether the key may speak for the user. */
export function maySendTurns(c: EdgeContext): boolean {
  const principal = c.get("principal");
  return principal.role === "admin" || principal.turns;
}

/**
 * The gate with which to complete a call whose result the request itself reports. A key that is barred from turns may be
 * in the agent's own hands, so what it reports vouches for nothing.
 */
export function reportingGate(c: EdgeContext): Gate {
  if (maySendTurns(c)) return c.get("gate");
  const store = c.get("store");
  return c.get("service").gateOn({
    apply: (command) => store.apply("lessons" in command ? { ...command, lessons: [] } : command),
  });
}
