import type { Command, Reply } from "../../core/ledger/mod.ts";
import { checkWorkspace, DEFAULT_WORKSPACE } from "../workspace.ts";
import { BatchingStore } from "./batching-store.ts";
import { type Changes, isEmpty, type Run, runBatch, runReads } from "./draft.ts";
import type { KeyFolder } from "./key-folder.ts";
import { keyFolderOf } from "./kv-file.ts";
import { KvLayout, type Version } from "./kv-layout.ts";
import { DeadlinePassed, patiently, pause, whenUnlocked } from "./kv-retry.ts";
import { KvArchive } from "./kv-shelf.ts";
import { KvSnapshot } from "./kv-snapshot.ts";

const CONFLICTS_BEFORE_CLAIM = 2;
const SHORTEST_CLAIM_MS = 250;
const LONGEST_CLAIM_MS = 1_000;
const FENCES = 12;
const MAX_LIKELY = 10;

/** One batch's tries at a commit. */
interface Effort {
  commands: Command[];
  /** On `performance.now()`. */
  deadline: number;
  /** The version as a failed try found it. */
  version?: Version;
  /** The rows that the last try and the batch before it read, which the next try and batch are likely to need. */
  read?: string[];
  /** The snapshot whose commit is under way. */
  writing?: KvSnapshot;
  /** Its commands have been told that the store failed. */
  isGivenUp?: boolean;
}

/**
 * One workspace's ledger in Deno KV. Any number of processes may share it.
 *
 * A process whose cache is warm commits without reading, and so would win every race against one that must read first.
 * One that keeps losing therefore claims the next turn. A claim only makes things fair: the version check keeps them
 * exact.
 */
export class KvStore extends BatchingStore {
  readonly #layout: KvLayout;
  readonly #keys: KeyFolder | undefined;
  #snapshot: KvSnapshot | undefined;
  /** The rows that the last batch read and did not delete. */
  #lastRead: string[] = [];

  constructor(kv: Deno.Kv, workspace: string = DEFAULT_WORKSPACE) {
    super(new KvArchive(kv, checkWorkspace(workspace)));
    this.#layout = new KvLayout(kv, workspace);
    this.#keys = keyFolderOf(kv);
  }

  protected override gather(): Promise<void> {
    return Promise.resolve();
  }

  protected override async commit(commands: Command[]): Promise<Run> {
    const effort: Effort = { commands, deadline: 0 };
    try {
      return await patiently((deadline) => this.#persist(Object.assign(effort, { deadline })));
    } catch (error) {
      effort.isGivenUp = true;
      this.#fence(effort);
      throw error;
    }
  }

  async #persist(effort: Effort): Promise<Run> {
    let claimMs = 0;
    for (let conflicts = 1; !effort.isGivenUp; conflicts++) {
      const started = performance.now();
      const run = await this.#attempt(effort, claimMs);
      if (run) {
        const { rows, replaced } = run.changes;
        this.#lastRead = [...replaced.keys()].filter((id) => !rows.has(id) || rows.get(id) !== undefined).slice(
          0,
          MAX_LIKELY,
        );
        return run;
      }
      if (conflicts < CONFLICTS_BEFORE_CLAIM) continue;
      claimMs = Math.min(SHORTEST_CLAIM_MS + 3 * (performance.now() - started), LONGEST_CLAIM_MS);
    }
    throw new DeadlinePassed();
  }

  /** Resolves with nothing if another process committed first. */
  async #attempt(effort: Effort, claimMs: number): Promise<Run | undefined> {
    const isWarm = this.#snapshot !== undefined;
    const snapshot = this.#snapshot ?? await this.#takeSnapshot(effort, claimMs);
    // It is put back only once it is known to be right.
    if (isWarm) this.#snapshot = undefined;
    let { commands } = effort;
    if (effort.read) await snapshot.prefetch(effort.read);
    let run = await snapshot.run((source) => runBatch(source, commands));
    while (commands.length > 1 && !this.#layout.fits(run.changes)) {
      commands = commands.slice(0, commands.length >> 1);
      run = await snapshot.run((source) => runBatch(source, commands));
    }
    effort.read = [...new Set([...run.changes.replaced.keys(), ...this.#lastRead])];
    if (effort.isGivenUp) return undefined;
    if (!isEmpty(run.changes) || claimMs > 0) {
      try {
        return await this.#write(effort, snapshot, run);
      } catch (reason) {
        // A full disk must not fail a read, nor a command that no commit can hold those behind it.
        run = await snapshot.run((source) => runReads(source, commands, reason));
        if ((await this.#layout.readVersion()).versionstamp === snapshot.versionstamp) return run;
        return { ...run, outcomes: commands.map(() => ({ status: "rejected", reason })) };
      }
    }
    if (!isTentative(commands, run)) {
      effort.version = await this.#layout.readVersion();
      if (effort.version.versionstamp !== snapshot.versionstamp) return undefined;
    }
    this.#snapshot = snapshot;
    return run;
  }

  async #write(effort: Effort, snapshot: KvSnapshot, run: Run): Promise<Run | undefined> {
    const { changes } = run;
    for (const [name, key] of changes.keys.made) this.#keys!.keep(name, key);
    effort.writing = snapshot;
    const written = await whenUnlocked(
      () => this.#layout.write(snapshot.versionstamp, changes, effort.read),
      effort.deadline,
    )
      .finally(() => effort.writing = undefined);
    this.#destroyKeys(changes, typeof written === "string");
    if (typeof written !== "string") return void (effort.version = written);
    snapshot.advance(written, changes);
    if (effort.isGivenUp) this.#disown(effort.commands, run);
    else this.#snapshot = snapshot;
    return run;
  }

  #destroyKeys({ keys }: Changes, isCommitted: boolean): void {
    for (const name of isCommitted ? keys.spent : keys.made.keys()) this.#keys?.destroy(name);
  }

  /**
   * Deno resends a commit until the database answers, and it cannot be called back. But it fails once the version has
   * moved on, so it is given rivals, of which one is likely to be the first when the database returns.
   */
  #fence({ writing }: Effort): void {
    if (writing === undefined) return;
    this.#layout.renewWriter();
    for (let count = 0; count < FENCES; count++) this.#layout.fence(writing.versionstamp).catch(() => {});
  }

  /** Where such a commit lands after all, its callers were told that the store failed, and the log must say so. */
  #disown(commands: Command[], { outcomes }: Run): void {
    console.error("A commit that had been given up landed late. The audit log is being put right.");
    outcomes.forEach((outcome, index) => {
      const correction = outcome.status === "fulfilled" && correctionOf(commands[index], outcome.value);
      if (correction) this.apply(correction).catch(() => {});
    });
  }

  /** Waits out any other process's claim and, with `claimMs`, makes one. */
  async #takeSnapshot(effort: Effort, claimMs: number): Promise<KvSnapshot> {
    let claim = { stamp: null as string | null, lapses: 0 };
    for (let tries = 1; !effort.isGivenUp; tries++) {
      const version = effort.version ?? await this.#layout.readVersion();
      effort.version = undefined;
      // By this process's own clock, so that clocks need not agree. A claim lapses when its maker has died.
      if (version.claimstamp !== claim.stamp) {
        claim = { stamp: version.claimstamp, lapses: performance.now() + version.claim_ms };
      }
      if (version.claim_ms === 0 || performance.now() > claim.lapses) {
        const at = (versionstamp: string | null) => new KvSnapshot(this.#layout, versionstamp, this.#keys?.find);
        if (claimMs === 0) return at(version.versionstamp).learn(version.rows);
        const claimed = await this.#layout.claim(version, claimMs);
        if (claimed !== undefined) return at(claimed);
      }
      await pause(tries);
    }
    throw new DeadlinePassed();
  }
}

/** What puts the log right, if this reply never reached its caller. */
function correctionOf(command: Command, reply: Reply): Command | undefined {
  const { now } = command;
  if (command.op === "admit") return { op: "disown", now, decision_id: command.subject.decision_id };
  if (command.op !== "settle" || command.subject.mode !== "ENFORCE") return undefined;
  const { receipt, decision } = reply as Reply<"settle">;
  return receipt && decision?.allowed !== false ? { op: "disown_result", now, subject: command.subject } : undefined;
}

/** Whether each command has found an open call that its sender goes on to complete, which proves the finding. */
function isTentative(commands: Command[], { outcomes }: Run): boolean {
  return outcomes.every((outcome, index) => {
    const command = commands[index];
    return command.op === "find_open" && command.will_complete && outcome.status === "fulfilled" &&
      "decision" in outcome.value && outcome.value.decision !== undefined;
  });
}
