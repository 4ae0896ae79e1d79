import { Buffer } from "node:buffer";
import type { Checkpoint } from "../../core/audit/mod.ts";
import { FORMAT_VERSION, type Store } from "../../core/ledger/mod.ts";

/** What wraps a 32-byte Ed25519 seed as PKCS #8 (RFC 8410), the only bare form of it that WebCrypto imports. */
const PKCS8_PREFIX = "302e020100300506032b657004220420";

/** Gives a checkpoint's line. */
export type Signer = (entry: Pick<Checkpoint, "seq" | "hash" | "newest" | "pruned_seq">) => Promise<string>;

/** Signs with the workspace's own key, which never leaves the service. */
export async function signerOf(store: Store): Promise<Signer> {
  const { seed } = await store.apply({ op: "signing_seed", now: Date.now() });
  const key = await crypto.subtle.importKey("pkcs8", Buffer.from(PKCS8_PREFIX + seed, "hex"), "Ed25519", true, [
    "sign",
  ]);
  const { x } = await crypto.subtle.exportKey("jwk", key);
  const public_key = Buffer.from(x!, "base64url").toString("hex");
  return async ({ seq, hash, newest, pruned_seq }) => {
    const signed = {
      kind: "checkpoint",
      format: FORMAT_VERSION,
      seq,
      hash,
      newest,
      pruned_seq,
      timestamp_ms: Date.now(),
      public_key,
    };
    const signature = await crypto.subtle.sign("Ed25519", key, Buffer.from(JSON.stringify(signed)));
    return JSON.stringify({ ...signed, signature: Buffer.from(signature).toString("hex") });
  };
}
