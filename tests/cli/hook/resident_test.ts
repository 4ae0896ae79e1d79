// @ts-nocheck: tests are untyped
import "../../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync, statSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readAll, writeAll } from "../../../cli/hook/wire.ts";
import { toolEvents } from "../../edge/hooks/events.ts";
import { ROOT, scratch, until } from "./scratch.ts";

const blocking = (tool) => `policies:\n  - { type: tool_blocklist, blocked: [${tool}] }\n`;
const eventFor = (tool) => toolEvents(tool, {}).before;

/** Changes a file, but neither its size nor its `mtime`. */
function editQuietly(path, from, to) {
  const { atime, mtime } = statSync(path);
  writeFileSync(path, readFileSync(path, "utf8").replace(from, to));
  utimesSync(path, atime, mtime);
}

async function installed(files = { "tollgate.yaml": blocking("Bash") }, { flags = [], ...options } = {}) {
  const here = scratch(files, options);
  await here.tollgate("hook", "install", "claude-code", ...flags);
  const ask = async (tool, options) => JSON.stringify(await here.fire("claude-code", eventFor(tool), options));

  /** What the resident itself says, or "" if it takes no event. */
  async function askResident(tool) {
    try {
      using connection = await Deno.connect({ transport: "unix", path: here.sockets()[0] });
      await writeAll(connection, `${JSON.stringify({ cwd: "/", env: {} })}\n${JSON.stringify(eventFor(tool))}`);
      await connection.closeWrite();
      return await readAll(connection);
    } catch {
      return "";
    }
  }
  const warmUp = () => until(async () => await askResident("Other") || (await ask("Other"), false), "a resident");
  return { ...here, ask, askResident, warmUp };
}

/** Puts a server of the test's own in the resident's place. */
function impersonate(here, serve) {
  const [path] = here.sockets();
  const listener = Deno.listen({ transport: "unix", path: `${path}x` });
  Deno.renameSync(`${path}x`, path);
  const served = listener.accept().then(async (connection) => {
    await readAll(connection);
    await serve(connection);
    return connection;
  });
  return { [Symbol.asyncDispose]: async () => ((await served)[Symbol.dispose](), listener.close()) };
}

Deno.test("the resident: it starts on demand, in a private folder, and answers until something changes", async (t) => {
  using copy = scratch();
  for (const part of ["adapters", "cli", "core", "edge", "policy-file", "deno.json"]) {
    cpSync(join(ROOT, part), copy.at(part), { recursive: true });
  }
  const files = { "tollgate.yaml": "extends: [./parent.yaml]\n" + blocking("Bash"), "parent.yaml": blocking("Edit") };
  using here = await installed(files, { root: copy.project });
  const step = (name, body) => t.step(name, () => here.warmUp().then(body));

  await step("one resident serves every event", async () => {
    const { ctimeMs } = statSync(here.sockets()[0]);
    assert.match(await here.askResident("Bash"), /TOOL_BLOCKED/);
    assert.deepEqual([await here.ask("Read"), here.sockets().length], ["{}", 1]);
    assert.equal(statSync(here.sockets()[0]).ctimeMs, ctimeMs);
    assert.equal(statSync(here.socketFolder).mode & 0o777, 0o700);
  });

  await step("a freeze by another process applies at once", async () => {
    await here.tollgate("freeze", "claude-code");
    assert.match(await here.askResident("Read"), /AGENT_FROZEN/);
  });

  await step("a ledger that is removed is not written to", async () => {
    rmSync(here.at(".tollgate"), { recursive: true });
    assert.deepEqual([await here.ask("Read"), here.has(".tollgate/ledger.sqlite3")], ["{}", true]);
  });

  await step("an edited policy applies at once", async () => {
    editQuietly(here.at("tollgate.yaml"), "Bash", "Read");
    assert.match(await here.ask("Read"), /TOOL_BLOCKED/);
  });

  await step("so does an edited parent", async () => {
    editQuietly(here.at("parent.yaml"), "Edit", "Grep");
    assert.match(await here.ask("Grep"), /TOOL_BLOCKED/);
  });

  await step("and an upgrade", async () => {
    editQuietly(copy.at("core/refusal.ts"), "did not run", "is upgraded");
    assert.match(await here.ask("Read"), /is upgraded/);
  });

  await step("a policy that has become wrong, or is gone, denies", async () => {
    here.write("parent.yaml", "policies: 3");
    assert.match(await here.ask("Bash"), /"deny".*GATE_ERROR/);
    rmSync(here.at("parent.yaml"));
    assert.match(await here.ask("Bash"), /"deny".*no such file/);
    here.write("parent.yaml", blocking("Edit"));
  });

  await step("a ledger that is cut to nothing denies", async () => {
    truncateSync(here.at(".tollgate/ledger.sqlite3"));
    assert.equal(await here.askResident("Bash"), "");
  });

  await t.step("a broken installation exits with 2 or denies", async () => {
    writeFileSync(copy.at("cli/main.ts"), "export const (");
    assert.match(await here.ask("Bash"), /"deny".*GATE_ERROR/);
    writeFileSync(copy.at("cli/hook/reply.ts"), "export const (");
    assert.equal((await here.run(here.commandOf("claude-code"), eventFor("Bash"))).code, 2);
  });
});

Deno.test("the resident: it keeps no pipe of the host's open, and leaves once its policy is gone", async () => {
  using here = await installed();
  // This would not end while any process had descriptor 3.
  await here.run(["sh", "-c", '"$@" 3>&1', "sh", ...here.commandOf("claude-code")], eventFor("Read"));
  await until(() => here.askResident("Read"), "a resident");
  rmSync(here.at("tollgate.yaml"));
  await until(() => here.sockets().length === 0, "it to leave");
});

Deno.test("the resident: it leaves when idle", async () => {
  using here = await installed();
  await here.ask("Read", { env: { ...here.env, TOLLGATE_HOOK_IDLE_SECONDS: "1" } });
  await until(() => here.sockets().length === 1, "a resident");
  await until(() => here.sockets().length === 0, "it to leave");
});

Deno.test("the resident: one that never takes the event is passed over, and one that dies with it denies", async () => {
  using here = await installed();
  await here.warmUp();
  {
    await using _silent = impersonate(here, () => {});
    assert.match(await here.ask("Bash"), /TOOL_BLOCKED/);
  }
  await here.warmUp();
  await using _dying = impersonate(
    here,
    (connection) => writeAll(connection, '+{"code":0,').then(() => connection.closeWrite()),
  );
  assert.match(await here.ask("Read"), /"deny".*GATE_ERROR.*half way/);
});

Deno.test("the resident: one that takes the event and hangs is denied before the host's timeout", async () => {
  using here = await installed();
  await here.warmUp();
  await using _hung = impersonate(here, (connection) => writeAll(connection, "+"));
  assert.match(await here.ask("Read"), /"deny".*No answer came within 20 s/);
});

Deno.test("the resident: there is none in a folder that others can enter, or with no home, and the hook still answers", async () => {
  using here = await installed();
  Deno.mkdirSync(here.socketFolder, { recursive: true });
  Deno.chmodSync(here.socketFolder, 0o755);
  const { HOME: _, ...homeless } = here.env;
  for (const env of [here.env, homeless, { ...here.env, XDG_RUNTIME_DIR: here.at("tollgate.yaml") }]) {
    assert.match(await here.ask("Bash", { env }), /TOOL_BLOCKED/);
  }
  assert.deepEqual(here.sockets(), []);
});

Deno.test("the resident: hooks that start together keep a budget exactly", async () => {
  using here = await installed({ "tollgate.yaml": { cost_per_call: 1, budget_limit: 3, policies: [] } });
  const answers = await Promise.all([1, 2, 3, 4, 5].map(() => here.ask("Read")));
  assert.deepEqual(answers.map((answer) => answer.match(/BUDGET_EXCEEDED|^\{\}$/)?.[0]).sort(), [
    ...Array(2).fill("BUDGET_EXCEEDED"),
    ...Array(3).fill("{}"),
  ]);
});

Deno.test("the resident: for a served gate it uses each event's own key", async () => {
  const keys = [];
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    keys.push(request.headers.get("authorization"));
    return Response.json({}, { headers: { "Tollgate-Hook": "1" } });
  });
  using here = await installed({}, { flags: ["--url", `http://127.0.0.1:${server.addr.port}`] });
  await here.warmUp();
  for (const TOLLGATE_KEY of ["one", "two"]) {
    assert.equal(await here.ask("Read", { env: { ...here.env, TOLLGATE_KEY } }), "{}");
  }
  assert.deepEqual(keys, ["Bearer one", "Bearer two"]);
  assert.match(await here.ask("Read"), /"deny".*TOLLGATE_KEY is not set/);
});
