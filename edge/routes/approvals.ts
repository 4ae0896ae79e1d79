import { json, noContent } from "../body.ts";
import { BOOLEAN, checkField, NAME, oneOf, optional } from "../fields.ts";
import { Problem } from "../problem.ts";
import { type Route, route } from "../route.ts";

export const approvalRoutes: Route[] = [
  route("GET /v1/approvals", {
    name: "approvals",
    summary: "List the held calls",
    permissions: ["approve"],
    answers: [{ description: "Oldest first.", type: "{ approvals: Approval[] }" }],
    handle: async (c) => json({ approvals: await c.get("gate").approvals() }),
  }),
  route("POST /v1/approvals/{id}", {
    name: "answerApproval",
    summary: "Approve or reject a held call",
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
    summary: "See what has become of a hold",
    permissions: ["approve"],
    params: { id: NAME },
    answers: [{ description: "Its status.", type: "ApprovalStatus" }],
    handle: async (c, { params }) => json(await c.get("gate").approvalStatus(params.id)),
  }),
  route("GET /v1/remembered", {
    name: "remembered",
    summary: "List the destinations for which people have vouched",
    permissions: ["approve"],
    answers: [{ description: "Oldest first.", type: "{ destinations: Remembered[] }" }],
    handle: async (c) => json({ destinations: await c.get("gate").remembered() }),
  }),
  route("DELETE /v1/remembered/{id}", {
    name: "forget",
    summary: "Withdraw a remembered destination",
    permissions: ["approve"],
    params: { id: NAME },
    answers: [{ status: 204, description: "Withdrawn." }],
    async handle(c, { params }) {
      if (await c.get("gate").forget(params.id)) return noContent();
      throw new Problem(404, "No remembered destination has that id.", "id");
    },
  }),
];
