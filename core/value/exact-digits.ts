// A decimal with more digits than a double holds is read as the nearest number, which is what rules compare, and is
// written again with its own digits. Those are kept beside the list or record that holds it.

const digitsByHolder = new WeakMap<object, Map<string, string>>();
/** Most processes never meet one, and need not search what they write. */
let isAnyKept = false;

export function keepDigits(holder: object, key: string, digits: string): void {
  digitsByHolder.set(holder, (digitsByHolder.get(holder) ?? new Map()).set(key, digits));
  isAnyKept = true;
}

/** The digits that `value`, under `key` of `holder`, was read from, if it lost some. */
export function digitsOf(holder: object, key: string, value: unknown): string | undefined {
  const digits = typeof value === "number" ? digitsByHolder.get(holder)?.get(key) : undefined;
  return Number(digits) === value ? digits : undefined;
}

/** Lets the numbers that `copy` has from `original`, under the same keys, keep their digits. */
export function withDigitsOf<Copy extends object>(original: object, copy: Copy): Copy {
  const digits = isAnyKept && digitsByHolder.get(original);
  if (digits) digitsByHolder.set(copy, digits);
  return copy;
}

/** Whether a value holds such a number. */
export function holdsDigits(value: unknown, seen?: Set<object>): boolean {
  if (!isAnyKept || typeof value !== "object" || value === null || seen?.has(value)) return false;
  const visited = (seen ?? new Set()).add(value);
  return digitsByHolder.has(value) || Object.values(value).some((item) => holdsDigits(item, visited));
}
