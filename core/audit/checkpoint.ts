import { Buffer } from "node:buffer";

/** An export holds a checkpoint after each entry whose sequence number is a multiple of this. */
export const SEGMENT_SIZE = 1000;

/** The last entry of the segment that holds the entry after `after`. */
export const segmentEnd = (after: number): number => after - after % SEGMENT_SIZE + SEGMENT_SIZE;

/** A workspace's signed word that its entry `seq` has this hash, and so that every earlier entry is what it is. */
export interface Checkpoint {
  kind: "checkpoint";
  /** The version of the stored data, and so of the entries. */
  format: number;
  seq: number;
  hash: string;
  /** Whether `seq` was the newest entry. Only such a checkpoint can open an export, and say where it must end. */
  newest: boolean;
  /** The newest entry that had been pruned, if any had. A whole export then starts after it. */
  pruned_seq?: number;
  timestamp_ms: number;
  /** The Ed25519 public key, in hex. */
  public_key: string;
  /** Of the checkpoint's compact JSON without `signature`, in hex. */
  signature: string;
}

/** The entry after which an export starts: the one that was asked for or, for a whole log, the last that is gone. */
export const exportStart = (head: Checkpoint, after = 0): number => after || (head.pruned_seq ?? 0);

/** How a checkpoint's line begins. */
export const CHECKPOINT_START = '{"kind":"checkpoint",';

const SIGNED_LINE = /^(\{.*),"signature":"([0-9a-f]{128})"\}$/;

export const isPublicKey = (text: string): boolean => /^[0-9a-f]{64}$/i.test(text);

/** The checkpoint on this line, if exactly this text was signed with this key. */
export async function readCheckpoint(line: string, publicKey: string): Promise<Checkpoint | undefined> {
  const [, signed, signature] = line.match(SIGNED_LINE) ?? [];
  if (signed === undefined) return undefined;
  const key = await crypto.subtle.importKey("raw", Buffer.from(publicKey, "hex"), "Ed25519", false, ["verify"]);
  const isGenuine = await crypto.subtle.verify(
    "Ed25519",
    key,
    Buffer.from(signature, "hex"),
    Buffer.from(`${signed}}`),
  );
  return isGenuine ? JSON.parse(line) : undefined;
}

/** The key that a checkpoint's line names. Anyone can write that, so it proves nothing. */
export function claimedKey(line: string): string | undefined {
  return line.match(/"public_key":"([0-9a-f]{64})"/)?.[1];
}
