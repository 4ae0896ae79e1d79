import { UnreadableInput } from "./limits.ts";

/**
 * `JSON.stringify`, but a BigInt is written as its digits and `undefined` as `null`.
 *
 * @throws {UnreadableInput} for a cycle, or when the value's own code throws.
 */
export function stringifyJson(value: unknown): string {
  try {
    return JSON.stringify(value) ?? "null";
  } catch {
    return stringifyBigIntegers(value);
  }
}

/** Node 20 has no `JSON.rawJSON`, so each BigInt travels as a string with a prefix that none can guess. */
function stringifyBigIntegers(value: unknown): string {
  const prefix = crypto.randomUUID().slice(-12);
  try {
    const marked = JSON.stringify(value, (_key, item) => typeof item === "bigint" ? prefix + item : item);
    return marked.replace(new RegExp(`"${prefix}(-?\\d+)"`, "g"), "$1");
  } catch {
    throw new UnreadableInput("The value has no JSON form: it holds a cycle, or a getter or toJSON method threw");
  }
}
