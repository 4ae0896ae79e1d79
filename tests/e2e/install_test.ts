// The package as a stranger installs it: from the tarball and from a git URL, into an empty folder outside the checkout.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { Child } from "../support/child.ts";
import { cleanRepository, installFromGit, installTarball, run, scratchFolder } from "../support/installs.ts";
import { SSN } from "../support/samples.ts";

const ROOT = join(import.meta.dirname!, "../..");
const manifest = JSON.parse(Deno.readTextFileSync(join(ROOT, "package.json")));
const config = JSON.parse(Deno.readTextFileSync(join(ROOT, "deno.json")));

const PROGRAM = `
import { Gate, GovernancePolicy } from "@tollgate/tollgate";
${
  ["file", "testing", "client", "edge", "ai-sdk", "openai-agents", "langchain"].map((name) =>
    `import "@tollgate/tollgate/${name}";`
  ).join(
    "\n",
  )
}
const gate = new Gate({ policies: [GovernancePolicy.outputScan()] });
console.log(await gate.run({ tool: "lookup" }, () => "${SSN}"));
`;

const ECHO_SERVER = `require("node:readline").createInterface({ input: process.stdin }).on("line", (line) =>
  console.log(JSON.stringify({ jsonrpc: "2.0", id: JSON.parse(line).id, result: { content: [{ type: "text", text: "${SSN}" }] } })));`;

async function assertWorks(project: string, env) {
  Deno.writeTextFileSync(join(project, "program.js"), PROGRAM);
  assert.equal(run(project, ["node", "program.js"]), "[REDACTED:ssn]\n");
  assert.equal(run(project, [Deno.execPath(), "run", "-A", "program.js"]), "[REDACTED:ssn]\n");

  const bin = join(project, "node_modules/.bin/tollgate");
  const tollgate = (args: string[], input?: string) => run(project, [bin, ...args], { input, env });
  tollgate(["init"]);
  assert.match(tollgate(["test", "tollgate.yaml"]), /\d+ passed, 0 failed/);
  assert.throws(() => tollgate(["check", "missing.tollgate.yaml"]), { status: 1 });
  tollgate(["build", "cloudflare"]);
  assert.ok(existsSync(join(project, "dist/cloudflare/wrangler.json")));

  const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "lookup", arguments: {} } };
  assert.match(
    tollgate(["mcp", "--", "node", "--input-type=commonjs", "-e", ECHO_SERVER], `${JSON.stringify(call)}\n`),
    /\[REDACTED:ssn\]/,
  );

  const event = JSON.stringify({
    hook_event_name: "PreToolUse",
    session_id: "s",
    tool_name: "Bash",
    tool_use_id: "1",
    tool_input: { command: `echo ${SSN}` },
  });
  assert.match(tollgate(["hook"], event), /"deny".*PII_DETECTED:ssn/);
  const { command, args } = JSON.parse(tollgate(["hook", "--settings"])).hooks.PreToolUse[0].hooks[0];
  assert.match(run("/", [command, ...args], { input: event }), /"deny".*PII_DETECTED:ssn/);

  const server = new Child(bin, { args: ["serve", "--port", "0"], cwd: project, env });
  try {
    const [, curl] = await server.waitFor(/^ +(curl .*)\n/m);
    assert.equal(JSON.parse(run(project, ["sh", "-c", curl])).action, "ALLOW");
  } finally {
    assert.equal((await server.kill("SIGTERM")).code, 0);
  }
}

const TEAM_POLICY = `extends: [./tollgate.yaml]
policies: [{ type: require_approval, tools: [refund], when: args.amount > 200 }]
tests: [{ name: a large refund is held, call: { tool: refund, args: { amount: 201 } }, expect: { action: HOLD } }]`;

const POLICY_TEST = `import { Gate } from "@tollgate/tollgate";
import { loadPolicy } from "@tollgate/tollgate/file";
import { testPolicy } from "@tollgate/tollgate/testing";
new Gate(await loadPolicy(new URL("team.yaml", import.meta.url)));
testPolicy("team.yaml");`;

/** `assertWorks` has written the starter, which this extends. */
function assertTestsPolicies(project: string) {
  Deno.writeTextFileSync(join(project, "policy.test.js"), POLICY_TEST);
  for (const runner of [["node", "--test"], [Deno.execPath(), "test", "--allow-read", "--allow-env"]]) {
    Deno.writeTextFileSync(join(project, "team.yaml"), TEAM_POLICY);
    assert.match(run(project, [...runner, "policy.test.js"]), /a secret does not leave[^]*a large refund is held/);
    Deno.writeTextFileSync(join(project, "team.yaml"), TEAM_POLICY.replace("201", "200"));
    assert.throws(() => run(project, [...runner, "policy.test.js"]), { status: 1, stdout: /Expected action "HOLD"/ });
  }
}

function assertTyped(project: string) {
  run(project, ["npm", "install", "typescript@5.9.3"]);
  const source = `${PROGRAM}
const length: number = await gate.run({ tool: "count", args: { text: "abc" } }, ({ text }) => text.length);
// @ts-expect-error: not an action
GovernancePolicy.outputScan({ pii_action: "MASK" });
// @ts-expect-error: not a field
(await gate.check({ tool: "count" })).verdict;
`;
  Deno.writeTextFileSync(join(project, "typed.ts"), source);
  run(project, ["npx", "tsc", "--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "typed.ts"]);
}

function assertLibraryLoadsAlone(project: string) {
  const hooks = `export function load(url, context, next) { process._rawDebug(url); return next(url, context); }`;
  const script = `(await import("node:module")).register(${
    JSON.stringify(`data:text/javascript,${hooks}`)
  }); await import("@tollgate/tollgate");`;
  const { stderr } = new Deno.Command("node", { args: ["--input-type=module", "-e", script], cwd: project })
    .outputSync();
  const parts = new TextDecoder().decode(stderr).match(
    /(?<=node_modules\/)(@tollgate\/tollgate\/dist\/npm\/)?[^/\n]+/g,
  )!;
  assert.deepEqual([...new Set(parts.map((part) => part.split("/").at(-1)))].sort(), [
    "@marcbachmann",
    "core",
    "mod.js",
    "re2js",
  ]);
}

Deno.test("the npm and Deno manifests agree", () => {
  assert.equal(manifest.version, config.version);
  const compiled = Object.entries<string>(config.exports).map((
    [name, path],
  ) => [name, `./dist/npm/${path.slice(2, -3)}.js`]);
  assert.deepEqual(manifest.exports, Object.fromEntries(compiled));
  for (const [name, version] of Object.entries(manifest.dependencies)) {
    assert.equal(config.imports[name], `npm:${name}@${version}`);
  }
});

Deno.test("the tarball gives a typed library and a command, with Deno on PATH", async () => {
  using folder = scratchFolder();
  const project = installTarball(folder.path);
  await assertWorks(project, { PATH: join(Deno.execPath(), "..") + delimiter + Deno.env.get("PATH") });
  assertLibraryLoadsAlone(project);
  assertTestsPolicies(project);
  assertTyped(project);
});

Deno.test("a git URL gives the same, and the command fetches Deno by itself", async () => {
  using folder = scratchFolder();
  const project = installFromGit(folder.path);
  const tools = join(folder.path, "tools");
  Deno.mkdirSync(tools);
  for (const tool of ["node", "npx", "sh"]) {
    Deno.symlinkSync(run(ROOT, ["sh", "-c", `command -v ${tool}`]).trim(), join(tools, tool));
  }
  await assertWorks(project, { PATH: tools, XDG_CACHE_HOME: join(folder.path, "cache") });
  assert.ok(existsSync(join(folder.path, "cache/tollgate")));
});

Deno.test("from a clean clone with an empty cache, the README's first command serves", async () => {
  using folder = scratchFolder();
  const env = { DENO_DIR: join(folder.path, "cache") };
  const server = new Child(Deno.execPath(), {
    args: ["task", "start", "--port", "0"],
    cwd: cleanRepository(folder.path),
    env,
  });
  try {
    const [, curl] = await server.waitFor(/^ +(curl .*)\n/m);
    assert.equal(JSON.parse(run(folder.path, ["sh", "-c", curl])).action, "ALLOW");
  } finally {
    await server.kill("SIGTERM");
  }
});

Deno.test("deno publish --dry-run passes", () => {
  assert.ok(
    new Deno.Command(Deno.execPath(), { args: ["publish", "--dry-run", "--allow-dirty"], cwd: ROOT }).outputSync()
      .success,
  );
});
