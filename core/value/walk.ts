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
import { type Limits, tooLarge, utf8Length } from "./limits.ts";
import { type Shown, shownBy } from "./shown.ts";

/** The keys and positions that lead to a value. */
export type Field = readonly (string | number)[];

export const NO_LIMITS: Limits = { max_bytes: Infinity, max_values: Infinity, max_depth: Infinity };

const LONGEST_CONTEXT = 128;

/** What a key says of the values under it. Only its end counts, so that a long key costs nothing for each of them. */
export function contextOf(key: string, outer?: string): string {
  // In `{ phone: { number } }` it is the outer key that tells.
  if (outer !== undefined && (key === "number" || key === "value")) return outer;
  return key.length > LONGEST_CONTEXT ? key.slice(-LONGEST_CONTEXT) : key;
}

const LABEL_KEYS = ["name", "key", "Name", "Key"];

/** As `contextOf`, for a field of `holder`. In `{ name: "API_TOKEN", value }` it is the field beside it that tells. */
function contextIn(holder: object, key: string, outer: string | undefined): string {
  if (key !== "value" && key !== "Value") return contextOf(key, outer);
  const label = LABEL_KEYS.map((name) => Object.getOwnPropertyDescriptor(holder, name)?.value)
    .find((each) => typeof each === "string");
  return contextOf(label === undefined ? key : `${outer ?? ""}.${label.slice(-LONGEST_CONTEXT)}`, outer);
}

/**
 * One pass over a value, within limits. A shared object is visited at each of its places, as a serialiser would write
 * it; an object on a cycle is visited once. Every walk of one value meets its leaves in the same order.
 */
export class Walk {
  /** Text seen so far: UTF-16 code units, or bytes with `countsBytes`. */
  size = 0;
  countsBytes = false;
  ignoresJson = false;
  /** Whether to visit what instances show of their private state, and what they have shown so far. */
  seesPrivate = false;
  shown: Shown | undefined;
  /** False once a getter or a `toJSON` method has given a value. */
  isSteady = true;
  isOver = false;
  /** The objects known to be on a cycle. */
  onCycle: Set<object> | undefined;
  /** How many leaves came before the present one. */
  protected ordinal = 0;
  /** Its first `fieldLength` entries lead to the present value. An empty array would grow to 17 at once. */
  protected readonly trail: (string | number)[] = ["", "", "", ""];
  protected fieldLength = 0;
  /** Whether an error, or a getter of private state, leads here. What cannot be seen is then marked, not refused. */
  protected marksUnseen = false;
  private shownLevel = 0;
  private readonly ancestors: (object | null)[] = [null, null, null, null];
  private depth = 0;
  private count = 0;
  /** Bytes count by their own length, not by that of the text that they decode to. */
  private isInBytes = false;

  constructor(private readonly limits: Limits) {}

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
    this.countValues(1);
    if (typeof value !== "object" || value === null) return this.visitLeaf(value, context, false);
    if (this.closesCycle(value)) return this.revisit(value);
    if (this.depth >= this.limits.max_depth) throw tooLarge(this.limits, "max_depth");
    if (Array.isArray(value) && value.length > this.limits.max_values) throw tooLarge(this.limits, "max_values");
    this.ancestors[this.depth++] = value;
    const result = this.visitObject(value, context);
    this.depth--;
    return result;
  }

  private countValues(count: number): void {
    if ((this.count += count) > this.limits.max_values) throw tooLarge(this.limits, "max_values");
  }

  private countSize(size: number): void {
    if ((this.size += size) > this.limits.max_bytes) throw tooLarge(this.limits, "max_bytes");
  }

  private visitLeaf(value: unknown, context: string | undefined, isKey: boolean): unknown {
    if (typeof value === "string" && !this.isInBytes) {
      this.countSize(this.countsBytes ? utf8Length(value) : value.length);
    }
    const result = this.leaf(value, context, isKey);
    this.ordinal++;
    return result;
  }

  private closesCycle(object: object): boolean {
    if (this.onCycle?.has(object)) return true;
    for (let level = this.depth - 1; level >= 0; level--) {
      if (this.ancestors[level] !== object) continue;
      this.onCycle ??= new Set();
      for (; level < this.depth; level++) this.onCycle.add(this.ancestors[level]!);
      return true;
    }
    return false;
  }

  /** Plain data is read where it lies, which allocates nothing. A walk that replaces values uses `visitContents`. */
  protected visitObject(object: object, context: string | undefined): unknown {
    const level = this.fieldLength;
    if (this.marksUnseen) return this.visitContents(object, context);
    if (Array.isArray(object) && isPlainList(object)) {
      this.fieldLength++;
      for (let index = 0; index < object.length && !this.isOver; index++) {
        if (hasGetter(object, index)) this.isSteady = false;
        this.trail[level] = index;
        this.visit(object[index], context);
      }
    } else if (isPlainRecord(object)) {
      this.fieldLength++;
      for (const key in object) {
        const property = Object.getOwnPropertyDescriptor(object, key);
        if (property === undefined) continue;
        const value = object[key];
        if (!isStored(property, value)) this.isSteady = false;
        this.trail[level] = key;
        this.visitLeaf(key, context, true);
        if (!this.isOver) this.visit(value, contextIn(object, key, context));
        if (this.isOver) break;
      }
    } else return this.visitContents(object, context);
    this.fieldLength = level;
    return object;
  }

  private open(object: object): Contents {
    try {
      return open(object, this.ignoresJson);
    } catch (error) {
      if (this.marksUnseen && this.seesPrivate) return { kind: "opaque", values: [], isSteady: true };
      throw error;
    }
  }

  private addShown(object: object, contents: Contents): void {
    if (contents.isPrivate) Object.assign(contents, { kind: "record", keys: [] });
    if (contents.kind !== "record" || Object.getPrototypeOf(object) === Object.prototype) return;
    const shown = this.shown?.get(object) ?? shownBy(object, contents, this.shownLevel);
    (this.shown ??= new Map()).set(object, shown);
    for (const [name, value] of shown) {
      contents.keys!.push(name);
      contents.values.push(value);
    }
  }

  protected visitContents(object: object, context: string | undefined): unknown {
    if (isBytes(object)) this.countSize(object.byteLength);
    const contents = this.open(object);
    const firstShown = contents.values.length;
    if (this.seesPrivate) this.addShown(object, contents);
    const { marksUnseen, shownLevel } = this;
    if (contents.kind === "record" && isError(object)) this.marksUnseen = true;
    const { kind, keys, values } = contents;
    if (!contents.isSteady) this.isSteady = false;
    // An array's holes cost nothing to make, and a serialiser writes every one.
    if (Array.isArray(object)) this.countValues(Math.max(0, object.length - values.length));
    const level = this.fieldLength;
    const hasFields = keys !== undefined || kind === "list" || kind === "set";
    if (hasFields) this.fieldLength++;
    this.isInBytes = kind === "bytes";
    let isChanged = false;
    for (let index = 0; index < values.length && !this.isOver; index++) {
      if (index === firstShown) {
        this.marksUnseen = true;
        this.shownLevel++;
      }
      const key = keys ? keys[index] : index;
      if (hasFields) this.trail[level] = typeof key === "string" || typeof key === "number" ? key : index;
      let newKey = key;
      if (keys && (kind === "map" || typeof key === "string")) {
        newKey = keys[index] = typeof key === "object" && key ? this.visit(key) : this.visitLeaf(key, context, true);
        if (this.isOver) break;
      }
      const value = values[index];
      values[index] = this.visit(value, typeof newKey === "string" ? contextIn(object, newKey, context) : context);
      if (!Object.is(newKey, key) || !Object.is(values[index], value)) isChanged = true;
    }
    this.fieldLength = level;
    this.isInBytes = false;
    this.marksUnseen = marksUnseen;
    this.shownLevel = shownLevel;
    return this.close(object, contents, isChanged);
  }
}
