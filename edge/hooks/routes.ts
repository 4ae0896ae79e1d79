import { judgeEvent } from "../../adapters/hooks/answer.ts";
import {
  HOOK_HEADER,
  hookPath,
  type Host,
  HOSTS,
  readEvent,
  refuse,
  undecidedReason,
  writeAnswer,
} from "../../adapters/hooks/hosts.ts";
import { callerAt, placeFromQuery } from "../../adapters/hooks/place.ts";
import type { Caller } from "../../core/mod.ts";
import { json, readJson } from "../body.ts";
import { bindCaller, maySendTurns } from "../caller.ts";
import type { EdgeContext } from "../context.ts";
import { NAME, optional, STRING } from "../fields.ts";
import { type Route, route } from "../route.ts";

/** How much of a body is read for a sender without a valid key, to learn which event to refuse. */
const MAX_UNAUTHENTICATED_BYTES = 65_536;

const PLACE = {
  agent: optional(NAME, "Defaults to the key's agent, or the host's name."),
  user: optional(NAME, "Whom the agent acts for, unless the key pins that."),
  project: optional(STRING, "The project's folder. Defaults to the event's."),
  home: optional(STRING, "The user's home folder."),
  gate_files: optional(STRING, "Paths that the agent must not change, one to a line."),
  servers: optional(STRING, "The names of the host's MCP servers, one to a line."),
};

const events = new WeakMap<Request, unknown>();

function answer(output: unknown): Response {
  const response = json(output);
  response.headers.set(HOOK_HEADER, "1");
  return response;
}

/** A hook says all that it knows, whatever its key, so what the key pins takes its place without complaint. */
function keyedCaller(c: EdgeContext, host: Host, claimed: Caller): Caller {
  const { role, session_id, user_id } = c.get("principal");
  const bound = bindCaller(c, {
    agent: claimed.agent ?? (role === "admin" ? host : undefined),
    session: session_id ?? claimed.session,
    user: user_id ?? (maySendTurns(c) ? claimed.user : undefined),
    server: claimed.server,
  });
  // Any key may give the folders, without which no path can be judged.
  return { ...bound, context: { ...claimed.context, ...bound.context } };
}

export const hookRoutes: Route[] = HOSTS.map((host) =>
  route(`POST ${hookPath(host)}`, {
    name: `${host.replace("-c", "C")}Hook`,
    permissions: ["call"],
    query: PLACE,
    foreign_body: "A hook's event.",
    answers: [{
      description: "The hook's output, where `{}` is no objection. A bad key or body gets a denial here too.",
      type: "Record<string, unknown>",
    }],
    async handle(c, { query }) {
      const body = await readJson(c);
      events.set(c.req.raw, body);
      const event = readEvent(host, body);
      const caller = keyedCaller(c, host, callerAt(placeFromQuery(query), event));
      return answer(writeAnswer(host, body, await judgeEvent(c.get("gate"), event, caller, maySendTurns(c))));
    },
    // A host takes an HTTP error as leave to go on.
    refuse: async (c, { message }) =>
      answer(refuse(host, events.get(c.req.raw) ?? await smallUnreadBody(c), undecidedReason(message))),
  })
);

async function smallUnreadBody({ req: { raw } }: EdgeContext): Promise<unknown> {
  const isSmall = Number(raw.headers.get("content-length") ?? Infinity) <= MAX_UNAUTHENTICATED_BYTES;
  return isSmall ? await raw.json().catch(() => undefined) : undefined;
}
