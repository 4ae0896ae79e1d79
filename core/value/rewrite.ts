import { type Contents, emptyLike, fill } from "./containers.ts";
import { UnreadableInput } from "./limits.ts";
import { Walk } from "./walk.ts";

/** A walk that gives a new value: containers in which something changed are copied, and the rest are shared. */
export class Rewrite extends Walk {
  /** What stands for each object on a cycle. A copy is made empty when the cycle closes, and filled later. */
  readonly #copies = new Map<object, unknown>();

  protected override visitObject(object: object, context: string | undefined): unknown {
    return this.visitContents(object, context);
  }

  protected override revisit(object: object): unknown {
    if (!this.#copies.has(object)) this.#copies.set(object, emptyLike(object));
    return this.#copies.get(object);
  }

  protected override close(object: object, contents: Contents, isChanged: boolean): unknown {
    if (!isChanged && !contents.mayVary) return object;
    const result = this.replace(object, contents, isChanged);
    if (this.onCycle?.has(object)) this.#copies.set(object, result);
    return result;
  }

  /** What stands for an object that changed, or that may answer differently next time. */
  protected replace(object: object, contents: Contents, _isChanged: boolean): unknown {
    if (contents.kind === "json" && this.#copies.has(object)) {
      throw new UnreadableInput("A toJSON method in the input gives a value that holds its own object");
    }
    if (contents.kind === "text" || contents.kind === "json") return contents.values[0];
    const copy = (this.#copies.get(object) ?? emptyLike(object)) as object;
    fill(copy, object, contents);
    return copy;
  }
}
