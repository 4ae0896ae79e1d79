// Judges and counts a call under a rate limit or a budget, with whatever stands in for a gap in its count.
//
// A twin is an older counter of the very same calls. It goes on beside its heir, and is held to the heir's numbers.
// A predecessor is a limit that counted other calls. It stays in force as it was written, but only for a call that its
// heir might have refused, had it counted all along. So an edit neither admits what both limits would refuse, nor
// refuses what both would admit.
import type { Books } from "./books.ts";
import { overBudget, spend } from "./budgets.ts";
import type { Case } from "./judgement.ts";
import { overRate, takeSlot } from "./rates.ts";
import { type Counter, type LimitStep, type Objection, type Predecessor, type Step, TOTAL_SPEND } from "./steps.ts";
import { gapOf, successionOf, takesIn } from "./succession.ts";
import { type Gap, NEVER, type Session, type Succession } from "./tables.ts";

type Replaced = Succession["predecessors"][string];

export const isLimit = (step: Step): step is LimitStep => step.kind === "rate" || step.kind === "budget";

/** Where a predecessor goes on counting, so that its earlier count stays as the edit found it. */
function continuationOf(old: Counter): Counter {
  return { ...old, key: `${old.key}+${old.meaning}`, is_format_1: undefined };
}

/** A limit's objection, were its count the sum of these. The oldest comes first. */
function over(books: Books, { subject, price }: Case, step: LimitStep, counts: Counter[]): Objection | undefined {
  return step.kind === "rate"
    ? overRate(books, step, subject, counts)
    : overBudget(books, step, subject, price, counts);
}

/** Whether a session may have made calls before an edit. Unless a rule kept sessions, that takes its idle time. */
function mayPredate(books: Books, { subject, terms }: Case, gap: Gap, old: Counter): boolean {
  const session = books.find("session", subject.session_id);
  const began_ms = session ? session.began_ms ?? -Infinity : books.now;
  if (old.per === "session" && old.unit !== "calls") return session !== undefined && began_ms <= gap.opened_ms;
  return began_ms < gap.opened_ms + terms.session_idle_ms;
}

/** Whether a limit might refuse a call, had it counted all along. */
function mayBeFull(books: Books, call: Case, step: LimitStep, gap: Gap, old: Replaced): boolean {
  const { counter } = step;
  if (step.kind === "budget" && counter.per === "session" && !mayPredate(books, call, gap, old)) return false;
  const limit = counter.limit - gap.most_missed;
  if (limit > 0 && !over(books, call, { ...step, counter: { ...counter, limit } }, [counter])) return false;
  if (!takesIn(old, counter)) return true;
  const missed = old.removed_seq < gap.opened_seq ? [old, continuationOf(old)] : [old];
  return over(books, call, step, old.key === counter.key ? missed : [...missed, counter]) !== undefined;
}

function overPredecessor(books: Books, call: Case, step: LimitStep, gap: Gap, name: string): Objection | undefined {
  const old = successionOf(books).predecessors[name];
  const say = call.predecessors?.[name];
  if (!say || (say.is_trial && !step.is_trial)) return undefined;
  const found = isLimit(say) ? over(books, call, say, [old, continuationOf(old)]) : say as Objection;
  if (!found || !mayBeFull(books, call, step, gap, old)) return undefined;
  const until = step.kind === "rate" ? "a window has passed" : `${step.period ? "it renews or " : ""}spend is reset`;
  const detail = `This limit has replaced one that is used up, and which applies too until ${until}`;
  const until_ms = Math.min(gap.until_ms, books.now + (found.retry_after_ms ?? NEVER));
  return {
    verdict: { ...step.verdict, findings: step.verdict.findings.map((finding) => ({ ...finding, detail })) },
    retry_after_ms: until_ms < NEVER ? until_ms - books.now : undefined,
  };
}

/** The objection of a rate limit or a budget to a call. Of several, it is the one that lasts longest. */
export function overLimit(books: Books, call: Case, step: LimitStep): Objection | undefined {
  const own = over(books, call, step, [step.counter]);
  const gap = gapOf(books, step.counter);
  if (gap === undefined) return own;
  const lasts = ({ retry_after_ms = NEVER }: Objection): number => retry_after_ms;
  return [
    own,
    // Nothing is added to format 1's ring, so the calls since then are in the heir's log.
    ...gap.twins.map((twin) => over(books, call, step, twin.is_format_1 ? [twin, step.counter] : [twin])),
    ...gap.predecessors.map((name) => overPredecessor(books, call, step, gap, name)),
  ].filter((found) => found !== undefined).sort((a, b) => lasts(b) - lasts(a))[0];
}

/** The predecessors that are in force, by name. */
function standing(books: Books): Map<string, Replaced> {
  const { gaps, predecessors } = successionOf(books);
  const names = Object.values(gaps).flatMap((gap) => gap.until_ms > books.now ? gap.predecessors : []);
  return new Map(names.map((name) => [name, predecessors[name]]));
}

/** The predecessors on whose say a call is silent. Only a gate can work that out, since it may need the arguments. */
export function unheardPredecessors(books: Books, { predecessors }: Case): Predecessor[] | undefined {
  const { gaps_until_ms: until_ms } = books.head;
  if (books.now >= until_ms) return undefined;
  const unheard = [...standing(books)].filter(([name]) => predecessors?.[name] === undefined);
  return unheard.length > 0 ? unheard.map(([name, { entry }]) => ({ name, entry, until_ms })) : undefined;
}

/** A call's limits, and then the twins and predecessors that must count it too. */
function withStandIns(books: Books, { terms, predecessors }: Case, own: readonly LimitStep[]): LimitStep[] {
  const steps = [...own];
  for (const step of own) {
    for (const { key, is_format_1 } of gapOf(books, step.counter)?.twins ?? []) {
      const isOrphan = !is_format_1 && !terms.counters.some((counter) => counter.key === key);
      if (isOrphan) steps.push({ ...step, counter: { ...step.counter, key } });
    }
  }
  for (const [name, old] of standing(books)) {
    const say = predecessors?.[name];
    const isCounted = old.key === TOTAL_SPEND || steps.some(({ counter }) => counter.key === old.key);
    if (say && isLimit(say) && !isCounted) steps.push({ ...say, counter: continuationOf(old) });
  }
  return steps;
}

/** Adds a call that runs to the count of each of its limits. */
export function countLimits(books: Books, call: Case, own: readonly LimitStep[], session?: Session): void {
  const steps = books.now < books.head.gaps_until_ms ? withStandIns(books, call, own) : own;
  for (const step of steps) {
    // Entries that mean the same share a counter.
    const isCounted = steps.find(({ counter }) => counter.key === step.counter.key) !== step;
    if (step.kind === "rate") takeSlot(books, step.counter, call.subject, isCounted);
    else if (!isCounted) spend(books, step, call.subject, call.price, session);
  }
}
