import { hashOf, link } from "./chain.ts";
import type { AuditEntry } from "./records.ts";

const ENTRY_START = /^\{"seq":([1-9]\d{0,14}),"prev":"([0-9a-f]{64})","kind":"(\w+)","record":/;
const ENTRY_END_LENGTH = ',"hash":""}'.length + 64;

export type Link = Pick<AuditEntry, "seq" | "prev" | "hash">;

/**
 * An entry's place in the chain, if its line matches its own hash. The text is hashed as it stands, never parsed, so
 * nothing can hide in a duplicate key or in another spelling of a number.
 */
export function readEntry(line: string): Link | undefined {
  const start = ENTRY_START.exec(line);
  if (start === null) return undefined;
  const [members, digits, prev, kind] = start;
  const seq = Number(digits);
  const { hash } = link(seq, prev, kind as AuditEntry["kind"], line.slice(members.length, -ENTRY_END_LENGTH));
  return line.slice(-ENTRY_END_LENGTH) === `,"hash":"${hash}"}` ? { seq, prev, hash } : undefined;
}

/** Why `readEntry` refused a line. */
export function describeDamage(line: string): string {
  try {
    const entry = JSON.parse(line);
    return hashOf(entry) === entry.hash
      ? "its JSON was rewritten, as by a formatter, and only the exported text verifies"
      : "it does not match its hash";
  } catch {
    return "its line is not a whole entry";
  }
}
