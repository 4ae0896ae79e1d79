// Holds the exported chain against the server's totals, and against what clients were told.
import { fromUnits, toUnits } from "../../core/money.ts";
import { readLines } from "../../core/audit/lines.ts";
import type { RemoteGate } from "../../edge/client.ts";
import type { AuditEntry } from "../../mod.ts";
import type { Bookkeeper } from "./bookkeeper.ts";
import { FLAT_PRICE, RATE } from "./policy.ts";
import { fingerprint, type Told } from "./visit.ts";

/** One thing that must hold, with the figures that show whether it did. */
export type Claim = [holds: boolean, text: string];

const sum = (numbers: Iterable<number>) => [...numbers].reduce((total, each) => total + each, 0);

async function tally(bytes: Uint8Array[]) {
  const chain = {
    records: new Set<string>(),
    /** By decision id. */
    receipts: new Map<string, number>(),
    /** By session. */
    charges: new Map<string, number>(),
    admitted: [] as { decision_id: string; session_id: string }[],
    limitedTimes: [] as number[],
    /** By sequence number. */
    denials: [] as number[],
  };
  for await (const lines of readLines(bytes)) {
    for (const { text } of lines) {
      const { seq, kind, record }: AuditEntry = JSON.parse(text);
      if (kind !== "decision" && kind !== "receipt") continue;
      const { decision_id, session_id } = record;
      chain.records.add(fingerprint(record));
      chain.receipts.set(decision_id, (chain.receipts.get(decision_id) ?? 0) + Number(kind === "receipt"));
      if (kind === "receipt") continue;
      if (record.action === "DENY") chain.denials.push(seq);
      if (record.cost_tracked === 0) continue;
      chain.charges.set(session_id, (chain.charges.get(session_id) ?? 0) + toUnits(record.cost_tracked));
      chain.admitted.push({ decision_id, session_id });
      if (record.tool_name === "limited") chain.limitedTimes.push(record.timestamp_ms);
    }
  }
  return chain;
}

export async function reconcile(gate: RemoteGate, told: Told, books: Bookkeeper): Promise<Claim[]> {
  const { total_cost, deny_count, audit_seq } = await gate.state();
  await books.exportPart(gate);
  const { seq } = books.last!;
  const chain = await tally(books.exported);

  const [charged, known] = [sum(chain.charges.values()), sum(told.charges.values())];
  const gaps = [...told.charges].map(([session, units]) => ({
    session,
    gap: (chain.charges.get(session) ?? 0) - units,
  }));
  const untold = gaps.filter(({ session, gap }) => told.doubted.has(session) && gap === toUnits(FLAT_PRICE)).length;
  const wrong = gaps.filter(({ gap }) => gap !== 0).length - untold;
  const lost = told.records.difference(chain.records).size + told.quoted.difference(chain.receipts).size;
  const doubled = [...chain.receipts.values()].filter((count) => count > 1).length;
  const open = chain.admitted.filter(({ decision_id }) => chain.receipts.get(decision_id) === 0);
  const unexplained = open.filter(({ session_id }) => !told.doubted.has(session_id)).length;
  const times = chain.limitedTimes.sort((a, b) => a - b);
  const crowded = times.filter((time, index) => times[index + RATE.max_calls] - time < RATE.window_seconds * 1000);
  return [
    [seq === audit_seq, `the exported parts verify, and join: ${seq} of ${audit_seq} entries`],
    [total_cost === fromUnits(charged), `spend is ${total_cost}, and the chain's charges are ${fromUnits(charged)}`],
    [
      wrong === 0 && charged === known + untold * toUnits(FLAT_PRICE),
      `clients were told of ${fromUnits(known)}, and ${untold} MCP or hook calls at ${FLAT_PRICE} lost their answer ` +
      `to a kill; ${wrong} of ${gaps.length} sessions differ from the chain`,
    ],
    [
      deny_count === chain.denials.length,
      `the count of denials is ${deny_count}, and the chain has ${chain.denials.length}`,
    ],
    [
      lost === 0,
      `${lost} of the ${told.records.size + told.quoted.size} records that clients got are not in the chain`,
    ],
    [doubled === 0, `${doubled} calls have more than one receipt`],
    [
      unexplained === 0,
      `${open.length} of ${chain.admitted.length} admitted calls are still open, ${unexplained} without a kill to blame`,
    ],
    [
      times.length > 0 && crowded.length === 0,
      `${crowded.length} of ${times.length} calls that the rate limit admitted were over it`,
    ],
    ...await books.judge(gate, chain.denials),
  ];
}
