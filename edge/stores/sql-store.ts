import type { Command, Head } from "../../core/ledger/mod.ts";
import { sleep } from "../../core/mod.ts";
import { Archive } from "./archive.ts";
import { BatchingStore } from "./batching-store.ts";
import { isEmpty, rowId, type Run, runBatch, runReads } from "./draft.ts";
import { SqlJournal, type SqlStorage } from "./sql-journal.ts";
import { SqlShelf } from "./sql-shelf.ts";

/** One workspace's ledger in a Durable Object, whose output gate holds each reply until the writes are durable. */
export class SqlStore extends BatchingStore {
  readonly #journal: SqlJournal;
  readonly #onDue: (time: number) => void;

  /** After a commit, `onDue` hears when to sweep. A sweep's own reply says that. */
  constructor(storage: SqlStorage, onDue: (time: number) => void) {
    const journal = new SqlJournal(storage);
    super(new Archive(new SqlShelf(storage, journal)));
    this.#journal = journal;
    this.#onDue = onDue;
  }

  protected override gather(): Promise<void> {
    return sleep();
  }

  protected override commit(commands: Command[]): Run {
    const run = runBatch(this.#journal, commands);
    if (isEmpty(run.changes)) return run;
    try {
      this.#journal.commit(run.changes);
    } catch (reason) {
      return runReads(this.#journal, commands, reason);
    }
    const head = run.changes.rows.get(rowId("head", ""));
    if (head && commands.some(({ op }) => op !== "sweep")) this.#onDue((JSON.parse(head) as Head).next_sweep_ms);
    return run;
  }
}
