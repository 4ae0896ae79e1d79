import type { ColumnName } from "../../core/audit/mod.ts";
import { Archive } from "./archive.ts";
import { ROOT } from "./kv-layout.ts";
import { patiently } from "./kv-retry.ts";
import type { Item, Progress, Series, Shelf, Step } from "./shelf.ts";

const MAX_CACHED_BYTES = 64 << 20;

/** The archive's series in Deno KV. */
class KvShelf implements Shelf {
  readonly #kv: Deno.Kv;
  readonly #workspace: string;
  readonly #progressKey: Deno.KvKey;

  constructor(kv: Deno.Kv, workspace: string) {
    this.#kv = kv;
    this.#workspace = workspace;
    this.#progressKey = [ROOT, "progress", workspace];
  }

  #key(series: Series, at: number): Deno.KvKey {
    return [ROOT, series === "audit" ? series : `index:${series}`, this.#workspace, at];
  }

  read(series: Series, from: number, to: number, limit: number): Promise<Required<Item>[]> {
    const range = { start: this.#key(series, from), end: this.#key(series, to) };
    // KV reads each batch from one snapshot, so ask for all in one.
    const list = () => this.#kv.list<string | Uint8Array>(range, { limit, batchSize: limit });
    return patiently(() => Array.fromAsync(list(), ({ key, value }) => ({ at: key[3] as number, value })));
  }

  async progress(): Promise<Progress | undefined> {
    return (await patiently(() => this.#kv.get<Progress>(this.#progressKey))).value ?? undefined;
  }

  async advance(plan: (progress: Progress | undefined) => Promise<Step | undefined>): Promise<boolean> {
    const readProgress = () => patiently(() => this.#kv.get<Progress>(this.#progressKey));
    const before = await readProgress();
    let step: Step | undefined;
    try {
      step = await plan(before.value ?? undefined);
    } catch (error) {
      // What looks like damage may be another process's step.
      if ((await readProgress()).versionstamp === before.versionstamp) throw error;
      return true;
    }
    if (step === undefined) return false;
    const commit = this.#kv.atomic().check(before).set(this.#progressKey, step.progress);
    for (const [series, { at, value }] of step.edits) {
      if (value === undefined) commit.delete(this.#key(series, at));
      else commit.set(this.#key(series, at), value);
    }
    await patiently(() => commit.commit());
    return true;
  }
}

/** The columns of all workspaces, oldest first. A stored column never changes. */
const cache = new Map<string, Uint8Array>();
let cachedBytes = 0;

/** Keeps the index in memory once it has been read, since hosted KV is far away and bills each read. */
export class KvArchive extends Archive {
  readonly #id = crypto.randomUUID();

  constructor(kv: Deno.Kv, workspace: string) {
    super(new KvShelf(kv, workspace));
  }

  override async columns(name: ColumnName, blocks: number[]): Promise<Map<number, Uint8Array>> {
    const keyOf = (block: number) => `${this.#id} ${name} ${block}`;
    const columns = new Map(
      blocks.flatMap((block) => cache.has(keyOf(block)) ? [[block, cache.get(keyOf(block))!]] : []),
    );
    const missing = blocks.filter((block) => !columns.has(block));
    for (const [block, bytes] of missing.length > 0 ? await super.columns(name, missing) : []) {
      columns.set(block, bytes);
      if (!cache.has(keyOf(block))) cachedBytes += bytes.length;
      cache.set(keyOf(block), bytes);
    }
    for (const [key, bytes] of cache) {
      if (cachedBytes <= MAX_CACHED_BYTES) break;
      cache.delete(key);
      cachedBytes -= bytes.length;
    }
    return columns;
  }
}
