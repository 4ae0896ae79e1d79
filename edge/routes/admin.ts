// What an operator asks: totals, the audit chain, the kill switch and approvals.
import { Hono } from "hono";
import { MAX_AUDIT_PAGE } from "../../core/mod.ts";
import { adminOnly } from "../auth.ts";
import { json, jsonText, readJson } from "../body.ts";
import type { EdgeContext, EdgeEnv } from "../context.ts";
import { badField, BOOLEAN, checkField, checkFields, NAME } from "../fields.ts";
import { Problem } from "../problem.ts";

const DEFAULT_AUDIT_PAGE = 100;
const ANSWER = { approved: BOOLEAN, by: NAME };

function wholeNumber(c: EdgeContext, name: string, least: number, fallback: number): number {
  const text = c.req.query(name) || String(fallback);
  if (!/^\d{1,15}$/.test(text) || Number(text) < least) throw badField(name, `a whole number of at least ${least}`);
  return Number(text);
}

async function setFrozen(c: EdgeContext, name: unknown, frozen: boolean): Promise<Response> {
  const agent_name = checkField("name", name, NAME);
  await (frozen ? c.get("gate").freeze(agent_name) : c.get("gate").unfreeze(agent_name));
  return json({ agent_name, frozen });
}

export const adminRoutes = new Hono<EdgeEnv>()
  .get("/v1/state", adminOnly, async (c) => json(await c.get("gate").state()))
  .get("/v1/audit", adminOnly, async (c) => {
    const after = wholeNumber(c, "after", 0, 0);
    const limit = Math.min(wholeNumber(c, "limit", 1, DEFAULT_AUDIT_PAGE), MAX_AUDIT_PAGE);
    const { lines } = await c.get("store").apply({ op: "audit", now: Date.now(), after, limit });
    return jsonText(`[${lines.join(",")}]`);
  })
  .put("/v1/agents/:name/frozen", adminOnly, (c) => setFrozen(c, c.req.param("name"), true))
  .delete("/v1/agents/:name/frozen", adminOnly, (c) => setFrozen(c, c.req.param("name"), false))
  // No URL can carry the names "." and "..", and every agent must be freezable.
  .post("/v1/freeze", adminOnly, async (c) => {
    const { agent, frozen } = checkFields(await readJson(c), { agent: NAME, frozen: BOOLEAN });
    return setFrozen(c, agent, frozen);
  })
  .post("/v1/reset", adminOnly, async (c) => {
    await c.get("gate").reset();
    return c.body(null, 204);
  })
  .get("/v1/approvals", adminOnly, async (c) => json({ approvals: await c.get("gate").approvals() }))
  .post("/v1/approvals/:id", adminOnly, async (c) => {
    const id = checkField("id", c.req.param("id"), NAME);
    if (await c.get("gate").answerApproval(id, checkFields(await readJson(c), ANSWER))) return c.body(null, 204);
    throw new Problem(404, "The approval is unknown, expired or already answered.", "id");
  });
