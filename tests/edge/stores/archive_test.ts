// @ts-nocheck: tests are untyped
import "../../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { Archive } from "../../../edge/stores/archive.ts";
import { KvStore } from "../../../edge/stores/kv-store.ts";
import { linesOf } from "../../../edge/stores/packs.ts";
import { Gate, MemoryStore } from "../../../mod.ts";
import { allEntries } from "../../support/log-cases.ts";

const POLICY = { policies: [{ type: "tool_blocklist", blocked: ["rm"] }] };

async function deny(gate, calls, sessionOf) {
  for (let start = 0; start < calls; start += 100) {
    await Promise.all(
      Array.from({ length: 100 }, (_, at) => gate.check({ tool: "rm", session: sessionOf(start + at) })),
    );
  }
}

/** A shelf in memory that holds these lines as format 1 would, a few to a pack. */
function shelfOf(lines) {
  const series = { audit: new Map() };
  for (let at = 0; at < lines.length; at += 7) {
    series.audit.set(Math.min(at + 7, lines.length), lines.slice(at, at + 7).join("\n"));
  }
  let progress;
  return {
    read: (name, from, to, limit) =>
      Array.from(series[name] ?? [], ([at, value]) => ({ at, value })).filter(({ at }) => at >= from && at < to)
        .sort((a, b) => a.at - b.at).slice(0, limit),
    progress: () => progress,
    async advance(plan) {
      const step = await plan(progress);
      for (const [name, { at, value }] of step?.edits ?? []) {
        value === undefined ? series[name].delete(at) : (series[name] ??= new Map()).set(at, value);
      }
      progress = step?.progress ?? progress;
      return step !== undefined;
    },
  };
}

Deno.test("the archive can stop after any step, and the log reads the same", async () => {
  const gate = new Gate(POLICY, { store: new MemoryStore() });
  await deny(gate, 2200, (call) => `s${call}`);
  const lines = (await allEntries(gate)).map((entry) => JSON.stringify(entry));
  const shelf = shelfOf(lines);
  let steps = 0;
  for (const after of [0, 1234]) {
    const kept = { after, through: lines.length };
    for (; await new Archive(shelf).tidy(kept, 1); steps++) {
      assert.ok((await new Archive(shelf).lines(kept)).join() === lines.slice(after).join());
    }
  }
  assert.ok(steps > 10);
});

Deno.test("the longest names, which hardly deflate, are archived and found", async () => {
  using kv = await Deno.openKv(":memory:");
  const store = new KvStore(kv);
  const gate = new Gate(POLICY, { store });
  const noise = () =>
    String.fromCharCode(...crypto.getRandomValues(new Uint16Array(256)).map((unit) => 0x4e00 + unit % 20_000));
  const sessions = Array.from({ length: 2200 }, noise);
  await deny(gate, sessions.length, (call) => sessions[call]);
  assert.equal(await store.tidy(), false);
  assert.equal((await kv.get(["tollgate", "progress", "default"])).value.indexed, 1);
  assert.equal((await new Gate({}, { store: new KvStore(kv) }).audit({ session: sessions[1000] })).length, 2);
});

Deno.test("pruning removes the entries, and their names in the index, from the database", async () => {
  using kv = await Deno.openKv(":memory:");
  const store = new KvStore(kv);
  const gate = new Gate(POLICY, { store });
  await deny(gate, 4200, (call) => call < 2500 ? "forgotten" : "kept");
  await store.tidy();
  async function holds(name) {
    const entries = await Array.fromAsync(kv.list({ prefix: [] }));
    const textOf = ({ key, value }) =>
      key[1] === "audit"
        ? linesOf({ value }).join()
        : value instanceof Uint8Array
        ? new TextDecoder().decode(value)
        : "";
    return [...new Set(entries.filter((entry) => textOf(entry).includes(name)).map(({ key }) => key[1]))];
  }
  assert.deepEqual(await holds("forgotten"), ["audit", "index:session"]);
  const before = (await gate.state()).store.bytes;
  await gate.prune({ through: (await gate.audit({ session: "kept", limit: 1 }))[0].seq - 1 });
  assert.deepEqual([await holds("forgotten"), (await gate.auditCounts({ session: "kept" })).total.entries], [[], 3400]);
  assert.ok((await gate.state()).store.bytes < before / 2);
});
