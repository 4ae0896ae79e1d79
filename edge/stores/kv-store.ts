import type { Command } from "../../core/ledger/mod.ts";
import { checkWorkspace, DEFAULT_WORKSPACE } from "../workspace.ts";
import { BatchingStore } from "./batching-store.ts";
import { isEmpty, type Run } from "./draft.ts";
import { KvLayout } from "./kv-layout.ts";
import { PATIENCE_MS, pause, whenUnlocked } from "./kv-retry.ts";
import { KvSnapshot } from "./kv-snapshot.ts";

const CONFLICTS_BEFORE_CLAIM = 2;
const SHORTEST_CLAIM_MS = 250;
const LONGEST_CLAIM_MS = 1_000;
const BUSY = "Other processes kept the ledger busy";

/**
 * One workspace's ledger in Deno KV. Any number of processes may share it.
 *
 * A process whose cache is warm commits without reading, and so would win every race against one that must read first.
 * One that keeps losing therefore claims the next turn. A claim only makes things fair: the version check keeps them exact.
 */
export class KvStore extends BatchingStore {
  readonly #layout: KvLayout;
  #snapshot: KvSnapshot | undefined;

  constructor(kv: Deno.Kv, workspace: string = DEFAULT_WORKSPACE) {
    super();
    this.#layout = new KvLayout(kv, checkWorkspace(workspace));
  }

  protected override gather(): Promise<void> {
    return Promise.resolve();
  }

  protected override async commit(commands: Command[]): Promise<Run["outcomes"]> {
    const deadline = performance.now() + PATIENCE_MS;
    let claimMs = 0;
    for (let conflicts = 0; performance.now() < deadline; conflicts++) {
      const started = performance.now();
      const outcomes = await whenUnlocked(() => this.#attempt(commands, claimMs, deadline), deadline);
      if (outcomes) return outcomes;
      if (conflicts + 1 < CONFLICTS_BEFORE_CLAIM) continue;
      claimMs = Math.min(SHORTEST_CLAIM_MS + 3 * (performance.now() - started), LONGEST_CLAIM_MS);
    }
    throw new Error(BUSY);
  }

  /** Resolves with nothing if another process committed first. */
  async #attempt(commands: Command[], claimMs: number, deadline: number): Promise<Run["outcomes"] | undefined> {
    const snapshot = this.#snapshot ?? await this.#takeSnapshot(claimMs, deadline);
    // It is put back only once it is known to be right.
    this.#snapshot = undefined;
    let run = await snapshot.run(commands);
    while (run.outcomes.length > 1 && !this.#layout.fits(run.changes)) {
      run = await snapshot.run(commands.slice(0, run.outcomes.length >> 1));
    }
    if (isEmpty(run.changes) && claimMs === 0) {
      if ((await this.#layout.readVersion()).versionstamp !== snapshot.versionstamp) return undefined;
    } else {
      let versionstamp: string | undefined;
      try {
        versionstamp = await whenUnlocked(() => this.#layout.write(snapshot.versionstamp, run.changes), deadline);
      } catch (reason) {
        // One command that no commit can hold must not fail those behind it.
        return run.outcomes.map(() => ({ status: "rejected", reason }));
      }
      if (versionstamp === undefined) return undefined;
      snapshot.advance(versionstamp, run.changes);
    }
    this.#snapshot = snapshot;
    return run.outcomes;
  }

  /** Waits out any other process's claim and, with `claimMs`, makes one. */
  async #takeSnapshot(claimMs: number, deadline: number): Promise<KvSnapshot> {
    let claim = { stamp: null as string | null, lapses: 0 };
    for (let tries = 1; performance.now() < deadline; tries++) {
      const version = await this.#layout.readVersion();
      // By this process's own clock, so that clocks need not agree. A claim lapses when its maker has died.
      if (version.claimstamp !== claim.stamp) {
        claim = { stamp: version.claimstamp, lapses: performance.now() + version.claim_ms };
      }
      if (version.claim_ms === 0 || performance.now() > claim.lapses) {
        const versionstamp = claimMs === 0 ? version.versionstamp : await this.#layout.claim(version, claimMs);
        if (versionstamp !== undefined) return new KvSnapshot(this.#layout, versionstamp);
      }
      await pause(tries);
    }
    throw new Error(BUSY);
  }
}
