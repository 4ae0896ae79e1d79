// Before the tool: the kill switch, the budget, then each policy's step in order.
import type { Approval, GovernanceDecision, Verdict } from "../records.ts";
import { resolveHold, withdrawApproval } from "./approvals.ts";
import type { Books } from "./books.ts";
import { copyOf } from "./claim.ts";
import type { Command, Reply } from "./commands.ts";
import {
  ALLOWED,
  decide,
  decisionOf,
  issueReceipt,
  objection,
  OBSERVED,
  recordDecision,
  type Ruling,
} from "./decisions.ts";
import { flowVerdict } from "./flow.ts";
import { hasRoomForSession, liveSession, resumeSession } from "./sessions.ts";
import { charge, exceeds } from "./spend.ts";
import { isFrozen } from "./state.ts";
import { AGENT_FROZEN, BUDGET_EXCEEDED, fault } from "./verdicts.ts";
import { hasRoomForSlot, nextSlot, type Slot, takeSlot } from "./windows.ts";

function merge(first: Verdict | undefined, second: Verdict): Verdict {
  if (first === undefined) return second;
  return {
    reason_codes: [...new Set([...first.reason_codes, ...second.reason_codes])],
    risk_score: Math.max(first.risk_score, second.risk_score),
    findings: [...first.findings, ...second.findings],
  };
}

/** Walks the steps, changing nothing. `slots` gathers the rate-limit places that the call would take. */
function judge(books: Books, { subject, terms, price, steps }: Command<"admit">, slots: Slot[]): Ruling {
  const isObserved = subject.mode === "OBSERVE";
  if (!isObserved) {
    if (isFrozen(books, subject.agent_name)) return objection(subject, AGENT_FROZEN);
    if (terms.budget_limit !== null && exceeds(terms.budget_limit, books.head.spent, price)) {
      return objection(subject, BUDGET_EXCEEDED);
    }
  }
  const session = steps.length > 0 ? liveSession(books, subject.session_id) : undefined;
  // A hold does not end the walk, so that nobody is asked to approve what a later policy denies.
  let held: Verdict | undefined;
  for (const step of steps) {
    if (step.kind === "budget") {
      if (exceeds(step.limit, session?.spent ?? 0, price)) return objection(subject, step.verdict);
    } else if (step.kind === "rate") {
      const slot = nextSlot(books, step, subject);
      if (slot.wait_ms > 0) return { ...objection(subject, step.verdict), retry_after_ms: slot.wait_ms };
      slots.push(slot);
    } else if (step.kind === "flow") {
      const verdict = flowVerdict(books, subject.session_id, session, step);
      if (verdict && !step.holds) return objection(subject, verdict);
      if (verdict) held = merge(held, verdict);
    } else if (step.kind === "hold") held = merge(held, step.verdict);
    else return objection(subject, step.verdict);
  }
  return held ? objection(subject, held, "HOLD") : isObserved ? OBSERVED : ALLOWED;
}

export function findOpen(books: Books, retryKey: string): GovernanceDecision | undefined {
  const retry = books.tables.get("retry", retryKey);
  const call = retry && books.tables.get("open", retry.decision_id);
  return call && copyOf(call.decision);
}

/** The decision that a retry gets again. A freeze, or a policy that has since come to deny the call, still applies. */
function repeatable(
  books: Books,
  { subject, steps }: Command<"admit">,
  retryKey: string,
): GovernanceDecision | undefined {
  if (subject.mode === "ENFORCE" && (isFrozen(books, subject.agent_name) || steps.at(-1)?.kind === "deny")) {
    return undefined;
  }
  const decision = findOpen(books, retryKey);
  return decision?.mode === subject.mode ? decision : undefined;
}

function lackOfRoom(books: Books, session: string, slots: Slot[]): string | undefined {
  if (!books.tables.hasRoom("open")) return "The store is full of open calls. Complete each call that is allowed";
  if (!hasRoomForSession(books, session)) return "The store is full of sessions";
  if (!slots.every((slot) => hasRoomForSlot(books, slot))) return "The store is full of rate-limit windows";
}

function turnAway(
  books: Books,
  { subject, terms, will_retry }: Command<"admit">,
  ruling: Ruling & { approval?: Approval },
): Reply<"admit"> {
  // A session that keeps trying is not idle, and must not outwait its budget.
  const name = subject.session_id;
  if (liveSession(books, name)) books.tables.put("session", name, resumeSession(books, name, terms));
  const decision = decide(books, subject, ruling);
  const { approval } = ruling;
  if (decision.allowed || (approval && will_retry)) return { decision, approval };
  return { decision, receipt: issueReceipt(books, decision, "blocked", terms.policy_digest) };
}

export function admit(books: Books, command: Command<"admit">): Reply<"admit"> {
  const { subject, terms, price, retry_digest, echoes } = command;
  const { tables } = books;
  books.notePolicy(terms.policy_digest);
  const retry_key = retry_digest && books.keyed(retry_digest);
  const repeated = retry_key && repeatable(books, command, retry_key);
  if (repeated) return { decision: repeated, repeated: true };

  const slots: Slot[] = [];
  let ruling = judge(books, command, slots);
  if (command.has_run) ruling = { ...ruling, allowed: true, approval_id: withdrawApproval(books, command) };
  if (!ruling.allowed && ruling.action === "DENY") return turnAway(books, command, ruling);
  const lack = lackOfRoom(books, subject.session_id, slots);
  if (lack) return turnAway(books, command, objection(subject, fault(lack)));
  if (!ruling.allowed) ruling = resolveHold(books, command, ruling.verdict);
  if (!ruling.allowed) return turnAway(books, command, ruling);

  // What MONITOR lets by is charged but takes no slot, so that its denials are the ones that ENFORCE would give.
  if (ruling.action === "ALLOW" || command.has_run) slots.forEach((slot) => takeSlot(books, slot));
  const session = resumeSession(books, subject.session_id, terms);
  session.spent += price.units;
  tables.put("session", subject.session_id, session);
  charge(books, price.units);

  const decision = decisionOf(subject, ruling, books.now, price.units, books.head.spent);
  recordDecision(books, decision);
  tables.put("open", decision.decision_id, {
    decision: copyOf(decision),
    policy_digest: terms.policy_digest,
    retry_key,
    echoes: echoes?.map((digest) => books.keyed(digest)),
  });
  if (retry_key) tables.put("retry", retry_key, { decision_id: decision.decision_id });
  return { decision };
}
