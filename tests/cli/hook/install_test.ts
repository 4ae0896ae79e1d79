// @ts-nocheck: tests are untyped
import "../../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { DIALECTS, HOSTS } from "../../../adapters/hooks/hosts.ts";
import { SPEAKERS } from "../../adapters/hooks/speakers.ts";
import { ROOT, scratch } from "./scratch.ts";

const POLICY = { policies: [{ type: "tool_blocklist", blocked: ["wipe"] }] };
const CLAUDE = DIALECTS["claude-code"].files.project;

for (const host of HOSTS) {
  const { files, events, preamble } = DIALECTS[host];
  const speaker = SPEAKERS[host];

  Deno.test(`hook install ${host}: it works from any folder, changes nothing twice, and uninstall restores the file`, async () => {
    const theirs = {
      ...preamble,
      theme: "dark",
      hooks: { [Object.keys(events)[1]]: [{ hooks: [{ command: "mine" }] }] },
    };
    const saved = `${JSON.stringify(theirs, null, 2)}\n`;
    using here = scratch({ "tollgate.yaml": POLICY, [files.project]: saved });
    assert.match(
      (await here.tollgate("hook", "install", host)).stdout,
      /^Installed[^]*(cannot|failed call|only an MCP)/,
    );
    const installed = here.read(files.project);
    assert.match(installed, /"dark"[^]*"mine"/);
    assert.match((await here.tollgate("hook", "install", host)).stdout, /already/);
    assert.equal(here.read(files.project), installed);

    here.write("~/deno.json", "not JSON");
    assert.equal(
      speaker.permission(await here.fire(host, speaker.call("wipe", {}).before, { cwd: here.home })),
      "deny",
    );
    assert.ok(here.has(".tollgate/ledger.sqlite3"));

    await here.tollgate("hook", "uninstall", host);
    assert.equal(here.read(files.project), saved);
  });

  Deno.test(`hook install ${host} --global: it writes in the home folder, and uninstall leaves no file`, async () => {
    using here = scratch({ "tollgate.yaml": POLICY });
    const file = `~/${files.global.join("/")}`;
    await here.tollgate("hook", "install", host, "--global");
    assert.deepEqual([here.has(file), here.has(files.project)], [true, false]);
    assert.doesNotMatch(here.read(file), /--project/);
    await here.tollgate("hook", "uninstall", host, "--global");
    assert.ok(!here.has(file));
  });
}

Deno.test("hook install: with no policy it writes one that extends the preset, and guards the project with it", async () => {
  using here = scratch();
  assert.match((await here.tollgate("hook", "install", "claude-code")).stdout, /^Wrote tollgate.yaml/);
  assert.equal((await here.tollgate("check")).code, 0);
  const claude = SPEAKERS["claude-code"];
  const permission = async (tool, args) =>
    claude.permission(await here.fire("claude-code", claude.call(tool, args, { cwd: here.project }).before));
  assert.equal(await permission("Write", { file_path: here.at("a.txt"), content: "" }), undefined);
  assert.equal(await permission("Write", { file_path: here.at("tollgate.yaml"), content: "" }), "deny");
  assert.equal(await permission("Bash", { command: "git reset --hard" }), "ask");
});

Deno.test("hook install: settings that cannot be used, or a wrong policy, leave every file alone", async () => {
  const cases = [
    [{ [CLAUDE]: '{ "a": 1,, }' }, /line 1 is not valid JSON/],
    [{ [CLAUDE]: '{ "disableAllHooks": true }' }, /turns every hook off/],
    [{ [CLAUDE]: '{ "hooks": [] }', "tollgate.yaml": POLICY }, /"hooks" is not an object/],
    [{ [CLAUDE]: '{ "hooks": { "PreToolUse": {} } }', "tollgate.yaml": POLICY }, /PreToolUse" is not a list/],
    [{ [CLAUDE]: "{}", "tollgate.yaml": "policies: 3" }, /tollgate.yaml/],
  ];
  for (const [files, cause] of cases) {
    using here = scratch(files);
    const { code, stderr } = await here.tollgate("hook", "install", "claude-code");
    assert.deepEqual([code, here.read(CLAUDE), here.has("tollgate.yaml")], [
      1,
      files[CLAUDE],
      "tollgate.yaml" in files,
    ]);
    assert.match(stderr, cause);
  }
});

Deno.test("hook install: it takes the place of this hook from elsewhere, and keeps comments and a group's other hooks", async () => {
  const command = {
    type: "command",
    command: "/bin/deno",
    args: ["run", "/old/cli/hook/start.ts", "hook", "--cache", "a"],
  };
  const http = { type: "http", url: "https://gate.example/v1/hooks/claude-code", allowedEnvVars: ["TOLLGATE_KEY"] };
  const hooks = { PreToolUse: [{ hooks: [command, { command: "mine" }] }], PostToolUse: [{ hooks: [http] }] };
  using here = scratch({ "tollgate.yaml": POLICY, [CLAUDE]: `// Why\n${JSON.stringify({ hooks }, null, 2)}` });
  await here.tollgate("hook", "install", "claude-code");
  const text = here.read(CLAUDE);
  assert.match(text, /^\/\/ Why[^]*"mine"/);
  assert.doesNotMatch(text, /\/old\/|gate\.example/);
  assert.equal(text.match(/start\.ts/g).length, 6);
});

Deno.test("hook install: when Deno or Tollgate is gone, each host is still told no", async () => {
  using here = scratch({ "tollgate.yaml": POLICY });
  for (const [host, event] of [["codex"], ["gemini"], ["copilot"], ["cursor"], ["copilot", "postToolUse"]]) {
    await here.tollgate("hook", "install", host);
    const [shell, flag, line] = here.commandOf(host, event);
    const { code, stdout, stderr } = await here.run([shell, flag, line.replace(Deno.execPath(), "/gone/deno")], "{}");
    if (event) assert.match(SPEAKERS.copilot.shown(JSON.parse(stdout)), /GATE_ERROR/);
    else assert.deepEqual([code, stderr !== ""], [2, true]);
  }
});

Deno.test("hook: the project is the host's, the installed one, or the repository around the folder", async () => {
  const unless = "context.project == args.project && context.home == args.home && args.policy in context.gate_files";
  using here = scratch({
    "p.yaml": { policies: [{ type: "tool_blocklist", blocked: ["*"], unless }] },
    "sub/.git/HEAD": "",
  });
  async function isProject(project, host, { cwd, global, ...options }) {
    await here.tollgate("hook", "install", host, "--policy", "p.yaml", ...global ? ["--global"] : []);
    const { before } = SPEAKERS[host].call("t", { project, home: here.home, policy: here.at("p.yaml") }, { cwd });
    const file = global && `~/${DIALECTS[host].files.global.join("/")}`;
    assert.equal((await here.run(here.commandOf(host, undefined, file), before, options)).stdout, "{}\n", project);
  }
  await isProject("/named", "claude-code", { cwd: "/etc", env: { ...here.env, CLAUDE_PROJECT_DIR: "/named" } });
  await isProject(here.project, "claude-code", { cwd: "/etc" });
  await isProject(here.at("sub"), "gemini", { cwd: here.at("sub/deep"), global: true });
  await isProject(here.project, "codex", { cwd: "/etc", global: true });
});

Deno.test("hook: where a host cannot ask, the user is given a command that approves the call from any folder", async () => {
  using here = scratch({ "tollgate.yaml": { policies: [{ type: "require_approval", tools: ["pay"] }] } });
  await here.tollgate("hook", "install", "codex");
  const pay = () => here.fire("codex", SPEAKERS.codex.call("pay", {}).before);
  const [, rest] = (await pay()).systemMessage.split("To allow it: tollgate ");
  await here.run(["sh", "-c", `"$@" ${rest}`, "sh", Deno.execPath(), "run", "-A", `${ROOT}/cli/main.ts`], "", {
    cwd: here.home,
  });
  assert.deepEqual(await pay(), {});
});

Deno.test("hook: a mistyped host or a misplaced option is a usage error", async () => {
  using here = scratch();
  const cases = [
    [["install"], /Name the coding agent/],
    [["install", "codx"], /Did you mean codex/],
    [["install", "codex", "--url", "https://a.example", "--http"], /claude-code/],
    [["--global"], /--global/],
  ];
  for (const [args, cause] of cases) {
    const { code, stderr } = await here.tollgate("hook", ...args);
    assert.deepEqual([code, here.has("tollgate.yaml")], [2, false]);
    assert.match(stderr, cause);
  }
});

Deno.test("the command in settings from version 0.1 still decides", async () => {
  using here = scratch({ "tollgate.yaml": 'extends: ["tollgate:coding-agent"]\n' });
  const start = [Deno.execPath(), "run", "-A", "--config", `${ROOT}/deno.json`, `file://${ROOT}/cli/hook/start.ts`];
  const flags = ["--cache", here.at("hook.mjs"), "--policy", here.at("tollgate.yaml"), "--data", here.at(".tollgate")];
  async function answerTo(command) {
    const { before } = SPEAKERS["claude-code"].call("Bash", { command }, { cwd: here.project });
    return (await here.run([...start, "hook", ...flags], before)).stdout;
  }
  assert.equal(await answerTo("ls"), "{}\n");
  assert.match(await answerTo("git clean -f"), /"ask".*SHELL:git\.clean/);
});
