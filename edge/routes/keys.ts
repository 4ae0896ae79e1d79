import { Hono } from "hono";
import type { AgentKey, KeyGrant } from "../../core/ledger/mod.ts";
import { makeAgentKey } from "../agent-key.ts";
import { adminOnly } from "../auth.ts";
import { json, readJson } from "../body.ts";
import type { EdgeEnv } from "../context.ts";
import { BOOLEAN, checkField, checkFields, NAME, optional } from "../fields.ts";
import { Problem } from "../problem.ts";

const NEW_KEY = { agent: NAME, session: optional(NAME), turns: optional(BOOLEAN) };

const grantOf = ({ digest: _, ...grant }: AgentKey): KeyGrant => grant;

export const keyRoutes = new Hono<EdgeEnv>()
  .post("/v1/keys", adminOnly, async (c) => {
    const { agent, session, turns = true } = checkFields(await readJson(c), NEW_KEY);
    const { key, key_id, digest } = makeAgentKey(c.get("workspace"));
    const row = { key_id, digest, agent_name: agent, session_id: session, turns };
    const created = await c.get("store").apply({ op: "create_key", now: Date.now(), key: row });
    return json({ key, ...grantOf(created.key) }, 201);
  })
  .get("/v1/keys", adminOnly, async (c) => {
    const { keys } = await c.get("store").apply({ op: "list_keys", now: Date.now() });
    return json({ keys: keys.map(grantOf) });
  })
  .delete("/v1/keys/:id", adminOnly, async (c) => {
    const key_id = checkField("id", c.req.param("id"), NAME);
    const { revoked } = await c.get("store").apply({ op: "revoke_key", now: Date.now(), key_id });
    if (!revoked) throw new Problem(404, "This workspace has no key with that id.", "id");
    return c.body(null, 204);
  });
