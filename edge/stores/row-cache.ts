/** Characters in each of the two generations. */
const GENERATION_SIZE = 1_000_000;
/** What a map's entry costs beside its text. */
const ENTRY_OVERHEAD = 64;

/** The JSON of recently used rows, with null for a row that is known to be absent. */
export class RowCache {
  #young = new Map<string, string | null>();
  #old = new Map<string, string | null>();
  #size = 0;

  get(id: string): string | null | undefined {
    let json = this.#young.get(id);
    if (json !== undefined) return json;
    json = this.#old.get(id);
    if (json !== undefined) this.set(id, json);
    return json;
  }

  set(id: string, json: string | null): void {
    const previous = this.#young.get(id);
    this.#size += (json?.length ?? 0) + (previous === undefined ? ENTRY_OVERHEAD : -(previous?.length ?? 0));
    this.#young.set(id, json);
  }

  /** Forgets the least recently used rows. It is called between batches, so that none loses a row that it loaded. */
  trim(): void {
    if (this.#size < GENERATION_SIZE) return;
    this.#old = this.#young;
    this.#young = new Map();
    this.#size = 0;
  }
}
