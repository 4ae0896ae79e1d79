// An agent key is `tgk_ID_SECRET_WORKSPACE`. The id finds its row, which holds only the digest of the whole.
import { Buffer } from "node:buffer";
import { timingSafeEqual } from "node:crypto";
import { sha256 } from "../core/digest.ts";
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

/** Compares two SHA-256 digests in constant time. */
export function isSameDigest(a: string, b: string): boolean {
  return a.length === b.length && timingSafeEqual(Buffer.from(a, "latin1"), Buffer.from(b, "latin1"));
}
