// The one rule behind `budget`, `budget_limit` and `cost_limit`.
import { fromUnits } from "../money.ts";
import type { BudgetState, Names } from "../records.ts";
import type { Books } from "./books.ts";
import { gapOf } from "./gaps.ts";
import { type BudgetStep, type Count, keyOf, type Objection, type Price, type Tally, TOTAL_SPEND } from "./steps.ts";
import { NEVER, type Session } from "./tables.ts";

/** How many owners' tallies one listing reads. */
const MAX_LISTED = 5000;

/** Whether a tally belongs to the present period, and follows the latest reset of spend. */
function isCurrent({ head }: Books, { round, last_ms }: Tally, { period }: BudgetStep): boolean {
  return round === head.spend_round && (period === undefined || last_ms >= period.start_ms);
}

function format1Spend(books: Books, { counter, period }: BudgetStep, names: Names): number {
  const isCostLimit = counter.per === "session" && counter.unit === "cost" && !counter.tools && !period;
  return isCostLimit && books.head.spend_round === 0 ? books.find("session", names.session_id)?.spent ?? 0 : 0;
}

/** A session's tallies lie in its own row, so that they last as long as it does. */
function spentOn(books: Books, counter: Count, step: BudgetStep, names: Names): number {
  if (counter.key === TOTAL_SPEND && !counter.tally) return books.head.spent;
  const tally = counter.per === "session"
    ? books.find("session", names.session_id)?.tallies?.[counter.key]
    : counter.tally ?? books.find("tally", keyOf(counter, names));
  return tally && isCurrent(books, tally, step) ? tally.units : 0;
}

/** What is left, in money units. It is below nothing once an estimate or a charge has crossed the limit. */
function unitsLeft(books: Books, step: BudgetStep, names: Names, counts: Count[]): number {
  let left = step.counter.limit;
  for (const counter of counts) left -= spentOn(books, counter, step, names);
  return books.head.upgraded_ms === undefined ? left : left - format1Spend(books, step, names);
}

/** The objection of a budget that has spent the sum of `counts`. An estimate may cross it once; an exact price not. */
export function overBudget(
  books: Books,
  step: BudgetStep,
  names: Names,
  price: Price,
  counts: Count[],
): Objection | undefined {
  const { units, exact } = step.amount ?? price;
  const left = unitsLeft(books, step, names, counts);
  if (exact ? units <= Math.max(0, left) : left > 0) return undefined;
  return { verdict: step.verdict, retry_after_ms: step.period && step.period.end_ms - books.now };
}

function addTo(books: Books, tally: Tally, step: BudgetStep, price: Price): void {
  if (!isCurrent(books, tally, step)) Object.assign(tally, { units: 0, round: books.head.spend_round });
  tally.units += (step.amount ?? price).units;
  tally.last_ms = Math.max(books.now, tally.last_ms);
}

/** Adds to a budget's tally. The caller adds to the workspace's total, and stores `session` if a rule keeps one. */
export function spend(books: Books, step: BudgetStep, names: Names, price: Price, session?: Session): void {
  const { counter, period } = step;
  const { epoch, spend_round: round } = books.head;
  if (counter.per === "session") {
    addTo(books, (session!.tallies ??= {})[counter.key] ??= { units: 0, round, last_ms: books.now }, step, price);
  } else if (counter.key !== TOTAL_SPEND) {
    const key = keyOf(counter, names);
    const tally = books.find("tally", key) ?? { units: 0, round, last_ms: books.now, epoch, expires_ms: 0 };
    addTo(books, tally, step, price);
    tally.expires_ms = Math.max(period?.end_ms ?? NEVER, tally.expires_ms);
    books.keep("tally", key, tally);
  }
}

/** Those who have a tally under any of some counts. */
function ownersIn(tallies: string[], counts: Count[]): string[] {
  const owners = counts.flatMap(({ key }) =>
    tallies.filter((each) => each.startsWith(`${key}:`)).map((each) => each.slice(key.length + 1))
  );
  return [...new Set(owners)];
}

export function listBudgets(books: Books, steps: readonly BudgetStep[]): BudgetState[] {
  const tallies = steps.length > 0 ? books.tables.keys("tally", MAX_LISTED) : [];
  return steps.map((step) => {
    const { counter: { per, limit }, period, verdict: { findings: [source] } } = step;
    const parts = [...gapOf(books, step.counter)?.past ?? [], step.counter];
    const owners = per === "workspace"
      ? [""]
      : per === "session"
      ? books.tables.keys("session", MAX_LISTED)
      : ownersIn(tallies, parts);
    const counts = owners.map((owner) => {
      const names = { agent_name: owner, user_id: owner, session_id: owner, tool_name: "*" };
      const left = unitsLeft(books, step, names, parts);
      return { owner, spent: fromUnits(limit - left), left: fromUnits(Math.max(0, left)) };
    }).filter(({ spent }) => spent > 0 || per === "workspace").sort((a, b) => b.spent - a.spent);
    return { ...source, per, limit: fromUnits(limit), renews_ms: period?.end_ms ?? null, counts };
  });
}
