// @ts-nocheck: tests are untyped
import "../../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { notification, request, response, serveOnLoopback, text, toolCall } from "../../support/mcp/fixtures.ts";
import { connect, localWorkspace, serverScript } from "../../support/mcp/gateways.ts";
import { RUNTIMES, startServer } from "../../support/server.ts";

const policies = [
  { type: "require_approval", tools: ["drop_table"] },
  { type: "tool_blocklist", blocked: ["*"], servers: ["prod"], agents: ["intern"] },
  { type: "tool_blocklist", blocked: ["refund"], unless: 'context.role == "billing" && user == "ana"' },
];

for (const runtime of RUNTIMES) {
  Deno.test(`who calls which MCP server, on ${runtime}`, async (t) => {
    const seen = [];
    const tasks = [];
    // Like the SDK's own task store, it keeps no caller's tasks from another.
    using upstream = serveOnLoopback(async (incoming) => {
      if (incoming.method === "GET") {
        const events = tasks.map((task) =>
          `data: ${JSON.stringify(notification("notifications/tasks/status", task))}\n\n`
        );
        return new Response(events.join(""), { headers: { "content-type": "text/event-stream" } });
      }
      const { id, method, params } = await incoming.json();
      seen.push(method);
      if (method === "tasks/list") return Response.json(response(id, { tasks }));
      if (!params?.task) return Response.json(response(id, text("It ran.")));
      tasks.push({ taskId: `task-${tasks.length}`, status: "working" });
      const task = tasks.at(-1);
      return Response.json(response(String(id), params.name === "new" ? { resultType: "task", ...task } : { task }));
    });
    const mcp_servers = { staging: { url: upstream.url }, prod: { url: upstream.url } };
    await using service = await startServer(runtime, { policy: { mcp_servers, policies } });
    const { gate } = service;
    const post = async (name, body, options) => (await service.request("POST", `/mcp/${name}`, body, options));
    const said = async (...args) => (await post(...args)).body.result.content[0].text;
    const keyOf = async (grant, workspace) =>
      (await service.request("POST", "/v1/keys", grant, { workspace })).body.key;

    await t.step("an approval for staging does not run on prod, and records name the server", async () => {
      assert.match(await said("staging", toolCall(1, "drop_table")), /APPROVAL_REQUIRED/);
      const [{ approval_id, server_name }] = await gate.approvals();
      assert.ok(await gate.answerApproval(approval_id, { approved: true, by: "ana" }));
      assert.match(await said("prod", toolCall(2, "drop_table")), /APPROVAL_REQUIRED/);
      assert.deepEqual([server_name, seen], ["staging", []]);
      assert.equal(await said("staging", toolCall(3, "drop_table")), "It ran.");
      const receipts = (await gate.receipts()).map((each) => `${each.server_name} ${each.execution_outcome}`);
      assert.deepEqual(receipts, ["staging blocked", "prod blocked", "staging executed"]);
    });

    await t.step("headers give the user and the context, unless the key may not", async () => {
      const headers = { "tollgate-user": "ana", "tollgate-context": '{"role":"billing"}' };
      assert.equal(await said("prod", toolCall(1, "refund"), { headers }), "It ran.");
      assert.equal((await gate.receipts()).at(-1).user_id, "ana");
      assert.match(await said("prod", toolCall(1, "refund")), /TOOL_BLOCKED/);
      const key = await keyOf({ agent: "bot", turns: false });
      assert.equal((await post("prod", toolCall(1, "refund"), { headers, key })).status, 403);
      for (const context of ["role=billing", '{"a":{"b":1}}']) {
        const { status, body } = await post("prod", toolCall(1, "a"), { headers: { "tollgate-context": context } });
        assert.deepEqual([status, body.field], [400, "Tollgate-Context"]);
      }
    });

    await t.step("a header's other letters must be escaped", async () => {
      const headers = { "tollgate-user": "Jos%C3%A9", "tollgate-context": '{"role":"billing","city":"Z\\u00fcrich"}' };
      assert.equal(await said("prod", toolCall(1, "lookup"), { headers }), "It ran.");
      assert.equal((await gate.receipts()).at(-1).user_id, "José");
      for (const raw of [{ "tollgate-user": "Jos\xc3\xa9" }, { "tollgate-context": '{"city":"Z\xfcrich"}' }]) {
        const { status, body } = await post("prod", toolCall(1, "refund"), { headers: { ...headers, ...raw } });
        assert.deepEqual([status, /in ASCII/.test(body.detail)], [400, true]);
      }
    });

    const READS = ["resources/read", "resources/list", "prompts/get", "prompts/list", "completion/complete", "x/other"];
    async function assertKeptOut(name, key, code) {
      seen.length = 0;
      for (const method of READS) {
        assert.match((await post(name, request(1, method, { uri: "test://a" }), { key })).body.error.message, code);
      }
      assert.equal((await service.request("GET", `/mcp/${name}`, undefined, { key })).status, 403);
      assert.deepEqual(seen, []);
    }

    await t.step("servers says who reaches which, resources and prompts included", async () => {
      const key = await keyOf({ agent: "intern" });
      await assertKeptOut("prod", key, /TOOL_BLOCKED/);
      assert.equal(await said("staging", request(1, "resources/read", { uri: "test://a" }), { key }), "It ran.");
    });

    await t.step("a frozen agent reads nothing, even with a key that is barred from turns", async () => {
      const key = await keyOf({ agent: "cold", turns: false });
      await gate.freeze("cold");
      await assertKeptOut("staging", key, /AGENT_FROZEN/);
    });

    await t.step("a revoked key that was seen before reaches nothing", async () => {
      for (const message of [toolCall(1, "a"), request(1, "ping"), notification("x"), [toolCall(1, "a")]]) {
        const { key, key_id } = await gate.createKey({ agent: "gone" });
        await post("staging", request(1, "ping"), { key });
        await gate.revokeKey(key_id);
        seen.length = 0;
        assert.deepEqual([(await post("staging", message, { key })).status, seen], [401, []]);
      }
    });

    await t.step("a task belongs to its caller", async () => {
      const key = await keyOf({ agent: "bot" });
      const others = [await keyOf({ agent: "bot" }, "elsewhere"), await keyOf({ agent: "other" })];
      for (const name of ["old", "new"]) await post("staging", toolCall(1, name, {}, { task: {} }), { key });
      const idsIn = (text) => text.match(/task-\d/g) ?? [];
      const listed = async (key, name = "staging") => idsIn((await post(name, request(1, "tasks/list"), { key })).text);
      const heard = async (key) => idsIn((await service.request("GET", "/mcp/staging", undefined, { key })).text);
      const own = ["task-0", "task-1"];
      assert.deepEqual([await listed(key), await heard(key), await listed(key, "prod")], [own, own, []]);
      assert.equal(await said("staging", request(1, "tasks/result", { taskId: "task-1" }), { key }), "It ran.");

      const related = { _meta: { "io.modelcontextprotocol/related-task": { taskId: "task-0" } } };
      const prying = ["get", "result", "cancel", "update"].map((verb) =>
        request(1, `tasks/${verb}`, { taskId: "task-0" })
      );
      for (const key of others) {
        assert.deepEqual([await listed(key), await heard(key)], [[], []]);
        seen.length = 0;
        for (const message of [...prying, toolCall(1, "a", {}, related)]) {
          assert.equal((await post("staging", message, { key })).body.error.code, -32602);
        }
        assert.deepEqual(seen, []);
      }
      const twice = request(1, "tasks/get", { taskId: "task-0", TaskID: "task-9" });
      assert.equal((await post("staging", twice, { key })).body.error.code, -32602);
    });
  });
}

Deno.test("stdio gateways keep approvals apart by --server, and take --user and --context", async () => {
  await using workspace = await localWorkspace({
    policies: [{ ...policies[0], tools: ["shell"] }, {
      ...policies[2],
      blocked: ["echo"],
    }],
  });
  const start = (...options) => connect("v1", workspace.wrap(serverScript("sdk-server"), ...options));
  await using staging = await start("--server", "staging", "--user", "ana", "--context", "role=billing");
  await using prod = await start("--server", "prod", "--user", "ana");
  assert.match(await staging.say("shell"), /APPROVAL_REQUIRED/);
  const [{ approval_id }] = await workspace.gate.approvals();
  await workspace.gate.answerApproval(approval_id, { approved: true, by: "ana" });
  assert.match(await prod.say("shell"), /APPROVAL_REQUIRED/);
  assert.equal(await staging.say("shell"), "It ran.");
  assert.equal(await staging.say("echo", { text: "hi" }), "hi");
  assert.match(await prod.say("echo", { text: "hi" }), /TOOL_BLOCKED/);
});
