// The name that the scanner is given with a value, since `{ phone: 4155550132 }` says more than the number alone.
import {
  HEADING_KEYS,
  isWrapper,
  LABEL_ENDINGS,
  LABEL_KEYS,
  PROGRAM_KEYS,
  stored,
  VALUE_KEY,
} from "../detect/labels.ts";
import { isTelling } from "../detect/pii/cues.ts";
import { countsDevices, DEVICE, MOBILE } from "../detect/pii/devices.ts";
import { rememberByName } from "../detect/rule.ts";
import { SESSION_NAME } from "../detect/secrets/credentials.ts";
import { SECRET_DATA, secretContext } from "../detect/secrets/containers.ts";
import { collectionIn, isHeldByRecord, isOwnedKey, mayHoldCredential, whatIsHeld } from "../detect/secrets/names.ts";

const LONGEST_CONTEXT = 128;
const MOST_COLUMNS = 200;
const labelKeysOf = rememberByName((key): string[] | null => {
  const [isValue, lead = ""] = VALUE_KEY.exec(key) ?? [];
  // `secretValue` says what it is by itself.
  if (!isValue || whatIsHeld(key) !== "nothing" || isTelling(key.slice(0, -"value".length))) return null;
  return [...new Set([...LABEL_ENDINGS.map((ending) => lead + ending), ...LABEL_KEYS])];
});

/** What a key says of the values under it. Only its end counts, so that a long key costs nothing for each of them. */
export function contextOf(key: string, outer?: string, isInList = false): string {
  const name = key.length > LONGEST_CONTEXT ? key.slice(-LONGEST_CONTEXT) : key;
  if (outer === undefined) return name;
  if (key.length === 3 && !isInList && isOwnedKey(key, outer)) return "token";
  const collection = collectionIn(outer);
  // In `{ phone: { number } }` it is the outer key that tells.
  if (outer === SECRET_DATA || isWrapper(key) && !(collection && outer.endsWith(collection))) return outer;
  return collection && (!isInList || isHeldByRecord(key)) ? `${collection}.${name}` : name;
}

/** The context of a list of arguments is their program, and then this. */
export const ARGUMENTS = " args";

function programOf(holder: object): string {
  const command = PROGRAM_KEYS.map((key) => stored(holder, key)).find(Boolean);
  const program = Array.isArray(command) ? stored(command, 0) : command;
  return typeof program === "string" ? program.slice(-LONGEST_CONTEXT) : "";
}

const isDeviceCount = (holder: object, key: string): boolean =>
  MOBILE.test(key) && typeof stored(holder, key) === "number" && countsDevices(Object.keys(holder).join());

/** As `contextOf`, for a field of `holder`. In `{ name: "API_TOKEN", value }` it is the field beside it that tells. */
export function contextIn(holder: object, key: string, outer: string | undefined, trail: readonly unknown[]): string {
  if (outer === SECRET_DATA) return outer;
  if (key === "args" || key === "Args" || key === "argv") return programOf(holder) + ARGUMENTS;
  if (isDeviceCount(holder, key)) return contextOf(DEVICE, outer);
  const labelKeys = key.endsWith("alue") || key === "setting" ? labelKeysOf(key) : null;
  const labelKey = labelKeys?.find((name) => typeof stored(holder, name) === "string");
  const label = labelKey && stored(holder, labelKey);
  if (typeof label !== "string") {
    return secretContext(holder, key) ??
      contextOf(key, outer, outer !== undefined && typeof trail[trail.length - 2] === "number");
  }
  if (outer && whatIsHeld(outer) !== "nothing" && !collectionIn(outer)) return contextOf(key, outer);
  // A chart counts devices, unless what holds the record says that it is a phone.
  if (MOBILE.test(label) && typeof stored(holder, key) === "number") return outer && isTelling(outer) ? outer : DEVICE;
  // In `{ phone: { label: "work", value } }` the label says only which.
  if (outer && isTelling(outer) && !isTelling(label) && whatIsHeld(label) === "nothing") return contextOf(key, outer);
  if (outer === "cookies" && SESSION_NAME.test(label)) return "token";
  const isSecure = (stored(holder, "Type") ?? stored(holder, "type")) === "SecureString";
  return contextOf(`${isSecure ? "secrets" : outer ?? ""}.${label.slice(-LONGEST_CONTEXT)}`);
}

function namesIn(list: unknown): string[] | undefined {
  if (!Array.isArray(list) || list.length > MOST_COLUMNS) return undefined;
  const names = Array.from(list.keys(), (index) => stored(list, index))
    .map((each) => stored(each, "name") ?? stored(each, "VarCharValue") ?? each);
  const isName = (name: unknown): name is string =>
    typeof name === "string" && name.length <= LONGEST_CONTEXT && /^(?!.*\d{5})[^@:=]*$/.test(name);
  return names.every(isName) ? names : undefined;
}

/** The names of the columns of `rows`, a list of lists: in a field of `holder` that says so, or as the first row. */
export function columnsOf(rows: object, holder: object | undefined): string[] | undefined {
  const schema = stored(holder, "schema") ?? holder, first = stored(rows, 0);
  return HEADING_KEYS.map((key) => namesIn(stored(schema, key) ?? stored(holder, key))).find(Boolean) ??
    namesIn(stored(first, "Data") ?? first);
}

/** Whether a pair's first item says more of `value` than the heading over it does. */
function namesOwnValue(label: string, value: unknown, heading = ""): boolean {
  // A pair that starts with `pass` is a verdict, and a number beside `phone` or `sms` a count.
  if (label === "pass" || whatIsHeld(heading) !== "nothing" || /id$/i.test(heading)) return false;
  return mayHoldCredential(label) && whatIsHeld(label) !== "nothing" ||
    typeof value === "string" && isTelling(label) && !isTelling(heading);
}

/**
 * The names of the cells of a row. One that has a column `value` names its own, and so does a pair, unless the table's
 * headings are given under a key.
 */
export function namesOfCells(row: unknown[], columns: string[] | undefined, rows: unknown[]): string[] | undefined {
  const isPair = row.length === 2 && (!columns || columns[0] === stored(stored(rows, 0), 0));
  const value = isPair ? 1 : columns?.indexOf("value") ?? -1;
  const label = value > 0 ? stored(row, value - 1) : undefined;
  if (typeof label !== "string" || label.length > LONGEST_CONTEXT) return columns;
  const isOwn = columns?.[value] === "value" || namesOwnValue(label, stored(row, value), columns?.[value]);
  return isOwn && /^[\w.-]+$/.test(label) ? (columns ?? ["", ""]).with(value, label) : columns;
}
