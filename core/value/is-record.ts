/** Whether a value is an object with keys, as opposed to a list, a date or null. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === "[object Object]";
}
