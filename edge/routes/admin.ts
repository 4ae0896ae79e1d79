// What an operator asks: totals, the kill switch and resets.
import { json, noContent } from "../body.ts";
import type { EdgeContext } from "../context.ts";
import { BOOLEAN, NAME } from "../fields.ts";
import { type Route, route } from "../route.ts";

const FROZEN = [{ description: "It is in force.", type: "{ agent_name: string; frozen: boolean }" }];

async function setFrozen(c: EdgeContext, agent_name: string, frozen: boolean): Promise<Response> {
  await (frozen ? c.get("gate").freeze(agent_name) : c.get("gate").unfreeze(agent_name));
  return json({ agent_name, frozen });
}

export const adminRoutes: Route[] = [
  route("GET /v1/state", {
    name: "state",
    summary: "Read the mode, totals and freezes",
    permissions: ["read"],
    answers: [{ description: "The workspace at a glance.", type: "GateState" }],
    handle: async (c) => json(await c.get("gate").state()),
  }),
  route("PUT /v1/agents/{name}/frozen", {
    name: "freeze",
    summary: "Freeze an agent",
    permissions: ["operate"],
    params: { name: NAME },
    answers: FROZEN,
    handle: (c, { params }) => setFrozen(c, params.name, true),
  }),
  route("DELETE /v1/agents/{name}/frozen", {
    name: "unfreeze",
    summary: "Unfreeze an agent",
    permissions: ["operate"],
    params: { name: NAME },
    answers: FROZEN,
    handle: (c, { params }) => setFrozen(c, params.name, false),
  }),
  route("POST /v1/freeze", {
    name: "setFrozen",
    summary: "Freeze or unfreeze an agent, also one named . or .., which no URL can carry",
    permissions: ["operate"],
    body: { agent: NAME, frozen: BOOLEAN },
    answers: FROZEN,
    handle: (c, { body }) => setFrozen(c, body.agent, body.frozen),
  }),
  route("POST /v1/reset", {
    name: "reset",
    summary: "Clear spend, counts, sessions and freezes",
    permissions: ["administer"],
    body: {},
    answers: [{ status: 204, description: "Done. The audit chain and the keys stay." }],
    async handle(c) {
      await c.get("gate").reset();
      return noContent();
    },
  }),
];
