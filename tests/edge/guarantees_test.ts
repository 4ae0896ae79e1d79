// @ts-nocheck: tests are untyped
// What must hold under load, kills and a failing store, on the real runtimes.
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { bundle } from "../../cli/bundle.ts";
import { ledgerPath } from "../../cli/local-gate.ts";
import { RemoteGate } from "../../edge/client.ts";
import type { BaseGate, GovernanceDecision, PolicyDocument } from "../../mod.ts";
import { ADMIN_KEY, type Runtime, RUNTIMES, startServer } from "../support/server.ts";
import { verifiedChain } from "../support/store-conformance.ts";
import { startWorkerd } from "../support/workerd.ts";
import { exportLines } from "./audit/fixtures.ts";

const CALL = { tool: "t", agent: "a" };
const times = <T>(count: number, make: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)));

/** One workerd, or two Deno processes that share one KV file. */
async function deploy(runtime: Runtime, policy: PolicyDocument = {}) {
  const data = await Deno.makeTempDir();
  const servers = await times(runtime === "deno" ? 2 : 1, () => startServer(runtime, { policy, data }));
  const kill = () => Promise.all(servers.map((server) => server.stop()));
  return {
    data,
    kill,
    serverOf: (index: number) => servers[index % servers.length],
    [Symbol.asyncDispose]: () => kill().then(() => Deno.remove(data, { recursive: true })),
  };
}

function tally(decisions: GovernanceDecision[]) {
  const groups = Object.groupBy(decisions, ({ reason_codes }) => reason_codes.join());
  return Object.fromEntries(Object.entries(groups).map(([codes, group]) => [codes, group!.length]));
}

for (const runtime of RUNTIMES) {
  Deno.test(`on ${runtime}, 500 parallel calls against room for 37 admit exactly 37`, async () => {
    await using service = await deploy(runtime, { budget_limit: 3.7, cost_per_call: 0.1 });
    const answers = await times(500, (index) => service.serverOf(index).request("POST", "/v1/check", CALL));
    assert.deepEqual(tally(answers.map(({ body }) => body)), { POLICY_ALLOW: 37, BUDGET_EXCEEDED: 463 });
    const { gate } = service.serverOf(1);
    assert.deepEqual([await gate.totalCost(), await gate.denyCount()], [3.7, 463]);
    assert.equal((await verifiedChain(gate)).filter(({ kind }) => kind === "decision").length, 500);
  });

  Deno.test(`on ${runtime}, once a freeze or a revocation has returned, no later call is admitted`, async () => {
    await using service = await deploy(runtime);
    const { gate } = service.serverOf(0);
    for (const outcome of ["AGENT_FROZEN", "401"]) {
      const { key, key_id } = await gate.createKey({ agent: outcome });
      const later: string[] = [];
      let [admitted, hasReturned] = [0, false];
      await times(16, async (index) => {
        while (later.length < 200) {
          const isLater = hasReturned;
          const { body } = await service.serverOf(index).request("POST", "/v1/check", { tool: "t" }, { key });
          if (isLater) later.push(String(body.reason_codes ?? body.status));
          if (body.allowed && ++admitted === 100) {
            await (outcome === "401" ? gate.revokeKey(key_id) : gate.freeze(outcome));
            hasReturned = true;
          }
        }
      });
      assert.deepEqual(new Set(later), new Set([outcome]));
    }
  });

  Deno.test(`on ${runtime}, after SIGKILL under load, every decision received is in a chain that verifies`, async () => {
    await using service = await deploy(runtime, { cost_per_call: 1 });
    const received: GovernanceDecision[] = [];
    await times(32, async (index) => {
      for (;;) {
        const answer = await service.serverOf(index).request("POST", "/v1/check", CALL).catch(() => undefined);
        if (!answer) return;
        if (received.push(answer.body) === 600) service.kill();
      }
    });
    await service.kill();
    await using server = await startServer(runtime, { data: service.data });
    const decisions = (await verifiedChain(server.gate)).flatMap((entry) =>
      entry.kind === "decision" ? entry.record : []
    );
    const kept = new Map(decisions.map((decision) => [decision.decision_id, decision]));
    assert.ok(received.length >= 600);
    for (const decision of received) assert.deepEqual(kept.get(decision.decision_id), decision);
    assert.equal(await server.gate.totalCost(), decisions.length);
  });
}

const failWrites = (table: string, scope: "ABORT" | "ROLLBACK") =>
  `CREATE TRIGGER failure BEFORE INSERT ON ${table} BEGIN SELECT RAISE(${scope}, 'disk full'); END`;
const MEND = "DROP TRIGGER failure";

async function deniesThenRecovers(gate: BaseGate, breakStore: () => unknown, mendStore: () => unknown) {
  const open = await gate.check(CALL);
  await breakStore();
  assert.deepEqual(tally(await times(40, () => gate.check(CALL))), { GATE_ERROR: 40 });
  assert.deepEqual((await gate.complete(open, { result: "x" })).result, undefined);
  await assert.rejects(gate.freeze("b"), /503/);
  // Reading needs no write, not even for the first checkpoint.
  assert.equal((await gate.state()).total_cost, 1);
  assert.equal((await exportLines(gate)).lines.length, (await gate.audit()).length + 1);
  await mendStore();
  assert.deepEqual(tally(await times(40, () => gate.check(CALL))), { POLICY_ALLOW: 40 });
  assert.equal((await gate.complete(open, { result: "x" })).result, "x");
  assert.deepEqual([await gate.totalCost(), await gate.isFrozen("b")], [41, false]);
  await verifiedChain(gate);
}

Deno.test("on deno, with the store failing every call is denied, and the service recovers by itself", async () => {
  await using server = await startServer("deno", { policy: { cost_per_call: 1 } });
  using db = new DatabaseSync(ledgerPath(server.data), { timeout: 10_000 });
  // A full disk fails the whole transaction. Deno KV would commit what came before a statement that fails alone.
  await deniesThenRecovers(server.gate, () => db.exec(failWrites("kv", "ROLLBACK")), () => db.exec(MEND));
  assert.match(server.child.output, /The ledger's store failed: /);
});

/** The real Worker, with one more route that runs SQL in the default workspace's object. */
const BREAKABLE = `
  import { createWorker, Ledger as Real } from "./edge/cloudflare.ts";
  export class Ledger extends Real {
    constructor(state) { super(state); this.sql = state.storage.sql; }
    async fetch(request) {
      if (!request.url.endsWith("/sql")) return super.fetch(request);
      this.sql.exec(await request.text());
      return new Response(null, { status: 204 });
    }
  }
  const worker = createWorker({ cost_per_call: 1 });
  export default {
    fetch: (request, env) =>
      request.url.endsWith("/sql") ? env.LEDGER.getByName("default").fetch(request) : worker.fetch(request, env),
  };`;

Deno.test("on workerd, with the store failing every call is denied, and the service recovers by itself", async () => {
  const folder = await Deno.makeTempDir();
  const env = { TOLLGATE_ADMIN_KEY: ADMIN_KEY };
  const { child, url } = await startWorkerd({ code: await bundle(BREAKABLE), folder, env });
  const sql = async (body: string) => assert.equal((await fetch(`${url}/sql`, { method: "POST", body })).status, 204);
  try {
    // Every commit writes to the journal. One that also folds it does so last, and has rows to roll back.
    await deniesThenRecovers(
      new RemoteGate({ url, key: ADMIN_KEY }),
      () => sql(failWrites("journal", "ABORT")),
      () => sql(MEND),
    );
  } finally {
    await child.kill();
    await Deno.remove(folder, { recursive: true });
  }
});
