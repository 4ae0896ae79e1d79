// Walks a call's steps against the ledger, and then applies those of a call that runs.
import type { Books } from "./books.ts";
import { overBudget, spend } from "./budgets.ts";
import { ALLOWED, objection, OBSERVED } from "./decisions.ts";
import { unvouchedFlow } from "./flow.ts";
import { type Case, type Judgement, merged, type Objector } from "./judgement.ts";
import { toolChanged } from "./pins.ts";
import { lacksPrerequisite, withdraw } from "./prerequisites.ts";
import { hasRoomForSlot, overRate, takeSlot } from "./rates.ts";
import { hasRoomForSession, resumeSession } from "./sessions.ts";
import { addToTotal } from "./spend.ts";
import { isFrozen } from "./state.ts";
import { actionOf, type BudgetStep, type Objection, type RateStep, type Step } from "./steps.ts";
import { orphansOf } from "./succession.ts";
import { AGENT_FROZEN, isFault } from "./verdicts.ts";

const NOBODY: readonly Objector[] = [];

function objectionOf(books: Books, { subject, price }: Case, step: Step): Objection | undefined {
  switch (step.kind) {
    case "deny":
    case "hold":
      return { verdict: step.verdict };
    case "after_redaction":
      return books.find("redaction", subject.session_id) && { verdict: step.verdict };
    case "pin":
      return toolChanged(books, step, subject);
    case "budget":
      return overBudget(books, step, subject, price);
    case "rate":
      return overRate(books, step, subject);
    case "flow":
      return unvouchedFlow(books, step, subject.session_id);
    case "prerequisite":
      return lacksPrerequisite(books, step, subject.session_id);
  }
}

/** The kill switch, then each step in order. It counts nothing. */
export function judge(books: Books, call: Case): Judgement {
  const { subject, steps } = call;
  let holds = NOBODY;
  let trials = NOBODY;
  let allowed = ALLOWED;
  if (subject.mode === "OBSERVE") {
    const fault = steps.find(({ verdict }) => isFault(verdict));
    return { ruling: fault ? objection(subject, fault.verdict) : OBSERVED, objectors: NOBODY, trials };
  }
  if (isFrozen(books, subject.agent_name)) {
    return { ruling: objection(subject, AGENT_FROZEN), objectors: NOBODY, trials };
  }
  for (const step of steps) {
    if (step.kind === "note" && !step.is_trial) allowed = { ...ALLOWED, verdict: step.verdict };
    const found = objectionOf(books, call, step);
    if (found === undefined) continue;
    const objector = { ...found, step };
    if (step.is_trial) trials = [...trials, objector];
    // A hold does not end the walk, so that nobody is asked to approve what a later entry denies.
    else if (actionOf(step) === "HOLD") holds = [...holds, objector];
    else {
      const ruling = { ...objection(subject, found.verdict), retry_after_ms: found.retry_after_ms };
      return { ruling, objectors: [objector], trials };
    }
  }
  const ruling = holds.length > 0 ? objection(subject, merged(holds.map(({ verdict }) => verdict)), "HOLD") : allowed;
  return { ruling, objectors: holds, trials };
}

/** What a bounded store lacks for a call to be counted, if anything. */
export function lackOfRoom(books: Books, { subject, terms, steps }: Case): string | undefined {
  if (terms.keeps_sessions && !hasRoomForSession(books, subject.session_id)) return "The store is full of sessions";
  for (const step of steps) {
    if (step.kind === "rate" && !hasRoomForSlot(books, step, subject)) return "The store is full of rate-limit windows";
  }
}

/** Adds a call to one counter, unless `counted` shows that another step has. */
function countOn(books: Books, { subject, price, terms }: Case, step: BudgetStep | RateStep, counted: string[]): void {
  const isCounted = counted.includes(step.counter.key);
  if (step.kind === "rate") takeSlot(books, step.counter, subject, isCounted);
  else if (!isCounted) spend(books, step, subject, price, terms);
  counted.push(step.counter.key);
}

/**
 * Counts a call that runs. It is always charged. The steps for which `isExcused` holds take no slot and use nothing
 * up, so that what `MONITOR` denies is what `ENFORCE` would.
 */
export function count(books: Books, call: Case, isExcused: (step: Step) => boolean): void {
  const { subject, terms, price, steps } = call;
  const name = subject.session_id;
  if (terms.keeps_sessions) resumeSession(books, name, terms);
  // Entries that mean the same share a counter.
  const counted: string[] = [];
  for (const step of steps) {
    if (step.kind !== "budget" && isExcused(step)) continue;
    if (step.kind === "prerequisite" && step.once) withdraw(books, name, step.needs);
    if (step.kind !== "budget" && step.kind !== "rate") continue;
    countOn(books, call, step, counted);
    for (const counter of orphansOf(books, step.counter, subject, terms)) {
      countOn(books, call, { ...step, counter }, counted);
    }
  }
  addToTotal(books, price.units);
}
