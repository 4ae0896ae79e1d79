// An export is read a segment at a time, since hosts bound the CPU time and the store calls of one request.
import { SEGMENT_SIZE, segmentEnd } from "../../core/audit/mod.ts";
import { type AuditEntry, MAX_AUDIT_PAGE } from "../../core/mod.ts";
import { jsonText } from "../body.ts";
import { checkField, optional, wholeNumber } from "../fields.ts";
import { Problem } from "../problem.ts";
import { type Route, route } from "../route.ts";
import { signerOf } from "./signer.ts";

const AFTER = optional(wholeNumber(0), "Start after this sequence number.");

export const auditRoutes: Route[] = [
  route("GET /v1/audit", {
    name: "audit",
    summary: "Read a page of the audit chain",
    permissions: ["read"],
    query: { after: AFTER, limit: optional(wholeNumber(1), "Defaults to 100. A page holds 1,000 at most.") },
    answers: [{ description: "Oldest first.", type: "AuditEntry[]" }],
    async handle(c, { query: { after = 0, limit = 100 } }) {
      limit = Math.min(limit, MAX_AUDIT_PAGE);
      const { lines } = await c.get("store").apply({ op: "audit", now: Date.now(), after, limit });
      return jsonText(`[${lines.join(",")}]`);
    },
  }),
  route("GET /v1/audit/checkpoint", {
    name: "checkpoint",
    summary: "Sign the newest entry",
    permissions: ["read"],
    answers: [{ description: "The checkpoint.", type: "Checkpoint" }],
    async handle(c) {
      const sign = await signerOf(c.get("store"));
      const { audit_seq, audit_hash } = await c.get("store").apply({ op: "state", now: Date.now() });
      return jsonText(`${await sign({ seq: audit_seq, hash: audit_hash, newest: true })}\n`);
    },
  }),
  route("GET /v1/audit/segment", {
    name: "segment",
    summary: "Read a segment of an export",
    permissions: ["read"],
    query: {
      after: AFTER,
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
