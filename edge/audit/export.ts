import type { RemoteGate } from "../client.ts";
import { type Checkpoint, exportStart, segmentEnd } from "../../core/audit/mod.ts";

/** How many segments are asked for ahead of the one being written, to hide the round trips. */
const READ_AHEAD = 3;

/** A checkpoint of the workspace's newest entry. Its compact JSON is the text that was signed. */
export async function fetchCheckpoint(gate: RemoteGate): Promise<Checkpoint> {
  return await (await gate.get("/v1/audit/checkpoint")).json();
}

/** The bytes of an export: `head`, then the entries after `after` up to its own. Memory does not grow with the log. */
export async function* exportChain(gate: RemoteGate, head: Checkpoint, after = 0): AsyncIterable<Uint8Array> {
  yield new TextEncoder().encode(`${JSON.stringify(head)}\n`);
  const reads: Promise<Uint8Array>[] = [];
  for (after = exportStart(head, after); after < head.seq; after = segmentEnd(after)) {
    const read = gate.get(`/v1/audit/segment?after=${after}&through=${head.seq}`).then((response) => response.bytes());
    // A failure is thrown when its turn comes.
    read.catch(() => {});
    if (reads.push(read) > READ_AHEAD) yield reads.shift()!;
  }
  yield* reads;
}
