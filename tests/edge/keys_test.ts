// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { makeAgentKey } from "../../edge/agent-key.ts";
import { RemoteGate } from "../../edge/client.ts";
import { GovernancePolicy as P } from "../../mod.ts";
import { ADMIN_KEY, onEachRuntime } from "../support/server.ts";
import { storedText } from "../support/stored-text.ts";

const flow = P.dataFlow({ trusted: { contacts: ["*"] }, sinks: { send: ["to"] }, action: "DENY" });
const refunds = {
  type: "tool_blocklist",
  blocked: ["refund"],
  unless: 'context.role == "support" && context.level > 1',
};
const policy = { policies: [P.requireApproval(["pay"]), flow, refunds] };
const CALL = { tool: "t" };

onEachRuntime("keys", { policy }, {
  async "a missing or wrong key gets a 401, and makes no workspace"({ request, gate, server, name }) {
    const { key } = await gate.createKey({ agent: "a" });
    await request("POST", "/v1/check", CALL, { key });
    const stored = storedText(server.data);
    const wrongSecret = key.replace(/_[\da-f]{48}_/, `_${"0".repeat(48)}_`);
    const wrong = [null, "", "x", `${ADMIN_KEY}x`, wrongSecret, key.replace(name, "other"), makeAgentKey("new").key];
    for (const key of wrong) {
      const { status, headers } = await request("POST", "/v1/check", CALL, { key, workspace: "new" });
      assert.deepEqual([status, headers.get("www-authenticate")], [401, "Bearer"]);
    }
    assert.equal(storedText(server.data), stored);
  },

  async "a key is shown once, and stored as a digest"({ gate, server }) {
    const { key, ...grant } = await gate.createKey({ agent: "a", session: "s", turns: false });
    assert.deepEqual(Object.keys(grant), ["key_id", "agent_name", "session_id", "turns", "created_ms"]);
    assert.deepEqual(await gate.keys(), [grant]);
    const stored = storedText(server.data);
    assert.ok(stored.includes(grant.key_id) && !stored.includes(key.split("_")[2]) && !stored.includes(ADMIN_KEY));
  },

  async "an agent key acts under its own name and workspace, and cannot dodge a freeze"({ url, request, gate }) {
    const { key } = await gate.createKey({ agent: "a" });
    const agent = new RemoteGate({ url, key });
    assert.equal((await agent.check(CALL)).agent_name, "a");
    await gate.freeze("a");
    assert.deepEqual((await agent.check(CALL)).reason_codes, ["AGENT_FROZEN"]);
    const bodies = {
      check: CALL,
      turn: {},
      screen: { ...CALL, result: 1 },
      "find-open": { ...CALL, id: "x" },
      "runnable-tools": { tools: [] },
    };
    for (const [route, body] of Object.entries(bodies)) {
      const answer = await request("POST", `/v1/${route}`, { ...body, agent: "b" }, { key });
      assert.deepEqual([answer.status, answer.body.field], [403, "agent"]);
    }
    assert.equal((await request("POST", "/v1/check", CALL, { key, workspace: "default" })).status, 403);
  },

  async "an agent key cannot complete another's call"({ url, request, gate }) {
    const { key } = await gate.createKey({ agent: "a" });
    const decision = await gate.check({ ...CALL, agent: "b" });
    assert.equal((await request("POST", "/v1/complete", { decision, result: 1 }, { key })).status, 403);
    const renamed = await new RemoteGate({ url, key }).complete({ ...decision, agent_name: "a" }, { result: 1 });
    assert.deepEqual([renamed.allowed, renamed.receipt], [false, undefined]);
    assert.equal((await gate.complete(decision, { result: 1 })).allowed, true);
  },

  async "an agent key can do nothing that an operator does"({ request, gate }) {
    const { key, key_id } = await gate.createKey({ agent: "a" });
    const { approval_id } = (await request("POST", "/v1/check", { tool: "pay" }, { key })).body;
    await gate.freeze("a");
    const before = await gate.state();
    const attempts: [string, string, unknown?][] = [
      ["DELETE", "/v1/agents/a/frozen"],
      ["PUT", "/v1/agents/b/frozen"],
      ["POST", "/v1/freeze", { agent: "a", frozen: false }],
      ["POST", "/v1/reset"],
      ["GET", "/v1/state"],
      ["GET", "/v1/audit"],
      ["GET", "/v1/approvals"],
      ["POST", `/v1/approvals/${approval_id}`, { approved: true, by: "a" }],
      ["GET", "/v1/keys"],
      ["POST", "/v1/keys", { agent: "b" }],
      ["DELETE", `/v1/keys/${key_id}`],
    ];
    for (const [method, path, body] of attempts) assert.equal((await request(method, path, body, { key })).status, 403);
    assert.deepEqual(await gate.state(), before);
  },

  async "a pinned key keeps to its session"({ request, gate }) {
    const { key } = await gate.createKey({ agent: "a", session: "s" });
    assert.equal((await request("POST", "/v1/check", CALL, { key })).body.session_id, "s");
    assert.equal((await request("POST", "/v1/check", { ...CALL, session: "" }, { key })).body.session_id, "s");
    const answer = await request("POST", "/v1/check", { ...CALL, session: "fresh" }, { key });
    assert.deepEqual([answer.status, answer.body.field], [403, "session"]);
    const decision = await gate.check({ ...CALL, agent: "a", session: "other" });
    assert.equal((await request("POST", "/v1/complete", { decision, result: 1 }, { key })).status, 403);
  },

  async "a key that is barred from turns cannot vouch for a destination"({ url, gate }) {
    for (const turns of [true, false]) {
      const agent = new RemoteGate({
        url,
        key: (await gate.createKey({ agent: "a", session: `${turns}`, turns })).key,
      });
      await agent.run({ tool: "page" }, () => "text");
      assert.equal((await agent.turn({ input: "said@one.example" })).allowed, turns);
      await agent.run({ tool: "contacts" }, () => "reported@one.example");
      for (const to of ["said@one.example", "reported@one.example"]) {
        assert.equal((await agent.check({ tool: "send", args: { to } })).allowed, turns);
      }
    }
  },

  async "a key pins its user and context, and one that is barred from turns adds neither"({ url, request, gate }) {
    const pins = { agent: "a", user: "ana", context: { role: "support" } };
    const [trusted, barred, bare] = await Promise.all(
      [pins, { ...pins, turns: false }, { agent: "a", turns: false }].map((grant) => gate.createKey(grant)),
    );
    const refund = (key, caller) => new RemoteGate({ url, key }).check({ tool: "refund", ...caller });
    const decision = await refund(barred.key, { server: "shop" });
    assert.deepEqual([decision.user_id, decision.server_name, decision.allowed], ["ana", "shop", false]);
    assert.equal((await refund(trusted.key, { context: { level: 2 } })).allowed, true);
    assert.equal((await refund(trusted.key, { context: { level: 2, role: null } })).allowed, true);
    const refused = [
      [trusted, { user: "bo" }, "user"],
      [trusted, { context: { role: "billing" } }, "context"],
      [barred, { context: { level: 2 } }, "context"],
      [bare, { user: "ana" }, "user"],
      [bare, { context: { role: "support" } }, "context"],
    ];
    for (const [{ key }, caller, field] of refused) {
      const { status, body } = await request("POST", "/v1/check", { ...CALL, ...caller }, { key });
      assert.deepEqual([status, body.field], [403, field]);
    }
    assert.equal((await request("POST", "/v1/check", { ...CALL, ...pins }, { key: barred.key })).status, 200);
  },

  async "the chain names the key behind every person's action, whatever the request says"({ url, gate, name }) {
    const { key, key_id } = await gate.createKey({ role: "operator", name: "Ana" });
    const ana = new RemoteGate({ url, key });
    const { role, workspace, permissions, name: holder } = await ana.whoami();
    assert.deepEqual([role, holder, workspace, permissions], ["operator", "Ana", name, ["read", "approve", "operate"]]);
    await gate.run({ tool: "page", session: "s" }, () => "text");
    const { approval_id } = await gate.check({ tool: "pay" });
    await ana.answerApproval(approval_id, { approved: true, by: "someone else" });
    await ana.freeze("a");
    await ana.reset({ only: ["spend"] });
    await ana.clearSession("s");
    await assert.rejects(ana.reset(), { status: 403 });
    await gate.unfreeze("a");
    const signed = (await gate.audit()).flatMap(({ kind, record }) =>
      record.by_key ? [[kind, record.by, record.by_key]] : []
    );
    assert.deepEqual(signed, [
      ["key", "admin", "admin"],
      ...["approval", "freeze", "reset", "clear"].map((kind) => [kind, "Ana", key_id]),
      ["freeze", "admin", "admin"],
    ]);
  },

  async "a key that was in use stops when it expires"({ request, gate }) {
    const keys = await Promise.all(
      [{ role: "viewer", name: "v" }, { agent: "a" }].map((grant) => gate.createKey({ ...grant, expires_seconds: 3 })),
    );
    const statuses = () =>
      Promise.all(keys.map(async ({ key }) => (await request("GET", "/v1/whoami", undefined, { key })).status));
    const early = await statuses();
    if (Date.now() < keys[0].expires_ms) assert.deepEqual(early, [200, 200]);
    await new Promise((resolve) => setTimeout(resolve, keys[1].expires_ms - Date.now() + 100));
    assert.deepEqual(await statuses(), [401, 401]);
  },

  async "a person's key needs a name, and takes no pins"({ request }) {
    const faults = [
      [{ role: "viewer" }, "name"],
      [{ role: "viewer", name: "v", agent: "a" }, "agent"],
      [{ role: "admin", name: "v" }, "role"],
      [{ name: "v" }, "agent"],
      [{ agent: "a", expires_seconds: 0 }, "expires_seconds"],
    ];
    for (const [body, field] of faults) assert.equal((await request("POST", "/v1/keys", body)).body.field, field);
  },

  async "a revoked key is refused at once, on every path, and both changes are in the chain"({ request, gate }) {
    const attempts = [["check", CALL], ["check", {}], ["turn", {}], ["runnable-tools", { tools: [] }]] as const;
    for (const [route, body] of attempts) {
      const { key, key_id } = await gate.createKey({ agent: "a" });
      assert.equal((await request("POST", "/v1/check", CALL, { key })).body.allowed, true);
      assert.deepEqual([await gate.revokeKey(key_id), await gate.revokeKey(key_id)], [true, false]);
      for (let tries = 0; tries < 2; tries++) {
        assert.equal((await request("POST", `/v1/${route}`, body, { key })).status, 401);
      }
    }
    const changes = (await gate.audit()).map((entry) => entry.kind === "key" ? entry.record.change : entry.kind);
    assert.deepEqual(changes.slice(-3), ["created", "decision", "revoked"]);
    assert.deepEqual(await gate.keys(), []);
  },
});

onEachRuntime("A key that is pinned to a user", {}, {
  async "cannot complete another user's call by leaving the user out"({ url, gate }) {
    const { key } = await gate.createKey({ agent: "a", user: "ana" });
    const anas = new RemoteGate({ url, key });
    const complete = async (user) => {
      const { user_id: _, ...decision } = await gate.check({ tool: "t", agent: "a", user });
      return (await anas.complete(decision, { result: 1 })).allowed;
    };
    assert.deepEqual([await complete("ana"), await complete("bob")], [true, false]);
  },
});
