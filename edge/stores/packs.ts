// Audit lines are stored in packs: consecutive lines as one value, under the sequence number of the last. A commit
// writes them as text, and the archive later joins and deflates them.
import { Buffer } from "node:buffer";
import { deflateRawSync, inflateRawSync } from "node:zlib";

/** The most characters in one stored text. Deno KV takes 64 KiB, and a character may take two bytes. */
export const MAX_TEXT_LENGTH = 32_000;
/** The most bytes in one stored value. */
export const MAX_VALUE_BYTES = 64_000;
/** Longer packs deflate little better, and a query must inflate a whole one for each line that it shows. */
const DEFLATED_TEXT_LENGTH = 48_000;

export interface Pack<Value = string | Uint8Array> {
  last_seq: number;
  value: Value;
}

/** Adds lines to the last of `packs`, or begins another if that is full. */
export function addToPacks(packs: Pack<string>[], last_seq: number, text: string, maxLength = MAX_TEXT_LENGTH): void {
  const pack = packs.at(-1);
  if (pack && pack.value.length + text.length < maxLength) {
    pack.value += `\n${text}`;
    pack.last_seq = last_seq;
  } else packs.push({ last_seq, value: text });
}

export function linesOf({ value }: Pack): string[] {
  return (typeof value === "string" ? value : inflateRawSync(value, { chunkSize: 65_536 }).toString()).split("\n");
}

/** Packs that hold these lines, of which the last has the sequence number `lastSeq`. */
export function deflate(lines: string[], lastSeq: number, maxLength: number = DEFLATED_TEXT_LENGTH): Pack[] {
  const packs: Pack<string>[] = [];
  lines.forEach((line, at) => addToPacks(packs, lastSeq - lines.length + at + 1, line, maxLength));
  return packs.flatMap((pack) => {
    const value = new Uint8Array(deflateRawSync(Buffer.from(pack.value)));
    if (value.length <= MAX_VALUE_BYTES) return { last_seq: pack.last_seq, value };
    // Long names in a script of three bytes a character may not shrink enough. As text, each line fitted before.
    return maxLength === 0 ? pack : deflate(linesOf(pack), pack.last_seq, 0);
  });
}
