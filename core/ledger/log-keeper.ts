// What every store does about its audit log, written once: pages, counts, retention, and how full it is.
import { countMatches } from "../audit/count.ts";
import type { PruneRequest } from "../audit/query.ts";
import { type Log, type Range, Search } from "../audit/search.ts";
import type { StoreUsage } from "../records.ts";
import { DAY_MS, HOUR_MS } from "../time.ts";
import type { Command, Op, Reply, Store } from "./commands.ts";
import type { LogQueries } from "./log.ts";

/** A store's log, and its upkeep. */
export interface KeptLog extends Log {
  /** The newest entry that has made way for others, in a log of bounded length. */
  readonly dropped_seq?: number;
  /** Removes what has been pruned. */
  forget(kept: Range): void | Promise<void>;
  usage(kept: Range): Omit<StoreUsage, "audit_entries"> | Promise<Omit<StoreUsage, "audit_entries">>;
}

const QUERIES: Record<keyof LogQueries, true> = { audit: true, audit_counts: true, prune: true };

export const isLogQuery = (command: Command): command is Command<keyof LogQueries> => command.op in QUERIES;

/** Stands before a ledger's rules. It answers what needs the log's entries, and passes everything else on. */
export class LogKeeper implements Store {
  readonly #rules: Store;
  readonly #log: KeptLog;
  readonly #search: Search;
  #nextPruneMs = 0;

  constructor(rules: Store, log: KeptLog) {
    this.#rules = rules;
    this.#log = log;
    this.#search = new Search(log);
  }

  apply<Name extends Op>(given: Command<Name> & { op: Name }): Reply<Name> | Promise<Reply<Name>> {
    const command = given as Command;
    if (command.op === "admit") {
      const isDue = command.terms.audit_retention_days !== undefined && command.now >= this.#nextPruneMs;
      return isDue ? this.#admitAndPrune(command) as Promise<Reply<Name>> : this.#rules.apply<Name>(given);
    }
    if (command.op === "state") return this.#state(command) as Promise<Reply<Name>>;
    return isLogQuery(command) ? this.#answer(command) as Promise<Reply<Name>> : this.#rules.apply<Name>(given);
  }

  /** The step carries the rest of the command, so that whatever refuses a command refuses this one. */
  async #kept(command: Command): Promise<Reply<"kept">> {
    const reply = await this.#rules.apply<"kept">({ ...command, op: "kept" });
    if (reply.kept) reply.kept.after = Math.max(reply.kept.after, this.#log.dropped_seq ?? 0);
    return reply;
  }

  async #answer(command: Command<keyof LogQueries>): Promise<object> {
    const { kept, hash: _, ...rest } = await this.#kept(command);
    if (kept === undefined) return rest;
    if (command.op === "audit") return { ...rest, lines: await this.#search.page(kept, command) };
    if (command.op === "audit_counts") return { ...rest, counts: await countMatches(this.#search, kept, command) };
    return { ...rest, ...await this.#prune(kept, command) };
  }

  async #state(command: Command<"state">): Promise<Reply<"state">> {
    const [state, { kept }] = await Promise.all([this.#rules.apply<"state">(command), this.#kept(command)]);
    if (kept === undefined) return state;
    return { ...state, store: { audit_entries: kept.through - kept.after, ...await this.#log.usage(kept) } };
  }

  /** The last entry before the first that is too young to go. */
  async #lastOlderThan(kept: Range, since: number): Promise<number> {
    const [oldest] = await this.#search.page(kept, { limit: 1 });
    if (oldest === undefined || JSON.parse(oldest).record.timestamp_ms >= since) return kept.after;
    const [first = kept.through + 1] = await this.#search.find(kept, { since }, 1, false);
    return first - 1;
  }

  async #prune(kept: Range, command: PruneRequest & { now: number }): Promise<Reply<"prune_through">> {
    const { older_than_days: days, through = kept.through, now } = command;
    const seq = Math.min(through, days === undefined ? through : await this.#lastOlderThan(kept, now - days * DAY_MS));
    // What a bounded log has dropped by itself is no cause for a record of pruning.
    const reply = await this.#rules.apply<"prune_through">({
      ...command,
      op: "prune_through",
      seq: seq > kept.after ? seq : 0,
    });
    if (reply.pruning) await this.#log.forget({ ...kept, after: reply.pruning.pruned_seq });
    return reply;
  }

  /** Retention follows the policy of the calls that come, so a policy that no longer asks for it ends it at once. */
  async #admitAndPrune(command: Command<"admit">): Promise<Reply<"admit">> {
    // By the hour, so that processes which share a ledger agree on what is due, and prune it once.
    const hour = command.now - command.now % HOUR_MS;
    this.#nextPruneMs = hour + HOUR_MS;
    const reply = await this.#rules.apply<"admit">(command);
    const days = command.terms.audit_retention_days! + (command.now - hour) / DAY_MS;
    // No call waits for it, and after a failure the next hour tries again.
    if (reply.decision) this.#answer({ op: "prune", now: command.now, older_than_days: days }).catch(() => {});
    return reply;
  }
}
