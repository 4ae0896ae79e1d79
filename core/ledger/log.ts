// The rules that serve a store's own needs: which entries are kept, the key that signs them, and late commits.
import type { AuditCounts, AuditQuery, CountQuery, PruneRequest, Pruning } from "../audit/query.ts";
import type { Range } from "../audit/search.ts";
import { sha256 } from "../digest.ts";
import type { Books, Rules } from "./books.ts";
import { decide, issueReceipt, withholding } from "./decisions.ts";
import { closeCall } from "./settle.ts";
import type { Subject } from "./steps.ts";
import { fault } from "./verdicts.ts";

/** What a store answers from its log, outside any atomic step. */
export interface LogQueries {
  /** Each line is one entry's JSON. */
  audit: { command: AuditQuery; reply: { lines: string[] } };
  audit_counts: { command: CountQuery; reply: { counts: AuditCounts } };
  prune: { command: PruneRequest; reply: { pruning: Pruning } };
}

export interface LogCommands {
  /** `hash` is the newest entry's. */
  kept: { command: object; reply: { kept: Range; hash: string } };
  prune_through: { command: { seq: number }; reply: { pruning: Pruning } };
  /** Closes a call that was admitted too late for its caller, who has been told that the store failed. */
  disown: { command: { decision_id: string }; reply: object };
  /** Records that a result was withheld after all, since its call was closed too late for the caller to hear. */
  disown_result: { command: { subject: Subject }; reply: object };
  /** The seed of the workspace's Ed25519 key, in hex. */
  signing_seed: { command: object; reply: { seed: string } };
}

const prunedSeq = ({ tables }: Books): number => tables.get("pruned", "")?.seq ?? 0;

export const LOG_RULES: Rules<LogCommands> = {
  kept(books) {
    return { kept: { after: prunedSeq(books), through: books.head.seq }, hash: books.head.hash };
  },

  /** It never passes an event cursor, so that no event is lost before it has been delivered. */
  prune_through(books, command) {
    const { tables, head, now } = books;
    const wanted = Math.min(command.seq, head.seq);
    const cursors = tables.keys("cursor", Infinity).map((key) => tables.get("cursor", key)?.seq ?? Infinity);
    const earlier = prunedSeq(books);
    const seq = Math.max(earlier, Math.min(wanted, ...cursors));
    if (seq > earlier) {
      tables.put("pruned", "", { seq });
      books.record("prune", { pruned_seq: seq, timestamp_ms: now });
    }
    return { pruning: { pruned: seq - earlier, pruned_seq: seq, held_back: seq < wanted } };
  },

  disown(books, { decision_id }) {
    const call = books.tables.get("open", decision_id);
    // A retry has been given the decision meanwhile, so the call runs after all.
    if (call === undefined || call.is_repeated) return {};
    const { decision, policy_digest } = call;
    closeCall(books, decision_id, call);
    // In any other mode a failed store stops no call, and how this one ended is not known.
    if (decision.mode !== "ENFORCE") issueReceipt(books, decision, "abandoned", policy_digest);
    else issueReceipt(books, { ...decision, action: "DENY", reason_codes: ["GATE_ERROR"] }, "blocked", policy_digest);
    return {};
  },

  disown_result(books, { subject }) {
    decide(books, subject, withholding(fault("The ledger's store answered too late")));
    return {};
  },

  /** It follows from the hash key, so that a first export needs no write. Format 1 stored a seed, which stays in use. */
  signing_seed(books) {
    const { tables, head } = books;
    if (tables.get("head", "") === undefined) books.saveHead();
    return { seed: tables.get("secret", "audit")?.value ?? sha256(`audit signing key of ${head.hash_key}`) };
  },
};
