import { json, noContent } from "../body.ts";
import { BOOLEAN, checkField, NAME, optional } from "../fields.ts";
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
    },
    answers: [{ status: 204, description: "Recorded." }],
    async handle(c, { params, body }) {
      const by = c.get("principal").name ?? checkField("by", body.by, NAME);
      if (await c.get("gate").answerApproval(params.id, { ...body, by })) return noContent();
      throw new Problem(404, "The approval is unknown, expired or already answered.", "id");
    },
  }),
];
