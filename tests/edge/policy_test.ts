// @ts-nocheck: tests are untyped
// Policy at run time.
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { RemoteGate } from "../../edge/client.ts";
import { createHandler } from "../../edge/mod.ts";
import { MemoryStore } from "../../mod.ts";
import { onEachRuntime } from "../support/server.ts";

const FIXED = { mcp_servers: { up: { url: "https://mcp.example.com/mcp" } } };
const blocking = (tool, more = {}) => ({
  ...FIXED,
  policies: [{ id: "block", type: "tool_blocklist", blocked: [tool] }],
  ...more,
});
const blocked = async (gate) => {
  const decisions = await Promise.all(["a", "b", "c"].map((tool) => gate.check({ tool })));
  return decisions.filter(({ allowed }) => !allowed).map(({ tool_name }) => tool_name).join();
};

onEachRuntime("Policy at run time", { policy: blocking("a") }, {
  async "a push binds its own workspace, and can be rolled back and removed"({ url, gate, server }) {
    const { key, key_id } = await gate.createKey({ role: "deployer", name: "ci" });
    const { policy } = new RemoteGate({ url, key });
    const dry = await policy.push(blocking("b"), { dry_run: true });
    assert.deepEqual(dry.difference, [{
      change: "changed",
      where: "policies[block].blocked",
      before: ["a"],
      after: ["b"],
    }]);
    assert.equal(await blocked(gate), "a");
    await assert.rejects(policy.rollBack(), { status: 404 });

    assert.deepEqual(await policy.push(blocking("b")), { ...dry, version: 2 });
    assert.deepEqual([await blocked(gate), await blocked(server.gate)], ["b", "a"]);
    assert.equal((await policy.push(blocking("b"))).version, undefined);
    await policy.push(blocking("c"));
    await policy.rollBack();
    assert.deepEqual([await blocked(gate), (await policy.get()).source], ["b", "pushed"]);
    assert.equal((await policy.rollBack(1, { dry_run: true })).difference.length, 1);
    await policy.rollBack(3);
    assert.equal(await blocked(gate), "c");
    await policy.remove();
    assert.deepEqual([await blocked(gate), (await policy.get()).source], ["a", "deployed"]);

    const changes = ["pushed", "pushed", "rolled_back", "rolled_back", "removed"];
    assert.deepEqual((await policy.history()).map(({ change }) => change).reverse(), ["deployed", ...changes]);
    assert.deepEqual((await policy.history(3)).map(({ version, by }) => [version, by]), [[2, "ci"], [1, undefined]]);
    const entries = (await gate.audit()).filter(({ kind, record }) => kind === "policy" && record.change);
    assert.deepEqual(
      entries.map(({ record }) => [record.change, record.by_key]),
      changes.map((each) => [each, key_id]),
    );
  },

  async "a rollback makes stale the holds of an entry that it changes"({ gate }) {
    const holding = (...tools) => ({ ...FIXED, policies: [{ id: "ask", type: "require_approval", tools }] });
    await gate.policy.push(holding("a"));
    await gate.check({ tool: "c" });
    await gate.policy.push(holding("a", "b"));
    const { approval_id } = await gate.check({ tool: "a" });
    await gate.policy.rollBack();
    assert.equal(await gate.answerApproval(approval_id, { approved: true, by: "ana" }), false);
  },

  async "only the admin key may have the log kept for less long"({ url, gate }) {
    const { policy } = new RemoteGate({ url, key: (await gate.createKey({ role: "deployer", name: "ci" })).key });
    const keeping = (days, tool = "a") => blocking(tool, { audit_retention_days: days });
    const refusal = { status: 403, message: /Only the admin key.*audit_retention_days/ };
    await assert.rejects(policy.push(keeping(900)), refusal);
    await gate.policy.push(keeping(30));
    await assert.rejects(policy.push(keeping(29), { dry_run: true }), refusal);
    await policy.push(keeping(30, "b"));
    await policy.push(keeping(31));
    await assert.rejects(policy.rollBack(), refusal);
    await policy.remove();
    await assert.rejects(policy.rollBack(2), refusal);
    assert.equal((await policy.get()).source, "deployed");
  },

  async "a policy is refused if it is invalid, fails its tests or changes an address"({ gate }) {
    const refusals = [
      [{ ...FIXED, policies: [{ type: "tool_blocklst" }] }, /tool_blocklist/],
      [
        blocking("b", { tests: [{ name: "stops a", call: { tool: "a" }, expect: { action: "DENY" } }] }),
        /stops a: Expected/,
      ],
      [blocking("b", { mcp_servers: { up: { url: "https://other.example.com" } } }), /"mcp_servers.up.url" differs/],
      [{ policies: [] }, /"mcp_servers" differs/],
      [blocking("b", { notify: [{ type: "slack", url_env: "URL" }] }), /"notify" differs/],
      [blocking("b", { extends: ["./other.yaml"] }), /extends/],
      [{
        ...FIXED,
        policies: [{ type: "tool_blocklist", blocked: Array.from({ length: 20_000 }, (_, n) => `a_long_name_${n}`) }],
      }, /250000/],
    ];
    for (const [document, cause] of refusals) await assert.rejects(gate.policy.push(document), cause);
    assert.equal(await blocked(gate), "a");
  },

  async "a policy's own limits do not keep it from being replaced"({ gate }) {
    await gate.policy.push(blocking("b", { limits: { max_bytes: 1, max_values: 1, max_depth: 1 } }));
    await gate.policy.push(blocking("c", { extends: ["tollgate:starter"] }));
    assert.equal(await blocked(gate), "c");
  },

  async "an editor in a browser may push"({ request }) {
    const headers = { origin: "https://editor.example", "access-control-request-headers": "authorization" };
    for (const method of ["OPTIONS", "PUT"]) {
      const answer = await request(method, "/v1/policy", undefined, { key: null, headers });
      assert.deepEqual([answer.status, answer.headers.get("access-control-allow-origin")], [
        method === "PUT" ? 401 : 204,
        "*",
      ]);
    }
  },
});

/** Instances of the service that share one ledger and nothing else. */
function cluster() {
  const [ledger, ops] = [new MemoryStore(), []];
  const store = { apply: (command) => (ops.push(command.op), Promise.resolve(ledger.apply(command))) };
  function instance(policy, key = "admin") {
    const handler = createHandler({ policy, storeOf: () => store, env: { TOLLGATE_ADMIN_KEY: "admin" } });
    return new RemoteGate({ url: "http://gate.test", key, fetch: (url, init) => handler(new Request(url, init)) });
  }
  return { instance, ops, ledger };
}

Deno.test("Once a push returns every instance obeys it, and a check is still one trip", async () => {
  const { instance, ops } = cluster();
  const tight = blocking("a", { limits: { max_bytes: 10 } });
  const pusher = instance(tight);
  const { key } = await pusher.createKey({ agent: "x" });
  const others = [instance(tight, key), instance(tight, key), instance(tight, key)];
  for (const gate of others) assert.equal(await blocked(gate), "a");
  await pusher.policy.push(blocking("b"));
  assert.equal(await blocked(others[0]), "b");
  assert.deepEqual(await others[1].runnableTools(["a", "b"]), ["a"]);
  assert.equal((await others[2].check({ tool: "a", args: "x".repeat(100_000) })).allowed, true);
  assert.equal((await pusher.decisions()).length, 13);
  ops.length = 0;
  await others[0].check({ tool: "a" });
  assert.deepEqual(ops, ["admit"]);
});

Deno.test("The digest in any receipt reads back its policy, after later deploys too", async () => {
  const { instance } = cluster();
  await instance(blocking("a")).check({ tool: "a" });
  const gate = instance(blocking("b"));
  await gate.check({ tool: "b" });
  await gate.policy.push(blocking("c"));
  await gate.check({ tool: "c" });
  const receipts = await gate.receipts();
  const versions = await Promise.all(receipts.map(({ policy_digest }) => instance({}).policy.version(policy_digest)));
  assert.deepEqual(versions.map(({ document }) => document), ["a", "b", "c"].map((tool) => blocking(tool)));
  await assert.rejects(gate.policy.version("0".repeat(64)), { status: 404 });
});

Deno.test("A pushed policy that this release refuses denies every call, and can be removed", async () => {
  const { instance, ledger } = cluster();
  const policy = { policy_digest: "d", fingerprint: "f", json: '{"policies":[{"type":"from_the_future"}]}' };
  ledger.apply({ op: "change_policy", now: Date.now(), change: "pushed", policy });
  const gate = instance({});
  assert.match((await gate.check({ tool: "a" })).message, /GATE_ERROR.*refuses the pushed policy/);
  await gate.policy.remove();
  assert.equal(await blocked(gate), "");
});
