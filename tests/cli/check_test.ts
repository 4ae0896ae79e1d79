// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { loadPolicyFile } from "../../policy-file/load.ts";
import { startLanguageServer, TOLLGATE } from "../support/lsp.ts";
import { IMPORT, TOOLS } from "../vscode-extension/fixtures.ts";

const FILES = {
  "tollgate.yaml": "policies:\n  - type: secret_detection\n",
  "warned.tollgate.yaml": "tools: tools.json\npolicies: [{ type: tool_blocklist, blocked: [nope] }]\ntests:\n" +
    "  - { name: 🔥, call: { tool: a }, expect: { action: DENY } }\n",
  "wrong.tollgate.json": '\ufeff{ "mdoe": 1,\r\n "$schema": "🔥", "budget_limit": -1 }',
  "agent.ts": `${IMPORT}Deno.writeTextFileSync("ran", "");\nGovernancePolicy.toolBlocklist([]);\n`,
};

function testInProject(title, use) {
  Deno.test(title, async () => {
    const cwd = await Deno.makeTempDir();
    for (const [name, text] of Object.entries(FILES)) await Deno.writeTextFile(join(cwd, name), text);
    await Deno.writeTextFile(join(cwd, "tools.json"), JSON.stringify(TOOLS));
    const check = async (...args) => {
      const { code, stdout } = await new Deno.Command(Deno.execPath(), { args: [...TOLLGATE, "check", ...args], cwd })
        .output();
      return { code, output: new TextDecoder().decode(stdout) };
    };
    await use(check, cwd).finally(() => Deno.remove(cwd, { recursive: true }));
  });
}

testInProject("check: errors fail it, and warnings only with --strict", async (check) => {
  assert.deepEqual(await check(), { code: 0, output: "No problems in 1 file.\n" });
  assert.equal((await check("warned.tollgate.yaml")).code, 0);
  assert.equal((await check("warned.tollgate.yaml", "--strict")).code, 1);
  const { code, output } = await check("gone.yaml", "warned.tollgate.yaml");
  assert.equal(code, 1);
  assert.match(output, /^gone.yaml:1:1: error: There is no such file[^]*\n1 error and 2 warnings in 2 files\.\n$/);
});

testInProject("check: it prints what loading the file throws", async (check, cwd) => {
  const path = join(cwd, "wrong.tollgate.json");
  const { message } = await loadPolicyFile(path).catch((error) => error);
  assert.equal((await check(path)).output, `${message}\n\n2 errors and 0 warnings in 1 file.\n`);
});

testInProject("check: it gives the language server's codes and ranges, and runs no script", async (check, cwd) => {
  const server = await startLanguageServer();
  const published = [];
  for (const [file, text] of Object.entries(FILES)) {
    // An editor does not pass the BOM on.
    const diagnostics = await server.open(pathToFileURL(join(cwd, file)).href, text.replace("\ufeff", ""));
    for (const { code, severity, message, range } of diagnostics) {
      published.push({ file, code, severity: ["error", "warning"][severity - 1], message, range });
    }
  }
  await server.stop();
  assert.equal(published.length, 5);
  assert.deepEqual(JSON.parse((await check(...Object.keys(FILES), "--format", "json")).output), published);
  await assert.rejects(Deno.stat(join(cwd, "ran")));
});
