// How far along the audit chain each receiver of events has come. A lease keeps two processes from sending at once.
import type { Books } from "./books.ts";
import type { Command, Reply } from "./commands.ts";
import type { Deployment } from "./policies.ts";

/** How long the cursor of a receiver that has left the policy is kept, since another deployment may still name it. */
const UNWANTED_FOR_MS = 86_400_000;

/** Why a receiver is behind. */
export interface DeliveryFailure {
  /** It quotes neither the address nor the answer. */
  error: string;
  /** How many attempts in a row have failed. */
  attempts: number;
  since_ms: number;
  /** When the next attempt is due. */
  retry_ms: number;
}

export interface Cursor {
  /** Every entry up to this one has been dealt with. */
  seq: number;
  delivered: number;
  /** The events that the receiver refused as malformed. */
  rejected: number;
  failure?: DeliveryFailure;
  lease?: { holder: string; until_ms: number };
  unwanted_since_ms?: number;
}

export interface CursorRows {
  cursor: Cursor;
}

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

export function cursors({ tables, head }: Books, { names }: Command<"cursors">): Reply<"cursors"> {
  const cursors = names.map((name) => tables.get("cursor", name) ?? null);
  return structuredClone({ cursors, audit_seq: head.seq, address: tables.get("deployment", "")?.address });
}

export function claimCursor({ tables, now }: Books, command: Command<"claim_cursor">): Reply<"claim_cursor"> {
  const { name, seq, holder, until_ms } = command;
  const cursor = tables.get("cursor", name);
  const isTaken = cursor?.lease !== undefined && cursor.lease.holder !== holder && cursor.lease.until_ms > now;
  if (cursor?.seq !== seq || isTaken) return { claimed: false };
  tables.put("cursor", name, { ...cursor, lease: { holder, until_ms } });
  return { claimed: true };
}

export function moveCursor({ tables }: Books, command: Command<"move_cursor">): Reply<"move_cursor"> {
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
}

export function keepCursors({ tables, now }: Books, { names }: Command<"keep_cursors">): Reply<"keep_cursors"> {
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
}
