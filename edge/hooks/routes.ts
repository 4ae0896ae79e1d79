import { Hono } from "hono";
import { authenticated } from "../auth.ts";
import { json, readJson } from "../body.ts";
import { bindCaller, type EdgeContext, type EdgeEnv, maySendTurns, reportingGate } from "../context.ts";
import { answerHook } from "../../adapters/hooks/answer.ts";
import { DEFAULT_AGENT, HOOK_HEADER, HOOK_PATH, readEvent, refuseUndecided } from "../../adapters/hooks/protocol.ts";

/** How much of a body is read for a sender without a valid key, to learn which event to refuse. */
const MAX_UNAUTHENTICATED_BYTES = 65_536;

const events = new WeakMap<Request, unknown>();

export const hookRoutes: Hono<EdgeEnv> = new Hono<EdgeEnv>().post(HOOK_PATH, authenticated, async (c) => {
  const body = await readJson(c);
  events.set(c.req.raw, body);
  const event = readEvent(body);
  const principal = c.get("principal");
  const isAdmin = principal.role === "admin";
  const caller = bindCaller(c, {
    agent: c.req.query("agent") ?? (isAdmin ? DEFAULT_AGENT : undefined),
    // Claude Code chooses its own session ids, so a key's pinned session takes their place.
    session: (isAdmin ? undefined : principal.session_id) ?? event.session_id,
  });
  return json(await answerHook(reportingGate(c), event, caller, maySendTurns(c)));
});

/** Claude Code takes an HTTP error as leave to go on, so this turns each into a denial. It must come first. */
export const denyHookFailures: Hono<EdgeEnv> = new Hono<EdgeEnv>().post(
  HOOK_PATH,
  async (c, next) => {
    await next();
    if (!c.res.ok) {
      const { detail } = await c.res.json() as { detail: string };
      // Otherwise Hono carries the problem's headers over.
      c.res = undefined;
      c.res = json(refuseUndecided(events.get(c.req.raw) ?? await smallUnreadBody(c), detail));
    }
    c.res.headers.set(HOOK_HEADER, "1");
  },
);

async function smallUnreadBody({ req: { raw } }: EdgeContext): Promise<unknown> {
  const isSmall = Number(raw.headers.get("content-length") ?? Infinity) <= MAX_UNAUTHENTICATED_BYTES;
  return isSmall ? await raw.json().catch(() => undefined) : undefined;
}
