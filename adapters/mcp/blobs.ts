// Base64 content is opened before a scan and closed after it, so that a redacted file is still a file.
import { Buffer, isUtf8 } from "node:buffer";
import { isRecord } from "../../core/mod.ts";
import type { Fields } from "./json-rpc.ts";

/** What the gate reads in place of base64: a text file's text, or a binary file's strings and any doubtful base64. */
type Opened = [index: number, text: string, base64?: string];

const UNREDACTABLE = "[REDACTED:unredactable]";
// A run is at least as long as a social security number. Written with `{11,}`, a long one overflows the stack.
const PRINTABLE_RUN = /[\t\n\r -~]{11}[\t\n\r -~]*/g;
const UTF16_RUN = /(?:[\t\n\r -~]\0){10}(?:[\t\n\r -~]\0)*?(?![\t\n\r -~]\0)[\t\n\r -~]?/g;
/** Compressed data is full of short runs, and now and then one of them spells an e-mail address. */
const NO_ACCIDENT = /[^]{16}|[\w .:=@+()-]{11}/;
/** Past this length, unbroken base64 is no plain text in disguise, and holds a key's prefix only by chance. */
const MAX_DOUBTFUL_LENGTH = 4_096;

function base64Field(record: Fields): "blob" | "data" | undefined {
  if (record.blob !== undefined && record.uri !== undefined) return "blob";
  return record.data !== undefined && record.mimeType !== undefined ? "data" : undefined;
}

/** Replaces each record that holds base64, and copies only what lies on the way to one. */
function mapHolders(
  value: unknown,
  replace: (holder: Fields, field: string, hasSchema: boolean) => Fields,
  hasSchema = false,
): unknown {
  if (typeof value !== "object" || value === null) return value;
  let changes: Map<string | number, unknown> | undefined;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    const item = (value as Fields)[key];
    const mapped = mapHolders(item, replace, hasSchema || key === "structuredContent");
    if (mapped !== item) (changes ??= new Map()).set(key, mapped);
  }
  if (Array.isArray(value)) return changes ? value.map((item, index) => changes.get(index) ?? item) : value;
  const record = (changes ? { ...value, ...Object.fromEntries(changes) } : value) as Fields;
  const field = base64Field(record);
  return field ? replace(record, field, hasSchema) : record;
}

function open(base64: string, index: number): Opened | undefined {
  let binary: string;
  try {
    // Unlike `Buffer`, this refuses stray characters, which could spell anything.
    binary = atob(base64);
  } catch {
    return undefined;
  }
  const bytes = Buffer.from(binary, "latin1");
  const wide = binary.includes("\0") && binary.match(UTF16_RUN) || [];
  if (wide.length === 0 && isUtf8(bytes)) return [index, bytes.toString()];
  const narrow = binary.match(PRINTABLE_RUN)?.filter((run) => NO_ACCIDENT.test(run)) ?? [];
  const isDoubtful = base64.length <= MAX_DOUBTFUL_LENGTH || /\s/.test(base64);
  return [index, narrow.concat(wide).join("\n").replaceAll("\0", ""), isDoubtful ? base64 : ""];
}

/** A binary file cannot be edited, so a marker takes its place. */
function withoutBinary(holder: Fields, field: string, hasSchema: boolean): Fields {
  // A widened `outputSchema` accepts a marker in any string, and no other change.
  if (hasSchema) return { ...holder, [field]: UNREDACTABLE };
  if (field === "data" && (holder.type === "image" || holder.type === "audio")) {
    return { type: "text", text: UNREDACTABLE };
  }
  return { ...holder, mimeType: "text/plain", [field]: btoa(UNREDACTABLE) };
}

/** `value` with its base64 content opened, and the function that closes a scanned copy of that. */
export function openBlobs(value: Fields): { opened: Fields; close(scanned: Fields): Fields } {
  const blobs: { base64: string; content: Opened }[] = [];
  const opened = mapHolders(value, (holder, field) => {
    const base64 = holder[field];
    const content = typeof base64 === "string" && open(base64, blobs.length);
    if (!content) return holder;
    blobs.push({ base64, content });
    return { ...holder, [field]: content };
  }) as Fields;

  function closeHolder(holder: Fields, field: string, hasSchema: boolean): Fields {
    const scanned = holder[field];
    if (!Array.isArray(scanned) || typeof scanned[0] !== "number" || typeof scanned[1] !== "string") return holder;
    if (blobs[scanned[0]] === undefined) return holder;
    const { base64, content } = blobs[scanned[0]];
    if (content.every((part, index) => part === scanned[index])) return { ...holder, [field]: base64 };
    if (content[2] !== undefined) return withoutBinary(holder, field, hasSchema);
    return { ...holder, [field]: Buffer.from(scanned[1]).toString("base64") };
  }

  return {
    opened,
    close(scanned): Fields {
      if (scanned === opened) return value;
      return blobs.length > 0 && isRecord(scanned) ? mapHolders(scanned, closeHolder) as Fields : scanned;
    },
  };
}

/** `value`, opened or not, with only the text of each file. A secret can be masked there, and not in its base64. */
export function withTextOfBlobs(value: Fields): Fields {
  return mapHolders(openBlobs(value).opened, (holder, field) => {
    const content = holder[field];
    const isBinary = Array.isArray(content) && content.length === 3 && typeof content[0] === "number" &&
      typeof content[1] === "string";
    return isBinary ? { ...holder, [field]: content.slice(0, 2) } : holder;
  }) as Fields;
}
