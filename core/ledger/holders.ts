// Tells an edit from another gate's turn. Several gates may share a ledger, each with a policy of its own, so a policy
// is an edit of the one that its holder had before. A holder that is new to the ledger takes over from the newest.
import type { Books } from "./books.ts";
import { closeGaps } from "./gaps.ts";
import type { Terms } from "./steps.ts";
import { succeed } from "./succession.ts";

const MAX_HOLDERS = 32;
/** A gate that has been replaced may still be finishing its calls for so long. */
const HANDOVER_MS = 600_000;

/** Notes the policy that decides this command. Each policy gets one entry in the chain, however they alternate. */
export function notePolicy(books: Books, terms: Terms): void {
  const { policy_digest, holder, counters: limits } = terms;
  const { head, tables, now } = books;
  if (policy_digest === head.policy_digest && holder === head.holder) return;
  const held = tables.get("holders", "") ?? [];
  const [, previous = head.policy_digest] = held.find(([name]) => name === holder) ?? [];
  if (previous === policy_digest) {
    // It is still in use, so it was never replaced.
    closeGaps(books, ({ replaced, opened_ms }) => replaced === policy_digest && opened_ms + HANDOVER_MS < now);
    if (policy_digest !== head.policy_digest) return;
  } else {
    if (policy_digest !== head.policy_digest) succeed(books, terms, previous);
    const others = held.filter(([name]) => name !== holder).slice(1 - MAX_HOLDERS);
    tables.put("holders", "", [...others, [holder, policy_digest]]);
  }
  Object.assign(head, { policy_digest, holder });
  books.saveHead();
  if (tables.get("known_policy", policy_digest)) return;
  books.record("policy", { policy_digest, timestamp_ms: now });
  tables.put("known_policy", policy_digest, { seq: head.seq, limits });
}
