/** How much one call's arguments, or one result, may hold. */
export interface Limits {
  /** Bytes of UTF-8, over all strings and keys. */
  max_bytes: number;
  /** Values of any type, containers included. */
  max_values: number;
  /** Levels of containers. */
  max_depth: number;
  /**
   * A host with little memory also bounds each of the things that take far more of it than a plain value does: matches,
   * numbers that a double cannot hold, and the keys of one object.
   */
  max_costly?: number;
}

/** The limits that a policy may set. */
export type PolicyLimits = Omit<Limits, "max_costly">;

export const DEFAULT_LIMITS: Limits = Object.freeze({
  max_bytes: 16 * 1024 * 1024,
  max_values: 1_000_000,
  max_depth: 256,
});

/** Input past one of the limits. The message names the limit. */
export class InputTooLarge extends Error {
  override name = "InputTooLarge";
}

/** Input whose content cannot be read. The message names the cause, and quotes nothing. */
export class UnreadableInput extends Error {
  override name = "UnreadableInput";
}

const UNITS: Record<keyof PolicyLimits, string> = { max_bytes: "bytes", max_values: "values", max_depth: "levels" };

export function tooLarge(limits: Limits, limit: keyof PolicyLimits): InputTooLarge {
  return new InputTooLarge(`The input has more than ${limits[limit]} ${UNITS[limit]} (${limit})`);
}

/** @throws {InputTooLarge} if there are more of these `things` than `max_costly`. */
export function checkCostly({ max_costly }: Limits, count: number, things: string): void {
  if (max_costly === undefined || count <= max_costly) return;
  throw new InputTooLarge(
    `The input has more than ${max_costly} ${things}, which is all that fits in this host's memory`,
  );
}

export function unseen(): UnreadableInput {
  return new UnreadableInput(
    "The input holds a promise, a stream, a generator or another object whose content cannot be seen",
  );
}

/** What to throw in place of an error that the input's own code threw, whose text may hold anything. */
export function unreadable(error: unknown): Error {
  if (error instanceof InputTooLarge || error instanceof UnreadableInput) return error;
  return new UnreadableInput("Reading the input threw an error, as a getter, a proxy or a toJSON method can");
}

/** A UTF-16 code unit takes at most this many bytes of UTF-8, so shorter texts need no exact count. */
export const MAX_BYTES_PER_UNIT = 3;

const encoder = new TextEncoder();
const scratch = new Uint8Array(65_536);

export function utf8Length(text: string): number {
  let bytes = 0;
  for (let at = 0; at < text.length;) {
    const { read, written } = encoder.encodeInto(text.slice(at, at + scratch.length), scratch);
    at += read;
    bytes += written;
  }
  return bytes;
}
