// What metrics need beyond a workspace's state. No held call's arguments leave the ledger for them.
import type { DecisionAction } from "../records.ts";
import { listApprovals } from "./answers.ts";
import type { Books } from "./books.ts";

export interface Figures {
  decided: Record<DecisionAction, number>;
  holds: number;
  oldest_hold_ms?: number;
}

export function figures(books: Books): Figures {
  const holds = listApprovals(books);
  const decided = { ALLOW: 0, DENY: 0, HOLD: 0, ...books.head.decided };
  return { decided, holds: holds.length, oldest_hold_ms: holds[0]?.requested_ms };
}
