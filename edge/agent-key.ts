// An agent key is `tgk_ID_SECRET_WORKSPACE`. The id finds its row, which holds only the digest of the whole.
import { Buffer } from "node:buffer";
import { sha256 } from "../core/mod.ts";
import { isWorkspace } from "./workspace.ts";

export function randomHex(bytes: number): string {
  return Buffer.from(crypto.getRandomValues(new Uint8Array(bytes))).toString("hex");
}

export function makeAgentKey(workspace: string): { key: string; key_id: string; digest: string } {
  const key_id = randomHex(8);
  const key = `tgk_${key_id}_${randomHex(24)}_${workspace}`;
  return { key, key_id, digest: sha256(key) };
}

export function parseAgentKey(key: string): { key_id: string; workspace: string } | undefined {
  const [, key_id, workspace] = key.match(/^tgk_([0-9a-f]{16})_[0-9a-f]{48}_(.+)$/) ?? [];
  return workspace !== undefined && isWorkspace(workspace) ? { key_id, workspace } : undefined;
}

/** Compares two SHA-256 digests in constant time. Making buffers for `timingSafeEqual` would cost as much as a scan. */
export function isSameDigest(a: string, b: string): boolean {
  let difference = a.length ^ b.length;
  for (let at = 0; at < a.length; at++) difference |= a.charCodeAt(at) ^ b.charCodeAt(at);
  return difference === 0;
}
