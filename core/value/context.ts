// The name that the scanner is given with a value, since `{ phone: 4155550132 }` says more than the number alone.
import { SECRET_DATA, secretContext } from "../detect/secrets/containers.ts";

const LONGEST_CONTEXT = 128;
const LABEL_KEYS = ["name", "key", "Name", "Key"];

/** What a key says of the values under it. Only its end counts, so that a long key costs nothing for each of them. */
export function contextOf(key: string, outer?: string): string {
  // In `{ phone: { number } }` it is the outer key that tells.
  if (outer !== undefined && (key === "number" || key === "value" || outer === SECRET_DATA)) return outer;
  return key.length > LONGEST_CONTEXT ? key.slice(-LONGEST_CONTEXT) : key;
}

/** As `contextOf`, for a field of `holder`. In `{ name: "API_TOKEN", value }` it is the field beside it that tells. */
export function contextIn(holder: object, key: string, outer: string | undefined): string {
  if (outer === SECRET_DATA || key !== "value" && key !== "Value") {
    return secretContext(holder, key) ?? contextOf(key, outer);
  }
  const label = LABEL_KEYS.map((name) => Object.getOwnPropertyDescriptor(holder, name)?.value)
    .find((each) => typeof each === "string");
  return contextOf(label === undefined ? key : `${outer ?? ""}.${label.slice(-LONGEST_CONTEXT)}`, outer);
}
