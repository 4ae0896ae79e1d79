// @ts-nocheck: tests are untyped
// What can be found in a data folder, and what becomes of a damaged one.
import "../../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { readdirSync, rmSync, truncateSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { ledgerPath, openLocalKv } from "../../../cli/local-gate.ts";
import { RemoteGate } from "../../../edge/client.ts";
import { hasRelease, unpackRelease } from "../../support/released.ts";
import { ADMIN_KEY, RUNTIMES, startServer } from "../../support/server.ts";
import { rawText, storedRows } from "../../support/stored-text.ts";

const POLICY = { policies: [{ type: "data_flow", sinks: { pay: ["to"] } }] };
const CALL = { tool: "pay", args: { to: "landlord@example.com", memo: "rent for the harbour flat" } };
const TELLING = /landlord|harbour/;

async function hold(gate) {
  await gate.run({ tool: "fetch" }, () => "a page");
  return (await gate.check(CALL)).approval_id;
}

/** The keys under which waiting holds are stored. */
function keysIn(runtime, data) {
  if (runtime === "workerd") return storedRows(data, ["hold_keys"]).map(({ key }) => key);
  const folder = `${ledgerPath(data)}-holds`;
  return readdirSync(folder).map((name) => Deno.readTextFileSync(`${folder}/${name}`));
}

function temporaryFolder() {
  const data = Deno.makeTempDirSync();
  return { data, [Symbol.dispose]: () => Deno.removeSync(data, { recursive: true }) };
}

for (const runtime of RUNTIMES) {
  Deno.test(`on ${runtime}, a hold outlives a kill, and its answer destroys the key to its arguments`, async () => {
    using folder = temporaryFolder();
    const { data } = folder;
    let id;
    {
      await using server = await startServer(runtime, { policy: POLICY, data });
      id = await hold(server.gate);
    }
    const [key] = keysIn(runtime, data);
    assert.ok(rawText(data).includes(key));
    await using server = await startServer(runtime, { policy: POLICY, data });
    const [{ args, unvouched }] = await server.gate.approvals();
    assert.deepEqual([args, unvouched[0].value], [CALL.args, CALL.args.to]);
    assert.ok(await server.gate.answerApproval(id, { approved: true, by: "ana" }));
    assert.equal(TELLING.test(rawText(data)), false);
    assert.deepEqual(keysIn(runtime, data), []);
    // A Durable Object has nowhere but its database, whose write-ahead log keeps the key until it is written over.
    if (runtime === "workerd") {
      for (let call = 0; call < 3000 && rawText(data).includes(key);) {
        for (const end = call + 200; call < end; call++) await server.gate.check({ tool: "t" });
      }
    }
    assert.equal(rawText(data).includes(key), false);
    assert.equal((await server.gate.check(CALL)).allowed, true);
  });
}

Deno.test("an expired hold's key is destroyed", async () => {
  await using server = await startServer("deno", { policy: { ...POLICY, approval_ttl_seconds: 1 } });
  await hold(server.gate);
  await delay(1100);
  assert.deepEqual([await server.gate.approvals(), keysIn("deno", server.data)], [[], []]);
});

Deno.test("a hold whose key was not restored cannot be approved blind, and is held afresh", async () => {
  await using server = await startServer("deno", { policy: POLICY });
  const id = await hold(server.gate);
  rmSync(`${ledgerPath(server.data)}-holds`, { recursive: true });
  assert.equal(await server.gate.answerApproval(id, { approved: true, by: "ana" }), false);
  assert.equal((await server.gate.check(CALL)).action, "HOLD");
  assert.deepEqual((await server.gate.approvals()).map(({ args }) => args), [CALL.args]);
});

Deno.test("a ledger that was cut to nothing is refused, and left as it is", async () => {
  using folder = temporaryFolder();
  {
    await using server = await startServer("deno", { data: folder.data });
    await server.gate.freeze("a");
  }
  truncateSync(ledgerPath(folder.data));
  const before = rawText(folder.data);
  await assert.rejects(openLocalKv(folder.data), /ledger\.sqlite3 is empty \(0 bytes\).*Restore it from a backup/);
  assert.ok(rawText(folder.data) === before);
});

Deno.test("a ledger whose write-ahead log is lost is whole after a stop, and refused where that held everything", async () => {
  async function withoutLog(signal, data) {
    const server = await startServer("deno", { data });
    await server.gate.freeze("a");
    await server.child.kill(signal);
    truncateSync(`${ledgerPath(data)}-wal`);
  }
  using stopped = temporaryFolder();
  await withoutLog("SIGTERM", stopped.data);
  await using server = await startServer("deno", { data: stopped.data });
  assert.ok(await server.gate.isFrozen("a"));
  using killed = temporaryFolder();
  await withoutLog("SIGKILL", killed.data);
  await assert.rejects(openLocalKv(killed.data), /"-wal" file.*Restore it from a backup/);
});

Deno.test(
  { name: "the holds that 0.1.0 answered leave the folder at the upgrade", ignore: !hasRelease() },
  async () => {
    using folder = temporaryFolder();
    using release = unpackRelease(POLICY);
    {
      await using server = await release.start("deno", folder.data);
      const gate = new RemoteGate({ url: server.url, key: ADMIN_KEY, timeout_ms: 60_000 });
      await gate.answerApproval(await hold(gate), { approved: true, by: "ana" });
    }
    assert.match(rawText(folder.data), TELLING);
    await using server = await startServer("deno", { policy: POLICY, data: folder.data });
    assert.equal(TELLING.test(rawText(folder.data)), false);
    assert.equal((await server.gate.check(CALL)).allowed, true);
  },
);
