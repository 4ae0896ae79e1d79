import { callerIn } from "../../core/mod.ts";
import { keyRefusal, keyStillStands } from "../auth.ts";
import { json, noContent } from "../body.ts";
import { bindCaller } from "../caller.ts";
import { BOOLEAN, checkField, type Field, NAME, oneOf, optional } from "../fields.ts";
import { Problem } from "../problem.ts";
import { type Route, route } from "../route.ts";

/** Proxies end a request that stays silent for much longer. */
const MAX_WAIT_SECONDS = 55;

const SECONDS: Field<number> = {
  expected: "a number of seconds",
  schema: { type: "number", minimum: 0 },
  accepts: (value): value is number => typeof value === "number" && value >= 0,
};

export const approvalRoutes: Route[] = [
  route("GET /v1/approvals", {
    name: "approvals",
    permissions: ["approve"],
    answers: [{ description: "Oldest first.", type: "{ approvals: Approval[] }" }],
    handle: async (c) => json({ approvals: await c.get("gate").approvals() }),
  }),
  route("POST /v1/approvals/{id}", {
    name: "answerApproval",
    permissions: ["approve"],
    params: { id: NAME },
    body: {
      approved: BOOLEAN,
      by: optional(NAME, "Who decided. The admin key must say; a person's key always signs with its own name."),
      remember: optional(oneOf("session", "always"), "Also vouches for the hold's `unvouched` values."),
    },
    answers: [{ status: 204, description: "Recorded." }],
    async handle(c, { params, body }) {
      const by = c.get("principal").name ?? checkField("by", body.by, NAME);
      if (await c.get("gate").answerApproval(params.id, { ...body, by })) return noContent();
      if ((await c.get("gate").approvalStatus(params.id)).status === "stale") {
        throw new Problem(409, "The approval is stale: the entry that held the call has changed since.", "id");
      }
      throw new Problem(404, "The approval is unknown, expired or already answered.", "id");
    },
  }),
  route("GET /v1/approvals/{id}", {
    name: "approvalStatus",
    permissions: ["call", "approve"],
    params: { id: NAME },
    query: { wait: optional(SECONDS, `How long to wait while it is pending, cut to ${MAX_WAIT_SECONDS}.`) },
    answers: [{ description: "Its status.", type: "ApprovalStatus" }],
    async handle(c, { params: { id }, query: { wait } }) {
      let status = await c.get("gate").approvalStatus(id);
      bindCaller(c, callerIn(status));
      if (wait && status.status === "pending") {
        status = await c.get("gate").waitForApproval(id, Math.min(wait, MAX_WAIT_SECONDS));
        if (!await keyStillStands(c)) throw keyRefusal();
      }
      return json(status);
    },
  }),
  route("GET /v1/remembered", {
    name: "remembered",
    permissions: ["approve"],
    answers: [{ description: "Oldest first.", type: "{ destinations: Remembered[] }" }],
    handle: async (c) => json({ destinations: await c.get("gate").remembered() }),
  }),
  route("DELETE /v1/remembered/{id}", {
    name: "forget",
    permissions: ["approve"],
    params: { id: NAME },
    answers: [{ status: 204, description: "Withdrawn." }],
    async handle(c, { params }) {
      if (await c.get("gate").forget(params.id)) return noContent();
      throw new Problem(404, "No remembered destination has that id.", "id");
    },
  }),
];
