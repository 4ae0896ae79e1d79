// @ts-nocheck: tests are untyped
// Queries and pruning from the command line and over HTTP.
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { join } from "node:path";
import { startReceiver } from "../support/receiver.ts";
import { startServer } from "../support/server.ts";
import { project } from "./project.ts";

const POLICY = { cost_per_call: 0.5, policies: [{ id: "no-rm", type: "tool_blocklist", blocked: ["rm"] }] };

async function inUse(options = {}) {
  const server = await startServer("deno", { policy: POLICY, ...options });
  const folder = project({ "keep.yaml": "audit_retention_days: 30\n" });
  await server.gate.run({ tool: "ls", agent: "ana", user: "a&b=c" }, () => 1);
  for (const agent of ["ana", "bo\x1b[2J"]) await server.gate.check({ tool: "rm", agent });
  return {
    server,
    write: (name, text) => Deno.writeTextFileSync(join(folder.cwd, name), text),
    read: folder.read,
    audit: (words) => folder.run(`audit ${words}${words.startsWith("verify") ? "" : ` --data ${server.data}`}`),
    [Symbol.asyncDispose]: () => (folder[Symbol.dispose](), server.stop()),
  };
}

Deno.test("audit list and count: filters, the number of matches, and groups", async () => {
  await using used = await inUse();
  const { audit, server } = used;
  const listed = await audit("list --policy-id no-rm --since 1h --limit 1");
  assert.match(listed.stdout, /^6 +\S+ +decision +bo\\u\{1b\}\[2J +default +rm +DENY +TOOL_BLOCKED\n$/);
  assert.match(listed.stderr, /1 of 2 matching entries .* add --before 6/);
  assert.deepEqual((await audit("count --by agent --kind decision")).stdout.split("\n").map((row) => row.split(/ +/)), [
    ["agent", "entries", "allowed", "denied", "spend"],
    ["ana", "2", "1", "1", "0.5"],
    ["bo\\u{1b}[2J", "1", "0", "1", "0"],
    ["total", "3", "1", "2", "0.5"],
    [""],
  ]);
  assert.match((await audit("list --since yesterday")).stderr, /--since takes an ISO time/);
  assert.match((await audit("list --kind decisions")).stderr, /--kind takes one or more of decision/);

  const filters = { user: "a&b=c", kind: ["decision", "receipt"], order: "newest" };
  assert.deepEqual((await server.gate.audit(filters)).map(({ seq }) => seq), [3, 2]);
  await assert.rejects(server.gate.auditCounts({ by: "colour" }), { status: 400, field: "by" });
});

Deno.test("audit prune: what is kept verifies, and a cut after that still shows", async () => {
  await using used = await inUse();
  const { audit, read, write } = used;
  await audit("export --out before.jsonl");
  const key = (await audit("key")).stdout.trim();
  assert.match((await audit("prune")).stderr, /Say what to prune/);
  assert.match((await audit("prune --policy keep.yaml")).stdout, /Pruned 0 entries/);
  assert.match((await audit("prune --through 3")).stdout, /Pruned 3 entries .* starts at entry 4/);
  assert.match((await audit("export --after 2")).stderr, /up to 3 were pruned/);
  await audit("export --out after.jsonl");
  const verified = await audit("verify after.jsonl --checkpoint before.jsonl");
  assert.match(verified.stdout, /intact: entries 4 to 8.* were pruned\. It agrees/);

  const [head, , ...rest] = read("after.jsonl").split("\n");
  for (
    const [first, kind] of [[head, "cut_head"], [head.replace('"pruned_seq":3', '"pruned_seq":4'), "bad_checkpoint"]]
  ) {
    write("cut.jsonl", [first, ...rest].join("\n"));
    assert.equal(JSON.parse((await audit(`verify cut.jsonl --public-key ${key} --format json`)).stdout).kind, kind);
  }
  await audit("prune --days 0");
  await audit("export --out last.jsonl");
  assert.match((await audit("verify last.jsonl --checkpoint before.jsonl")).stderr, /up to 8 were pruned/);
});

Deno.test("audit prune: it stops at an event that has not been delivered", async () => {
  await using receiver = await startReceiver();
  receiver.answer = () => new Response(null, { status: 503 });
  const policy = { ...POLICY, notify: [{ type: "slack", url_env: "SLACK_URL", events: ["deny"] }] };
  await using used = await inUse({ policy, env: { SLACK_URL: receiver.url } });
  assert.match((await used.audit("prune --days 0")).stdout, /yet to be delivered/);
  assert.equal((await used.server.gate.audit({ outcome: "denied" })).length, 2);
});
