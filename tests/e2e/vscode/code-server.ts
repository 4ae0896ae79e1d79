// VS Code's own workbench, served by code-server and shown in Chromium.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { Child } from "../../support/child.ts";
import { launchChromium } from "../../support/chromium.ts";

const PREFIX = Deno.env.get("TOLLGATE_CODE_SERVER") ?? join(homedir(), ".cache/tollgate/code-server");
const NODE = join(PREFIX, "bin/node");

export const hasCodeServer = () => existsSync(NODE);

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "typescript.disableAutomaticTypeAcquisition": true,
  "files.autoSave": "off",
};

/** Installs `vsix` into a fresh profile under `home`, and hands `use` a page and a way to open `folder` in it. */
export async function withCodeServer(
  { home, vsix, folder, settings = {}, host = "workspace", asksTrust = false },
  use,
) {
  const data = join(home, "data");
  await Deno.mkdir(join(data, "User"), { recursive: true });
  await Deno.writeTextFile(
    join(data, "User/settings.json"),
    JSON.stringify({ ...SETTINGS, "remote.extensionKind": { "tollgate.tollgate": [host] }, ...settings }),
  );
  const entry = join(PREFIX, "share/code-server/out/node/entry.js");
  const args = [entry, "--config", "/dev/null", "--user-data-dir", data, "--extensions-dir", join(home, "extensions")];
  const env = { EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: home };
  const installed = await new Deno.Command(NODE, { args: [...args, "--install-extension", vsix], env }).output();
  if (!installed.success) throw new Error(`The VSIX did not install:\n${new TextDecoder().decode(installed.stderr)}`);

  const quiet = ["telemetry", "update-check", "proxy", ...asksTrust ? [] : ["workspace-trust"]].map((what) =>
    `--disable-${what}`
  );
  const server = new Child(NODE, { args: [...args, "--bind-addr", "127.0.0.1:0", "--auth", "none", ...quiet], env });
  try {
    const [, url] = await server.waitFor(/listening on (http\S+)/);
    await using browser = await launchChromium();
    const page = await browser.newPage({ viewport: { width: 1200, height: 760 } });
    const open = (paths = {}) => {
      const payload = Object.entries(paths).map(([key, path]) => [key, `vscode-remote://${new URL(url).host}${path}`]);
      return page.goto(`${url}?${new URLSearchParams({ folder, payload: JSON.stringify(payload) })}`);
    };
    let isInWorker = false;
    page.context().on("request", (request) => isInWorker ||= request.url().includes("web%2Fextension.js"));
    await use(page, open);
    assert.equal(isInWorker, host === "web", "The extension ran in the other host.");
  } finally {
    await server.kill("SIGTERM");
  }
}
