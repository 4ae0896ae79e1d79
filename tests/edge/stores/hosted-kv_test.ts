// @ts-nocheck: tests are untyped
// The built Deno app, with Deno's own client for hosted KV, against a KV Connect server that has faults.
import "../../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { hookPath } from "../../../adapters/hooks/hosts.ts";
import { hookedCall, KvConnect, startDeployed } from "../../support/kv-connect.ts";
import { verifiedChain } from "../../support/store-conformance.ts";
import { bashOutput, toolEvents } from "../hooks/events.ts";

const POLICY = {
  cost_per_call: 1,
  policies: [{ type: "tool_blocklist", blocked: ["rm"] }, { type: "data_flow", sinks: { send: ["to"] } }],
};

const post = (url, key, body) =>
  fetch(url, { method: "POST", headers: { authorization: `Bearer ${key}` }, body: JSON.stringify(body) });

async function until(isSo) {
  for (const deadline = Date.now() + 60_000; !await isSo(); await delay(50)) assert.ok(Date.now() < deadline);
}

Deno.test("hosted KV: a commit whose answer is lost is applied once", async () => {
  await using database = new KvConnect();
  await using server = await startDeployed(POLICY, database);
  await using rival = await startDeployed(POLICY, database);
  const { gate } = server;
  await gate.run({ tool: "t" }, () => 1);
  const loseNext = (meanwhile) => {
    database.fault = (isWrite) => {
      if (!isWrite) return;
      // The copy that Deno sends again waits for what happens meanwhile.
      database.fault = async () => {
        database.fault = () => {};
        await meanwhile?.();
      };
      return "lose";
    };
  };
  loseNext();
  const denied = await gate.check({ tool: "rm" });
  loseNext();
  const decision = await gate.check({ tool: "t" });
  loseNext(() => rival.gate.freeze("other"));
  assert.equal((await gate.complete(decision, { result: "x" })).result, "x");
  assert.deepEqual([denied.allowed, await gate.totalCost(), await gate.isFrozen("other")], [false, 2, true]);
  const records = (await verifiedChain(gate)).filter(({ record }) => record.decision_id);
  assert.deepEqual(records.map(({ kind }) => kind).join(), "decision,receipt,decision,receipt,decision,receipt");
});

Deno.test("hosted KV: while it is down calls are denied, and a commit that was under way then fails", async () => {
  await using database = new KvConnect();
  await using server = await startDeployed(POLICY, database);
  const { gate } = server;
  await gate.run({ tool: "t" }, () => 1);
  const outage = Promise.withResolvers();
  let writes = 0;
  database.fault = (isWrite) => isWrite && writes++ === 0 ? outage.promise : undefined;
  const decisions = await Promise.all([1, 2, 3].map(() => gate.check({ tool: "late" })));
  assert.deepEqual(decisions.flatMap(({ reason_codes }) => reason_codes), ["GATE_ERROR", "GATE_ERROR", "GATE_ERROR"]);
  await until(() => writes > 1);
  outage.resolve();
  assert.equal(await gate.run({ tool: "t" }, () => "works"), "works");
  assert.deepEqual([await gate.audit({ tool: "late" }), await gate.totalCost()], [[], 2]);
});

Deno.test("hosted KV: where a commit lands after its caller was told of a failure, the log says what happened", async () => {
  /** Runs `act` while the first commit lands unheard and all else fails. Gives the log's account of the tool "late". */
  async function account(mode, act, meanwhile = () => {}) {
    await using database = new KvConnect();
    await using server = await startDeployed({ ...POLICY, mode }, database);
    await using rival = await startDeployed({ ...POLICY, mode }, database);
    const { gate } = server;
    const open = await gate.check({ tool: "late", id: "earlier" });
    database.fault = (isWrite) => isWrite ? ((database.fault = () => "refuse"), "lose") : undefined;
    const heard = await act(gate, open);
    // The server's resent commits wait, so that what happens meanwhile comes first.
    const outage = Promise.withResolvers();
    database.fault = (_, request) =>
      request.headers.get("authorization") === server.bearer ? outage.promise : undefined;
    await meanwhile(rival.gate);
    outage.resolve();
    await until(() => server.child.output.includes("landed late"));
    const entries = (await gate.audit({ tool: "late" })).slice(1).filter(({ kind }) => kind !== "taint");
    return [heard.allowed, ...entries.map(({ record }) => record.execution_outcome ?? record.reason_codes.join())];
  }
  const check = (gate) => gate.check({ tool: "late", id: "one" });
  const accounts = await Promise.all([
    account("ENFORCE", check),
    account("MONITOR", check),
    account("ENFORCE", check, async (gate) => assert.ok((await check(gate)).allowed)),
    account("ENFORCE", (gate, open) => gate.complete(open, { result: "x" })),
  ]);
  assert.deepEqual(accounts, [
    [false, "POLICY_ALLOW", "blocked"],
    [true, "POLICY_ALLOW", "abandoned"],
    [false, "POLICY_ALLOW"],
    [false, "executed", "GATE_ERROR"],
  ]);
});

Deno.test("hosted KV: a hook's result meets what another instance has pushed or revoked since its call", async () => {
  await using database = new KvConnect();
  await using server = await startDeployed(POLICY, database);
  await using rival = await startDeployed(POLICY, database);
  const { key, key_id } = await server.gate.createKey({ agent: "coder" });
  const send = async (event) => (await post(server.url + hookPath("claude-code"), key, event)).text();
  const [first, second] = ["a", "b"].map((command) => toolEvents("Bash", { command }));
  await send(first.before);
  await rival.gate.policy.push({ policies: [{ type: "output_scan" }] });
  assert.match(await send(first.after(bashOutput("SSN 123-45-6789"))), /REDACTED:ssn/);
  await send(second.before);
  await rival.gate.revokeKey(key_id);
  assert.match(await send(second.after(bashOutput("fine"))), /revoked/);
});

Deno.test("hosted KV: a hold's arguments, and their key, go with its answer", async () => {
  await using database = new KvConnect();
  await using server = await startDeployed({ policies: [{ type: "require_approval", tools: ["pay"] }] }, database);
  // The second is stored in parts.
  const memos = ["rent", Array.from({ length: 3000 }, (_, at) => (Math.sin(at + 1) * 1e17).toString(36) + " pier")];
  for (const [index, memo] of memos.entries()) {
    const { approval_id } = await server.gate.check({ tool: "pay", args: { memo } });
    assert.match(database.text, /"sealed"/);
    assert.equal(database.text.includes("part"), index === 1);
    await server.gate.answerApproval(approval_id, { approved: index === 0, by: "ana" });
    assert.doesNotMatch(database.text, /"sealed"|part|rent|pier/);
  }
});

Deno.test("hosted KV: a hooked call takes two trips, and a revoked key none of its effects", async () => {
  await using database = new KvConnect();
  await using server = await startDeployed(POLICY, database);
  const { key, key_id } = await server.gate.createKey({ agent: "coder" });
  for (let call = 0; call < 20; call++) await hookedCall(server.url, key, `warm-${call}`, `warm-${call}`);
  const counts = [];
  for (let call = 0; call < 9; call++) {
    database.trips = 0;
    await hookedCall(server.url, key, `use-${call}`, `session-${call}`);
    counts.push(database.trips);
  }
  // A sweep may fall among them.
  assert.equal(counts.sort()[4], 2);
  await server.gate.revokeKey(key_id);
  await assert.rejects(hookedCall(server.url, key, "revoked"), /deny/);
});

Deno.test("Deno Deploy: with no database attached, nothing is served", async () => {
  await using server = await startDeployed(POLICY);
  assert.match((await server.gate.check({ tool: "t" })).message, /503.*no KV database is attached/);
});

Deno.test("Deno Deploy: on SIGINT the requests under way finish", async () => {
  await using database = new KvConnect();
  await using server = await startDeployed(POLICY, database);
  await server.gate.run({ tool: "t" }, () => 1);
  let ended;
  database.fault = () => ((ended ??= server.child.kill("SIGINT")), delay(300));
  assert.equal((await server.gate.check({ tool: "t" })).allowed, true);
  assert.equal((await ended).code, 0);
});
