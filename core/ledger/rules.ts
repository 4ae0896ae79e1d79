import { admit, findOpen } from "./admit.ts";
import { answer, approvalStatus, listApprovals } from "./answers.ts";
import { Books } from "./books.ts";
import { listBudgets } from "./budgets.ts";
import type { Command, Op, Reply } from "./commands.ts";
import { claimCursor, cursors, keepCursors, moveCursor } from "./cursors.ts";
import { exposure } from "./exposures.ts";
import { figures } from "./figures.ts";
import { createKey, getKey, listKeys, revokeKey, secret } from "./keys.ts";
import { disown, kept, type LogQueries, pruneThrough, signingSeed } from "./log.ts";
import { getLogin, leaseLogin, renewLogin, setLogin } from "./logins.ts";
import { compareWithPin } from "./pins.ts";
import { changePolicy, deploy, getPolicy, keepPolicy, policyHistory } from "./policies.ts";
import { forget, listRemembered } from "./remembered.ts";
import { findUnmet } from "./sender.ts";
import { clearSession } from "./sessions.ts";
import { receive, settle } from "./settle.ts";
import { freeze, reset, resetSpend, state } from "./state.ts";
import { sweep } from "./sweep.ts";
import type { Tables } from "./tables.ts";
import { findTasks, ownTask } from "./tasks.ts";
import { turn } from "./turn.ts";

/** A store answers the other commands itself, through a `LogKeeper`. */
type RuleOp = Exclude<Op, keyof LogQueries>;

const RULES: { [Name in RuleOp]: (books: Books, command: Command<Name>) => Reply<Name> } = {
  admit,
  settle,
  screen: (books, arrival) => ({ decision: receive(books, compareWithPin(books, arrival)) }),
  turn,
  find_open: (books, { retry_digest }) => ({ decision: findOpen(books, books.keyed(retry_digest)) }),
  exposure,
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
  kept,
  prune_through: pruneThrough,
  signing_seed: signingSeed,
  disown,
  approvals: (books) => ({ approvals: listApprovals(books) }),
  approval_status: (books, { approval_id }) => approvalStatus(books, approval_id),
  answer: (books, answering) => ({ answered: answer(books, answering) }),
  remembered: (books) => ({ destinations: listRemembered(books) }),
  forget: (books, { id }) => ({ forgotten: forget(books, id) }),
  create_key: createKey,
  get_key: getKey,
  list_keys: listKeys,
  revoke_key: revokeKey,
  secret,
  confirm: () => ({}),
  figures,
  deploy,
  keep_policy: keepPolicy,
  change_policy: changePolicy,
  get_policy: getPolicy,
  policy_history: policyHistory,
  cursors,
  claim_cursor: claimCursor,
  move_cursor: moveCursor,
  keep_cursors: keepCursors,
  get_login: getLogin,
  set_login: setLogin,
  lease_login: leaseLogin,
  renew_login: renewLogin,
  own_task: ownTask,
  find_tasks: findTasks,
};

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
