// The one rule behind `budget`, `budget_limit` and `cost_limit`.
import { fromUnits } from "../money.ts";
import type { BudgetState, Names } from "../records.ts";
import type { Books } from "./books.ts";
import { resumeSession } from "./sessions.ts";
import { type BudgetStep, type Counter, keyOf, type Objection, type Price, type Terms, TOTAL_SPEND } from "./steps.ts";
import { gapOf } from "./succession.ts";
import { NEVER, type Tally } from "./tables.ts";

/** How many owners' tallies one listing reads. */
const MAX_LISTED = 5000;

/** A session's tallies lie in its own row, so that they last as long as it does. */
function tallyOf(books: Books, counter: Counter, { period }: BudgetStep, names: Names): Tally | undefined {
  const tally = counter.per === "session"
    ? books.find("session", names.session_id)?.tallies?.[counter.key]
    : books.find("tally", keyOf(counter, names));
  return tally?.round === books.head.spend_round && tally.last_ms >= (period?.start_ms ?? -Infinity)
    ? tally
    : undefined;
}

function format1Spend(books: Books, { counter, period }: BudgetStep, names: Names): number {
  const isCostLimit = counter.per === "session" && counter.unit === "cost" && !counter.tools && !period;
  return isCostLimit && books.head.spend_round === 0 ? books.find("session", names.session_id)?.spent ?? 0 : 0;
}

function spentOn(books: Books, counter: Counter, step: BudgetStep, names: Names): number {
  if (counter.key !== TOTAL_SPEND) return tallyOf(books, counter, step, names)?.units ?? 0;
  return books.head.last_charge_ms >= (step.period?.start_ms ?? -Infinity) ? books.head.spent : 0;
}

/** What is left, in money units. It is below nothing once an estimate or a charge has crossed the limit. */
function unitsLeft(books: Books, step: BudgetStep, names: Names, counts: Counter[]): number {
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
  counts: Counter[],
): Objection | undefined {
  const { units, exact } = step.amount ?? price;
  const left = unitsLeft(books, step, names, counts);
  if (exact ? units <= Math.max(0, left) : left > 0) return undefined;
  return { verdict: step.verdict, retry_after_ms: step.period && step.period.end_ms - books.now };
}

/** Adds to a budget's tally. The caller adds to the workspace's total. */
export function spend(books: Books, step: BudgetStep, names: Names, price: Price, terms: Terms): void {
  const { counter, period } = step;
  if (counter.key === TOTAL_SPEND) return;
  const before = tallyOf(books, counter, step, names);
  const units = (before?.units ?? 0) + (step.amount ?? price).units;
  const last_ms = Math.max(books.now, before?.last_ms ?? -Infinity);
  const { epoch, spend_round: round } = books.head;
  if (counter.per === "session") {
    const session = (terms.keeps_sessions && books.find("session", names.session_id)) ||
      resumeSession(books, names.session_id, terms);
    (session.tallies ??= {})[counter.key] = { units, round, last_ms };
    books.tables.put("session", names.session_id, session);
  } else {
    const key = keyOf(counter, names);
    const expires_ms = Math.max(period?.end_ms ?? NEVER, books.find("tally", key)?.expires_ms ?? 0);
    books.keep("tally", key, { units, round, last_ms, epoch, expires_ms });
  }
}

export function listBudgets(books: Books, steps: readonly BudgetStep[]): BudgetState[] {
  const tallies = steps.length > 0 ? books.tables.keys("tally", MAX_LISTED) : [];
  return steps.map((step) => {
    const { counter: { key, per, limit }, period, verdict: { findings: [source] } } = step;
    const counters = [step.counter, ...gapOf(books, step.counter)?.twins ?? []];
    const owners = per === "workspace"
      ? [""]
      : per === "session"
      ? books.tables.keys("session", MAX_LISTED)
      : tallies.filter((each) => each.startsWith(`${key}:`)).map((each) => each.slice(key.length + 1));
    const counts = owners.map((owner) => {
      const names = { agent_name: owner, user_id: owner, session_id: owner, tool_name: "*" };
      const left = Math.min(...counters.map((counter) => unitsLeft(books, step, names, [counter])));
      return { owner, spent: fromUnits(limit - left), left: fromUnits(Math.max(0, left)) };
    }).filter(({ spent }) => spent > 0 || per === "workspace").sort((a, b) => b.spent - a.spent);
    return { ...source, per, limit: fromUnits(limit), renews_ms: period?.end_ms ?? null, counts };
  });
}
