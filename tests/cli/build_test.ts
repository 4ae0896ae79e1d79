// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { RemoteGate } from "../../edge/client.ts";
import { Child } from "../support/child.ts";
import { ADMIN_KEY } from "../support/server.ts";
import { startWorkerd } from "../support/workerd.ts";
import { project } from "./project.ts";

const POLICY = `
policies:
  - { type: tool_blocklist, blocked: [rm, "\${x}\`'</script>"] }
mcp_servers:
  docs: { url: "https://mcp.example.com/mcp", token_env: DOCS_TOKEN }
tests:
  - { name: no rm, call: { tool: rm }, expect: { action: DENY } }
`;

function buildable(policy = POLICY) {
  const folder = project({ "tollgate.yaml": policy });
  return {
    ...folder,
    path: (name: string) => join(folder.cwd, name),
    build: (...args: string[]) => folder.run(`build ${args.join(" ")}`),
  };
}

async function assertGoverns(child: Child, url: string) {
  try {
    const gate = new RemoteGate({ url, key: ADMIN_KEY, timeout_ms: 60_000 });
    assert.equal(await gate.run({ tool: "ls" }, () => "files"), "files");
    for (const tool of ["rm", "${x}`'</script>"]) {
      assert.deepEqual((await gate.check({ tool })).reason_codes, ["TOOL_BLOCKED"]);
    }
    assert.match(await (await gate.get("/console")).text(), /<html/);
  } finally {
    await child.kill();
  }
}

Deno.test("build cloudflare: the folder's Worker is small, and governs on workerd", async () => {
  using folder = buildable();
  const { code: exit, stdout } = await folder.build("cloudflare");
  assert.equal(exit, 0);
  assert.match(stdout, /passes 1 test[^]*wrangler deploy\n.*secret put TOLLGATE_ADMIN_KEY\n.*secret put DOCS_TOKEN/);
  const { main } = JSON.parse(Deno.readTextFileSync(folder.path("dist/cloudflare/wrangler.json")));
  const code = Deno.readTextFileSync(folder.path(`dist/cloudflare/${main}`));
  // A guard against unnoticed growth. The benchmark holds the size against its target.
  assert.ok(gzipSync(code).length < 360_000);
  const { child, url } = await startWorkerd({
    code,
    folder: folder.path("run"),
    env: { TOLLGATE_ADMIN_KEY: ADMIN_KEY },
  });
  await assertGoverns(child, url);
});

Deno.test("build deno: the folder runs with no package and no cache, on loopback", async () => {
  using folder = buildable();
  assert.equal((await folder.build("deno", "--out", "app")).code, 0);
  const env = { TOLLGATE_ADMIN_KEY: ADMIN_KEY, PORT: "0", DENO_DIR: folder.path("cache"), NO_COLOR: "1" };
  const args = ["run", "-A", "--cached-only", "main.js"];
  const child = new Child(Deno.execPath(), { args, cwd: folder.path("app"), env });
  await assertGoverns(child, (await child.waitFor(/(http:\/\/127\.0\.0\.1:\d+)\//))[1]);
});

Deno.test("build: a wrong policy, a failing test or an unknown platform writes nothing", async () => {
  const mistakes = [
    [POLICY.replace("blocked", "blokced"), "deno", /tollgate\.yaml:3:/],
    [POLICY.replace("DENY", "ALLOW"), "deno", /no rm: Expected action "ALLOW"/],
    [POLICY, "cloudfare", /Did you mean cloudflare/],
  ] as const;
  for (const [policy, platform, message] of mistakes) {
    using folder = buildable(policy);
    const { code, stderr } = await folder.build(platform);
    assert.match(stderr, message);
    assert.ok(code !== 0 && !existsSync(folder.path("dist")));
  }
});

Deno.test("build: it keeps an edited configuration, and overwrites no file that it did not write", async () => {
  using folder = buildable();
  await folder.build("cloudflare", "--out", "out");
  Deno.writeTextFileSync(folder.path("out/wrangler.json"), "edited");
  Deno.writeTextFileSync(folder.path("tollgate.yaml"), POLICY.replace("[rm,", "[rm, shred,"));
  await folder.build("cloudflare", "--out", "out");
  assert.equal(Deno.readTextFileSync(folder.path("out/wrangler.json")), "edited");
  assert.ok(Deno.readTextFileSync(folder.path("out/worker.js")).includes("shred"));

  Deno.writeTextFileSync(folder.path("main.js"), "mine");
  assert.match((await folder.build("deno", "--out", ".")).stderr, /main\.js is not from an earlier build/);
  assert.equal(Deno.readTextFileSync(folder.path("main.js")), "mine");
});

Deno.test("build cloudflare: the ledgers' place goes in the configuration, and a later build never moves it", async () => {
  using folder = buildable();
  await folder.build("cloudflare", "--out", "out", "--jurisdiction", "eu", "--location-hint", "weur");
  assert.equal((await folder.build("cloudflare", "--out", "out")).code, 0);
  assert.equal((await folder.build("cloudflare", "--out", "out", "--jurisdiction", "eu")).code, 0);
  assert.match((await folder.build("cloudflare", "--out", "out", "--jurisdiction", "fedramp")).stderr, /starts empty/);
  const { vars, compatibility_flags } = JSON.parse(Deno.readTextFileSync(folder.path("out/wrangler.json")));
  assert.deepEqual(vars, { TOLLGATE_JURISDICTION: "eu", TOLLGATE_LOCATION_HINT: "weur" });
  assert.deepEqual(compatibility_flags, ["global_fetch_strictly_public"]);
  assert.match((await folder.build("deno", "--jurisdiction", "eu")).stderr, /only with cloudflare/);
});
