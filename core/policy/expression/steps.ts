// The bound on an evaluation. Whatever takes time or memory in proportion to a value pays for it here first.

/** The most that one evaluation may do. A step is about one operator applied to small values. */
const MAX_STEPS = 2_000_000;

/** The engine copies, compares or searches about this many characters in the time of one step. */
export const CHARACTERS_PER_STEP = 16;

const OUT_OF_STEPS = new RangeError("The expression took too many steps");

/** Evaluation is synchronous, so one counter serves every expression. */
let stepsLeft = 0;

export function spend(steps: number): void {
  if ((stepsLeft -= steps) < 0) throw OUT_OF_STEPS;
}

/** What `evaluate` gives within the bound, or `undefined` if it runs out or throws. An error may quote a value. */
export function bounded<Input>(evaluate: (input: Input) => unknown, input: Input): unknown {
  stepsLeft = MAX_STEPS;
  try {
    return evaluate(input);
  } catch {
    return undefined;
  }
}
