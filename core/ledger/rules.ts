import { admit, findOpen } from "./admit.ts";
import { answer, approvalStatus, listApprovals } from "./answers.ts";
import { Books } from "./books.ts";
import { listBudgets } from "./budgets.ts";
import type { Command, Op, Reply } from "./commands.ts";
import { CURSOR_RULES } from "./cursors.ts";
import { EXPOSURE_RULES } from "./exposures.ts";
import { figures } from "./figures.ts";
import { predecessorsUnder } from "./gaps.ts";
import { notePolicy } from "./holders.ts";
import { KEY_RULES, keyStands } from "./keys.ts";
import { LOG_RULES, type LogQueries } from "./log.ts";
import { LOGIN_RULES } from "./logins.ts";
import { compareWithPin } from "./pins.ts";
import { deploymentOf, POLICY_RULES } from "./policies.ts";
import { forget, listRemembered } from "./remembered.ts";
import type { Preconditions, Unmet } from "./sender.ts";
import { clearSession } from "./sessions.ts";
import { receive, settle } from "./settle.ts";
import { freeze, reset, resetSpend, state } from "./state.ts";
import { isSessionBudget } from "./steps.ts";
import { sweep } from "./sweep.ts";
import type { Tables } from "./tables.ts";
import { TASK_RULES } from "./tasks.ts";
import { turn } from "./turn.ts";

/** A store answers the other commands itself, through a `LogKeeper`. */
type RuleOp = Exclude<Op, keyof LogQueries>;

/** Runs a rule that counts a call or a charge, once the command has the say of every predecessor. */
function counting<Name extends "admit" | "turn">(
  rule: (books: Books, command: Command<Name>) => Reply<Name>,
): typeof rule {
  return (books, command) => {
    notePolicy(books, command.terms);
    const predecessors = predecessorsUnder(books, command.terms);
    if (predecessors.length === 0) return rule(books, command);
    const unheard = predecessors.filter(({ name }) => command.predecessors?.[name] === undefined);
    if (unheard.length > 0) {
      return { unheard: Object.fromEntries(unheard.map(({ name, counter }) => [name, counter.entry])) } as Reply<Name>;
    }
    const keeps_sessions = command.terms.keeps_sessions ||
      predecessors.some(({ counter }) => isSessionBudget(counter));
    return rule(books, { ...command, terms: { ...command.terms, keeps_sessions } });
  };
}

const charge = counting<"turn">(turn);

const RULES: { [Name in RuleOp]: (books: Books, command: Command<Name>) => Reply<Name> } = {
  admit: counting<"admit">(admit),
  settle,
  screen: (books, arrival) => ({ decision: receive(books, compareWithPin(books, arrival)) }),
  turn: (books, turning) => (turning.usage ? charge : turn)(books, turning),
  find_open: (books, { retry_digest }) => ({ decision: findOpen(books, books.keyed(retry_digest)) }),
  freeze,
  reset(books, { only_spend }) {
    if (only_spend) resetSpend(books);
    else reset(books);
    return sweep(books);
  },
  clear_session: (books, { session_id }) => ({ cleared: clearSession(books, session_id) }),
  budgets: (books, { steps }) => ({ budgets: listBudgets(books, steps) }),
  sweep,
  state: (books) => state(books) as Reply<"state">,
  approvals: (books) => ({ approvals: listApprovals(books) }),
  approval_status: (books, { approval_id }) => approvalStatus(books, approval_id),
  answer: (books, answering) => ({ answered: answer(books, answering) }),
  remembered: (books) => ({ destinations: listRemembered(books) }),
  forget: (books, { id }) => ({ forgotten: forget(books, id) }),
  confirm: () => ({}),
  figures,
  ...KEY_RULES,
  ...POLICY_RULES,
  ...CURSOR_RULES,
  ...LOG_RULES,
  ...LOGIN_RULES,
  ...TASK_RULES,
  ...EXPOSURE_RULES,
};

function findUnmet(books: Books, { key_id, pushed, deployed }: Preconditions): Unmet | undefined {
  if (key_id !== undefined && !keyStands(books.tables.get("key", key_id), books.now)) return { unmet: "key_id" };
  const deployment = deploymentOf(books);
  if (pushed !== (deployment.pushed ?? null)) return { unmet: "pushed" };
  if (deployed !== undefined && !deployment.deployed.includes(deployed)) return { unmet: "deployed" };
}

/**
 * The ledger's rules. Every store runs this one function, and only makes its effects atomic and durable. One that
 * cannot write goes without the sweep.
 */
export function applyCommand<Name extends Op>(
  tables: Tables,
  command: Command<Name> & { op: Name },
  sweeps = true,
): Reply<Name> {
  const books = new Books(tables, command.now);
  const unmet = command.sender?.requires && findUnmet(books, command.sender.requires);
  // Only a door sets preconditions, and its store takes this reply out.
  if (unmet) return unmet as object as Reply<Name>;
  const sweepsItself = command.op === "sweep" || command.op === "reset";
  const swept = sweeps && command.now >= books.head.next_sweep_ms && !sweepsItself ? sweep(books) : undefined;
  books.sender = command.sender;
  const reply = RULES[command.op as RuleOp](books, command as never) as Reply<Name>;
  if (swept?.abandoned.length) reply.abandoned = swept.abandoned;
  return reply;
}
