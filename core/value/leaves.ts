import { Tally } from "./tally.ts";
import { type Field, NO_LIMITS, Walk } from "./walk.ts";

/** `field` includes the key itself when the leaf is a key. Returning true ends the walk. */
export type LeafVisitor = (leaf: unknown, field: Field, isKey: boolean) => boolean | void;

class Leaves extends Walk {
  constructor(private readonly visitor: LeafVisitor) {
    super(new Tally(NO_LIMITS));
  }

  protected override leaf(value: unknown, _context: string | undefined, isKey: boolean): unknown {
    if (typeof value === "function") return value;
    this.isOver = this.visitor(value, this.trail.slice(), isKey) === true;
    return value;
  }

  endsEarly(value: unknown): boolean {
    this.visit(value);
    return this.isOver;
  }
}

/** Visits every primitive and key of a value that `readValue` gave, and says whether `visit` ended the walk. */
export function eachLeaf(value: unknown, visit: LeafVisitor): boolean {
  return new Leaves(visit).endsEarly(value);
}
