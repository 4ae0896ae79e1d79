// Walks a call's steps against the ledger, and then applies those of a call that runs.
import type { Books } from "./books.ts";
import { ALLOWED, objection, OBSERVED } from "./decisions.ts";
import { unvouchedFlow } from "./flow.ts";
import { type Case, type Judgement, merged, type Objector } from "./judgement.ts";
import { countLimits, overLimit } from "./limits.ts";
import { toolChanged } from "./pins.ts";
import { lacksPrerequisite, withdraw } from "./prerequisites.ts";
import { hasRoomForSlot } from "./rates.ts";
import { hasRoomForSession, resumeSession } from "./sessions.ts";
import { addToTotal } from "./spend.ts";
import { isFrozen } from "./state.ts";
import { actionOf, isLimit, type LimitStep, type Objection, type Step } from "./steps.ts";
import { AGENT_FROZEN, isFault } from "./verdicts.ts";

const NOBODY: readonly Objector[] = [];

function objectionOf(books: Books, call: Case, step: Step): Objection | undefined {
  const { subject } = call;
  switch (step.kind) {
    case "deny":
    case "hold":
      return { verdict: step.verdict };
    case "after_redaction":
      return books.find("redaction", subject.session_id) && { verdict: step.verdict };
    case "pin":
      return toolChanged(books, step, subject);
    case "budget":
    case "rate":
      return overLimit(books, call, step);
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

/**
 * Counts a call that runs. It is always charged. The steps for which `isExcused` holds take no slot and use nothing
 * up, so that what `MONITOR` denies is what `ENFORCE` would.
 */
export function count(books: Books, call: Case, isExcused: (step: Step) => boolean): void {
  const { subject, terms, price, steps } = call;
  const name = subject.session_id;
  const limits: LimitStep[] = [];
  for (const step of steps) {
    if (step.kind !== "budget" && isExcused(step)) continue;
    if (isLimit(step)) limits.push(step);
    else if (step.kind === "prerequisite" && step.once) withdraw(books, name, step.needs);
  }
  const session = terms.keeps_sessions ? resumeSession(books, name, terms) : undefined;
  countLimits(books, call, limits, session);
  if (session) books.tables.put("session", name, session);
  addToTotal(books, price.units);
}
