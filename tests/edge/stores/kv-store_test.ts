// @ts-nocheck: tests are untyped
import "../../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Gate, GovernancePolicy as P, type PolicyDocument, type Store } from "../../../mod.ts";
import { KvLayout } from "../../../edge/stores/kv-layout.ts";
import { KvStore } from "../../../edge/stores/kv-store.ts";
import { KvWorkspaces } from "../../../edge/stores/kv-workspaces.ts";
import { storeConformance, verifiedChain } from "../../support/store-conformance.ts";

async function openKv() {
  const folder = await Deno.makeTempDir();
  const path = join(folder, "ledger.sqlite3");
  const kv = await Deno.openKv(path);
  function close() {
    kv.close();
    Deno.removeSync(folder, { recursive: true });
  }
  return { kv, path, close, [Symbol.dispose]: close };
}

const gateOn = (store: Store, policy: PolicyDocument = {}) => new Gate(policy, { store, onError() {} });
const times = <T>(count: number, make: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)));
const everything = async (kv: Deno.Kv) => JSON.stringify(await Array.fromAsync(kv.list({ prefix: [] })));

/** The same database, with each of its operations going through `around`. */
function intercepted(kv: Deno.Kv, around: <T>(name: string, operation: () => T) => T): Deno.Kv {
  const wrap = <T extends object>(target: T): T =>
    new Proxy(target, {
      get: (_, name: string) => (...args: unknown[]) => {
        const result = around(name, () => Reflect.get(target as object, name).apply(target, args));
        return result instanceof Deno.AtomicOperation ? wrap(result) : result;
      },
    });
  return wrap(kv);
}

storeConformance("KvStore", async () => {
  const { kv, close } = await openKv();
  return { store: new KvStore(kv), close };
});

storeConformance("two KvStores that take turns", async () => {
  const { kv, close } = await openKv();
  const stores = [new KvStore(kv), new KvStore(kv)];
  let count = 0;
  return { store: { apply: (command) => stores[count++ % 2].apply(command) }, close };
});

Deno.test("KvStore: a warm store commits calls with new ids and sessions without reading", async () => {
  using db = await openKv();
  const operations: string[] = [];
  const gate = gateOn(new KvStore(intercepted(db.kv, (name, operation) => (operations.push(name), operation()))));
  const run = (index: number) => gate.run({ tool: "t", id: `id${index}`, session: `s${index}` }, () => 1);
  for (let index = 0; index < 10; index++) await run(index);
  operations.length = 0;
  await times(50, (index) => run(index + 10));
  assert.deepEqual(operations.filter((name) => /^(get|getMany|list)$/.test(name)), []);
  assert.ok(operations.filter((name) => name === "commit").length <= 4);
});

Deno.test("KvStore: a warm store sees what another has written, also when it only reads", async () => {
  using db = await openKv();
  const [warm, other] = [gateOn(new KvStore(db.kv)), gateOn(new KvStore(db.kv))];
  for (let index = 0; index < 12; index++) await warm.check({ tool: "t", agent: `a${index}`, id: "first" });
  const call = { tool: "t", id: "second" };
  const decision = await other.check(call);
  assert.deepEqual(await warm.findOpen(call), decision);
  await other.freeze("a1");
  assert.deepEqual((await warm.check({ tool: "t", agent: "a1" })).reason_codes, ["AGENT_FROZEN"]);
});

Deno.test("KvStore: a command that no commit can hold fails alone", async () => {
  using db = await openKv();
  const gate = gateOn(new KvStore(db.kv), {
    policies: [{ type: "data_flow", trusted: { staff: ["*"] }, sinks: { send: ["to"] } }],
  });
  const input = Array.from({ length: 2_000 }, (_, index) => `user${index}@example.com`).join(" ");
  const open = await gate.check({ tool: "staff", session: "\x01".repeat(256) });
  const [{ decision }, other] = await Promise.all([gate.complete(open, { result: input }), gate.check({ tool: "t" })]);
  assert.deepEqual([decision.reason_codes, other.reason_codes], [["GATE_ERROR"], ["POLICY_ALLOW"]]);
});

Deno.test("KvStore: a commit whose outcome is unknown is denied, and never applied twice", async () => {
  using db = await openKv();
  let losesAnswer = false;
  const kv = intercepted(db.kv, (name, operation) => {
    if (name !== "commit" || !losesAnswer) return operation();
    losesAnswer = false;
    return (operation() as Promise<unknown>).then(() => Promise.reject(new Error("connection reset"))) as never;
  });
  const gate = gateOn(new KvStore(kv), { cost_per_call: 1 });
  await gate.check({ tool: "t" });
  losesAnswer = true;
  assert.deepEqual((await gate.check({ tool: "t", id: "x" })).reason_codes, ["GATE_ERROR"]);
  assert.equal((await gate.check({ tool: "t", id: "x" })).allowed, true);
  assert.equal(await gate.totalCost(), 2);
  await verifiedChain(gate);
});

Deno.test("KvStore: it waits while another process holds the database's lock", async () => {
  using db = await openKv();
  const gate = gateOn(new KvStore(db.kv));
  const holder = new DatabaseSync(db.path);
  holder.exec("BEGIN IMMEDIATE");
  let isDecided = false;
  const pending = gate.check({ tool: "t" }).finally(() => isDecided = true);
  await new Promise((resolve) => setTimeout(resolve, 200));
  assert.equal(isDecided, false);
  holder.close();
  assert.equal((await pending).allowed, true);
});

Deno.test("KvStore: cold stores get their turn beside one that never pauses", async () => {
  using db = await openKv();
  const busy = gateOn(new KvStore(db.kv));
  let isRunning = true;
  const load = times(8, async () => {
    while (isRunning) assert.equal((await busy.check({ tool: "t" })).allowed, true);
  });
  try {
    await times(30, async (index) => {
      const gate = gateOn(new KvStore(db.kv));
      assert.equal((await gate.check({ tool: "t", session: `s${index}` })).allowed, true);
      assert.ok((await gateOn(new KvStore(db.kv)).state()).audit_seq > 0);
    });
  } finally {
    isRunning = false;
    await load;
  }
});

Deno.test("KvStore: a batch past KV's limits on one commit is split", async () => {
  using db = await openKv();
  const gate = gateOn(new KvStore(db.kv), { policies: [P.requireApproval(["pay"])] });
  const long = (index: number) => `${index}`.padEnd(256, "語");
  const decisions = await times(
    400,
    (index) =>
      gate.check({ tool: index % 2 ? "pay" : long(index), session: long(index), id: "x", args: "語 ".repeat(4_000) }),
  );
  assert.deepEqual(new Set(decisions.map(({ action }) => action)), new Set(["ALLOW", "HOLD"]));
  assert.equal((await gate.approvals()).length, 200);
  await verifiedChain(gate);
});

Deno.test("KvStore: a command that throws half way leaves no trace, and fails no other", async () => {
  using db = await openKv();
  const store = new KvStore(db.kv);
  const gate = gateOn(store);
  const unrecordable = { key_id: "k", digest: "d", agent_name: 1n as never, turns: true };
  const [before, failed, after] = await Promise.allSettled([
    gate.freeze("a"),
    store.apply({ op: "create_key", now: Date.now(), key: unrecordable }),
    gate.freeze("b"),
  ]);
  assert.deepEqual([before.status, failed.status, after.status], ["fulfilled", "rejected", "fulfilled"]);
  assert.deepEqual((await verifiedChain(gate)).map(({ kind }) => kind), ["freeze", "freeze"]);
  assert.deepEqual((await store.apply({ op: "list_keys", now: Date.now() })).keys, []);
});

Deno.test("KvStore: data in another format is refused, and left as it is", async () => {
  using db = await openKv();
  await gateOn(new KvStore(db.kv)).freeze("a");
  const head = await db.kv.get<string>(["tollgate", "row", "default", 'head:""']);
  await db.kv.set(head.key, JSON.stringify({ ...JSON.parse(head.value!), format: 99 }));
  const stored = await everything(db.kv);
  const gate = gateOn(new KvStore(db.kv));
  await assert.rejects(gate.state(), /format 99/);
  assert.equal((await gate.check({ tool: "t" })).allowed, false);
  assert.equal(await everything(db.kv), stored);
});

Deno.test("KvWorkspaces: a sweep deletes every workspace's expired approvals", async () => {
  using db = await openKv();
  const policy = { approval_ttl_seconds: 1, policies: [P.requireApproval(["pay"])] };
  for (const workspace of ["one", "two"]) {
    const gate = new Gate(policy, { store: new KvStore(db.kv, workspace), clock: () => Date.now() - 5_000 });
    await times(30, (index) => gate.check({ tool: "pay", args: { memo: "rent", index } }));
  }
  assert.ok((await everything(db.kv)).includes("sealed"));
  await new KvWorkspaces(db.kv).sweep();
  assert.ok(!(await everything(db.kv)).includes("sealed"));
});

Deno.test("KvStore: the claim of a process that has died lapses", async () => {
  using db = await openKv();
  const gate = gateOn(new KvStore(db.kv));
  await gate.check({ tool: "t" });
  const layout = new KvLayout(db.kv, "default");
  const version = await layout.readVersion();
  assert.ok(await layout.claim(version, 100));
  assert.equal(await layout.claim(version, 100), undefined);
  assert.equal((await gate.check({ tool: "t" })).allowed, true);
  assert.equal((await layout.readVersion()).claim_ms, 0);
});

Deno.test("KvStore: a long row leaves no part behind when it is deleted", async () => {
  using db = await openKv();
  const key = { key_id: "k", digest: "语".repeat(200_000), agent_name: "a", turns: true };
  await new KvStore(db.kv).apply({ op: "create_key", now: Date.now(), key });
  assert.equal((await new KvStore(db.kv).apply({ op: "list_keys", now: Date.now() })).keys[0].digest, key.digest);
  await new KvStore(db.kv).apply({ op: "revoke_key", now: Date.now(), key_id: "k" });
  assert.doesNotMatch(await everything(db.kv), /语/);
});
