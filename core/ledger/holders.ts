// Tells an edit from another gate's turn. Several gates may share a ledger, each with a policy of its own, so a policy
// is an edit of the one that its holder had before. A new holder may be an old one by another name, so its first policy
// is an edit of the latest.
import type { Books } from "./books.ts";
import type { Terms } from "./steps.ts";
import { succeed } from "./succession.ts";

const MAX_HOLDERS = 32;

/** Notes the policy that decides this command. Each policy gets one entry in the chain, however they alternate. */
export function notePolicy(books: Books, terms: Terms): void {
  const { policy_digest, holder, counters: limits } = terms;
  const { head, tables } = books;
  if (policy_digest === head.policy_digest && holder === head.holder) return;
  const held = tables.get("holders", "") ?? [];
  const own = held.find((each) => each.holder === holder)?.policy_digest;
  if (own !== policy_digest) {
    // Those who had the same policy will mostly follow its edit, and may skip some. They then come as new.
    const others = held.filter((each) => each.policy_digest !== own).slice(1 - MAX_HOLDERS);
    const inUse = others.map((each) => each.policy_digest);
    const joins = own === undefined && inUse.includes(policy_digest);
    if (!joins) succeed(books, terms, own ?? head.policy_digest, inUse);
    tables.put("holders", "", [...others, { holder, policy_digest }]);
  }
  Object.assign(head, { policy_digest, holder });
  books.saveHead();
  if (tables.get("known_policy", policy_digest)) return;
  books.record("policy", { policy_digest, timestamp_ms: books.now });
  tables.put("known_policy", policy_digest, { seq: head.seq, limits });
}
