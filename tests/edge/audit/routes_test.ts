// @ts-nocheck: tests are untyped
import "../../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createHash, createPublicKey, verify } from "node:crypto";
import { MemoryStore } from "../../../core/ledger/memory-store.ts";
import { exportChain, fetchCheckpoint } from "../../../edge/audit/export.ts";
import { verifyExport } from "../../../core/audit/verify.ts";
import { onEachRuntime, RUNTIMES, startServer } from "../../support/server.ts";
import { exportLines, workspace } from "./fixtures.ts";

onEachRuntime("The audit routes", { policy: { policies: [{ type: "tool_blocklist", blocked: ["shell"] }] } }, {
  async "an export of several segments verifies, though calls go on meanwhile"({ gate }) {
    const deny = (count: number) => Promise.all(Array.from({ length: count }, () => gate.check({ tool: "shell" })));
    for (let round = 0; round < 11; round++) await deny(50);
    const head = await fetchCheckpoint(gate);
    assert.equal(head.seq, 1101);
    const [proved] = await Promise.all([verifyExport(exportChain(gate, head), head), deny(20)]);
    assert.deepEqual(proved, head);
  },

  async "the format can be checked from its description alone"({ gate }) {
    await gate.check({ tool: "shell", agent: 'é "\u2028\u{1f600}' });
    const { lines: [first, ...entries] } = await exportLines(gate);
    const { signature, ...signed } = JSON.parse(first);
    const x = Buffer.from(signed.public_key, "hex").toString("base64url");
    const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
    assert(verify(null, Buffer.from(JSON.stringify(signed)), key, Buffer.from(signature, "hex")));
    let last = "0".repeat(64);
    for (const line of entries) {
      assert.equal(JSON.parse(line).prev, last);
      last = createHash("sha256").update(line.replace(/,"hash":"\w+"}$/, "}")).digest("hex");
    }
    assert.deepEqual([signed.seq, signed.hash], [3, last]);
  },

  async "a workspace has one key of its own, even when it is first asked for many times at once"({ gate, server }) {
    const heads = await Promise.all(Array.from({ length: 10 }, () => fetchCheckpoint(gate)));
    assert.equal(new Set(heads.map((head) => head.public_key)).size, 1);
    assert.notEqual((await fetchCheckpoint(server.gate)).public_key, heads[0].public_key);
  },

  async "only the admin key may ask, and a bad range names its field"({ gate, request }) {
    const { key } = await gate.createKey({ agent: "a" });
    for (const path of ["/v1/audit/checkpoint", "/v1/audit/segment"]) {
      assert.equal((await request("GET", path, undefined, { key })).status, 403);
      assert.equal((await request("GET", path, undefined, { key: null })).status, 401);
    }
    for (const [query, field] of [["after=-1", "after"], ["after=x", "after"], ["after=5&through=5", "through"]]) {
      const { status, body } = await request("GET", `/v1/audit/segment?${query}`);
      assert.deepEqual([status, body.field], [400, field]);
    }
  },
});

for (const runtime of RUNTIMES) {
  Deno.test(`The signing key outlasts a restart on ${runtime}`, async () => {
    const data = await Deno.makeTempDir();
    const keyOfOneRun = async () => {
      await using server = await startServer(runtime, { data });
      return (await fetchCheckpoint(server.gate)).public_key;
    };
    assert.equal(await keyOfOneRun(), await keyOfOneRun());
    await Deno.remove(data, { recursive: true });
  });
}

Deno.test("An export fails, and says where it can start, when the store has let old entries go", async () => {
  const { client, growTo } = workspace(new MemoryStore({ max_audit_entries: 10 }));
  await growTo(50);
  await assert.rejects(exportLines(client), /does not hold entry 1\. Its next is entry 41/);
  const head = await fetchCheckpoint(client);
  assert.equal((await verifyExport(exportChain(client, head, 40), { ...head, after: 40 })).seq, 50);
});
