import { type Bytes, isPlainList, isPlainRecord, open, viewBytes } from "./containers.ts";
import { unreadable, UnreadableInput, unseen } from "./limits.ts";

// deno-lint-ignore no-control-regex
const NEEDS_ESCAPE = /["\\\x00-\x1f\ud800-\udfff]/;

/**
 * One text for all equal values, for digests and deep equality. For JSON data it is JSON with sorted keys and no
 * spaces; what JSON would lose (`NaN`, a `Map`, bytes) has a form of its own. A key set to `undefined` is absent.
 *
 * @throws {UnreadableInput} for a cycle, or when part of the value cannot be read.
 */
export function canonicalJson(value: unknown): string {
  try {
    return write(value, []);
  } catch (error) {
    throw unreadable(error);
  }
}

function quote(text: string): string {
  return text.length > 64 || NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`;
}

function write(value: unknown, ancestors: object[]): string {
  if (typeof value === "string") return quote(value);
  if (typeof value === "function") return `Function(${quote(String(value))})`;
  if (typeof value === "symbol") return `Symbol(${quote(value.description ?? "")})`;
  if (typeof value !== "object" || value === null) return String(value);
  if (ancestors.includes(value)) throw new UnreadableInput("The value has no JSON form: it holds a cycle");
  ancestors.push(value);
  const text = writeObject(value, ancestors);
  ancestors.pop();
  return text;
}

function writeObject(object: object, ancestors: object[]): string {
  if (Array.isArray(object) && isPlainList(object)) {
    let text = "";
    for (const item of object) text += text === "" ? write(item, ancestors) : `,${write(item, ancestors)}`;
    return `[${text}]`;
  }
  if (isPlainRecord(object)) return writeRecord(object, ancestors);
  const { kind, keys, values } = open(object);
  if (kind === "opaque") throw unseen();
  if (kind === "json") return write(values[0], ancestors);
  if (kind === "bytes") return `Bytes(${viewBytes(object as Bytes).join()})`;
  if (kind === "text") return `${object.constructor.name}(${write(values[0], ancestors)})`;
  if (kind === "record" && !Array.isArray(object)) {
    return writeRecord(Object.fromEntries(keys!.map((key, index) => [key, values[index]])), ancestors);
  }
  const entries = values.map((item, index) =>
    (keys ? `${write(keys[index], ancestors)}:` : "") + write(item, ancestors)
  );
  if (Array.isArray(object)) return `Array(${object.length};${entries})`;
  return `${kind === "map" ? "Map" : "Set"}(${entries.sort()})`;
}

function writeRecord(record: Record<string, unknown>, ancestors: object[]): string {
  let text = "";
  for (const key of Object.keys(record).sort()) {
    const item = record[key];
    if (item !== undefined) text += `${text === "" ? "" : ","}${quote(key)}:${write(item, ancestors)}`;
  }
  return `{${text}}`;
}
