import assert from "node:assert/strict";
import { join } from "node:path";
import { downloadAndUnzipVSCode, resolveCliArgsFromVSCodeExecutablePath, runTests } from "@vscode/test-electron";
import { buildVsix, bundleFor } from "../../vscode-extension/build.ts";
import { hasCodeServer, withCodeServer } from "./vscode/code-server.ts";
import { WORKSPACE } from "./vscode/workspace.ts";

const PATIENCE_MS = 240_000;

// The suite lives in an empty extension of its own, so that what it drives is the installed VSIX.
const SUITE_MANIFEST = {
  name: "suite",
  publisher: "tollgate",
  version: "0.0.0",
  engines: { vscode: "*" },
  main: "suite.cjs",
};

function runInCodeServer(setting, paths) {
  return withCodeServer(setting, async (page, open) => {
    const log: string[] = [];
    const exit = Promise.withResolvers();
    await page.exposeFunction("codeAutomationExit", exit.resolve);
    await page.exposeFunction("codeAutomationLog", (_level, args) => log.push(args.join(" ")));
    const timer = setTimeout(() => exit.resolve("no answer"), PATIENCE_MS);
    await open(paths);
    assert.equal(await exit.promise.finally(() => clearTimeout(timer)), 0, log.join("\n"));
  });
}

async function runInElectron({ home, vsix, folder }, paths) {
  const vscodeExecutablePath = await downloadAndUnzipVSCode({
    cachePath: join(import.meta.dirname!, "../../dist/vscode"),
  });
  const profile = [`--user-data-dir=${join(home, "data")}`, `--extensions-dir=${join(home, "extensions")}`];
  const [cli] = resolveCliArgsFromVSCodeExecutablePath(vscodeExecutablePath);
  const { success } = await new Deno.Command(cli, { args: [...profile, "--install-extension", vsix] }).spawn().status;
  assert.ok(success, "The VSIX did not install.");
  assert.equal(await runTests({ vscodeExecutablePath, ...paths, launchArgs: [folder, ...profile] }), 0);
}

// Playwright and esbuild keep timers and pipes of their own.
Deno.test("the packaged extension works in VS Code", { sanitizeOps: false, sanitizeResources: false }, async () => {
  const home = await Deno.makeTempDir({ prefix: "tollgate-vscode-" });
  try {
    const [vsix, folder, suite] = ["tollgate.vsix", "project", "suite"].map((name) => join(home, name));
    await buildVsix(vsix);
    await bundleFor("node", { suite: join(import.meta.dirname!, "vscode/suite.ts") }, suite);
    await Deno.writeTextFile(join(suite, "package.json"), JSON.stringify(SUITE_MANIFEST));
    await Deno.mkdir(folder);
    for (const [name, text] of Object.entries(WORKSPACE)) await Deno.writeTextFile(join(folder, name), text);
    const paths = { extensionDevelopmentPath: suite, extensionTestsPath: join(suite, "suite.cjs") };
    await (hasCodeServer() ? runInCodeServer : runInElectron)({ home, vsix, folder }, paths);
  } finally {
    await Deno.remove(home, { recursive: true });
  }
});
