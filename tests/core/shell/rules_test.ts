// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { Rulebook } from "../../../core/policy/rulebook.ts";
import { runPolicyTest } from "../../../core/policy/run-tests.ts";
import { ruleExamples } from "../../../core/shell/examples.ts";
import { Gate, GovernancePolicy as P, validatePolicy } from "../../../mod.ts";
import { RULES_BY_PACK } from "./pack-examples.ts";
import { CONTEXT, expectAll, judgeWith, PRESET } from "./support.ts";

const shell = (options) => judgeWith({ policies: [P.shell(options)] });

for (const { name, rules } of RULES_BY_PACK) {
  Deno.test(`the ${name} pack is valid as a user's rules, and its examples hold`, async () => {
    const own = { policies: [{ type: "shell", packs: [], rules }] };
    assert.deepEqual(validatePolicy(own), []);
    for (const { id, message, examples } of rules) {
      assert.ok(id.startsWith(`${name}.`) && message && examples.stops.length > 0, id);
    }
    for (const { document, test } of ruleExamples(own)) {
      assert.deepEqual((await runPolicyTest(new Rulebook(document), test)).mismatches, [], test.name);
    }
  });
}

Deno.test("a rule matches parsed commands, and its exception is its own", () =>
  expectAll(
    shell({
      tools: { Bash: "command" },
      packs: [],
      rules: [
        { id: "force", command: "git push", flags: ["--force", "-f"], except: { flags: ["--dry-run"] } },
        { id: "main", command: "git push", operands: ["main"], action: "HOLD" },
        { id: "root", command: "sudo|doas" },
        { id: "prod", command: "make", flags: ["--env=prod*"], action: "HOLD" },
        { id: "deploy", command: "./deploy.sh" },
        { id: "locks", access: ["write"], files: ["*.lock"], except: { files: ["vendor/*"] } },
        { id: "install", command: "pip install", except: { operands: ["pytest", "ruff"] } },
      ],
    }),
    {
      "DENY force": ["env git -C a push -f origin main"],
      "HOLD main": ["git push -f --dry-run origin main"],
      "DENY root": ["timeout 5 sudo ls"],
      "HOLD prod": ["make --env production", "make --env=prod"],
      "DENY deploy": ["./deploy.sh now"],
      "DENY locks": ["echo > a.lock", "rm vendor/a.lock b.lock"],
      "DENY install": ["pip install ruff other", "pip install"],
      "ALLOW": ["rm -rf /", "echo sudo", "make --env dev", "cat a.lock", "rm vendor/a.lock b", "pip install ruff"],
    },
  ));

Deno.test("actions change rules by id or glob, and unknown has its own", () =>
  expectAll(shell({ actions: { "git.*": "DENY", "git.stash_drop": "ALLOW" }, unknown: "DENY" }), {
    "DENY git.clean": ["git clean -f; npm publish"],
    "ALLOW": ["git stash drop"],
    "DENY unknown": ["$A"],
  }));

Deno.test("the model reads the rule's advice, and no record holds the command", async () => {
  const gate = new Gate(PRESET);
  const held = await gate.check({ tool: "Bash", args: { command: "git push -f origin planted" } });
  assert.match(held.message, /SHELL:git\.force_push.*Use --force-with-lease\. A person must approve/);
  const denied = await gate.check({ tool: "Bash", args: { command: "rm -rf / planted" } });
  assert.match(denied.message, /inside the project\.$/);
  assert.doesNotMatch(JSON.stringify(await gate.audit()), /planted/);
});

Deno.test("pre_approve needs every command of a line to match, plainly", async () => {
  const pre_approve = [
    { command: "npm test" },
    { command: "git status|diff|push", except: { flags: ["--ext-diff"] } },
    { command: "cat|tail|cd" },
    { command: "npm run", operands: ["lint", "build"] },
  ];
  await expectAll(shell({ pre_approve }), {
    "PRE_APPROVED": ["npm test", "npm test -- --watch=false 2>&1 | tail -5", "cd src && git diff a.ts", "npm run lint"],
    "ALLOW": [
      "",
      "npm test && make",
      "npm test $(make)",
      "npm test $FLAGS",
      "npm test > src/a.ts",
      "NODE_OPTIONS=--require=./a npm test",
      "PATH=.; npm test",
      "sudo npm test",
      "./npm test",
      "npm testing",
      "npm run lint deploy",
      "npm() { cat a; }; npm test",
      "git -c core.pager=cat diff",
      "git diff --ext-diff",
      "git diff --output=/srv/a",
      "git diff --stat=tollgate.yaml",
      "cd ../other && npm test",
      "cat /etc/hosts",
    ],
    "HOLD git.force_push": ["git push -f"],
    "HOLD secrets.read": ["cat .env"],
  });
  assert.equal(await shell({ pre_approve, unknown: "ALLOW" })("npm test 'unclosed"), "ALLOW");
  const withHold = judgeWith({ policies: [P.shell({ pre_approve }), P.requireApproval(["Bash"])] });
  assert.equal(await withHold("npm test"), "HOLD APPROVAL_REQUIRED");
});

Deno.test("a faulty shell entry is refused with its cause", () => {
  const faults = (options) =>
    validatePolicy({ policies: [{ type: "shell", ...options }] }).map(({ code, suggestion }) => suggestion ?? code);
  assert.deepEqual(faults({ packs: ["gti"] }), ["git"]);
  assert.deepEqual(faults({ actions: { "git.stash_dorp": "ALLOW" } }), ["git.stash_drop"]);
  assert.deepEqual(faults({ actions: { git: "ALLOW" } }), ["git.*"]);
  assert.deepEqual(faults({ rules: [{ id: "a" }] }), ["missing-key"]);
  assert.deepEqual(faults({ rules: [{ id: "a", command: "rm -rf" }] }), ["invalid-name"]);
  assert.deepEqual(faults({ rules: [{ id: "a", flags: ["force"] }] }), ["invalid-name"]);
  assert.deepEqual(faults({ rules: [{ id: "git.clean", command: "a" }] }), ["invalid-name"]);
  assert.deepEqual(faults({ rules: [5], packs: 5, actions: 5 }), ["wrong-type", "wrong-type", "wrong-type"]);
  assert.deepEqual(faults({ pre_approve: [{ flags: ["-a"] }] }), ["missing-key"]);
});

const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");

Deno.test("the preset guards every host's file tools", async () => {
  const judge = judgeWith(PRESET, { ...CONTEXT, gate_files: ["/home/me/app/config/rules.yaml", "/srv/ledger"] });
  const readers = { Read: "file_path", Grep: "path", read_file: "file_path", view: "path" };
  for (const [tool, name] of Object.entries(readers)) {
    for (const path of [".env", "/home/me/app/a/../.env.local", "~/.ssh/id_ed25519", "/home/me/.aws/credentials"]) {
      assert.equal(await judge({ [name]: path }, tool), "HOLD secrets.read", `${tool} ${path}`);
    }
    for (const path of [".env.example", "/usr/lib/a.h", undefined]) {
      assert.equal(await judge({ [name]: path }, tool), "ALLOW");
    }
  }
  assert.equal(await judge({ include: ["a", ".env"] }, "read_many_files"), "HOLD secrets.read");

  const writers = {
    Write: (file_path) => ({ file_path }),
    Edit: (file_path) => ({ file_path }),
    NotebookEdit: (notebook_path) => ({ notebook_path }),
    write_file: (file_path) => ({ file_path }),
    replace: (file_path) => ({ file_path }),
    create: (path) => ({ path }),
    edit: (path) => ({ path }),
    Delete: (path) => ({ path }),
    apply_patch: (path) => ({
      command: patch("*** Add File: a", "+a", "*** Update File: b", `*** Move to: ${path}\r`),
    }),
    Bash: (path) => ({ command: `apply_patch <<'E'\n${patch(`*** Delete File: ${path}`)}\nE` }),
  };
  const paths = {
    "ALLOW": ["src/a.ts", "/home/me/app/.env", "/tmp/a", "~/.claude/plans/a.md", ".claude/commands/a.md"],
    "HOLD files.edit_outside": ["../other/a.ts", "/home/me/application/a", "/tmp/../srv/a"],
    "DENY gate.files": [
      "tollgate.yaml",
      "config/rules.yaml",
      "/srv/ledger/db",
      ".claude/settings.local.json",
      "~/.codex/hooks.json",
      ".gemini/settings.json",
      ".github/hooks/tollgate.json",
      ".Cursor/hooks.json",
    ],
  };
  for (const [tool, argsFor] of Object.entries(writers)) {
    for (const [expected, list] of Object.entries(paths)) {
      for (const path of list) assert.equal(await judge(argsFor(path), tool), expected, `${tool} ${path}`);
    }
    assert.equal(await judge({}, tool), "HOLD unknown");
  }
  assert.equal(await judge({ patch: "--- a/../x\n+++ b/../x\n" }, "apply_patch"), "HOLD files.edit_outside");
  for (const tool of ["Shell", "bash", "run_shell_command"]) {
    assert.equal(await judge("rm -rf ~", tool), "DENY files.system");
  }

  await expectAll(judge, {
    "DENY gate.files": [
      "sed -i s/a/b/ config/*.yaml",
      "rm -r config",
      "python3 - <<E\nPath('tollgate.yaml').write_text(a)\nE",
      "cp /tmp/settings.json .claude/",
      "git checkout main -- tollgate.yaml",
      "python3 -c \"open('tollgate.yaml', 'w')\"",
    ],
    "DENY gate.command": [
      "tollgate approvals approve a",
      "npx -y @tollgate/tollgate@1 unfreeze a",
      "deno task tollgate reset",
      "pnpm tollgate sessions clear a",
    ],
    "ALLOW": [
      "cat tollgate.yaml",
      "cp a config",
      "tollgate approvals",
      "rm -r fixtures/.claude",
      "echo > /tmp/a/tollgate.yaml",
    ],
  });
});

Deno.test("the preset redacts secrets from results, and nothing else", async () => {
  const key = ["ghp", "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xYz1Ab"].join("_");
  const result = await new Gate(PRESET).run({ tool: "Bash", args: { command: "env" } }, () => `a@b.example ${key}`);
  assert.match(result, /^a@b\.example \[REDACTED:[^\]]+\]$/);
});
