// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { loadPolicy } from "../../policy-file/mod.ts";
import { TrackedPolicy } from "../../policy-file/tracked-policy.ts";
import { project } from "./project.ts";

const FILES = {
  "tollgate.yaml": "extends: [./company.yaml]\npolicies:\n  - { type: tool_blocklist, blocked: [deploy] }\n",
  "company.yaml": `\uFEFFextends: ["tollgate:starter"]\r
policies:\r
  - { id: no-shell, type: tool_blocklist, blocked: [shell], locked: true }\r
tests:\r
  - { name: no shell, call: { tool: shell }, expect: { action: DENY } }\r
`,
};

Deno.test("policy show: it prints each entry's origin, as a policy that means the same", async () => {
  using folder = project(FILES);
  const { code, stdout } = await folder.run("policy show");
  assert.equal(code, 0);
  assert.deepEqual([...new Set(stdout.match(/(?<=# from ).*/g))], [
    "tollgate:starter",
    "company.yaml",
    "tollgate.yaml",
  ]);
  const [written, shown] = ["tollgate.yaml", "shown.yaml"].map((name) => join(folder.cwd, name));
  Deno.writeTextFileSync(shown, stdout);
  assert.deepEqual(await loadPolicy(shown), await loadPolicy(pathToFileURL(written)));

  const preset = JSON.parse((await folder.run("policy show tollgate:starter --format json")).stdout);
  assert.equal(preset.origins.policies.length, preset.document.policies.length);
  assert.match((await folder.run("policy shwo")).stderr, /Did you mean show/);
});

Deno.test("test: a parent's tests run too", async () => {
  using folder = project(FILES);
  assert.match((await folder.run("test")).stdout, /ok +no shell\n\n1 passed, 0 failed/);
});

Deno.test("a tracked policy is stale once a parent changes, goes or comes back", async () => {
  using folder = project(FILES);
  const company = join(folder.cwd, "company.yaml");
  const tracked = new TrackedPolicy(join(folder.cwd, "tollgate.yaml"));
  await tracked.load();
  assert.deepEqual([tracked.isStale(), tracked.texts.size], [false, 2]);
  Deno.removeSync(company);
  assert.equal(tracked.isStale(), true);
  await assert.rejects(tracked.load(), /tollgate\.yaml:1:11: error: Cannot extend "\.\/company\.yaml"/);
  assert.equal(tracked.isStale(), false);
  Deno.writeTextFileSync(company, "budget_limit: 3");
  assert.equal(tracked.isStale(), true);
  assert.equal((await tracked.load()).budget_limit, 3);
});
