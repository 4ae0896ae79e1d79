// @ts-nocheck: tests are untyped
// policy push and its kin, reset, budgets and sessions, against a running server.
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { join } from "node:path";
import { RemoteGate } from "../../edge/client.ts";
import { ADMIN_KEY, CLI_PATH, startServe } from "../support/server.ts";
import { project } from "./project.ts";

const file = (tool, more = "") =>
  `budget_limit: 1\npolicies:\n  - { id: block, type: tool_blocklist, blocked: [${tool}] }\n` +
  `  - { type: data_flow, sinks: { send: [to] } }\n${more}`;
const FAILING = "tests:\n  - { name: stops z, call: { tool: z }, expect: { action: DENY } }\n";

Deno.test("Operating a server from the command line", async (test) => {
  using folder = project({
    "tollgate.yaml": file("a"),
    "next.yaml": `\uFEFF${file("b").replaceAll("\n", "\r\n")}`,
    "failing.yaml": file("b", FAILING),
    "calls.jsonl": '{"tool":"a"}\n{"tool":"b"}\n{"tool":"c"}\n',
    "cut.jsonl": '{"tool":"a"}\n{"to',
  });
  const { child, url } = await startServe(["--port", "0"], { cwd: folder.cwd, env: { TOLLGATE_ADMIN_KEY: ADMIN_KEY } });
  await using _ = { [Symbol.asyncDispose]: () => child.kill() };
  const gate = new RemoteGate({ url, key: ADMIN_KEY, timeout_ms: 60_000 });
  const isBlocked = async (tool) => !(await gate.check({ tool })).allowed;
  const save = (text) => Deno.writeTextFile(join(folder.cwd, "tollgate.yaml"), text);

  await test.step("a dry run shows the difference and the calls that change", async () => {
    const { stdout } = await folder.run("policy push next.yaml --calls calls.jsonl --dry-run");
    assert.match(
      stdout,
      /^~ policies\[block\]\.blocked: \+"b" -"a"\n\nline 1: a\n[^]*line 2: b\n[^]*changes for 2 calls/,
    );
    const { changed_calls } = JSON.parse(
      (await folder.run("policy push next.yaml --calls calls.jsonl --dry-run --format json")).stdout,
    );
    assert.deepEqual(changed_calls.map(({ tool }) => tool), ["a", "b"]);
  });

  await test.step("failing tests, a broken recording and a repeated option push nothing", async () => {
    const refusals = [["failing.yaml", /stops z/], ["next.yaml --calls cut.jsonl", /Nothing was pushed/], [
      "--calls x --calls y",
      /--calls is given twice/,
    ]];
    for (const [words, cause] of refusals) {
      const { code, stderr } = await folder.run(`policy push ${words}`);
      assert.ok(code > 0 && cause.test(stderr), stderr);
    }
    assert.equal(await isBlocked("b"), false);
  });

  await test.step("a deployer pushes, and serve says that its file is hidden", async () => {
    const key = (await folder.run("keys create --role deployer --name ci --expires 1h")).stdout.trim();
    const { stdout } = await new Deno.Command(Deno.execPath(), {
      args: ["run", "-A", CLI_PATH, "policy", "push", "next.yaml"],
      env: { TOLLGATE_URL: url, TOLLGATE_KEY: key, TOLLGATE_ADMIN_KEY: "" },
      cwd: folder.cwd,
    }).output();
    assert.match(new TextDecoder().decode(stdout), /Version 2 \(digest \w{12}\) is in force/);
    assert.equal(await isBlocked("b"), true);
    await save(file("c"));
    await child.waitFor(/hides tollgate\.yaml[^]*hides tollgate\.yaml[^]*Reloaded/);
    assert.equal(await isBlocked("c"), false);
  });

  await test.step("history, get, rollback and remove", async () => {
    const { stdout } = await folder.run("policy history");
    const [, digest] = stdout.match(
      / 3 .* deployed, behind a pushed one\n +2 .* pushed by "ci"\n +1 .* (\w{12}) +deployed\n/,
    );
    await Deno.writeTextFile(join(folder.cwd, "first.yaml"), (await folder.run(`policy get ${digest}`)).stdout);
    await folder.run("policy rollback");
    assert.equal(await isBlocked("a"), true);
    assert.match((await folder.run("policy push first.yaml")).stdout, /^Nothing differs[^]*already in force/);
    await folder.run("policy remove");
    assert.equal(await isBlocked("c"), true);
  });

  await test.step("serve keeps its policy when the new one fails its tests", async () => {
    await save(file("d", FAILING));
    await child.waitFor(/fails its tests:\n {2}stops z: .*\nKept the last good policy/);
    assert.deepEqual([await isBlocked("c"), await isBlocked("d")], [true, false]);
  });

  await test.step("reset --spend renews the budget and lifts no freeze", async () => {
    await gate.freeze("rogue");
    await gate.charge({ cost: 1 });
    assert.match((await folder.run("budgets")).stdout, /^budget_limit: 1 for each workspace\n.* 0 left/);
    assert.equal((await folder.run("reset")).code, 2);
    await folder.run("reset --spend");
    assert.deepEqual([await isBlocked("x"), await gate.isFrozen("rogue")], [false, true]);
  });

  await test.step("a destination is remembered and withdrawn, and a session cleared", async () => {
    const send = { tool: "send", session: "s", args: { to: "bo@example.com" } };
    await gate.run({ tool: "page", session: "s" }, () => "text");
    await folder.run(`approvals approve ${(await gate.check(send)).approval_id} --remember always`);
    assert.equal((await gate.check(send)).action, "ALLOW");
    const [id] = (await folder.run("approvals remembered")).stdout.match(/^\S+(?= +"bo@example.com", always)/);
    await folder.run(`approvals forget ${id}`);
    assert.equal((await gate.check(send)).action, "HOLD");
    await folder.run("sessions clear s");
    assert.equal((await gate.check(send)).action, "ALLOW");
    assert.match((await folder.run("sessions clear mistyped")).stderr, /^Nothing is known/);
  });
});
