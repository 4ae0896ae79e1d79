// @ts-nocheck: tests are untyped
// freeze, unfreeze, keys, approvals and audit, through a URL and on the data folder of a running server.
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { RemoteGate } from "../../edge/client.ts";
import { ADMIN_KEY, CLI_PATH, startServer } from "../support/server.ts";

const policy = { policies: [{ type: "require_approval" as const, tools: ["pay"] }] };

function tollgate(cwd: string, env: Record<string, string> = {}) {
  return async (...words: string[]) => {
    const { code, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
      args: ["run", "-A", "-q", CLI_PATH, ...words],
      env: { TOLLGATE_URL: "", TOLLGATE_ADMIN_KEY: "", USER: "operator", ...env },
      cwd,
    }).output();
    return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
  };
}

for (const way of ["a URL", "the data folder"]) {
  Deno.test(`The admin commands, through ${way}`, async (test) => {
    await using server = await startServer("deno", { policy });
    const gate = new RemoteGate({ url: server.url, key: ADMIN_KEY, workspace: "team", timeout_ms: 60_000 });
    const isRemote = way === "a URL";
    const run = tollgate(server.data, isRemote ? { TOLLGATE_URL: server.url, TOLLGATE_ADMIN_KEY: ADMIN_KEY } : {});
    const admin = (...words: string[]) => run(...words, "--workspace", "team", ...isRemote ? [] : ["--data", "."]);

    await test.step("freeze and unfreeze", async () => {
      const { stdout, stderr } = await admin("freeze", "coder", "a/../b");
      assert.match(stdout, /^Froze "coder" in the workspace "team" of /);
      assert.match(stderr, /^Nothing else has happened in this workspace/);
      assert.deepEqual((await gate.check({ tool: "read", agent: "a/../b" })).reason_codes, ["AGENT_FROZEN"]);
      assert.equal(await server.gate.isFrozen("coder"), false);
      assert.match((await admin("unfreeze", "codre", "a/../b")).stdout, /not frozen.* Did you mean coder\?\nUnfroze/);
      assert.deepEqual((await gate.state()).frozen_agents, ["coder"]);
    });

    await test.step("keys", async () => {
      const made = await admin("keys", "create", "--agent", "bot", "--session", "s1", "--no-turns");
      const key = made.stdout.trim();
      const ask = (path: string, body: object) => server.request("POST", path, body, { key });
      const { body } = await ask("/v1/check", { tool: "read" });
      assert.deepEqual([body.agent_name, body.session_id, body.allowed], ["bot", "s1", true]);
      assert.equal((await ask("/v1/turn", { input: "hello" })).status, 403);
      const listed = (await admin("keys", "list")).stdout;
      const [, id] = listed.match(/ (\w{16}) .* agent "bot", session "s1", no turns\n/)!;
      assert(!listed.includes(key) && !made.stderr.includes(key));
      assert.match((await admin("keys", "revoke", isRemote ? key : id)).stdout, new RegExp(`^Revoked the key ${id} `));
      assert.equal((await ask("/v1/check", { tool: "read" })).status, 401);
      assert.equal((await admin("keys", "revoke", id)).code, 1);
    });

    await test.step("approvals", async () => {
      const secret = `ghp_${"a1B2c3".repeat(6)}`;
      const calls = [{ tool: "pay", agent: "\u009b2J", args: { to: "a\u202eb", secret } }, { tool: "pay" }];
      const [first, second] = [(await gate.check(calls[0])).approval_id!, (await gate.check(calls[1])).approval_id!];
      const { stdout } = await admin("approvals");
      assert(stdout.includes(`${first}\n  "\\u{9b}2J" asks to call "pay"`) && stdout.includes('"to": "a\\u{202e}b"'));
      assert(stdout.includes(second) && !stdout.includes(secret));
      await admin("approvals", "approve", first);
      await admin("approvals", "reject", second, "--by", "on call");
      assert.deepEqual([(await gate.check(calls[0])).action, (await gate.check(calls[1])).action], ["ALLOW", "DENY"]);
      const deciders = (await gate.audit()).flatMap((entry) => entry.kind === "approval" ? entry.record.by : []);
      assert.deepEqual(deciders, ["operator", "on call"]);
      assert.match((await admin("approvals", "approve", second)).stderr, /already answered/);
    });

    await test.step("audit", async () => {
      const offline = tollgate(server.data);
      const write = (name: string, text: string) => Deno.writeTextFile(join(server.data, name), text);
      const key = (await admin("audit", "key")).stdout.trim();
      await write("saved.jsonl", (await admin("audit", "checkpoint")).stdout);
      await gate.unfreeze("coder");
      await admin("audit", "export", "--out", "log.jsonl");
      const proved = await offline("audit", "verify", "log.jsonl", "--checkpoint", "saved.jsonl");
      assert.equal(proved.code, 0);
      assert.match(proved.stdout, new RegExp(`intact: entries 1 to ${(await gate.state()).audit_seq},.* agrees`));

      await write("edited.jsonl", (await admin("audit", "export")).stdout.replace("a/../b", "other"));
      assert.deepEqual(await offline("audit", "verify", "edited.jsonl", "--public-key", key.toUpperCase()), {
        code: 1,
        stdout: "edited.jsonl:3: Entry 2 was edited: it does not match its hash.\n",
        stderr: "",
      });
    });

    await test.step("leave the policy's digest in the chain as it was", async () => {
      const digests = (await gate.audit()).flatMap((entry) =>
        entry.kind === "policy" ? entry.record.policy_digest : []
      );
      assert.deepEqual(digests, [(await gate.state()).policy_digest]);
    });

    if (!isRemote) return;
    await test.step("an export that fails half way leaves the earlier file", async () => {
      const before = await Deno.readTextFile(join(server.data, "log.jsonl"));
      await using failing = Deno.serve(
        { hostname: "127.0.0.1", port: 0, onListen() {} },
        ({ url }) =>
          url.endsWith("/checkpoint") ? new Response(before.split("\n")[0]) : new Response(null, { status: 500 }),
      );
      const { code, stderr } = await run(
        "audit",
        "export",
        "--out",
        "log.jsonl",
        "--url",
        `http://127.0.0.1:${failing.addr.port}`,
      );
      assert.deepEqual([code, stderr], [1, "Cannot export to log.jsonl: The gate answered with status 500.\n"]);
      assert.equal(await Deno.readTextFile(join(server.data, "log.jsonl")), before);
      assert(![...Deno.readDirSync(server.data)].some(({ name }) => name.endsWith(".partial")));
    });

    await test.step("--data wins over the variable, and a wrong key changes nothing", async () => {
      assert.match((await run("keys", "list", "--data", "missing")).stderr, /no ledger/);
      const refused = await tollgate(server.data, { TOLLGATE_ADMIN_KEY: "wrong" })("freeze", "x", "--url", server.url);
      assert.deepEqual([refused.code, refused.stdout], [1, ""]);
      assert.match(refused.stderr, /401/);
    });
  });
}

Deno.test("The admin commands name what is wrong, and make no ledger", async () => {
  const cwd = await Deno.makeTempDir();
  for (
    const [line, code, message] of [
      ["freeze coder", 1, /^There is no ledger in .*\.tollgate\./],
      ["freeze", 2, /^Name the agent/],
      ["freeze coder --url http://127.0.0.1", 1, /^Set TOLLGATE_ADMIN_KEY/],
      ["freeze coder --url http://127.0.0.1 --data .", 2, /not both/],
      ["keys create", 2, /--agent/],
      ["keys revok 1", 2, /Did you mean revoke\?/],
      ["audit verify log.jsonl", 2, /^Give --public-key/],
      [`audit verify log.jsonl --public-key ${"ab".repeat(32)}`, 1, /^Cannot verify log.jsonl: .*no such file/i],
    ] as const
  ) {
    const result = await tollgate(cwd)(...line.split(" "));
    assert.match(result.stderr, message);
    assert.equal(result.code, code, line);
  }
  assert.equal(existsSync(join(cwd, ".tollgate")), false);
  await Deno.remove(cwd);
});

Deno.test("freeze says so when the service's mode lets a frozen agent run", async () => {
  await using server = await startServer("deno", { policy: { mode: "MONITOR", policies: [] } });
  const run = tollgate(server.data, { TOLLGATE_URL: server.url, TOLLGATE_ADMIN_KEY: ADMIN_KEY });
  assert.match((await run("freeze", "coder")).stderr, /in MONITOR, so a frozen agent still runs/);
});
