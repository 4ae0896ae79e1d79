import type { Books } from "./books.ts";
import type { Command, Reply } from "./commands.ts";
import { ALLOWED, decide, decisionOf, objection, OBSERVED } from "./decisions.ts";
import { USER_SCOPE, vouch } from "./flow.ts";
import { hasRoomForSession, resumeSession } from "./sessions.ts";
import { isFrozen } from "./state.ts";
import { AGENT_FROZEN } from "./verdicts.ts";

/** Applies the kill switch and notes the user's words. Only a turn that meets an objection is recorded. */
export function turn(books: Books, { subject, terms, vouchers, fault }: Command<"turn">): Reply<"turn"> {
  const isObserved = subject.mode === "OBSERVE";
  const verdict = !isObserved && isFrozen(books, subject.agent_name) ? AGENT_FROZEN : fault;
  const ruling = verdict && objection(subject, verdict);
  const name = subject.session_id;
  if (vouchers.length > 0 && ruling?.allowed !== false && hasRoomForSession(books, name)) {
    const session = resumeSession(books, name, terms);
    vouch(books, name, session, USER_SCOPE, vouchers);
    books.tables.put("session", name, session);
    books.saveHead();
  }
  if (ruling) {
    books.notePolicy(terms.policy_digest);
    return { decision: decide(books, subject, ruling), recorded: true };
  }
  return {
    decision: decisionOf(subject, isObserved ? OBSERVED : ALLOWED, books.now, 0, books.head.spent),
    recorded: false,
  };
}
