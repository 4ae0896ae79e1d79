// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { RemoteGate } from "../../edge/client.ts";
import { Gate, MemoryStore } from "../../mod.ts";
import { eventually } from "../support/receiver.ts";
import { onEachRuntime, startServer } from "../support/server.ts";

const policy = { policies: [{ type: "require_approval", tools: ["pay"] }] };
const PAY = { tool: "pay", agent: "a", args: { amount: 5 } };

async function answerNext(gate, approved) {
  const { approval_id } = await eventually(async () => (await gate.approvals())[0]);
  await gate.answerApproval(approval_id, { approved, by: "ana" });
}

async function assertWaits(waitingFor, operator) {
  const [result] = await Promise.all([waitingFor(60).run(PAY, () => "paid"), answerNext(operator, true)]);
  assert.equal(result, "paid");
  await Promise.all([
    assert.rejects(waitingFor(60).run(PAY, assert.fail), /APPROVAL_REJECTED/),
    answerNext(operator, false),
  ]);
  assert.equal((await waitingFor(0.1).check({ ...PAY, args: {} })).action, "HOLD");
}

Deno.test("A gate in this process waits for an approval", async () => {
  const store = new MemoryStore();
  await assertWaits(
    (wait_for_approval_seconds) => new Gate(policy, { store, wait_for_approval_seconds }),
    new Gate(policy, { store }),
  );
  assert.throws(() => new Gate(policy, { wait_for_approval_seconds: "60" }), /wait_for_approval_seconds/);
});

onEachRuntime("Waiting", { policy }, {
  async "a run goes on once approved, and stops if rejected or unanswered"({ url, gate }) {
    const { key } = await gate.createKey({ agent: "a" });
    await assertWaits((wait_for_approval_seconds) => new RemoteGate({ url, key, wait_for_approval_seconds }), gate);
  },

  async "an agent key may ask about its own hold, and no other"({ request, gate }) {
    const { approval_id } = await gate.check({ ...PAY, session: "s" });
    const grants = [[{ agent: "a" }, 200], [{ agent: "b" }, 403], [{ agent: "a", session: "t" }, 403], [{
      role: "viewer",
      name: "v",
    }, 403]];
    for (const [grant, status] of grants) {
      const { key } = await gate.createKey(grant);
      const answer = await request("GET", `/v1/approvals/${approval_id}?wait=0.05`, undefined, { key });
      assert.deepEqual([answer.status, answer.body.status], [status, status === 200 ? "pending" : status]);
    }
    assert.equal((await request("GET", `/v1/approvals/${approval_id}?wait=soon`)).body.field, "wait");
  },
});

Deno.test("A wait outlasts a restart of the service", async () => {
  const data = await Deno.makeTempDir();
  await using first = await startServer("deno", { policy, data });
  const { key } = await first.gate.createKey({ agent: "a" });
  const held = Promise.withResolvers();
  const watch = (url, init) => (url.includes("?wait=") && held.resolve(), fetch(url, init));
  const run = new RemoteGate({ url: first.url, key, fetch: watch, wait_for_approval_seconds: 120 }).run(
    PAY,
    () => "paid",
  );
  await held.promise;
  await first.stop();
  await using second = await startServer("deno", { policy, data, port: Number(new URL(first.url).port) });
  await answerNext(second.gate, true);
  assert.equal(await run, "paid");
  await second.stop();
  await Deno.remove(data, { recursive: true });
});

Deno.test("RemoteGate refuses a callback that it would never call", () => {
  for (const name of ["onApproval", "onDecision"]) {
    const options = { url: "http://gate.test", key: "k", [name]: () => true };
    assert.throws(() => new RemoteGate(options), new RegExp(`${name}.*wait_for_approval_seconds`));
  }
});
