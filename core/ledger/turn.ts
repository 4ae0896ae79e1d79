// What is asked of the ledger between calls: whether an agent may go on, with the user's words or with money spent.
import { fromUnits } from "../money.ts";
import type { AuditRecords } from "../audit/records.ts";
import type { GovernanceDecision } from "../records.ts";
import type { Books } from "./books.ts";
import { decide, decisionOf, objection, speakerOf } from "./decisions.ts";
import { hearUser } from "./flow.ts";
import { notePolicy } from "./holders.ts";
import { count, judge, lackOfRoom } from "./judge.ts";
import { type Case, withTrials } from "./judgement.ts";
import { hasRoomForSession, resumeSession } from "./sessions.ts";
import type { Price } from "./steps.ts";
import { fault } from "./verdicts.ts";

export interface Turning extends Case {
  /** Present when the user has said something. It has digests of their words, if an entry listens to them. */
  said?: string[];
  /** What the price paid for. The money is already spent, so it counts whatever the verdict. */
  usage?: Pick<AuditRecords["charge"], "model" | "input_tokens" | "output_tokens">;
}

/** With this price a budget objects only once it is spent. */
const NOTHING: Price = { units: 0, exact: false };

function charge(books: Books, turning: Turning): void {
  const { subject, price, usage } = turning;
  count(books, turning, () => true);
  books.record("charge", { ...speakerOf(subject), cost: fromUnits(price.units), ...usage, timestamp_ms: books.now });
}

/** Its decision is recorded only if it meets an objection. */
export function turn(books: Books, turning: Turning): { decision: GovernanceDecision; recorded: boolean } {
  const { subject, terms, price, said } = turning;
  const name = subject.session_id;
  const lack = price.units > 0 ? lackOfRoom(books, turning) : undefined;
  const charged = lack ? 0 : price.units;
  if (turning.steps.length > 0) notePolicy(books, terms);
  if (charged > 0) charge(books, turning);

  const { ruling: judged, trials } = judge(books, { ...turning, price: NOTHING });
  const ruling = lack ? objection(subject, fault(lack)) : withTrials(judged, trials);
  if (said && ruling.allowed) books.record("turn", { ...speakerOf(subject), timestamp_ms: books.now });
  if (said?.length && ruling.allowed && hasRoomForSession(books, name)) {
    const session = resumeSession(books, name, terms);
    hearUser(books, name, session, said);
    books.tables.put("session", name, session);
  }
  if (ruling.verdict.findings.length === 0) {
    return { decision: decisionOf(subject, ruling, books.now, charged, books.head.spent), recorded: false };
  }
  notePolicy(books, terms);
  return { decision: decide(books, subject, ruling), recorded: true };
}
