// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { join } from "node:path";
import { openLocalKv } from "../../cli/local-gate.ts";
import { RemoteGate } from "../../edge/client.ts";
import { KvStore } from "../../edge/stores/kv-store.ts";
import { Gate } from "../../mod.ts";
import { ADMIN_KEY, startServe } from "../support/server.ts";
import { project } from "./project.ts";

const blocking = (tool: string) => `policies:\n  - type: tool_blocklist\n    blocked: [${tool}]\n`;

/** A folder with a `tollgate.yaml`, in which to run `serve` with its defaults. */
function servable() {
  const folder = project({ "tollgate.yaml": blocking("rm") });
  const { cwd } = folder;
  return {
    ...folder,
    policy: join(cwd, "tollgate.yaml"),
    async serve(adminKey = "") {
      const { child, url } = await startServe(["--port", "0"], { cwd, env: { TOLLGATE_ADMIN_KEY: adminKey } });
      const key = child.output.match(/tga_\w+/)?.[0] ?? adminKey;
      const gate = new RemoteGate({ url, key, timeout_ms: 60_000 });
      return { child, url, key, gate, [Symbol.asyncDispose]: async () => void await child.kill() };
    },
  };
}

Deno.test("serve: the first run makes an admin key that lasts, and is stored only as a digest", async () => {
  using folder = servable();
  await using first = await folder.serve();
  assert.match(first.url, /^http:\/\/127\.0\.0\.1:\d+$/);
  assert.ok(first.child.output.includes(`${first.url}/console#key=${first.key}`));
  assert.equal(folder.read(".tollgate/.gitignore"), "*\n");
  await first.gate.freeze("a");
  assert.equal((await first.child.kill("SIGTERM")).code, 0);

  await using second = await folder.serve();
  assert.notEqual(second.key, first.key);
  for (const { key } of [first, second]) assert.ok(await new RemoteGate({ url: second.url, key }).isFrozen("a"));
  for (const { name } of Deno.readDirSync(join(folder.cwd, ".tollgate"))) {
    assert.doesNotMatch(Deno.readTextFileSync(join(folder.cwd, ".tollgate", name)), /tga_/);
  }

  await using third = await folder.serve(ADMIN_KEY);
  assert.ok(!third.child.output.includes(ADMIN_KEY));
  await assert.rejects(new RemoteGate({ url: third.url, key: first.key }).state(), { status: 401 });
});

const hasCurl = await new Deno.Command("sh", { args: ["-c", "command -v curl"] }).output().then(
  ({ success }) => success,
  () => false,
);

Deno.test("serve: the curl line works as pasted", { ignore: !hasCurl }, async () => {
  using folder = servable();
  for (const adminKey of ["", "a key with $igns"]) {
    await using server = await folder.serve(adminKey);
    const [line] = server.child.output.match(/curl .*/)!;
    const env = { TOLLGATE_ADMIN_KEY: adminKey, no_proxy: "127.0.0.1" };
    const { stdout } = await new Deno.Command("sh", { args: ["-c", line], env }).output();
    assert.equal(JSON.parse(new TextDecoder().decode(stdout)).allowed, true);
  }
});

Deno.test("serve: it reloads a policy however it is saved, and keeps the last good one", async () => {
  using folder = servable();
  await using server = await folder.serve();
  const { policy } = folder;
  const byRename = (text: string) => {
    Deno.writeTextFileSync(`${policy}.swp`, text);
    Deno.renameSync(`${policy}.swp`, policy);
  };
  const saves: [() => void, RegExp, string][] = [
    [() => Deno.writeTextFileSync(policy, blocking("one")), /Reloaded/, "one"],
    [() => byRename(blocking("two")), /Reloaded/, "two"],
    [() => byRename(blocking("x").replace("blocked", "blokced")), /tollgate\.yaml:3:5[^]*Kept the last good/, "two"],
    [() => Deno.writeTextFileSync(policy, ""), /Kept the last good/, "two"],
    [() => Deno.removeSync(policy), /Kept the last good/, "two"],
    [() => byRename(`\uFEFF${blocking("three").replaceAll("\n", "\r\n")}`), /Reloaded/, "three"],
  ];
  for (const [save, notice, blocked] of saves) {
    const from = server.child.output.length;
    save();
    await server.child.waitFor(notice, from);
    assert.deepEqual((await server.gate.check({ tool: blocked })).reason_codes, ["TOOL_BLOCKED"]);
  }
  assert.equal((await server.gate.audit()).filter(({ kind }) => kind === "policy").length, 3);
});

Deno.test("serve: it shares its ledger with gateways and hooks on the same folder", async () => {
  using folder = servable();
  await using server = await folder.serve();
  using kv = await openLocalKv(join(folder.cwd, ".tollgate"));
  const local = new Gate({}, { store: new KvStore(kv) });
  await server.gate.freeze("a");
  const decision = await local.check({ tool: "t", agent: "a" });
  assert.deepEqual([decision.reason_codes, await server.gate.decisions()], [["AGENT_FROZEN"], [decision]]);
});

Deno.test("serve: a mistake gets a plain message, and does not use up the first key", async () => {
  using folder = servable();
  using taken = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const mistakes: [string[], RegExp][] = [
    [["--port", String(taken.addr.port)], /the port is in use/],
    [["--port", "http"], /--port takes a number/],
    [["--port", "0", "--policy", "missing.yaml"], /missing\.yaml/],
    [["--port", "0", "--data", "tollgate.yaml"], /Cannot open the ledger in tollgate\.yaml/],
    [["other.yaml"], /--policy other\.yaml/],
  ];
  for (const [args, message] of mistakes) {
    const { code, stderr } = await folder.run(`serve ${args.join(" ")}`);
    assert.notEqual(code, 0);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /\n\s+at /);
  }
  await using server = await folder.serve();
  assert.match(server.child.output, /shown this once/);
});
