// The log is indexed in blocks, a column for each thing that a query can ask about, so that a query reads a few bytes
// of each entry and never its text. Columns are stored as they are made here: changing them is a change of format.
import { type Facets, facetsOf } from "./facets.ts";

/** Entries in a block. Block 0 holds entries 1 to 4,000. */
export const BLOCK_SIZE = 4000;
export const blockOf = (seq: number): number => Math.floor((seq - 1) / BLOCK_SIZE);

const FACETS = ["agent", "session", "user", "server", "tool", "verdict", "cost"] as const satisfies (keyof Facets)[];
/** `time` holds each entry's timestamp, and `span` the block's earliest and latest. */
export const COLUMNS = ["span", "time", ...FACETS] as const;
export type ColumnName = typeof COLUMNS[number];
export type FacetName = typeof FACETS[number];

const CODE_BYTES = BLOCK_SIZE * Uint16Array.BYTES_PER_ELEMENT;

/** A facet's column: for each entry a code, and then the JSON array in which the code is a position. */
export class FacetColumn<Name extends FacetName> {
  readonly codes: Uint16Array;
  readonly #json: string;

  constructor(bytes: Uint8Array) {
    this.codes = new Uint16Array(aligned(bytes.subarray(0, CODE_BYTES)));
    this.#json = new TextDecoder().decode(bytes.subarray(CODE_BYTES));
  }

  /** By code. Null stands for an entry that lacks the facet, and for one that is not there. */
  values(): (NonNullable<Facets[Name]> | null)[] {
    return JSON.parse(this.#json);
  }

  /** A quick test, which spares most blocks the parsing of their names. */
  mayHold(name: string): boolean {
    return this.#json.includes(JSON.stringify(name));
  }
}

/** The numbers of the column `time` or `span`. */
export const numbersOf = (bytes: Uint8Array): Float64Array => new Float64Array(aligned(bytes));

/** A store may hand back a view at any offset of a larger buffer. */
function aligned(bytes: Uint8Array): ArrayBufferLike {
  return bytes.byteLength === bytes.buffer.byteLength ? bytes.buffer : new Uint8Array(bytes).buffer;
}

/** Makes one block's columns from its lines. */
export class BlockIndex {
  /** The last entry added. */
  through: number;
  readonly #times = new Float64Array(BLOCK_SIZE);
  readonly #span = Float64Array.of(Infinity, -Infinity);
  readonly #facets = FACETS.map((name) => ({
    name,
    codes: new Uint16Array(BLOCK_SIZE),
    /** By the value, or for an object its JSON. */
    codeOf: new Map<unknown, number>([[undefined, 0]]),
    values: [null] as unknown[],
  }));
  readonly #made = new Map<ColumnName, Uint8Array>();

  constructor(block: number) {
    this.through = block * BLOCK_SIZE;
  }

  /** Takes lines in order, and passes over those that it has had. */
  add(lines: string[]): this {
    for (const line of lines) {
      const entry = JSON.parse(line);
      if (entry.seq <= this.through) continue;
      this.through = entry.seq;
      const at = (entry.seq - 1) % BLOCK_SIZE;
      const time = this.#times[at] = entry.record.timestamp_ms;
      this.#span[0] = Math.min(this.#span[0], time);
      this.#span[1] = Math.max(this.#span[1], time);
      const facets = facetsOf(entry);
      for (const { name, codes, codeOf, values } of this.#facets) {
        const value = facets[name];
        const key = typeof value === "object" ? JSON.stringify(value) : value;
        let code = codeOf.get(key);
        if (code === undefined) codeOf.set(key, code = values.push(value) - 1);
        codes[at] = code;
      }
    }
    if (lines.length > 0) this.#made.clear();
    return this;
  }

  column(name: ColumnName): Uint8Array {
    if (name === "time" || name === "span") return new Uint8Array((name === "time" ? this.#times : this.#span).buffer);
    let bytes = this.#made.get(name);
    if (bytes === undefined) {
      const { codes, values } = this.#facets[FACETS.indexOf(name)];
      const json = new TextEncoder().encode(JSON.stringify(values));
      this.#made.set(name, bytes = new Uint8Array(CODE_BYTES + json.length));
      bytes.set(new Uint8Array(codes.buffer));
      bytes.set(json, CODE_BYTES);
    }
    return bytes;
  }
}
