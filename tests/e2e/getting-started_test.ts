// Follows docs/getting-started.md: its own shell blocks and client entry, with a real client and the real server.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { Child } from "../support/child.ts";
import { launchChromium } from "../support/chromium.ts";
import { installFromGit, installTarball, run } from "../support/installs.ts";

const ROOT = join(import.meta.dirname!, "../..");
const read = (path: string) =>
  Deno.readTextFileSync(path).replaceAll("server-filesystem", "server-filesystem@2026.8.31");
const PAGE = read(join(ROOT, "docs/getting-started.md"));
const blockOf = (step: number, language: string) =>
  PAGE.split(`\n## ${step}. `)[1].split(`\`\`\`${language}\n`)[1].split("```")[0];

/** Each installs the command under a home folder, and gives the folder that it is in. */
const INSTALLS = {
  "a clone"(home) {
    const command = read(join(ROOT, "README.md")).match(/`deno (install .*?)`/)[1].split(" ");
    run(ROOT, [Deno.execPath(), ...command], { env: { DENO_INSTALL_ROOT: home } });
    return join(home, "bin");
  },
  "the tarball": (home) => join(installTarball(home), "node_modules/.bin"),
  "a git URL": (home) => join(installFromGit(home), "node_modules/.bin"),
};

for (const [source, install] of Object.entries(INSTALLS)) {
  Deno.test(`the getting-started walk works as written, installed from ${source}`, () => walk(install));
}

async function walk(install) {
  const home = Deno.realPathSync(Deno.makeTempDirSync());
  const demo = join(home, "demo");
  const bin = install(home);
  const PATH = [bin, join(Deno.execPath(), ".."), Deno.env.get("PATH")].join(delimiter);
  const env = { ...Deno.env.toObject(), PATH, NO_COLOR: "1" };
  const sh = (script: string, cwd = demo) =>
    execFileSync("bash", ["-ec", script], { cwd, env, encoding: "utf8", stdio: "pipe" });
  const edit = (from: string, to: string, change: (text: string) => string) =>
    Deno.writeTextFileSync(join(demo, to), change(Deno.readTextFileSync(join(demo, from))));
  async function connect() {
    const client = new Client({ name: "walk", version: "1" });
    const entry = JSON.parse(blockOf(3, "json").replaceAll('"/demo', `"${demo}`));
    await client.connect(new StdioClientTransport({ ...entry, env, cwd: home, stderr: "ignore" }));
    const call = async (name: string, file: string, more = {}) =>
      JSON.stringify(await client.callTool({ name, arguments: { path: join(demo, "files", file), ...more } }));
    return { client, call, [Symbol.asyncDispose]: () => client.close() };
  }

  sh(blockOf(1, "sh"), home);
  edit("tollgate.yaml", "tollgate.yaml", (text) => text.replace(/^mode: ENFORCE\n/m, blockOf(2, "yaml")));
  const server = new Child(join(bin, "tollgate"), { args: ["serve", "--port", "0"], cwd: demo, env });
  try {
    const [, consoleUrl] = await server.waitFor(/Console: (\S+)\n/);
    {
      await using agent = await connect();
      assert.match(await agent.call("read_text_file", "customer.txt"), /SSN \[REDACTED:ssn\]/);
      assert.match(await agent.call("write_file", "note.txt", { content: "hello" }), /Successfully/);
    }
    edit(
      "tollgate.yaml",
      "strict.tollgate.yaml",
      (text) =>
        text.replace(/^mode: MONITOR/m, "mode: ENFORCE").replace(/ +- write_file\n/g, "").replace(
          "action: HOLD",
          "action: DENY",
        ),
    );
    assert.ok(sh(blockOf(5, "sh")).startsWith(blockOf(5, "text")));
    sh(blockOf(6, "sh"));
    await server.waitFor(/Reloaded .*ENFORCE/);

    await using agent = await connect();
    assert.ok(!(await agent.client.listTools()).tools.some(({ name }) => name === "write_file"));
    const editNote = () => agent.call("edit_file", "note.txt", { edits: [{ oldText: "hello", newText: "goodbye" }] });
    sh(`tollgate approvals approve ${(await editNote()).match(/approval (\w+)/)![1]}`);
    await editNote();
    assert.equal(Deno.readTextFileSync(join(demo, "files/note.txt")), "goodbye");

    sh(blockOf(7, "sh"));
    assert.ok(existsSync(join(demo, "dist/cloudflare/wrangler.json")));

    await using browser = await launchChromium();
    const page = await browser.newPage();
    await page.goto(consoleUrl);
    await page.getByRole("link", { name: "Agents" }).click();
    await page.getByRole("switch", { name: /assistant/ }).click();
    await page.getByRole("switch", { checked: true }).waitFor();
    assert.match(await agent.call("read_text_file", "note.txt"), /AGENT_FROZEN/);
    sh(blockOf(8, "sh"));

    assert.match(sh(blockOf(9, "sh")), /is intact/);
    edit("audit.jsonl", "audit.jsonl", (text) => text.replace('"tool_name":"read_text_file"', '"tool_name":"ls"'));
    assert.throws(() => sh(`${blockOf(9, "sh").trim().split("\n")[1]} 2>&1`), { stdout: /Entry 2 /i });
  } finally {
    await server.kill("SIGTERM");
    Deno.removeSync(home, { recursive: true });
  }
}
