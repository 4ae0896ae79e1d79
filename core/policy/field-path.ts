import { isRecord } from "./schema.ts";

const FIELD_PATH = /^[^.[\]]+(\[\])*(\.[^.[\]]+(\[\])*)*$/;

/** Whether a text is a path such as `region`, `options.region` or `files[].path`. */
export function isFieldPath(path: string): boolean {
  return FIELD_PATH.test(path);
}

/** The key names of a path, without its `[]` marks. */
export function keysOf(path: string): string[] {
  return path.replaceAll("[]", "").split(".");
}

const own = (holder: unknown, key: string): unknown =>
  isRecord(holder) && Object.hasOwn(holder, key) ? holder[key] : undefined;

/**
 * Compiles a path into a function that gives every value there, with `undefined` for each place that lacks it.
 * The model chooses the shape, so a list where an object is expected (or the reverse) is looked into, not skipped.
 */
export function valuesAt(path: string): (root: unknown) => unknown[] {
  const steps = path.split(".").map((step) => ({ key: step.replaceAll("[]", ""), depth: step.split("[]").length - 1 }));
  if (steps[0].key === path) return (root) => [own(root, path)];
  return (root) => {
    let values = [root];
    steps.forEach(({ key, depth }, index) => {
      const holders = index === 0 ? values : values.flat(Infinity);
      values = holders.map((holder) => own(holder, key)).flat(depth);
    });
    // A tool may also have one argument whose name has the dots in it.
    const flat = own(root, path);
    return flat === undefined ? values : [flat, ...values.filter((value) => value !== undefined)];
  };
}

/** Whether `field` is at or below the path whose keys are `keys`. List positions do not count. */
export function isWithin(field: readonly (string | number)[], keys: readonly string[]): boolean {
  let matched = 0;
  for (const step of field) {
    if (matched === keys.length) break;
    if (typeof step === "string" && step !== keys[matched++]) return false;
  }
  return matched === keys.length;
}
