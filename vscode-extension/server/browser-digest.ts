// Takes the place of core/digest.ts in a browser, which has no synchronous SHA-256 of its own.
import { sha256 as hash } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";

export function sha256(text: string): string {
  return bytesToHex(hash(new TextEncoder().encode(text)));
}
