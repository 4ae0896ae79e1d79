// Base64 content is opened before a scan and closed after it, so that a redacted file is still a file.
import { Buffer, isUtf8 } from "node:buffer";
import { isRecord } from "../../core/policy/schema.ts";
import type { Fields } from "./json-rpc.ts";

/** What the gate reads in place of base64: a text file's text, or a binary file's strings and its base64. */
type Opened = [index: number, text: string, base64?: string];

const UNREDACTABLE = "[REDACTED:unredactable]";
/** Shorter runs turn up by chance in compressed data. */
const PRINTABLE_RUN = /[\t\n\r -~]{8,}/g;

function base64Field(record: Fields): "blob" | "data" | undefined {
  if (record.blob !== undefined && record.uri !== undefined) return "blob";
  return record.data !== undefined && record.mimeType !== undefined ? "data" : undefined;
}

/** Replaces each record that holds base64, and copies only what lies on the way to one. */
function mapHolders(value: unknown, replace: (holder: Fields, field: string) => Fields): unknown {
  if (typeof value !== "object" || value === null) return value;
  let changes: Map<string | number, unknown> | undefined;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    const item = (value as Fields)[key];
    const mapped = mapHolders(item, replace);
    if (mapped !== item) (changes ??= new Map()).set(key, mapped);
  }
  if (Array.isArray(value)) return changes ? value.map((item, index) => changes.get(index) ?? item) : value;
  const record = (changes ? { ...value, ...Object.fromEntries(changes) } : value) as Fields;
  const field = base64Field(record);
  return field ? replace(record, field) : record;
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
  if (isUtf8(bytes)) return [index, bytes.toString()];
  const isUtf16 = binary.startsWith("\xff\xfe") || binary.startsWith("\xfe\xff");
  const strings = (isUtf16 ? binary.replaceAll("\0", "") : binary).match(PRINTABLE_RUN) ?? [];
  return [index, strings.join("\n"), base64];
}

/** A binary file cannot be edited, so a marker takes its place. */
function withoutBinary(holder: Fields, field: string): Fields {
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

  function closeHolder(holder: Fields, field: string): Fields {
    const scanned = holder[field];
    if (!Array.isArray(scanned) || typeof scanned[0] !== "number" || typeof scanned[1] !== "string") return holder;
    if (blobs[scanned[0]] === undefined) return holder;
    const { base64, content } = blobs[scanned[0]];
    if (content.every((part, index) => part === scanned[index])) return { ...holder, [field]: base64 };
    if (content[2] !== undefined) return withoutBinary(holder, field);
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
