import { Buffer } from "node:buffer";
import { createCipheriv, createDecipheriv, createHmac } from "node:crypto";
import { scan } from "../../core/detect/mod.ts";

const PREFIX = "sealed.";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/**
 * Cursors, request states, session ids and event ids must return to the server as it wrote them, so they cannot be
 * redacted. One in which a detector finds something travels encrypted instead.
 */
export class Sealer {
  readonly #secret: string;

  /** Every process that may receive a sealed token needs the same `secret`. */
  constructor(secret: string) {
    this.#secret = secret;
  }

  #derive(purpose: "key" | "nonce", text = ""): Buffer {
    return createHmac("sha256", this.#secret).update(`mcp ${purpose} ${text}`).digest();
  }

  seal(token: string): string {
    return !token.startsWith(PREFIX) && scan(token).length === 0 ? token : PREFIX + this.encrypt(token);
  }

  /** A token that was not sealed here stays as it is, for the server to judge. */
  unseal(token: string): string {
    return token.startsWith(PREFIX) ? this.decrypt(token.slice(PREFIX.length)) ?? token : token;
  }

  encrypt(text: string): string {
    // The nonce follows from the text, so that a session keeps one id.
    const nonce = this.#derive("nonce", text).subarray(0, NONCE_BYTES);
    const cipher = createCipheriv("aes-256-gcm", this.#derive("key"), nonce);
    const parts = [nonce, cipher.update(text, "utf8"), cipher.final(), cipher.getAuthTag()];
    return Buffer.concat(parts).toString("base64url");
  }

  /** Gives nothing for text that was altered, or encrypted under another secret. */
  decrypt(text: string): string | undefined {
    const bytes = Buffer.from(text, "base64url");
    // Deno never frees a cipher that fails before `final`.
    if (bytes.length < NONCE_BYTES + TAG_BYTES) return undefined;
    try {
      const decipher = createDecipheriv("aes-256-gcm", this.#derive("key"), bytes.subarray(0, NONCE_BYTES));
      decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
      return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
    } catch {
      return undefined;
    }
  }
}
