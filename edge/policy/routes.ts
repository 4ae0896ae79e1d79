import type { PolicyDocument } from "../../core/policy/mod.ts";
import { json } from "../body.ts";
import { BOOLEAN, described, NAME, OBJECT, optional, wholeNumber } from "../fields.ts";
import { Problem } from "../problem.ts";
import { type Route, route } from "../route.ts";
import { HISTORY_PAGE, push, remove, rollBack } from "./changes.ts";
import { documentOf } from "./kept-policy.ts";

/** One version of a workspace's policy. */
export interface PolicyVersion {
  policy_digest: string;
  document: PolicyDocument;
}

/** The policy that a workspace is under. */
export interface PolicyInForce extends PolicyVersion {
  source: "pushed" | "deployed";
  deployed_digest: string;
}

const DRY_RUN = optional(BOOLEAN, "Check it and give the difference, but change nothing.");
const UPDATE = [{ description: "No call that starts from now on meets an older policy.", type: "PolicyUpdate" }];

export const policyRoutes: Route[] = [
  route("GET /v1/policy", {
    name: "policy",
    permissions: ["read"],
    answers: [{ description: "With all that it extends.", type: "PolicyInForce" }],
    handle(c) {
      const { policies } = c.get("service");
      const { pushed } = policies.inForce(c.get("workspace"));
      return json(
        {
          source: pushed ? "pushed" : "deployed",
          policy_digest: (pushed ?? policies.kept).policy_digest,
          deployed_digest: policies.kept.policy_digest,
          document: documentOf(pushed) ?? policies.deployed.document,
        } satisfies PolicyInForce,
      );
    },
  }),
  route("PUT /v1/policy", {
    name: "pushPolicy",
    permissions: ["deploy"],
    is_cross_origin: true,
    body: {
      document: described(
        OBJECT,
        "It must be valid, pass its tests, and keep the deployed `notify` and `mcp_servers`.",
      ),
      dry_run: DRY_RUN,
    },
    answers: UPDATE,
    handle: async (c, { body }) => json(await push(c, body.document, body.dry_run)),
  }),
  route("DELETE /v1/policy", {
    name: "removePolicy",
    permissions: ["deploy"],
    answers: UPDATE,
    handle: async (c) => json(await remove(c)),
  }),
  route("POST /v1/policy/rollback", {
    name: "rollBackPolicy",
    permissions: ["deploy"],
    body: { version: optional(wholeNumber(1), "Defaults to the one that was in force before."), dry_run: DRY_RUN },
    answers: UPDATE,
    handle: async (c, { body }) => json(await rollBack(c, body.version, body.dry_run)),
  }),
  route("GET /v1/policy/history", {
    name: "policyHistory",
    permissions: ["read"],
    query: { before: optional(wholeNumber(1), "Start below this version.") },
    answers: [{ description: `Newest first, ${HISTORY_PAGE} at most.`, type: "{ changes: PolicyChange[] }" }],
    async handle(c, { query: { before } }) {
      const { changes } = await c.get("store").apply({
        op: "policy_history",
        now: Date.now(),
        before,
        limit: HISTORY_PAGE,
      });
      return json({ changes });
    },
  }),
  route("GET /v1/policy/{digest}", {
    name: "policyVersion",
    permissions: ["read"],
    params: { digest: NAME },
    answers: [{ description: "The newest document with that digest.", type: "PolicyVersion" }],
    async handle(c, { params }) {
      const { deployed, kept } = c.get("service").policies;
      const policy_digest = params.digest.toLowerCase();
      const { policy } = await c.get("store").apply({ op: "get_policy", now: Date.now(), which: { policy_digest } });
      const document = documentOf(policy) ?? (policy_digest === kept.policy_digest ? deployed.document : undefined);
      if (document) return json({ policy_digest, document });
      throw new Problem(404, policy ? "That policy was too long to keep." : "No policy has that digest.", "digest");
    },
  }),
];
