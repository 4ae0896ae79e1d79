// How far along the audit chain each receiver of events has come. A lease keeps two processes from sending at once.
import { DAY_MS } from "../time.ts";
import type { Books, Rules } from "./books.ts";
import type { Cursor, Deployment } from "./service-rows.ts";

/** How long the cursor of a receiver that has left the policy is kept, since another deployment may still name it. */
const UNWANTED_FOR_MS = DAY_MS;

export interface CursorCommands {
  cursors: {
    command: { names: string[] };
    reply: { cursors: (Cursor | null)[]; audit_seq: number; address: Deployment["address"] };
  };
  /** Takes the lease, if the cursor is still at `seq` and nobody else holds it. */
  claim_cursor: {
    command: { name: string; seq: number; holder: string; until_ms: number };
    reply: { claimed: boolean };
  };
  /** Adds the counts, moves on to `seq` and gives up the lease. */
  move_cursor: {
    command: { name: string; holder: string } & Pick<Cursor, "seq" | "delivered" | "rejected" | "failure">;
    reply: object;
  };
  /** Drops the cursors that have long been missing from `names`, so that they do not hold up pruning for ever. */
  keep_cursors: { command: { names: string[] }; reply: object };
}

/** A new receiver hears of what happens from now on. */
export function openCursor({ tables, head }: Books, name: string): void {
  if (tables.get("cursor", name) === undefined) {
    tables.put("cursor", name, { seq: head.seq, delivered: 0, rejected: 0 });
  }
}

export const CURSOR_RULES: Rules<CursorCommands> = {
  cursors({ tables, head }, { names }) {
    const cursors = names.map((name) => tables.get("cursor", name) ?? null);
    return structuredClone({ cursors, audit_seq: head.seq, address: tables.get("deployment", "")?.address });
  },

  claim_cursor({ tables, now }, command) {
    const { name, seq, holder, until_ms } = command;
    const cursor = tables.get("cursor", name);
    const isTaken = cursor?.lease !== undefined && cursor.lease.holder !== holder && cursor.lease.until_ms > now;
    if (cursor?.seq !== seq || isTaken) return { claimed: false };
    tables.put("cursor", name, { ...cursor, lease: { holder, until_ms } });
    return { claimed: true };
  },

  move_cursor({ tables }, command) {
    const cursor = tables.get("cursor", command.name);
    if (cursor === undefined) return {};
    tables.put("cursor", command.name, {
      seq: Math.max(cursor.seq, command.seq),
      delivered: cursor.delivered + command.delivered,
      rejected: cursor.rejected + command.rejected,
      failure: command.failure,
      lease: cursor.lease?.holder === command.holder ? undefined : cursor.lease,
    });
    return {};
  },

  keep_cursors({ tables, now }, { names }) {
    for (const name of tables.keys("cursor", Infinity)) {
      const cursor = tables.get("cursor", name);
      if (cursor === undefined) continue;
      const unwanted_since_ms = names.includes(name) ? undefined : cursor.unwanted_since_ms ?? now;
      if (unwanted_since_ms !== cursor.unwanted_since_ms) tables.put("cursor", name, { ...cursor, unwanted_since_ms });
      if (unwanted_since_ms === undefined || now - unwanted_since_ms < UNWANTED_FOR_MS) continue;
      tables.delete("cursor", name);
      // An earlier policy that is deployed again must open its cursors again.
      const deployment = tables.get("deployment", "");
      if (deployment) tables.put("deployment", "", { ...deployment, deployed: [] });
    }
    return {};
  },
};
