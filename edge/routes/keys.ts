import { grantOf, PERSON_ROLES } from "../../core/ledger/mod.ts";
import { makeAgentKey } from "../agent-key.ts";
import { json, noContent } from "../body.ts";
import { CONTEXT } from "../caller.ts";
import { BOOLEAN, checkField, NAME, oneOf, optional, wholeNumber } from "../fields.ts";
import { ROLES } from "../permissions.ts";
import { Problem } from "../problem.ts";
import { type Route, route } from "../route.ts";

const MAX_LIFE_SECONDS = 100 * 365 * 86_400;

export const keyRoutes: Route[] = [
  route("POST /v1/keys", {
    name: "createKey",
    permissions: ["administer"],
    body: {
      role: optional(oneOf("agent", ...PERSON_ROLES), "Defaults to `agent`."),
      name: optional(NAME, "Whose key it is. A person's key needs one, and signs with it."),
      expires_seconds: optional(wholeNumber(1, MAX_LIFE_SECONDS), "Without it, the key lasts until it is revoked."),
      agent: optional(NAME, "The only agent that the key can act as. An agent key needs one."),
      session: optional(NAME, "Pins an agent key to one session."),
      user: optional(NAME, "Pins an agent key to one user."),
      context: optional(CONTEXT, "Pins these entries of an agent key's context."),
      turns: optional(BOOLEAN, "False bars an agent key from sending turns, and from supplying a user or context."),
    },
    answers: [{ status: 201, description: "The only copy of the key.", type: "KeyGrant & { key: string }" }],
    async handle(c, { body: { role = "agent", name, expires_seconds, ...pins } }) {
      const { agent, session, user, context, turns = true } = pins;
      const [misplaced] = Object.entries(pins).find(([, value]) => value !== undefined) ?? [];
      if (role !== "agent" && misplaced) throw new Problem(400, `"${misplaced}" is only for an agent key.`, misplaced);
      const grant = role === "agent"
        ? { name, agent_name: checkField("agent", agent, NAME), session_id: session, user_id: user, context, turns }
        : { role, name: checkField("name", name, NAME) };
      const now = Date.now();
      const { key, key_id, digest } = makeAgentKey(c.get("workspace"));
      const row = { key_id, digest, ...grant, expires_ms: expires_seconds && now + expires_seconds * 1000 };
      const created = await c.get("store").apply({ op: "create_key", now, key: row });
      return json({ key, ...grantOf(created.key) }, 201);
    },
  }),
  route("GET /v1/keys", {
    name: "keys",
    permissions: ["administer"],
    answers: [{ description: "Oldest first.", type: "{ keys: KeyGrant[] }" }],
    async handle(c) {
      const { keys } = await c.get("store").apply({ op: "list_keys", now: Date.now() });
      return json({ keys: keys.map(grantOf) });
    },
  }),
  route("DELETE /v1/keys/{id}", {
    name: "revokeKey",
    permissions: ["administer"],
    params: { id: NAME },
    answers: [{ status: 204, description: "It is in force." }],
    async handle(c, { params }) {
      const { revoked } = await c.get("store").apply({ op: "revoke_key", now: Date.now(), key_id: params.id });
      if (!revoked) throw new Problem(404, "This workspace has no key with that id.", "id");
      return noContent();
    },
  }),
  route("GET /v1/whoami", {
    name: "whoami",
    permissions: ["call", "read"],
    answers: [{ description: "The key that asked.", type: "KeyHolder" }],
    handle(c) {
      const principal = c.get("principal");
      return json({ ...principal, workspace: c.get("workspace"), permissions: ROLES[principal.role] });
    },
  }),
];
