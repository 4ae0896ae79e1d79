// Judges and counts a call under a rate limit or a budget, with whatever stands in for a gap in its count.
//
// A predecessor stays in force as it was written, but only for a call that its heir might have refused, had it counted
// all along. So an edit neither admits what both limits would refuse, nor refuses what both would admit.
import type { Books } from "./books.ts";
import { overBudget, spend } from "./budgets.ts";
import { gapOf, predecessorsOf, predecessorsUnder } from "./gaps.ts";
import type { Case } from "./judgement.ts";
import { overRate, takeSlot } from "./rates.ts";
import { type Count, type Counter, isSessionBudget, type LimitStep, type Objection, TOTAL_SPEND } from "./steps.ts";
import { continuationOf, distinct, kindOf, takesIn } from "./succession.ts";
import { type Gap, NEVER, type Predecessor, type Session } from "./tables.ts";

/** A limit's objection, were its count the sum of these. The oldest comes first. */
function over(books: Books, { subject, price }: Case, step: LimitStep, counts: Count[]): Objection | undefined {
  return step.kind === "rate"
    ? overRate(books, step, subject, counts)
    : overBudget(books, step, subject, price, counts);
}

/** Whether a session may have made calls before an edit. */
function mayPredate(books: Books, { subject, terms }: Case, gap: Gap, old: Counter): boolean {
  const session = books.find("session", subject.session_id);
  const began_ms = session ? session.began_ms ?? -Infinity : books.now;
  if (isSessionBudget(old)) return session !== undefined && began_ms <= gap.opened_ms;
  // No rule may have kept sessions then, so one that seems to begin within the idle time may only be going on.
  return began_ms < gap.opened_ms + terms.session_idle_ms;
}

/** Whether a limit might refuse a call, had it counted all along. It would not if any of three things shows room. */
function mayBeFull(books: Books, call: Case, step: LimitStep, gap: Gap, old: Predecessor): boolean {
  const { counter } = step;
  const own = [...gap.past, counter];
  // The session is new, so its count is whole.
  if (isSessionBudget(counter) && !mayPredate(books, call, gap, old.counter)) return false;
  // The call fits even beside all that the workspace did before.
  const limit = counter.limit - gap.most_missed;
  if (limit > 0 && !over(books, call, { ...step, counter: { ...counter, limit } }, own)) return false;
  // It fits beside all that a wider limit had counted by the time of the edit.
  if (!takesIn(old.counter, counter)) return true;
  const since = old.retired_seq < gap.opened_seq ? [continuationOf(old.counter)] : [];
  return over(books, call, step, distinct([...old.past, old.counter, ...since, ...own])) !== undefined;
}

function overPredecessor(books: Books, call: Case, step: LimitStep, gap: Gap, old: Predecessor): Objection | undefined {
  const say = call.predecessors?.[old.name];
  if (!say || kindOf(old.counter) !== step.kind || (say.is_trial && !step.is_trial)) return undefined;
  const found = over(books, call, say, distinct([...old.past, old.counter, continuationOf(old.counter)]));
  if (!found || !mayBeFull(books, call, step, gap, old)) return undefined;
  const until = step.kind === "rate" ? "a window has passed" : `${step.period ? "it renews or " : ""}spend is reset`;
  const detail = `The limit that this one replaced has no room, and applies too until ${until}`;
  const until_ms = Math.min(gap.until_ms, books.now + (found.retry_after_ms ?? NEVER));
  return {
    verdict: { ...step.verdict, findings: step.verdict.findings.map((finding) => ({ ...finding, detail })) },
    retry_after_ms: until_ms < NEVER ? until_ms - books.now : undefined,
  };
}

/** The objection of a rate limit or a budget to a call. Of several, it is the one that lasts longest. */
export function overLimit(books: Books, call: Case, step: LimitStep): Objection | undefined {
  const gap = gapOf(books, step.counter);
  if (gap === undefined) return over(books, call, step, [step.counter]);
  const lasts = ({ retry_after_ms = NEVER }: Objection): number => retry_after_ms;
  return [
    over(books, call, step, [...gap.past, step.counter]),
    ...predecessorsOf(books, [gap]).map((old) => overPredecessor(books, call, step, gap, old)),
  ].filter((found) => found !== undefined).sort((a, b) => lasts(b) - lasts(a))[0];
}

/** The steps by which predecessors count a call. One whose old count has just taken the call needs none. */
function continuations(books: Books, { predecessors, terms }: Case, own: readonly LimitStep[]): LimitStep[] {
  return predecessorsUnder(books, terms).flatMap(({ name, counter }) => {
    const say = predecessors?.[name];
    const isTaken = counter.key === TOTAL_SPEND || own.some((step) => step.counter.key === counter.key);
    return say && !isTaken ? { ...say, counter: { ...counter, ...continuationOf(counter) } } : [];
  });
}

/** Adds a call that runs to the count of each of its limits. */
export function countLimits(books: Books, call: Case, own: readonly LimitStep[], session?: Session): void {
  const steps = call.predecessors ? [...own, ...continuations(books, call, own)] : own;
  for (const step of steps) {
    // Entries that mean the same share a counter.
    const isCounted = steps.find(({ counter }) => counter.key === step.counter.key) !== step;
    if (step.kind === "rate") takeSlot(books, step.counter, call.subject, isCounted);
    else if (!isCounted) spend(books, step, call.subject, call.price, session);
  }
}
