import { buffer } from "node:stream/consumers";
import { GENESIS_HASH, link } from "../../../core/audit/chain.ts";
import { MemoryStore } from "../../../core/ledger/memory-store.ts";
import { exportChain, fetchCheckpoint } from "../../../edge/audit/export.ts";
import { RemoteGate } from "../../../edge/client.ts";
import { createHandler } from "../../../edge/mod.ts";
import { Gate } from "../../../mod.ts";

/** A gate in this process, and a client of the service over the same store. */
export function workspace(store = new MemoryStore()) {
  const policy = { policies: [{ type: "tool_blocklist" as const, blocked: ["shell"] }] };
  const handler = createHandler({ policy, storeOf: () => store, env: { TOLLGATE_ADMIN_KEY: "admin" } });
  const gate = new Gate(policy, { store });
  return {
    store,
    client: new RemoteGate({
      url: "http://localhost",
      key: "admin",
      fetch: (url, init) => handler(new Request(url, init)),
    }),
    async growTo(seq: number, tool = "recherché") {
      // A call makes up to three entries, and a freeze exactly one.
      for (let now = 0; (now = (await gate.state()).audit_seq) < seq;) {
        if (seq - now < 3) await gate.freeze(`agent-${now}`);
        else await gate.run({ tool: now % 7 === 1 ? "shell" : tool }, () => "").catch(() => {});
      }
    },
  };
}

export async function exportLines(client: RemoteGate, after = 0) {
  const head = await fetchCheckpoint(client);
  const lines = (await buffer(exportChain(client, head, after))).toString().trimEnd().split("\n");
  return { head, lines, public_key: head.public_key };
}

export const indexOfEntry = (lines: string[], seq: number) =>
  lines.findIndex((line) => line.startsWith(`{"seq":${seq},`));

/** What a careful forger does: numbers and hashes the entries afresh, up to the line at `end`. */
export function rehash(lines: string[], end = Infinity) {
  let [seq, prev] = [0, GENESIS_HASH];
  return lines.map((line, index) => {
    const { kind, record } = JSON.parse(line);
    if (kind === "checkpoint" || index > end) return line;
    const linked = link(++seq, prev, kind, JSON.stringify(record));
    prev = linked.hash;
    return linked.line;
  });
}
