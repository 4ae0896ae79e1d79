// @ts-nocheck: tests are untyped
// One HTTP suite for both runtimes.
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { GovernancePolicy as P } from "../../mod.ts";
import { type Answer, onEachRuntime, RUNTIMES, startServer } from "../support/server.ts";
import { storedText } from "../support/stored-text.ts";

const SECRET = `ghp_${"a1B2c3".repeat(6)}`;
const policy = {
  cost_per_call: 0.25,
  limits: { max_bytes: 100_000, max_values: 1_000, max_depth: 8 },
  policies: [P.toolBlocklist(["rm"]), P.secretDetection(), P.requireApproval(["pay"]), P.outputScan()],
};

function assertProblem({ status, headers, body }: Answer<Record<string, unknown>>, expected: number, field?: string) {
  assert.deepEqual([status, body.status, body.field], [expected, expected, field], String(body.detail));
  assert.equal(headers.get("content-type"), "application/problem+json");
  if (field) assert.match(String(body.detail), new RegExp(`${field}|workspace`));
}

const nested = (depth: number): unknown => depth === 0 ? 1 : [nested(depth - 1)];

onEachRuntime("HTTP", { policy }, {
  async "a call is checked, completed and counted"({ request }) {
    const { status, body: decision } = await request("POST", "/v1/check", { tool: "find", agent: "a", session: "s" });
    assert.deepEqual([status, decision.allowed, decision.agent_name, decision.session_id], [200, true, "a", "s"]);
    const { body } = await request("POST", "/v1/complete", { decision, result: { ssn: "123-45-6789" } });
    assert.deepEqual([body.result, body.receipt.execution_outcome], [{ ssn: "[REDACTED:ssn]" }, "executed"]);
    const denied = await request("POST", "/v1/check", { tool: "rm" });
    assert.deepEqual([denied.status, denied.body.reason_codes], [200, ["TOOL_BLOCKED"]]);
    const { mode, total_cost, deny_count, frozen_agents } = (await request("GET", "/v1/state")).body;
    assert.deepEqual([mode, total_cost, deny_count, frozen_agents], ["ENFORCE", 0.25, 1, []]);
  },

  async "an error is scanned, and null stands for a field that is not used"({ request }) {
    const open = async () =>
      (await request("POST", "/v1/check", { tool: "t", agent: null, session: "", id: null })).body;
    const failed = await request("POST", "/v1/complete", {
      decision: await open(),
      result: null,
      error: "123-45-6789",
    });
    assert.deepEqual([failed.body.error, failed.body.receipt.execution_outcome], ["[REDACTED:ssn]", "error"]);
    const done = await request("POST", "/v1/complete", { decision: await open(), result: null, error: null });
    assert.deepEqual([done.body.result, done.body.receipt.execution_outcome], [null, "executed"]);
  },

  async "long numbers keep their digits, and __proto__ is a key like any other"({ request }) {
    const { text: decision } = await request("POST", "/v1/check", '\uFEFF{"tool":"t"}\r\n');
    const result =
      '{"id":9007199254740995,"total":12345678901234567890.55,"__proto__":{"ssn":"123-45-6789"},"odd":"\\ud800"}';
    const { text } = await request("POST", "/v1/complete", `{"decision":${decision},"result":${result}}`);
    assert.ok(text.includes(result.replace("123-45-6789", "[REDACTED:ssn]")), text);
    const bare = await request("POST", "/v1/screen", '{"tool":"t","result":12345678901234567890.55}');
    assert.match(bare.text, /"result":12345678901234567890\.55\b/);
  },

  async "the same id and arguments are charged once, until a freeze"({ request, gate }) {
    const call = { tool: "t", agent: "a", id: "one", args: { x: 1, y: 2 } };
    const answers = await Promise.all([call, call, { ...call, args: { y: 2, x: 1 } }].map((each) => gate.check(each)));
    assert.equal(new Set(answers.map(({ decision_id }) => decision_id)).size, 1);
    assert.equal(await gate.totalCost(), 0.25);
    assert.deepEqual((await request("POST", "/v1/find-open", call)).body, { decision: answers[0] });
    await gate.freeze("a");
    assert.deepEqual((await gate.check(call)).reason_codes, ["AGENT_FROZEN"]);
  },

  async "an agent of any name can be frozen and unfrozen"({ request, gate }) {
    for (const agent of ["plain", "a/b ?#%2F%", "名前", "a\u0000b"]) {
      const path = `/v1/agents/${encodeURIComponent(agent)}/frozen`;
      assert.equal((await request("PUT", path)).status, 200);
      assert.deepEqual((await gate.state()).frozen_agents, [agent]);
      assert.deepEqual((await request("POST", "/v1/turn", { agent })).body.reason_codes, ["AGENT_FROZEN"]);
      await request("DELETE", path);
      assert.equal((await gate.turn({ agent })).allowed, true);
    }
    await gate.freeze("..");
    assert.equal((await gate.check({ tool: "t", agent: ".." })).allowed, false);
  },

  async "a held call runs once it is approved"({ gate }) {
    const call = { tool: "pay", args: { amount: 5 } };
    const { approval_id } = await gate.check(call);
    assert.deepEqual((await gate.approvals()).map(({ args }) => args), [call.args]);
    assert.equal(await gate.answerApproval(approval_id!, { approved: true, by: "ana" }), true);
    assert.equal(await gate.answerApproval(approval_id!, { approved: false, by: "ana" }), false);
    assert.deepEqual([(await gate.check(call)).action, (await gate.check(call)).action], ["ALLOW", "HOLD"]);
  },

  async "the audit log is read in pages, and outlasts a reset"({ request, gate }) {
    await Promise.all(Array.from({ length: 120 }, () => gate.check({ tool: "t" })));
    await gate.reset();
    const seqs = async (query: string) =>
      (await request("GET", `/v1/audit${query}`)).body.map(Object.values).map(([seq]: number[]) => seq);
    assert.equal((await seqs("")).length, 100);
    assert.deepEqual(await seqs("?after=57&limit=3"), [58, 59, 60]);
    assert.deepEqual(await seqs("?after=120&limit=99999"), [121, 122]);
    assert.deepEqual(await seqs("?after=122"), []);
    assert.deepEqual([await gate.totalCost(), await gate.decisions()], [0, []]);
  },

  async "a malformed request gets a 400 that names the field, and changes nothing"({ request, gate }) {
    const decision = { decision_id: "d", agent_name: "a", session_id: "s", tool_name: "t", mode: "ENFORCE" };
    const faults: [string, unknown, string | undefined][] = [
      ["POST /v1/check", "", "tool"],
      ["POST /v1/check", "[]", undefined],
      ["POST /v1/check", `{"tool":"t","args":${SECRET}}`, undefined],
      ["POST /v1/check", `{"tool":"t","args":{"a":"${SECRET}","a":1}}`, undefined],
      ["POST /v1/check", { tool: "t", [SECRET]: 1 }, undefined],
      ["POST /v1/check", {}, "tool"],
      ["POST /v1/check", { tool: 1 }, "tool"],
      ["POST /v1/check", { tool: "t".repeat(257) }, "tool"],
      ["POST /v1/check", { tool: "t", arguments: { key: SECRET } }, "arguments"],
      ["POST /v1/check", { tool: "t", "123-45-6789": 1 }, undefined],
      ["POST /v1/check", { tool: "t", agent: [SECRET] }, "agent"],
      ["POST /v1/check", { tool: "t", session: 5 }, "session"],
      ["POST /v1/check", { tool: "t", id: 7 }, "id"],
      ["POST /v1/complete", { result: 1 }, "decision"],
      ["POST /v1/complete", { decision: {}, result: 1 }, "decision.decision_id"],
      ["POST /v1/complete", { decision }, "result"],
      ["POST /v1/complete", { decision, result: 1, error: 1 }, "error"],
      ["POST /v1/turn", { agent: 1 }, "agent"],
      ["POST /v1/screen", { tool: "t", result: 1, as: "other" }, "as"],
      ["POST /v1/runnable-tools", { tools: "t" }, "tools"],
      ["POST /v1/keys", { agent: "a", turns: "no" }, "turns"],
      ["POST /v1/approvals/x", { approved: "yes", by: "ana" }, "approved"],
      ["GET /v1/audit?after=-1", undefined, "after"],
      ["GET /v1/audit?agnet=x", undefined, "agnet"],
      ["GET /v1/audit?after=1&after=2", undefined, "after"],
      ["POST /v1/check", { tool: "t", context: { nested: {} } }, "context"],
      ["GET /v1/audit?limit=0", undefined, "limit"],
    ];
    for (const [route, body, field] of faults) {
      const answer = await request(...route.split(" ") as [string, string], body);
      assertProblem(answer, 400, field);
      assert.ok(!answer.text.includes(SECRET.slice(0, 8)));
    }
    assert.equal((await gate.state()).audit_seq, 0);
  },

  async "input past a limit gets a 413, and input at the limit a decision"({ request }) {
    const sizes = [["a".repeat(100_000), "a".repeat(100_001)], [Array(999).fill(1), Array(1_000).fill(1)], [
      nested(8),
      nested(9),
    ]];
    for (const [within, past] of sizes) {
      assert.equal((await request("POST", "/v1/check", { tool: "t", args: within })).body.allowed, true);
      assertProblem(await request("POST", "/v1/check", { tool: "t", args: past }), 413);
    }
    const text = JSON.stringify({ tool: "t", args: "a".repeat(200_000) });
    assertProblem(await request("POST", "/v1/check", text), 413);
    assertProblem(await request("POST", "/v1/check", new Blob([text]).stream()), 413);
    assert.equal((await request("POST", "/v1/check", new Blob(['{"tool":"t"}']).stream())).body.allowed, true);
  },

  async "an unknown route, method or workspace is a problem too"({ request }) {
    assertProblem(await request("GET", "/v1/nothing"), 404);
    const answer = await request("GET", "/v1/check");
    assertProblem(answer, 405);
    assert.equal(answer.headers.get("allow"), "POST");
    for (const workspace of ["", "../x", "a b", "w".repeat(65)]) {
      assertProblem(await request("GET", "/v1/state", undefined, { workspace }), 400, "Tollgate-Workspace");
    }
    assert.equal((await request("GET", "/healthz", undefined, { key: null })).status, 200);
  },

  async "workspaces share nothing"({ gate, server }) {
    await gate.freeze("a");
    const decision = await gate.check({ tool: "t" });
    assert.equal((await server.gate.check({ tool: "t", agent: "a" })).allowed, true);
    assert.equal((await server.gate.complete(decision, { result: 1 })).allowed, false);
    assert.equal((await gate.complete(decision, { result: 1 })).allowed, true);
  },

  async "no value reaches the store or the log"({ gate, server }) {
    await gate.check({ tool: "t", args: { [SECRET]: SECRET, word: "zebra" } });
    await gate.run({ tool: "t", args: "zebra" }, () => ["zebra", SECRET]).catch(() => {});
    const kept = storedText(server.data) + server.child.output;
    assert.match(kept, /OUTPUT_SECRET_DETECTED/);
    assert.ok(!kept.includes(SECRET) && !kept.includes("zebra"));
  },
});

Deno.test("a Worker with no admin key serves nothing, and says why", async () => {
  await using server = await startServer("workerd", { env: { TOLLGATE_ADMIN_KEY: " " } });
  for (const path of ["/healthz", "/console", "/v1/state"]) {
    const answer = await server.request("GET", path, undefined, { key: "" });
    assertProblem(answer, 503);
    assert.match(answer.body.detail, /TOLLGATE_ADMIN_KEY/);
  }
});

for (const runtime of RUNTIMES) {
  Deno.test(`on ${runtime}, arguments may have 16 MiB by default`, async () => {
    await using server = await startServer(runtime);
    const args = "a".repeat(16 * 1024 * 1024);
    assert.equal((await server.request("POST", "/v1/check", { tool: "t", args })).body.allowed, true);
    assertProblem(await server.request("POST", "/v1/check", { tool: "t", args: `${args}a` }), 413);
    const decision = await server.gate.check({ tool: "t", args: args + args });
    assert.deepEqual(decision.reason_codes, ["INPUT_TOO_LARGE"]);
  });
}
