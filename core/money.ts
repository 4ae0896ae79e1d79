// Amounts are kept as whole billionths, so that ten charges of 0.1 come to exactly 1.
const UNITS_PER_WHOLE = 1e9;

export const SMALLEST_AMOUNT = 1 / UNITS_PER_WHOLE;

export const MAX_AMOUNT = 1e15;

export function toUnits(amount: number): number {
  return Math.round(amount * UNITS_PER_WHOLE);
}

export function fromUnits(units: number): number {
  return units / UNITS_PER_WHOLE;
}
