// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { Gate, GovernancePolicy as P } from "../../../mod.ts";

const CONTEXT = { cwd: "/home/me/app/src", project: "/home/me/app", home: "/home/me" };

const CASES = [
  [{ path_within: ["."] }, {}, ["a b/c", "it's", "a/$id.tsx", "100%"], [
    " /etc/hosts",
    '"/etc/hosts"',
    "' ~/x'",
    "$HOME/x",
    "${HOME}/x",
    "%USERPROFILE%\\x",
    ".. ",
  ]],
  [{ path_within: ["."] }, {}, ["~$report.docx", "~$Budget 2027.xlsx", "~$ notes.docx", "a/~$README.docx"], [
    ...["~", "~/x", "~user/x", "~john.doe", "~+", "~-", "~$", "~$user", "~$USER/x", "~$user/a.txt", "~$user\\a.txt"],
    ...["~$HOME.txt", "~${home}.txt", "~$(pwd).txt", "~$a$HOME.txt", "~$a`pwd`.txt", "~$a%HOMEPATH%.txt"],
    ...["~$a.docx/../../b.txt", "~$a%2f..%2f..%2fb.txt"],
  ]],
  [{ path_within: ["${project}"] }, CONTEXT, ["~$report.docx"], ["~$USER/app/a.txt"]],
  [{ path_outside: ["${project}"] }, CONTEXT, ["/srv/~$report.docx"], ["~$report.docx"]],
  [{ path_within: ["/srv/data"] }, {}, ["/srv/data/a "], ["/srv/data/..\n", "/srv/data/.. ", "/srv/data/a\n/etc/b"]],
  [{ path_within: ["${project}"] }, CONTEXT, ["a", "../a", "~/app/a", "/home/me/app"], [
    "../../a",
    "~",
    "/home/me/apps",
  ]],
  [{ path_within: ["${project}/src", "~/notes"] }, CONTEXT, ["a", "/home/me/notes/a"], ["../a", "~other/notes/a"]],
  [{ path_within: ["${project}"] }, {}, [], ["a", "${project}/a", "/a"]],
  [{ path_within: ["${project}"] }, { project: "C:\\app" }, ["c:/app/a", "a\\b"], ["..\\a", "D:\\app"]],
  [{ path_outside: ["~/.ssh", "${project}/.env"] }, CONTEXT, ["a", "~/.sshd", ".env", "/etc/a"], [
    "~/.ssh",
    "/home/me/.SSH/id",
    "../../.ssh/id",
    "..\\.env",
    "../%2eenv",
    " ../.env",
    "$HOME/.ssh/id",
    "~me/.ssh/id",
    "file:///home/me/.ssh/id",
    "//home/me/.ssh/id",
    5,
  ]],
  [{ path_outside: ["/etc", "~/.ssh"] }, {}, ["a/b", "/srv/etc"], ["../../etc/a", "/home/me/.ssh/id", "/../etc/a"]],
  [{ path_outside: ["${project}"] }, {}, [], ["/a"]],
];

for (const [constraint, context, passes, fails] of CASES) {
  Deno.test(`${JSON.stringify(constraint)} with ${JSON.stringify(context)}`, async () => {
    const gate = new Gate({ policies: [P.argValidation("t", { path: constraint })] });
    for (const path of [...passes, ...fails]) {
      const { reason_codes } = await gate.check({ tool: "t", args: { path }, context });
      const code = passes.includes(path) ? "POLICY_ALLOW" : `ARG_VALIDATION:path:${Object.keys(constraint)[0]}`;
      assert.deepEqual(reason_codes, [code], JSON.stringify(path));
    }
  });
}

Deno.test("a folder with a variable that is never expanded is refused", () => {
  for (const folder of ["${home}/a", "$HOME", "a/${project}", "${project}s"]) {
    assert.throws(() => P.argValidation("t", { path: { path_outside: [folder] } }), /invalid-path/);
  }
});
