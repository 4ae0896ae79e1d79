// @ts-nocheck: tests are untyped
// A push to a data folder binds the hooks and gateways that share it.
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { toolEvents } from "../edge/hooks/events.ts";
import { connect, denoRun, serverScript } from "../support/mcp/gateways.ts";
import { CLI_PATH } from "../support/server.ts";
import { project } from "./project.ts";

const blocking = (tool) => `policies:\n  - { type: tool_blocklist, blocked: ["${tool}"] }\n`;

Deno.test("a hook, and a gateway that is running, are under a pushed policy until it is removed", async () => {
  using folder = project({
    "tollgate.yaml": blocking("nothing"),
    "next.yaml": blocking("*"),
    "last.yaml": blocking("z"),
  });
  const place = ["--policy", `${folder.cwd}/tollgate.yaml`, "--data", `${folder.cwd}/.tollgate`];
  const { client } = await connect("v1", denoRun(CLI_PATH, "mcp", ...place, "--", ...serverScript("sdk-server")));
  const names = async () => (await client.listTools()).tools.map(({ name }) => name);
  const hook = async () => (await folder.run("hook", JSON.stringify(toolEvents("Read", {}).before))).stdout;
  try {
    const [name] = await names();
    assert.doesNotMatch(await hook(), /deny/);
    assert.equal((await folder.run("policy push next.yaml")).code, 0);
    assert.match((await client.callTool({ name, arguments: {} })).content[0].text, /TOOL_BLOCKED/);
    assert.match(await hook(), /TOOL_BLOCKED/);
    await folder.run("policy push last.yaml");
    await folder.run("policy rollback");
    assert.match(await hook(), /TOOL_BLOCKED/);
    assert.match((await folder.run("policy remove")).stdout, /\+"nothing"/);
    assert.ok((await names()).includes(name));
    assert.doesNotMatch(await hook(), /deny/);
  } finally {
    await client.close();
  }
});

Deno.test("hooks with two files on one data folder keep to their own limits, and each file's edit is followed", async () => {
  const limit = (options) => `policies:\n  - { type: rate_limit, window_seconds: 3600, ${options} }\n`;
  using folder = project({ "a.yaml": limit("max_calls: 3"), "b.yaml": limit("max_calls: 50, per: agent") });
  const passes = async (file) =>
    !/deny/.test((await folder.run(`hook --policy ${file}`, JSON.stringify(toolEvents("Read", {}).before))).stdout);
  const runs = [];
  for (const file of "ababbaa") runs.push(await passes(`${file}.yaml`));
  assert.deepEqual(runs, [true, true, true, true, true, true, false]);
  await passes("b.yaml");
  Deno.writeTextFileSync(`${folder.cwd}/a.yaml`, limit("max_calls: 3, per: session"));
  assert.equal(await passes("a.yaml"), false);
});
