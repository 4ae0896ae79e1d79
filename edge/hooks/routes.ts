import { json, readJson } from "../body.ts";
import { bindCaller, maySendTurns } from "../caller.ts";
import type { EdgeContext } from "../context.ts";
import { NAME, optional } from "../fields.ts";
import { type Route, route } from "../route.ts";
import { answerHook } from "../../adapters/hooks/answer.ts";
import { DEFAULT_AGENT, HOOK_HEADER, HOOK_PATH, readEvent, refuseUndecided } from "../../adapters/hooks/protocol.ts";

/** How much of a body is read for a sender without a valid key, to learn which event to refuse. */
const MAX_UNAUTHENTICATED_BYTES = 65_536;

const events = new WeakMap<Request, unknown>();

function answer(output: unknown): Response {
  const response = json(output);
  response.headers.set(HOOK_HEADER, "1");
  return response;
}

export const hookRoutes: Route[] = [
  route(`POST ${HOOK_PATH}`, {
    name: "claudeCodeHook",
    summary: "Answer a Claude Code hook",
    permissions: ["call"],
    query: { agent: optional(NAME, "Defaults to the key's agent, or `claude-code`.") },
    foreign_body: "A hook's event.",
    answers: [{
      description: "The hook's output, where `{}` is no objection. A bad key or body gets a denial here too.",
      type: "Record<string, unknown>",
    }],
    async handle(c, { query }) {
      const body = await readJson(c);
      events.set(c.req.raw, body);
      const event = readEvent(body);
      const { role, session_id } = c.get("principal");
      const caller = bindCaller(c, {
        agent: query.agent ?? (role === "admin" ? DEFAULT_AGENT : undefined),
        // Claude Code chooses its own session ids, so a key's pinned session takes their place.
        session: session_id ?? event.session_id,
      });
      return answer(await answerHook(c.get("gate"), event, caller, maySendTurns(c)));
    },
    // Claude Code takes an HTTP error as leave to go on.
    refuse: async (c, { message }) =>
      answer(refuseUndecided(events.get(c.req.raw) ?? await smallUnreadBody(c), message)),
  }),
];

async function smallUnreadBody({ req: { raw } }: EdgeContext): Promise<unknown> {
  const isSmall = Number(raw.headers.get("content-length") ?? Infinity) <= MAX_UNAUTHENTICATED_BYTES;
  return isSmall ? await raw.json().catch(() => undefined) : undefined;
}
