// A durable store's audit log. Outside any call's path, and one small atomic step at a time, it deflates what commits
// have written, indexes it, and removes what has been pruned. The log reads the same before and after each step, so a
// kill loses nothing, and a log from format 1 is simply one that has many steps to go.
import { Buffer } from "node:buffer";
import { BLOCK_SIZE, BlockIndex, blockOf, type ColumnName, COLUMNS, type Range } from "../../core/audit/mod.ts";
import type { KeptLog } from "../../core/ledger/mod.ts";
import { deflate, type Pack } from "./packs.ts";
import {
  columnItems,
  type Item,
  linesIn,
  PARTS,
  type Progress,
  readColumnItems,
  readPacks,
  type Series,
  type Shelf,
  type Size,
  type Step,
} from "./shelf.ts";

/** Entries are deflated once this many wait. */
export const PACKING_INTERVAL = 250;
// These keep a step within what Deno KV takes in one commit: 1,000 changes and 800 KiB.
const STEP_ITEMS = 500;
const STEP_TEXT_LENGTH = 300_000;
const STEP_INDEX_BYTES = 700_000;
const REMOVED_AT_ONCE = 100;
/** About what an entry takes until it is deflated. */
const LINE_BYTES = 600;
const START: Progress = { removed: 0, packed: 0, indexed: 0, bytes: 0 };

const sizeOf = (items: Item[]): number =>
  items.reduce((sum, { value }) => sum + (value instanceof Uint8Array ? value.length : 0), 0);
const itemOf = ({ last_seq, value }: Pack): Item => ({ at: last_seq, value });

/** Adds to a step the replacement of some items of a series with others. */
function replace(step: Step, series: Series, old: Item[], fresh: Item[]): Step {
  const reused = new Set(fresh.map(({ at }) => at));
  for (const { at } of old) if (!reused.has(at)) step.edits.push([series, { at }]);
  for (const item of fresh) step.edits.push([series, item]);
  step.progress.bytes += sizeOf(fresh) - sizeOf(old);
  return step;
}

export class Archive implements KeptLog {
  readonly #shelf: Shelf;
  #lastStep: Promise<unknown> = Promise.resolve();

  constructor(shelf: Shelf) {
    this.#shelf = shelf;
  }

  async lines(range: Range): Promise<string[]> {
    return linesIn(await readPacks(this.#shelf, range), range);
  }

  async columns(name: ColumnName, blocks: number[]): Promise<Map<number, Uint8Array>> {
    const columns = new Map<number, Uint8Array>();
    for (const { at, value } of await readColumnItems(this.#shelf, name, blocks[0], blocks.at(-1)!)) {
      const [block, part] = [Math.floor(at / PARTS), value as Uint8Array];
      columns.set(block, at % PARTS === 0 ? part : Buffer.concat([columns.get(block)!, part]));
    }
    return columns;
  }

  async usage({ through }: Range): Promise<Size> {
    if (this.#shelf.size) return this.#shelf.size();
    const { bytes, packed, removed } = await this.#shelf.progress() ?? START;
    return { bytes: bytes + Math.max(0, through - Math.max(packed, removed)) * LINE_BYTES };
  }

  async forget({ after }: Range): Promise<void> {
    await this.tidy({ after, through: 0 });
  }

  /** Makes up to `maxSteps` steps for a log that keeps this range, and resolves with whether more are left. */
  async tidy(kept: Range, maxSteps = Infinity): Promise<boolean> {
    for (let steps = 0; steps < maxSteps; steps++) {
      const step = this.#lastStep.then(() => this.#shelf.advance((progress) => this.#plan(progress ?? START, kept)));
      this.#lastStep = step.catch(() => {});
      if (!await step) return false;
    }
    return true;
  }

  async #plan(progress: Progress, kept: Range): Promise<Step | undefined> {
    const { removed, packed } = progress;
    const step: Step = { progress: { ...progress }, edits: [] };
    if (removed < kept.after) return await this.#remove(step, kept.after);
    // A block that has lost some of its entries is not indexed again.
    const block = Math.max(progress.indexed, Math.ceil(removed / BLOCK_SIZE));
    if ((block + 1) * BLOCK_SIZE <= packed) return await this.#index(step, block);
    const after = Math.max(packed, removed);
    if (kept.through - after >= PACKING_INTERVAL) {
      return await this.#pack(step, { after, through: Math.min(kept.through, after + STEP_ITEMS) });
    }
  }

  async #pack(step: Step, range: Range): Promise<Step | undefined> {
    let length = 0;
    const old = (await readPacks(this.#shelf, range)).filter(({ value }, at) =>
      (length += value.length) <= STEP_TEXT_LENGTH || at === 0
    );
    if (old.length === 0) return undefined;
    const through = step.progress.packed = old.at(-1)!.last_seq;
    const lines = linesIn(old, { after: range.after, through });
    // Lines are numbered by counting back from the last, so a gap must not be packed over.
    if (lines.length !== through - range.after) throw new Error(`The log lacks entries after entry ${range.after}`);
    return replace(step, "audit", old.map(itemOf), deflate(lines, through).map(itemOf));
  }

  async #index(step: Step, block: number): Promise<Step> {
    const lines = await this.lines({ after: block * BLOCK_SIZE, through: (block + 1) * BLOCK_SIZE });
    const index = new BlockIndex(block).add(lines);
    step.progress.indexed = block + 1;
    let room = STEP_INDEX_BYTES;
    for (const name of COLUMNS) {
      const bytes = index.column(name);
      // A query makes for itself a column that was too large to store.
      if (bytes.length > room) continue;
      room -= bytes.length;
      replace(step, name, [], columnItems(block, bytes));
    }
    return step;
  }

  async #remove(step: Step, pruned: number): Promise<Step> {
    const first = step.progress.removed + 1;
    const read = await this.#shelf.read("audit", first, Number.MAX_SAFE_INTEGER, REMOVED_AT_ONCE);
    const end = read.findIndex(({ at }) => at >= pruned);
    const old = end < 0 ? read : read.slice(0, end + 1);
    const { at: last_seq = pruned, value = "" } = old.at(-1) ?? {};
    const removed = step.progress.removed = Math.min(pruned, last_seq);
    const rest = last_seq > pruned ? linesIn([{ last_seq, value }], { after: pruned, through: last_seq }) : [];
    replace(step, "audit", old, deflate(rest, last_seq).map(itemOf));
    // The index holds names too, so a block's goes with the first of its entries.
    for (const name of COLUMNS) {
      replace(step, name, await readColumnItems(this.#shelf, name, blockOf(first), blockOf(removed)), []);
    }
    return step;
  }
}
