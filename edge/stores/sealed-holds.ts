// A held call's arguments must be unreadable once it is answered, and a database keeps old bytes in its journal and its
// free pages. So each is stored under a key of its own, which lies apart and is destroyed with the row.
import { Buffer } from "node:buffer";
import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { Rows } from "../../core/ledger/mod.ts";

const CIPHER = "aes-256-ctr";
/** No key is used twice. */
const COUNTER = new Uint8Array(16);

type Hold = Rows["approval"];

/** A hold as it is stored. With no place to keep it apart, the key lies in the row. */
export type StoredHold = Hold & { sealed?: { text: string; key_name?: string; key?: string } };

/** Gives the key of this name, in hex. */
export type FindKey = (name: string) => string | undefined;

/** Keys to store before a commit's rows, by name, and the names of those to destroy after them. */
export interface KeyChanges {
  made: Map<string, string>;
  spent: string[];
}

/** A key's name begins with the time after which it is of no use. */
export const expiryOf = (name: string): number => parseInt(name);

/** Deno frees a cipher, and the key in it, only on `final`. */
function through(cipher: { update(bytes: Buffer): Buffer; final(): Buffer }, bytes: Buffer): Buffer {
  return Buffer.concat([cipher.update(bytes), cipher.final()]);
}

/** Adds the key to `made`, if that is given. */
export function seal(hold: Hold, made: KeyChanges["made"] | undefined): StoredHold {
  const { args, unvouched, ...approval } = hold.approval;
  const secret = randomBytes(32);
  const plain = deflateRawSync(JSON.stringify({ args, unvouched }));
  const text = through(createCipheriv(CIPHER, secret, COUNTER), plain).toString("base64");
  const key = secret.toString("hex");
  const key_name = `${Math.ceil(hold.expires_ms)}-${crypto.randomUUID()}`;
  made?.set(key_name, key);
  return { ...hold, approval: { ...approval, args: null }, sealed: made ? { text, key_name } : { text, key } };
}

/** Nobody can judge a hold whose key is gone, so it has lapsed, and the call's retry is held afresh. */
export function unseal({ sealed, ...hold }: StoredHold, findKey: FindKey | undefined): Hold {
  if (sealed === undefined) return hold;
  const key = sealed.key ?? findKey?.(sealed.key_name!);
  if (key?.length !== 64) return { ...hold, expires_ms: 0 };
  const plain = through(createDecipheriv(CIPHER, Buffer.from(key, "hex"), COUNTER), Buffer.from(sealed.text, "base64"));
  return { ...hold, approval: { ...hold.approval, ...JSON.parse(inflateRawSync(plain).toString()) } };
}
