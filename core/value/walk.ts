import {
  type Contents,
  hasGetter,
  isBytes,
  isError,
  isPlainList,
  isPlainRecord,
  isStored,
  open,
} from "./containers.ts";
import { columnsOf, contextIn, namesOfCells } from "./context.ts";
import { type Limits, tooLarge } from "./limits.ts";
import { type Shown, shownBy } from "./shown.ts";
import type { Tally } from "./tally.ts";

/** The keys and positions that lead to a value. */
export type Field = readonly (string | number)[];

export const NO_LIMITS: Limits = { max_bytes: Infinity, max_values: Infinity, max_depth: Infinity };

export interface WalkOptions {
  /** Reads an object that has a `toJSON` method by its fields. */
  readonly ignoresJson?: boolean;
  /** Also visits what instances show of their private state, through getters and `toString`. */
  readonly seesPrivate?: boolean;
  /** What they showed to an earlier walk of the same value. */
  readonly shown?: Shown;
}

/** How the walk came to the present value. */
interface Approach {
  /** Through an error, or a getter of private state. What cannot be seen there is marked, and not refused. */
  readonly marksUnseen: boolean;
  /** Through how many such getters. */
  readonly getters: number;
}

const DIRECT: Approach = { marksUnseen: false, getters: 0 };

/**
 * One pass over a value, within limits. A shared object is visited at each of its places, as a serialiser would write
 * it; an object on a cycle is visited once. Every walk of one value meets its leaves in the same order.
 */
export class Walk {
  /** What instances have shown of their private state. */
  shown: Shown | undefined;
  /** Whether a getter or a `toJSON` method has given a value, and so may give another next time. */
  mayVary = false;
  /** Set by a subclass to end the walk. */
  protected isOver = false;
  /** How many leaves came before the present one. */
  protected ordinal = 0;
  protected approach: Approach = DIRECT;
  /** The objects known to be on a cycle. */
  protected onCycle: Set<object> | undefined;
  /** Leads to the present value. */
  protected readonly trail: (string | number)[] = [];
  readonly #ancestors: object[] = [];
  /** The latest list of lists, and the names of its columns. */
  #table: { rows: object; columns: string[] | undefined } | undefined;

  constructor(readonly tally: Tally, readonly options: WalkOptions = {}) {
    this.shown = options.shown;
  }

  /** Takes each primitive and key, with the nearest key name above it, and gives what should stand in its place. */
  protected leaf(value: unknown, _context: string | undefined, _isKey: boolean): unknown {
    return value;
  }

  /** Takes an object that is on a cycle and was met before. */
  protected revisit(object: object): unknown {
    return object;
  }

  /** Takes an object once everything in it has been visited, with what `leaf` put in place. */
  protected close(object: object, _contents: Contents, _isChanged: boolean): unknown {
    return object;
  }

  visit(value: unknown, context?: string): unknown {
    this.tally.addValues(1);
    if (typeof value !== "object" || value === null) return this.#visitLeaf(value, context, false);
    if (this.#closesCycle(value)) return this.revisit(value);
    const { limits } = this.tally;
    if (this.#ancestors.length >= limits.max_depth) throw tooLarge(limits, "max_depth");
    if (Array.isArray(value) && value.length > limits.max_values) throw tooLarge(limits, "max_values");
    this.#ancestors.push(value);
    const result = this.visitObject(value, context);
    this.#ancestors.pop();
    return result;
  }

  #visitLeaf(value: unknown, context: string | undefined, isKey: boolean, isCounted = false): unknown {
    if (typeof value === "string" && !isCounted) this.tally.addText(value);
    const result = this.leaf(value, context, isKey);
    this.ordinal++;
    return result;
  }

  #closesCycle(object: object): boolean {
    if (this.onCycle?.has(object)) return true;
    const level = this.#ancestors.indexOf(object);
    if (level < 0) return false;
    this.onCycle ??= new Set();
    for (const ancestor of this.#ancestors.slice(level)) this.onCycle.add(ancestor);
    return true;
  }

  /** Plain data is read where it lies, which allocates nothing. A walk that replaces values uses `visitContents`. */
  protected visitObject(object: object, context: string | undefined): unknown {
    if (this.approach.marksUnseen) return this.visitContents(object, context);
    if (Array.isArray(object) && isPlainList(object)) {
      const columns = this.#columnsOver(object);
      for (let index = 0; index < object.length && !this.isOver; index++) {
        if (hasGetter(object, index)) this.mayVary = true;
        this.trail.push(index);
        this.visit(object[index], columns?.[index] || context);
        this.trail.pop();
      }
      return object;
    }
    if (!isPlainRecord(object)) return this.visitContents(object, context);
    for (const key in object) {
      const property = Object.getOwnPropertyDescriptor(object, key);
      if (property === undefined) continue;
      const value = object[key];
      if (!isStored(property, value)) this.mayVary = true;
      this.trail.push(key);
      this.#visitLeaf(key, context, true);
      if (!this.isOver) this.visit(value, contextIn(object, key, context, this.trail));
      this.trail.pop();
      if (this.isOver) break;
    }
    return object;
  }

  /** The names of the cells of the present list, if it is a row of a table. */
  #columnsOver(row: unknown[]): string[] | undefined {
    // BigQuery and Athena put each row in a record of its own.
    const key = this.trail.at(-1), level = key === "f" || key === "Data" ? -3 : -2;
    const rows = this.#ancestors.at(level);
    if (!Array.isArray(rows)) return undefined;
    if (this.#table?.rows !== rows) this.#table = { rows, columns: columnsOf(rows, this.#ancestors.at(level - 1)) };
    const { columns } = this.#table;
    const isHeaded = columns?.length === row.length && (columns[0] !== row[0] || key !== 0);
    return namesOfCells(row, isHeaded ? columns : undefined, rows);
  }

  #open(object: object): Contents {
    try {
      return open(object, this.options.ignoresJson);
    } catch (error) {
      if (this.approach.marksUnseen && this.options.seesPrivate) return { kind: "opaque", values: [], mayVary: false };
      throw error;
    }
  }

  #addShown(object: object, contents: Contents): void {
    if (contents.isPrivate) Object.assign(contents, { kind: "record", keys: [] });
    if (contents.kind !== "record" || Object.getPrototypeOf(object) === Object.prototype) return;
    const shown = this.shown?.get(object) ?? shownBy(object, contents, this.approach.getters);
    (this.shown ??= new Map()).set(object, shown);
    for (const [name, value] of shown) {
      contents.keys!.push(name);
      contents.values.push(value);
    }
  }

  protected visitContents(object: object, context: string | undefined): unknown {
    // Bytes count by their own length, not by that of the text that they decode to.
    if (isBytes(object)) this.tally.addSize(object.byteLength);
    const contents = this.#open(object);
    const { values } = contents;
    const firstShown = values.length;
    if (this.options.seesPrivate) this.#addShown(object, contents);
    if (contents.mayVary) this.mayVary = true;
    // An array's holes cost nothing to make, and a serialiser writes every one.
    if (Array.isArray(object)) this.tally.addValues(Math.max(0, object.length - values.length));

    const { approach } = this;
    if (contents.kind === "record" && isError(object)) this.approach = { ...approach, marksUnseen: true };
    const columns = contents.kind === "list" ? this.#columnsOver(values) : undefined;
    let isChanged = false;
    for (let index = 0; index < values.length && !this.isOver; index++) {
      if (index === firstShown) this.approach = { marksUnseen: true, getters: approach.getters + 1 };
      if (this.#visitEntry(object, contents, index, columns?.[index] || context)) isChanged = true;
    }
    this.approach = approach;
    return this.close(object, contents, isChanged);
  }

  /** Visits one key and its value, puts what the walk gives in their place, and says whether either changed. */
  #visitEntry(object: object, { kind, keys, values }: Contents, index: number, context?: string): boolean {
    const key = keys ? keys[index] : index;
    const value = values[index];
    const isField = keys !== undefined || kind === "list" || kind === "set";
    if (isField) this.trail.push(typeof key === "string" || typeof key === "number" ? key : index);
    let newKey = key;
    if (keys && (kind === "map" || typeof key === "string")) {
      newKey = keys[index] = typeof key === "object" && key ? this.visit(key) : this.#visitLeaf(key, context, true);
    }
    if (kind === "bytes") values[index] = this.#visitLeaf(value, context, false, true);
    else if (!this.isOver) {
      values[index] = this.visit(
        value,
        typeof newKey === "string" ? contextIn(object, newKey, context, this.trail) : context,
      );
    }
    if (isField) this.trail.pop();
    return !Object.is(newKey, key) || !Object.is(values[index], value);
  }
}
