import { keyFolderOf } from "./kv-file.ts";
import { listWorkspaces } from "./kv-layout.ts";
import { KvStore } from "./kv-store.ts";
import { sweep } from "./sweep.ts";

/** Each store has a cache. One that is dropped loses nothing else, even with commands under way. */
const MAX_STORES = 64;
const SWEEP_INTERVAL_MS = 60_000;

/** The workspaces of one Deno KV database. */
export class KvWorkspaces {
  readonly #kv: Deno.Kv;
  /** In order of last use. */
  readonly #stores = new Map<string, KvStore>();

  constructor(kv: Deno.Kv) {
    this.#kv = kv;
  }

  /** A workspace's store. */
  readonly storeOf = (workspace: string): KvStore => {
    const store = this.#stores.get(workspace) ?? new KvStore(this.#kv, workspace);
    this.#stores.delete(workspace);
    this.#stores.set(workspace, store);
    if (this.#stores.size > MAX_STORES) this.#stores.delete(this.#stores.keys().next().value!);
    return store;
  };

  /** The workspaces that hold anything. */
  names(): AsyncIterable<string> {
    return listWorkspaces(this.#kv);
  }

  /** Clears away what has expired, and archives the log, in every workspace. */
  async sweep(): Promise<void> {
    keyFolderOf(this.#kv)?.sweep(Date.now());
    for await (const workspace of this.names()) {
      const store = this.#stores.get(workspace) ?? new KvStore(this.#kv, workspace);
      await sweep(store);
      await store.tidy();
    }
  }

  /** Sweeps now and then every minute, so that expired approvals go without any traffic. It keeps no process alive. */
  async keepSwept(): Promise<void> {
    await this.sweep().catch((error: Error) => console.error(`The sweep failed, and will run again: ${error.message}`));
    Deno.unrefTimer(setTimeout(() => this.keepSwept(), SWEEP_INTERVAL_MS));
  }
}
