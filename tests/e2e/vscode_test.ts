import assert from "node:assert/strict";
import { join } from "node:path";
import { downloadAndUnzipVSCode, resolveCliArgsFromVSCodeExecutablePath, runTests } from "@vscode/test-electron";
import { buildVsix, bundleFor } from "../../vscode-extension/build.ts";
import { hasCodeServer, withCodeServer } from "./vscode/code-server.ts";
import { editAndPush } from "./vscode/by-hand.ts";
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

/** Hands `use` a fresh folder that holds the VSIX and the project. */
async function withProject(use) {
  const home = await Deno.makeTempDir({ prefix: "tollgate-vscode-" });
  try {
    const [vsix, folder] = ["tollgate.vsix", "project"].map((name) => join(home, name));
    await buildVsix(vsix);
    await Deno.mkdir(folder);
    for (const [name, text] of Object.entries(WORKSPACE)) await Deno.writeTextFile(join(folder, name), text);
    await use({ home, vsix, folder });
  } finally {
    await Deno.remove(home, { recursive: true });
  }
}

// Playwright and esbuild keep timers and pipes of their own.
const UNSANITISED = { sanitizeOps: false, sanitizeResources: false };

for (const host of ["workspace", "web"]) {
  const options = { ...UNSANITISED, ignore: host === "web" && !hasCodeServer() };
  Deno.test(`the packaged extension works in VS Code's ${host} host`, options, () =>
    withProject(async (project) => {
      const suite = join(project.home, "suite");
      await bundleFor("node", { suite: join(import.meta.dirname!, "vscode/suite.ts") }, suite);
      await Deno.writeTextFile(join(suite, "package.json"), JSON.stringify(SUITE_MANIFEST));
      const paths = { extensionDevelopmentPath: suite, extensionTestsPath: join(suite, "suite.cjs") };
      await (hasCodeServer() ? runInCodeServer : runInElectron)({ ...project, host }, paths);
    }));

  Deno.test(
    `a person edits and pushes a policy in the ${host} host`,
    { ...UNSANITISED, ignore: !hasCodeServer() },
    () =>
      withProject((project) =>
        withCodeServer({ ...project, host }, (page, open) => editAndPush(page, open, project.folder))
      ),
  );
}

Deno.test(
  "an untrusted workspace is checked, and cannot be pushed",
  { ...UNSANITISED, ignore: !hasCodeServer() },
  () =>
    withProject((project) => {
      const settings = { "security.workspace.trust.startupPrompt": "never" };
      return withCodeServer({ ...project, settings, asksTrust: true }, async (page, open) => {
        page.setDefaultTimeout(PATIENCE_MS / 4);
        await open({ openFile: join(project.folder, "child.tollgate.yaml") });
        await page.getByText("Holds 1 of 3 recorded calls").waitFor();
        await page.keyboard.press("F1");
        await page.keyboard.type("Tollgate: ");
        await page.getByText("Tollgate: New policy").waitFor();
        assert.equal(await page.getByText("Tollgate: Push policy").count(), 0);
      });
    }),
);
