import { fromUnits } from "../money.ts";
import type { GateState } from "../records.ts";
import type { Books } from "./books.ts";
import { closeGaps } from "./gaps.ts";
import { spendSamples } from "./spend.ts";

export function isFrozen({ tables, head }: Books, agent: string): boolean {
  return tables.get("frozen", agent)?.epoch === head.epoch;
}

export function freeze(books: Books, { agent_name, frozen }: { agent_name: string; frozen: boolean }): object {
  if (isFrozen(books, agent_name) === frozen) return {};
  if (frozen) books.tables.put("frozen", agent_name, { epoch: books.head.epoch });
  else books.tables.delete("frozen", agent_name);
  books.record("freeze", { agent_name, frozen, timestamp_ms: books.now });
  return {};
}

/** Open calls stay open, so that work in flight can still be completed. */
export function reset(books: Books): void {
  const { head } = books;
  Object.assign(head, { epoch: head.seq + 1, spent: 0, deny_count: 0, denials: {}, next_sample_ms: 0 });
  head.next_approval_expiry_ms = 0;
  closeGaps(books, () => true);
  books.record("reset", { timestamp_ms: books.now });
}

/** Renews every budget, and leaves freezes, rate limits, approvals and sessions as they are. */
export function resetSpend(books: Books): void {
  const { head } = books;
  Object.assign(head, { spend_round: head.spend_round + 1, spent: 0, next_sample_ms: 0 });
  books.tables.delete("history", "");
  closeGaps(books, ({ unit }) => unit !== "calls");
  books.record("reset", { only: ["spend"], timestamp_ms: books.now });
}

export function state(books: Books): Omit<GateState, "mode" | "policy_digest" | "budget_limit" | "store"> {
  const { head, tables } = books;
  return {
    total_cost: fromUnits(head.spent),
    deny_count: head.deny_count,
    denials: { ...head.denials },
    spend_history: spendSamples(books).map(([time, spent]) => [time, fromUnits(spent)]),
    frozen_agents: tables.keys("frozen", Infinity).filter((agent) => isFrozen(books, agent)).sort(),
    audit_seq: head.seq,
    audit_hash: head.hash,
    reset_seq: head.epoch,
  };
}
