// What an operator asks: totals, the kill switch and resets.
import { json, noContent } from "../body.ts";
import type { EdgeContext } from "../context.ts";
import { servedState } from "../events/status.ts";
import { BOOLEAN, type Field, NAME, optional } from "../fields.ts";
import { Problem } from "../problem.ts";
import { type Route, route } from "../route.ts";

const FROZEN = [{ description: "It is in force.", type: "{ agent_name: string; frozen: boolean }" }];

const SPEND: Field<"spend"[]> = {
  expected: '["spend"]',
  schema: { type: "array", items: { enum: ["spend"] }, minItems: 1 },
  accepts: (value): value is "spend"[] => Array.isArray(value) && [...new Set(value)].join() === "spend",
};

async function setFrozen(c: EdgeContext, agent_name: string, frozen: boolean): Promise<Response> {
  await (frozen ? c.get("gate").freeze(agent_name) : c.get("gate").unfreeze(agent_name));
  return json({ agent_name, frozen });
}

export const adminRoutes: Route[] = [
  route("GET /v1/state", {
    name: "state",
    permissions: ["read"],
    answers: [{ description: "The workspace at a glance.", type: "ServedState" }],
    handle: async (c) => json(await servedState(c)),
  }),
  route("GET /v1/budgets", {
    name: "budgets",
    permissions: ["read"],
    answers: [{ description: "In the policy's order.", type: "{ budgets: BudgetState[] }" }],
    handle: async (c) => json({ budgets: await c.get("gate").budgets() }),
  }),
  route("POST /v1/sessions/clear", {
    name: "clearSession",
    permissions: ["operate"],
    body: { session: NAME },
    answers: [{ description: "Whether anything was known of it.", type: "{ cleared: boolean }" }],
    handle: async (c, { body }) => json({ cleared: await c.get("gate").clearSession(body.session) }),
  }),
  route("PUT /v1/agents/{name}/frozen", {
    name: "freeze",
    permissions: ["operate"],
    params: { name: NAME },
    answers: FROZEN,
    handle: (c, { params }) => setFrozen(c, params.name, true),
  }),
  route("DELETE /v1/agents/{name}/frozen", {
    name: "unfreeze",
    permissions: ["operate"],
    params: { name: NAME },
    answers: FROZEN,
    handle: (c, { params }) => setFrozen(c, params.name, false),
  }),
  route("POST /v1/freeze", {
    name: "setFrozen",
    permissions: ["operate"],
    body: { agent: NAME, frozen: BOOLEAN },
    answers: FROZEN,
    handle: (c, { body }) => setFrozen(c, body.agent, body.frozen),
  }),
  route("POST /v1/reset", {
    name: "reset",
    permissions: ["operate"],
    body: { only: optional(SPEND, "Renews the budgets alone. Without it, only the admin key may ask.") },
    answers: [{ status: 204, description: "Done. The audit chain and the keys stay." }],
    async handle(c, { body }) {
      if (!body.only && c.get("principal").role !== "admin") {
        throw new Problem(403, 'Only the admin key may reset everything. Send {"only": ["spend"]}.', "only");
      }
      await c.get("gate").reset(body);
      return noContent();
    },
  }),
];
