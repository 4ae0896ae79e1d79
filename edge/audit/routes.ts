// An export is read a segment at a time, since hosts bound the CPU time and the store calls of one request.
import {
  type AuditEntry,
  COUNT_FIELDS,
  PAGE_FIELDS,
  PRUNE_FIELDS,
  SEGMENT_SIZE,
  segmentEnd,
} from "../../core/audit/mod.ts";
import { json, jsonText } from "../body.ts";
import { checkField, optional, wholeNumber } from "../fields.ts";
import { Problem } from "../problem.ts";
import { type Route, route } from "../route.ts";
import { signerOf } from "./signer.ts";

export const auditRoutes: Route[] = [
  route("GET /v1/audit", {
    name: "audit",
    permissions: ["read"],
    query: PAGE_FIELDS,
    answers: [{ description: "In the order asked for.", type: "AuditEntry[]" }],
    async handle(c, { query }) {
      const { lines } = await c.get("store").apply({ ...query, op: "audit", now: Date.now() });
      return jsonText(`[${lines.join(",")}]`);
    },
  }),
  route("GET /v1/audit/counts", {
    name: "auditCounts",
    permissions: ["read"],
    query: COUNT_FIELDS,
    answers: [{ description: "The total, and each group.", type: "AuditCounts" }],
    handle: async (c, { query }) => jsonText(JSON.stringify(await c.get("gate").auditCounts(query))),
  }),
  route("POST /v1/audit/prune", {
    name: "prune",
    permissions: ["administer"],
    body: PRUNE_FIELDS,
    answers: [{ description: "What was deleted.", type: "Pruning" }],
    async handle(c, { body }) {
      const gate = c.get("gate");
      if ((body.older_than_days ?? body.through ?? gate.rulebook.document.audit_retention_days) === undefined) {
        throw new Problem(400, 'The policy has no "audit_retention_days", so say what to prune.', "older_than_days");
      }
      return json(await gate.prune(body));
    },
  }),
  route("GET /v1/audit/checkpoint", {
    name: "checkpoint",
    permissions: ["read"],
    answers: [{ description: "The checkpoint.", type: "Checkpoint" }],
    async handle(c) {
      const sign = await signerOf(c.get("store"));
      const { kept, hash } = await c.get("store").apply({ op: "kept", now: Date.now() });
      return jsonText(
        `${await sign({ seq: kept.through, hash, newest: true, pruned_seq: kept.after || undefined })}\n`,
      );
    },
  }),
  route("GET /v1/audit/segment", {
    name: "segment",
    permissions: ["read"],
    query: {
      after: optional(wholeNumber(0), "Start after this sequence number."),
      through: optional(wholeNumber(1), "The last entry wanted. A segment ends at the next multiple of 1,000."),
    },
    answers: [{
      description: "One entry a line, then a checkpoint if the last one's number is a multiple of 1,000.",
      type: "string",
      media_type: "application/jsonl",
    }],
    async handle(c, { query: { after = 0, through = segmentEnd(after) } }) {
      const store = c.get("store");
      const limit = Math.min(checkField("through", through, wholeNumber(after + 1)), segmentEnd(after)) - after;
      const { lines } = await store.apply({ op: "audit", now: Date.now(), after, limit });
      let text = "";
      if (lines.length > 0) {
        const [first, last]: AuditEntry[] = [lines[0], lines.at(-1)!].map((line) => JSON.parse(line));
        if (first.seq !== after + 1) {
          throw new Problem(
            404,
            `The store does not hold entry ${after + 1}. Its next is entry ${first.seq}.`,
            "after",
          );
        }
        text = `${lines.join("\n")}\n`;
        if (last.seq % SEGMENT_SIZE === 0) text += `${await (await signerOf(store))({ ...last, newest: false })}\n`;
      }
      return c.body(text, 200, { "content-type": "application/jsonl" });
    },
  }),
];
