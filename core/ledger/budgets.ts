// The one rule behind `budget`, `budget_limit` and `cost_limit`.
import { fromUnits } from "../money.ts";
import type { BudgetState, Names } from "../records.ts";
import type { Books } from "./books.ts";
import { type BudgetStep, type Counter, type Objection, type Price, TOTAL_SPEND } from "./steps.ts";
import { ancestorsOf, ownerOf, roomLeft } from "./succession.ts";
import { NEVER, type Session, type Tally } from "./tables.ts";

/** How many owners' tallies one listing reads. */
const MAX_LISTED = 5000;

const keyOf = (counter: Counter, names: Names): string => `${counter.key}:${ownerOf(counter, names)}`;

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

/** What is left, in money units. It is below nothing once an estimate or a charge has crossed the limit. */
function unitsLeft(books: Books, step: BudgetStep, names: Names): number {
  const { head } = books;
  const total = head.last_charge_ms >= (step.period?.start_ms ?? -Infinity) ? head.spent : 0;
  if (step.counter.key === TOTAL_SPEND) return step.counter.limit - total;
  const ancestors = ancestorsOf(books, step.counter, names);
  const own = tallyOf(books, step.counter, step, names)?.units ?? 0;
  // The total goes on counting, so it already holds what its heir has spent.
  const spentBy = (counter: Counter): number =>
    counter.key === TOTAL_SPEND ? Math.max(0, total - own) : tallyOf(books, counter, step, names)?.units ?? 0;
  const left = ancestors.length === 0 ? step.counter.limit - own : roomLeft(step.counter, ancestors, spentBy);
  return head.upgraded_ms === undefined ? left : left - format1Spend(books, step, names);
}

/** An estimate may cross the limit once; an exact price may not. */
export function overBudget(books: Books, step: BudgetStep, names: Names, price: Price): Objection | undefined {
  const { units, exact } = step.amount ?? price;
  const left = unitsLeft(books, step, names);
  if (exact ? units <= Math.max(0, left) : left > 0) return undefined;
  return { verdict: step.verdict, retry_after_ms: step.period && step.period.end_ms - books.now };
}

/** Adds to a budget's tally. The caller saves `session`, and adds to the workspace's total. */
export function spend(books: Books, step: BudgetStep, names: Names, price: Price, session: Session | undefined): void {
  const { counter, period } = step;
  if (counter.key === TOTAL_SPEND) return;
  const before = tallyOf(books, counter, step, names);
  const tally = {
    units: (before?.units ?? 0) + (step.amount ?? price).units,
    round: books.head.spend_round,
    last_ms: Math.max(books.now, before?.last_ms ?? -Infinity),
  };
  if (counter.per === "session") (session!.tallies ??= {})[counter.key] = tally;
  else {
    const key = keyOf(counter, names);
    const expires_ms = Math.max(period?.end_ms ?? NEVER, books.find("tally", key)?.expires_ms ?? 0);
    books.keep("tally", key, { ...tally, epoch: books.head.epoch, expires_ms });
  }
}

export function listBudgets(books: Books, steps: readonly BudgetStep[]): BudgetState[] {
  const tallies = steps.length > 0 ? books.tables.keys("tally", MAX_LISTED) : [];
  return steps.map((step) => {
    const { counter: { key, per, limit }, period, verdict: { findings: [source] } } = step;
    const owners = per === "workspace"
      ? [""]
      : per === "session"
      ? books.tables.keys("session", MAX_LISTED)
      : tallies.filter((each) => each.startsWith(`${key}:`)).map((each) => each.slice(key.length + 1));
    const counts = owners.map((owner) => {
      const left = unitsLeft(books, step, { agent_name: owner, user_id: owner, session_id: owner, tool_name: "*" });
      return { owner, spent: fromUnits(limit - left), left: fromUnits(Math.max(0, left)) };
    }).filter(({ spent }) => spent > 0 || per === "workspace").sort((a, b) => b.spent - a.spent);
    return { ...source, per, limit: fromUnits(limit), renews_ms: period?.end_ms ?? null, counts };
  });
}
