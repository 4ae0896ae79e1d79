// @ts-nocheck: tests are untyped
import "../../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { toolEvents } from "../../edge/hooks/events.ts";

const ROOT = join(import.meta.dirname!, "../../..");
const blocking = (tool: string) => `policies:\n  - { type: tool_blocklist, blocked: [${tool}] }\n`;

function deno(args: string[], cwd: string, input = "") {
  const { status, stdout, stderr } = spawnSync(Deno.execPath(), args, { cwd, input, encoding: "utf8" });
  assert.equal(status, 0, stderr);
  return stdout.trim();
}

/** A copy of the package that a test may change, with a hook on a policy that blocks `Bash`. */
function install(flags: string[] = [], cache = "50% #1/hook.mjs") {
  const folder = Deno.makeTempDirSync();
  const at = (path: string) => join(folder, path);
  for (const part of ["adapters", "cli", "core", "edge", "policy-file", "deno.json"]) {
    cpSync(join(ROOT, part), at(part), { recursive: true });
  }
  writeFileSync(at("tollgate.yaml"), blocking("Bash"));
  const settings = deno(["run", "-A", "cli/main.ts", "hook", "--settings", "--cache", cache, ...flags], folder);
  const { args } = JSON.parse(settings).hooks.PreToolUse[0].hooks[0];
  return {
    at,
    bundle: at(cache),
    ask: (tool: string, ...more: string[]) =>
      deno([...args, ...more], folder, JSON.stringify(toolEvents(tool, {}).before)),
    [Symbol.dispose]: () => Deno.removeSync(folder, { recursive: true }),
  };
}

/** Changes a file, but neither its size nor its `mtime`. */
function editQuietly(path: string, from: string, to: string) {
  const { atime, mtime } = statSync(path);
  writeFileSync(path, readFileSync(path, "utf8").replace(from, to));
  utimesSync(path, atime, mtime);
}

Deno.test("a hook starts from its bundle until the policy, the flags or the package change", async (t) => {
  using hook = install();

  await t.step("the second event is answered by the bundle, which loads nothing of Node's", () => {
    assert.match(hook.ask("Bash"), /TOOL_BLOCKED/);
    assert.doesNotMatch(readFileSync(hook.bundle, "utf8"), /"(node:\w+|yaml)"/);
    editQuietly(hook.bundle, "did not run", "was bundled");
    assert.match(hook.ask("Bash"), /was bundled: TOOL_BLOCKED/);
    assert.equal(hook.ask("Read"), "{}");
  });

  await t.step("the write-ahead log does not grow from event to event", () => {
    // Deno closes the database on a thread that races the exit, so one event may leave the log for the next to fold in.
    const foldsLog = () => hook.ask("Read") === "{}" && !existsSync(hook.at(".tollgate/ledger.sqlite3-wal"));
    assert.ok(Array.from({ length: 20 }).some(foldsLog), "the ledger is always left open");
  });

  await t.step("an edited policy applies at once", () => {
    editQuietly(hook.at("tollgate.yaml"), "Bash", "Read");
    assert.match(hook.ask("Read"), /TOOL_BLOCKED/);
    assert.equal(hook.ask("Bash"), "{}");
  });

  await t.step("an upgrade applies at once", () => {
    editQuietly(hook.at("core/refusal.ts"), "did not run", "is upgraded");
    assert.match(hook.ask("Read"), /is upgraded/);
    editQuietly(hook.at("policy-file/read-text.ts"), "stats.size > maxBytes", "stats.size < maxBytes");
    assert.match(hook.ask("Bash"), /"deny".*over the limit/);
    editQuietly(hook.at("policy-file/read-text.ts"), "stats.size < maxBytes", "stats.size > maxBytes");
  });

  await t.step("a damaged bundle is replaced", () => {
    writeFileSync(hook.bundle, "export const (");
    assert.match(hook.ask("Read"), /TOOL_BLOCKED/);
    assert.match(readFileSync(hook.bundle, "utf8"), /export const origin/);
  });

  await t.step("other flags, and a policy that is wrong or gone, are not answered by the old bundle", () => {
    assert.match(hook.ask("Bash", "--policy", "other.yaml"), /"deny".*no such file/);
    writeFileSync(hook.at("tollgate.yaml"), "policies: 3");
    assert.match(hook.ask("Bash"), /"deny".*GATE_ERROR/);
    Deno.removeSync(hook.at("tollgate.yaml"));
    assert.match(hook.ask("Bash"), /"deny".*no such file/);
  });
});

Deno.test("a hook that cannot write its bundle still answers", () => {
  using hook = install([], "deno.json/hook.mjs");
  assert.match(hook.ask("Bash"), /TOOL_BLOCKED/);
  assert.ok(!existsSync(hook.bundle));
});

Deno.test("a hook that asks a served gate is bundled too, and still fails closed", () => {
  using hook = install(["--url", "http://127.0.0.1:0"]);
  assert.match(hook.ask("Read"), /"deny".*GATE_ERROR/);
  editQuietly(hook.bundle, "Tollgate could not decide", "The bundle could not decide");
  assert.match(hook.ask("Read"), /"deny".*The bundle could not decide/);
});
