/** Turns a hang into a failure. */
export async function inTime<Value>(work: Value | Promise<Value>, ms: number): Promise<Value> {
  const { promise: overdue, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => reject(new Error(`There was no answer in ${ms} ms`)), ms);
  try {
    return await Promise.race([work, overdue]);
  } finally {
    clearTimeout(timer);
  }
}
