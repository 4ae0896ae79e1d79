// @ts-nocheck: tests are untyped
// The installed hook in the real clients. The table in docs/hosts/coding-agents.md states what these runs show.
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { DIALECTS } from "../../adapters/hooks/hosts.ts";
import { openLocalKv } from "../../cli/local-gate.ts";
import { KvStore } from "../../edge/stores/kv-store.ts";
import { Gate } from "../../mod.ts";
import { INJECTION, SECRET } from "../support/samples.ts";
import { CLIENTS } from "./agents/clients.ts";
import { denoRun, notesServer, scratchProject } from "./agents/project.ts";

const SHELLS = { Bash: "command", run_shell_command: "command", bash: "command" };
const POLICY = {
  extends: ["tollgate:coding-agent"],
  policies: [
    {
      type: "shell",
      tools: SHELLS,
      packs: [],
      rules: [
        { id: "no_mkdir", command: "mkdir", action: "DENY", message: "Leave the folders alone." },
        { id: "ask_cp", command: "cp", action: "HOLD", message: "Copies need a yes." },
      ],
    },
    { type: "tool_blocklist", blocked: ["*"], servers: ["notes"], when: 'tool.endsWith("wipe")' },
    { type: "output_scan", scan_pii: false, scan_secrets: false, scan_injection: true, injection_action: "BLOCK" },
  ],
};

async function guarded(host, { files, flags = [] } = {}) {
  const here = await scratchProject(host, { "tollgate.yaml": POLICY, "note.txt": `token ${SECRET} ends\n`, ...files });
  const { code, stderr } = await here.tollgate("hook", "install", host, ...flags);
  assert.equal(code, 0, stderr);
  async function ledger(method) {
    using kv = await openLocalKv(here.at(".tollgate"));
    return await new Gate({}, { store: new KvStore(kv) })[method]();
  }
  const shell = (commands, options) => here.converse(commands.map(CLIENTS[host].shell), options);
  const mcp = (...tools) =>
    here.converse(tools.map((tool) => CLIENTS[host].mcp("notes", tool)), {
      mcpServers: notesServer(here.at("note.txt")),
    });
  const outcomes = async () => (await ledger("receipts")).map((each) => `${each.action} ${each.execution_outcome}`);
  return { ...here, ledger, shell, mcp, outcomes };
}

for (const host of Object.keys(CLIENTS)) {
  const test = (name, body, options) =>
    Deno.test(`${host}: ${name}`, async () => {
      using here = await guarded(host, options);
      await body(here);
    });

  test("a denied call leaves no file, a held one waits for approval, and the rest run", async (here) => {
    const { sent } = await here.shell(["mkdir denied", "cp /dev/null held", "touch allowed"]);
    assert.deepEqual(["denied", "held", "allowed"].map(here.has), [false, false, true]);
    assert.match(sent, /Leave the folders alone/);
    assert.deepEqual(await here.outcomes(), ["DENY blocked", "HOLD blocked", "ALLOW executed"]);
    assert.deepEqual((await here.ledger("receipts")).map((each) => each.user_id), ["ana", "ana", "ana"]);
  });

  test("a held call runs once it is approved", async (here) => {
    // The model's own next step stands in for the person, since an approval belongs to one session.
    const tollgate = denoRun(`${import.meta.dirname}/../../cli/main.ts`).join(" ");
    here.write("person.sh", `${tollgate} approvals approve "$(${tollgate} approvals | head -n 1)"`);
    await here.shell(["cp /dev/null held", "test -e held || touch waited", "sh person.sh", "cp /dev/null held"]);
    assert.deepEqual(["waited", "held"].map(here.has), [true, true]);
  });

  test("a secret never reaches the model from a command that succeeds", async (here) => {
    const { sent } = await here.shell(["cat note.txt"]);
    assert.match(sent, /token \[REDACTED:\w+\] ends/);
    assert.ok(!sent.includes(SECRET));
  });

  test("nor from a file tool or a long output, and no file tool writes a policy", async (here) => {
    const { read, write, shell } = CLIENTS[host];
    here.write("long.txt", [here.read("note.txt"), "filler\n".repeat(40_000), here.read("note.txt")].join(""));
    const files = ["new.txt", "other.tollgate.yaml"];
    const { sent } = await here.converse([
      read(here.at("note.txt")),
      shell("cat long.txt"),
      ...files.map(here.at).map(write),
    ]);
    assert.match(sent, /token \[REDACTED:\w+\] ends/);
    assert.deepEqual([sent.includes(SECRET), ...files.map(here.has)], [false, true, false]);
  });

  test("a subagent is judged in its parent's session", async (here) => {
    const { delegate, shell } = CLIENTS[host];
    // Codex runs the two side by side, and would end the subagent with its parent.
    here.write("meet.sh", "echo >> arrived; for i in $(seq 90); do [ $(wc -l < arrived) = 2 ] || sleep 0.1; done");
    const meeting = host === "codex" ? [shell("sh meet.sh")] : [];
    await here.converse([delegate("Go on after scripted_call_0_"), shell("mkdir denied"), ...meeting]);
    const denials = (await here.ledger("receipts")).filter(({ action }) => action === "DENY");
    assert.deepEqual([here.has("denied"), denials.length], [false, 2]);
    assert.equal(denials[0].session_id, denials[1].session_id);
  });

  test("nor from a command that fails", async (here) => {
    const { sent } = await here.shell(["touch ran; cat note.txt; exit 1", "touch next"]);
    assert.deepEqual([here.has("ran"), sent.includes(SECRET)], [true, false]);
    const [{ reason_codes }] = await here.ledger("receipts");
    const expected = host === "claude-code" ? [false, "OUTPUT_NOT_WITHHELD"] : [true, "OUTPUT_REDACTED"];
    assert.deepEqual([here.has("next"), reason_codes.at(-1)], expected);
  });

  test("an MCP tool is judged with its server, and its result is redacted", async (here) => {
    const { sent } = await here.mcp("wipe", "read");
    assert.match(sent, /TOOL_BLOCKED[^]*token \[REDACTED:\w+\] ends/);
    assert.ok(!sent.includes(SECRET));
    assert.deepEqual((await here.ledger("receipts")).map((each) => each.server_name), ["notes", "notes"]);
  });

  const keepsErrors = ["claude-code", "gemini"].includes(host);
  test(`an MCP tool's error ${keepsErrors ? "is kept from" : "gets to"} the model, as the record says`, async (here) => {
    here.write("note.txt", INJECTION);
    const { sent } = await here.mcp("fail");
    assert.equal(sent.includes(INJECTION), !keepsErrors);
    const recorded = { "claude-code": ["DENY error"], codex: [], gemini: ["DENY blocked"], copilot: ["DENY error"] };
    assert.deepEqual(await here.outcomes(), recorded[host]);
  });

  test("a freeze stops a run that is under way, and the next before it starts", async (here) => {
    here.write("person.sh", denoRun(`${import.meta.dirname}/../../cli/main.ts`, "freeze", host).join(" "));
    await here.shell(["touch before", "sh person.sh", "touch after"]);
    assert.deepEqual(["before", "after"].map(here.has), [true, false]);
    assert.doesNotMatch((await here.shell(["touch after"])).sent, /"tools"/);
  });

  test("nothing runs once the policy breaks, the ledger cannot be opened or Tollgate is gone", async (here) => {
    here.write("break.sh", "echo 'policies: 3' > tollgate.yaml; cat note.txt");
    const { sent } = await here.shell(["touch before", "sh break.sh", "touch after"]);
    assert.deepEqual([here.has("before"), here.has("after"), sent.includes(SECRET)], [true, false, false]);

    here.write("tollgate.yaml", POLICY);
    Deno.removeSync(here.at(".tollgate"), { recursive: true });
    here.write(".tollgate", "not a folder");
    await here.shell(["touch after"]);
    assert.ok(!here.has("after"));

    // The hook for prompts is taken out, so that it is the call which meets the failure.
    const file = DIALECTS[host].files.project;
    const settings = JSON.parse(here.read(file).replaceAll("start.ts", "gone.ts"));
    delete settings.hooks[Object.keys(settings.hooks)[0]];
    here.write(file, settings);
    assert.match((await here.shell(["touch after"])).sent, /"tools"/);
    assert.ok(!here.has("after"));
  });

  test("--global guards a project that has no settings", async (here) => {
    await here.shell(["mkdir denied", "touch allowed"]);
    assert.deepEqual(["denied", "allowed"].map(here.has), [false, true]);
  }, { flags: ["--global"] });
}

Deno.test("claude-code: a skill's inline command is judged", async () => {
  const skill = (name, command) => ({
    [`.claude/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: A step\n---\nSee !\`${command}\`\n`,
  });
  using here = await guarded("claude-code", {
    files: { ...skill("one", "mkdir denied"), ...skill("two", "touch allowed") },
  });
  await here.converse(["one", "two"].map((skill) => ({ name: "Skill", args: { skill } })));
  assert.deepEqual(["denied", "allowed"].map(here.has), [false, true]);
});

for (const host of ["claude-code", "copilot"]) {
  Deno.test(`${host}: a pre-approved command needs no prompt, and any other still does`, async () => {
    const policies = [{ type: "shell", tools: SHELLS, packs: [], pre_approve: [{ command: "touch" }] }];
    using here = await guarded(host, { files: { "tollgate.yaml": { policies } } });
    await here.shell(["touch approved", "touch one && mkdir other"], { isAsking: true });
    assert.deepEqual(["approved", "one"].map(here.has), [true, false]);
  });
}

Deno.test("codex: under Claude Code's hook, a held call does not run and a secret is redacted", async () => {
  using here = await guarded("codex");
  here.write(".codex/hooks.json", here.read(".codex/hooks.json").replaceAll("hook codex", "hook"));
  const { sent } = await here.shell(["cp /dev/null held", "cat note.txt"]);
  assert.deepEqual([here.has("held"), sent.includes(SECRET)], [false, false]);
  assert.deepEqual(await here.outcomes(), ["HOLD blocked", "ALLOW executed"]);
});

Deno.test("gemini: under Claude Code's hook, nothing runs, and the user is told why", async () => {
  using here = await guarded("gemini");
  here.write(".gemini/settings.json", here.read(".gemini/settings.json").replaceAll("hook gemini", "hook"));
  assert.match((await here.shell(["touch ran"])).shown, /tollgate hook install/);
  assert.ok(!here.has("ran"));
});

Deno.test("copilot: with Claude Code's hook installed too, each call is judged once", async () => {
  using here = await guarded("copilot");
  await here.tollgate("hook", "install", "claude-code");
  await here.shell(["touch allowed"], { env: { DENO_REPL_HISTORY: here.at("history") } });
  assert.deepEqual([here.has("allowed"), here.has("history"), await here.outcomes()], [true, false, [
    "ALLOW executed",
  ]]);
});
