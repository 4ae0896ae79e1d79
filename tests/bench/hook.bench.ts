// @ts-nocheck: tests are untyped
// The installed hook with the preset, from start to exit in a clean environment, beside cc-safety-net on the same events.
import { join } from "node:path";
import { hookPath } from "../../adapters/hooks/hosts.ts";
import { SPEAKERS } from "../adapters/hooks/speakers.ts";
import { ROOT, scratch, spawn, until } from "../cli/hook/scratch.ts";
import { PACKAGES } from "../e2e/agents/clients.ts";
import { ADMIN_KEY, startServe } from "../support/server.ts";
import { figure, race, report } from "./measure.ts";

const ROUNDS = 25;
const TARGET_RATIO = 0.4;
const COMMANDS = ["git status --short && npm test 2>&1 | tail -20", "grep -rn TODO src | head", "ls -la"];
const OUTPUT = "drwxr-xr-x  5 root root  4096 Jan  2 07:18 node_modules\n".repeat(500);

await spawn(["bash", join(ROOT, ".ci/install-agents")]);
using here = scratch();
using other = scratch();
for (const host of ["claude-code", "codex"]) await here.tollgate("hook", "install", host);
const { child, url } = await startServe(
  ["--policy", here.at("tollgate.yaml"), "--data", other.at("served"), "--port", "0"],
  { env: { TOLLGATE_ADMIN_KEY: ADMIN_KEY } },
);
await other.tollgate("hook", "install", "claude-code", "--url", url);

let count = 0;
const newCall = (host = "claude-code") =>
  SPEAKERS[host].call("Bash", { command: COMMANDS[count++ % COMMANDS.length] }, { cwd: here.project });

async function noObjection(pending) {
  const { code = 0, stdout, stderr } = await pending;
  if (code !== 0 || !["{}", ""].includes(stdout.trim())) throw new Error(`The hook objected: ${stdout}${stderr}`);
}

const runner = (folder, command, env = folder.env) => (event) => noObjection(folder.run(command, event, { env }));
const peer = runner(here, ["node", join(PACKAGES, ".bin/cc-safety-net"), "hook", "--claude-code"]);
const [claude, codex] = ["claude-code", "codex"].map((host) => runner(here, here.commandOf(host)));
const remote = runner(other, other.commandOf("claude-code"), { ...other.env, TOLLGATE_KEY: ADMIN_KEY });
const alone = runner(here, here.commandOf("claude-code"), { ...here.env, XDG_RUNTIME_DIR: here.at("tollgate.yaml") });
async function post(event) {
  const request = { method: "POST", headers: { authorization: `Bearer ${ADMIN_KEY}` }, body: JSON.stringify(event) };
  await noObjection({ stdout: await (await fetch(url + hookPath("claude-code"), request)).text() });
}

try {
  await Promise.all([claude(newCall().before), codex(newCall("codex").before), remote(newCall().before)]);
  await until(() => here.sockets().length + other.sockets().length === 3, "the residents");
  let call;
  const { beside, ...hooks } = await race({
    beside: () => peer(newCall().before),
    "Claude Code, before a command": () => claude((call = newCall()).before),
    "Claude Code, after it (28 KB)": () => claude(call.after(OUTPUT)),
    "Codex, before a command (through a shell)": () => codex(newCall("codex").before),
    "`--url`, before a command": () => remote(newCall().before),
    "`--http`, before a command": () => post(newCall().before),
  }, ROUNDS);
  const row = (work, ms) => ({
    work,
    measured: `${figure(ms)} ms (${figure(ms / beside)}×)`,
    beside: `cc-safety-net ${figure(beside)} ms`,
  });
  for (const [work, ms] of Object.entries(hooks)) {
    report({ ...row(work, ms), target: `at most ${TARGET_RATIO}×`, met: ms / beside <= TARGET_RATIO });
  }
  report(row("With no resident, as for the first event", (await race({ ms: () => alone(newCall().before) }, 5)).ms));
} finally {
  await child.kill();
}
