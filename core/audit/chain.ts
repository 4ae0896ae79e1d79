import { sha256 } from "../digest.ts";
import type { AuditEntry } from "./records.ts";

/** What the first entry has for `prev`. */
export const GENESIS_HASH: string = "0".repeat(64);

/** An entry's line and hash, from its record's JSON. */
export function link(
  seq: number,
  prev: string,
  kind: AuditEntry["kind"],
  record: string,
): { line: string; hash: string } {
  const entry = `{"seq":${seq},"prev":"${prev}","kind":"${kind}","record":${record}}`;
  const hash = sha256(entry);
  // Hashing has made `entry` one flat string, which is far cheaper to keep than the pieces that it was made of.
  return { line: `${entry.slice(0, -1)},"hash":"${hash}"}`, hash };
}

/** The hash that an entry should have. */
export function hashOf({ seq, prev, kind, record }: AuditEntry): string {
  return link(seq, prev, kind, JSON.stringify(record)).hash;
}
