// An export is read a segment at a time, since hosts bound the CPU time and the store calls of one request.
import { Hono } from "hono";
import { SEGMENT_SIZE, segmentEnd } from "../../core/audit/mod.ts";
import type { AuditEntry } from "../../core/mod.ts";
import { adminOnly } from "../auth.ts";
import { jsonText } from "../body.ts";
import type { EdgeEnv } from "../context.ts";
import { checkField, type Field } from "../fields.ts";
import { Problem } from "../problem.ts";
import { signerOf } from "./signer.ts";

function above(floor: number): Field<number> {
  return {
    expected: `a whole number of at least ${floor + 1}`,
    accepts: (value): value is number => Number.isSafeInteger(value) && (value as number) > floor,
  };
}

export const auditRoutes: Hono<EdgeEnv> = new Hono<EdgeEnv>()
  .get("/v1/audit/checkpoint", adminOnly, async (c) => {
    const sign = await signerOf(c.get("store"));
    const { audit_seq, audit_hash } = await c.get("store").apply({ op: "state", now: Date.now() });
    return jsonText(`${await sign({ seq: audit_seq, hash: audit_hash, newest: true })}\n`);
  })
  .get("/v1/audit/segment", adminOnly, async (c) => {
    const store = c.get("store");
    const after = checkField("after", Number(c.req.query("after") || 0), above(-1));
    const through = checkField("through", Number(c.req.query("through") || segmentEnd(after)), above(after));
    const limit = Math.min(through, segmentEnd(after)) - after;
    const { lines } = await store.apply({ op: "audit", now: Date.now(), after, limit });
    let text = "";
    if (lines.length > 0) {
      const [first, last]: AuditEntry[] = [lines[0], lines.at(-1)!].map((line) => JSON.parse(line));
      if (first.seq !== after + 1) {
        throw new Problem(404, `The store does not hold entry ${after + 1}. Its next is entry ${first.seq}.`, "after");
      }
      text = `${lines.join("\n")}\n`;
      if (last.seq % SEGMENT_SIZE === 0) text += `${await (await signerOf(store))({ ...last, newest: false })}\n`;
    }
    return c.body(text, 200, { "content-type": "application/jsonl" });
  });
