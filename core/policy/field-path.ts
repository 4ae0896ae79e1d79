import { isRecord } from "../value/is-record.ts";

const FIELD_PATH = /^[^.[\]]+(\[\])*(\.[^.[\]]+(\[\])*)*$/;

/** Whether a text is a path such as `region`, `options.region` or `files[].path`. A `*` stands for every key. */
export function isFieldPath(path: string): boolean {
  return FIELD_PATH.test(path);
}

/** The key names of a path, without its `[]` marks. */
export function keysOf(path: string): string[] {
  return path.replaceAll("[]", "").split(".");
}

export function isKey(pattern: string, key: string | undefined): boolean {
  return pattern === key || (pattern === "*" && key !== undefined);
}

interface PathStep {
  key: string;
  lowerKey: string;
  isList: boolean;
}

/**
 * Adds each value at `steps[index…]` below `holder`, and `undefined` for each place that lacks it.
 *
 * The model chooses the shape and tools are lenient about it, so whatever a tool might read as this path is added too:
 * the key in another letter case or under `__proto__`, and a list or a text where an object should be.
 */
function gather(holder: unknown, steps: PathStep[], index: number, found: unknown[]): void {
  if (index === steps.length) {
    if (Array.isArray(holder) && steps[index - 1].isList) holder.forEach((item) => gather(item, steps, index, found));
    else found.push(holder);
  } else if (isRecord(holder)) {
    const { key, lowerKey } = steps[index];
    if (key !== "*" && !Object.hasOwn(holder, key)) found.push(undefined);
    for (const name of Object.keys(holder)) {
      if (isKey(key, name) || (name.length === key.length && name.toLowerCase() === lowerKey)) {
        gather(holder[name], steps, index + 1, found);
      } else if (name === "__proto__") gather(holder[name], steps, index, found);
    }
  } else if (index === 0) found.push(undefined);
  else if (Array.isArray(holder)) {
    if (!steps[index - 1].isList) found.push(undefined);
    holder.forEach((item) => gather(item, steps, index, found));
  } else found.push(undefined, typeof holder === "string" ? holder : undefined);
}

/** Compiles a path into a function that gives every value there, with `undefined` for each place that lacks it. */
export function valuesAt(path: string): (root: unknown) => unknown[] {
  const steps = path.split(".").map((step) => {
    const [key] = keysOf(step);
    return { key, lowerKey: key.toLowerCase(), isList: key !== step };
  });
  const isNested = steps[0].key !== path;
  return (root) => {
    // A tool may also have one argument whose name has the dots in it.
    const found = isNested && isRecord(root) && Object.hasOwn(root, path) ? [root[path]] : [];
    if (found.length === 0 || Object.keys(root as object).some((name) => name.toLowerCase() === steps[0].lowerKey)) {
      gather(root, steps, 0, found);
    }
    return found;
  };
}

/** Whether `field` is at or below the path whose keys are `keys`. List positions do not count. */
export function isWithin(field: readonly (string | number)[], keys: readonly string[]): boolean {
  let matched = 0;
  for (const step of field) {
    if (matched === keys.length) break;
    if (typeof step === "string" && !isKey(keys[matched++], step)) return false;
  }
  return matched === keys.length;
}
