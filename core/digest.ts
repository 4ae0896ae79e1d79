import { hash } from "node:crypto";

/** The SHA-256 of a text's UTF-8, in hex. Synchronous, unlike WebCrypto, so that it can run inside a transaction. */
export function sha256(text: string): string {
  return hash("sha256", text, "hex");
}
