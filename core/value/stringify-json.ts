import { digitsOf, holdsDigits } from "./exact-digits.ts";
import { UnreadableInput } from "./limits.ts";

/**
 * `JSON.stringify`, but a BigInt and a long decimal from `parseJson` are written with all their digits, and `undefined`
 * as `null`.
 *
 * @throws {UnreadableInput} for a cycle, or when the value's own code throws.
 */
export function stringifyJson(value: unknown): string {
  try {
    if (!holdsDigits(value)) return JSON.stringify(value) ?? "null";
  } catch {
    // It may hold a BigInt.
  }
  return stringifyLongNumbers(value);
}

/** Node 20 has no `JSON.rawJSON`, so each long number travels as a string with a prefix that none can guess. */
function stringifyLongNumbers(value: unknown): string {
  const prefix = crypto.randomUUID().slice(-12);
  try {
    const marked = JSON.stringify(value, function (this: object, key: string, item: unknown) {
      const digits = typeof item === "bigint" ? String(item) : digitsOf(this, key, item);
      return digits === undefined ? item : prefix + digits;
    });
    return marked.replace(new RegExp(`"${prefix}([-+.\\deE]+)"`, "g"), "$1");
  } catch {
    throw new UnreadableInput("The value has no JSON form: it holds a cycle, or a getter or toJSON method threw");
  }
}
