// @ts-nocheck: tests are untyped
import "../../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { bundle } from "../../../cli/bundle.ts";
import { createWorker, DurableObjectStore, Ledger } from "../../../edge/cloudflare.ts";
import { Gate, GovernancePolicy as P, type Store } from "../../../mod.ts";
import { ADMIN_KEY, startServer } from "../../support/server.ts";
import { sqliteStorage } from "../../support/sqlite-storage.ts";
import { storeConformance } from "../../support/store-conformance.ts";
import { storedRows } from "../../support/stored-text.ts";
import { startWorkerd } from "../../support/workerd.ts";

/** Hands each command to the real store, in the real runtime. */
const RELAY = `
  import { DurableObjectStore } from "./edge/cloudflare.ts";
  export { Ledger } from "./edge/cloudflare.ts";
  export default {
    fetch: async (request, env) =>
      new DurableObjectStore(env.LEDGER, "default").apply(await request.json())
        .then((reply) => Response.json(reply), (error) => new Response(error.message, { status: 500 })),
  };`;
const code = await bundle(RELAY);

storeConformance("Durable Object", async () => {
  const folder = await Deno.makeTempDir();
  const { child, url } = await startWorkerd({ code, folder });
  const store: Store = {
    async apply(command) {
      const response = await fetch(url, { method: "POST", body: JSON.stringify(command) });
      if (!response.ok) throw new Error(await response.text());
      return response.json();
    },
  };
  return { store, close: () => child.kill().then(() => Deno.remove(folder, { recursive: true })) };
});

Deno.test("Durable Object: an alarm deletes an expired approval, with no traffic", async () => {
  const policy = { approval_ttl_seconds: 2, policies: [P.requireApproval(["pay"])] };
  await using server = await startServer("workerd", { policy });
  await server.gate.check({ tool: "pay", args: { memo: "rent" } });
  const holdsArguments = () => storedRows(server.data, ["hold_keys"]).length > 0;
  assert.ok(holdsArguments());
  for (const deadline = Date.now() + 30_000; holdsArguments();) {
    assert.ok(Date.now() < deadline, "the approval is still stored");
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
});

/** A binding whose object runs in this process, and which fails as `fail` says: before a command, or after it. */
function bindingOf(fail) {
  const ledger = new Ledger({ storage: sqliteStorage() });
  const asked = [];
  const namespace = (jurisdiction) => ({
    jurisdiction: namespace,
    getByName: (name, options) => ({
      async fetch(url, init) {
        asked.push([jurisdiction, name, options.locationHint]);
        const [when, flags] = fail?.() ?? [];
        const response = when === "before" ? undefined : await ledger.fetch(new Request(url, init));
        if (when) throw Object.assign(new Error("The object was reset"), flags);
        return response;
      },
    }),
  });
  return { namespace: namespace(), asked };
}

Deno.test("DurableObjectStore: a retryable error is retried where that applies nothing twice", async () => {
  const faults = [];
  const { namespace } = bindingOf(() => faults.shift());
  const gate = new Gate({ cost_per_call: 1 }, { store: new DurableObjectStore(namespace, "w"), onError() {} });
  for (const when of ["before", "after"]) {
    faults.push([when, { retryable: true }]);
    assert.equal((await gate.check({ tool: when })).allowed, true);
  }
  const open = await gate.check({ tool: "open" });
  faults.push(["before", { retryable: true }]);
  assert.equal((await gate.complete(open, { result: "x" })).result, "x");
  for (const flags of [{ retryable: true, overloaded: true }, {}]) {
    faults.push(["before", flags]);
    assert.deepEqual((await gate.check({ tool: "denied" })).reason_codes, ["GATE_ERROR"]);
  }
  assert.deepEqual([await gate.totalCost(), (await gate.decisions()).length], [3, 3]);
  faults.push(["after", { retryable: true }]);
  await assert.rejects(gate.reset(), /The object was reset/);
  assert.equal((await gate.audit({ kind: "reset" })).length, 1);
});

Deno.test("createWorker: the variables say where a workspace's object goes", async () => {
  const { namespace, asked } = bindingOf();
  const env = {
    LEDGER: namespace,
    TOLLGATE_ADMIN_KEY: "k",
    TOLLGATE_JURISDICTION: "eu",
    TOLLGATE_LOCATION_HINT: "weur",
  };
  const request = new Request("http://gate/v1/state", { headers: { authorization: "Bearer k" } });
  assert.equal((await createWorker({}).fetch(request, env)).status, 200);
  assert.deepEqual(asked[0], ["eu", "default", "weur"]);
});

Deno.test("on workerd, 10 MB of text and 50,000 rows of 15 columns pass, in half of an isolate's memory", async () => {
  const v8_flags = ["--max-old-space-size=64", "--max-semi-space-size=4"];
  await using server = await startServer("workerd", { policy: { policies: [P.outputScan()] }, v8_flags });
  const text = `${"High tide is at ten past six, and the harbour opens later.\n".repeat(170_000)}“SSN 123-45-6789”`;
  assert.ok(await server.gate.run({ tool: "read" }, () => text) === text.replace("123-45-6789", "[REDACTED:ssn]"));
  const cells = (row) => Array.from({ length: 15 }, (_, at) => [`field_${at}`, at % 2 ? row : `v${row}`]);
  const rows = Array.from({ length: 50_000 }, (_, row) => Object.fromEntries(cells(row)));
  assert.equal((await server.gate.run({ tool: "query" }, () => rows)).length, 50_000);

  const together = [text, text, text, text].map((each) => server.gate.run({ tool: "read" }, () => each));
  for (const result of await Promise.all(together)) assert.ok(result.endsWith("[REDACTED:ssn]”"));
  const many = (each) => Array.from({ length: 700_000 }, (_, at) => each(at));
  const tooCostly = [many(() => "123-45-6789"), many(() => 2n ** 64n), Object.fromEntries(many((at) => [`k${at}`, 1]))];
  for (const result of tooCostly) await assert.rejects(server.gate.run({ tool: "t" }, () => result), /INPUT_TOO_LARGE/);
});

Deno.test("on workerd, clients that leave fail no call that was sent along with theirs", async () => {
  await using server = await startServer("workerd");
  const init = { method: "POST", headers: { authorization: `Bearer ${ADMIN_KEY}` }, body: '{"tool":"t"}' };
  await Promise.all(Array.from({ length: 32 }, async (_, client) => {
    for (let call = 0; call < 40; call++) {
      if (client % 2) assert.equal((await server.gate.check({ tool: "t" })).allowed, true);
      else {await fetch(`${server.url}/v1/check`, { ...init, signal: AbortSignal.timeout(call % 8) }).then((each) =>
          each.text()
        ).catch(() => {});}
    }
  }));
});
