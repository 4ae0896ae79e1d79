// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { project } from "./project.ts";

const POLICY = `policies:
  - type: output_scan
tests:
  - name: redacts
    call: { tool: search }
    result: SSN 123-45-6789
    expect: { result: "SSN [REDACTED:ssn]" }
`;
const FAILING = `${POLICY}  - name: no shell
    call: { tool: shell }
    expect: { action: DENY }
`;

Deno.test("test passes a policy whose tests hold, with a BOM and CRLF too", async () => {
  using folder = project({ "tollgate.yaml": `\ufeff${POLICY.replaceAll("\n", "\r\n")}` });
  const stdout = "tollgate.yaml\n  ok      redacts\n\n1 passed, 0 failed.\n";
  assert.deepEqual(await folder.run("test"), { code: 0, stdout, stderr: "" });
});

Deno.test("test points at the expectation that fails", async () => {
  using folder = project({ "a.yaml": FAILING });
  const [text, json] = await Promise.all([folder.run("test a.yaml"), folder.run("test a.yaml --format json")]);
  assert.deepEqual([text.code, json.code], [1, 1]);
  assert.match(text.stdout, /FAILED {2}no shell\n\na.yaml:10:23: error: Expected action "DENY", but got "ALLOW"/);
  assert.deepEqual(JSON.parse(json.stdout).map(({ passed }: { passed: boolean }) => passed), [true, false]);
});

Deno.test("test fails when it has nothing to run", async () => {
  using folder = project({ "none.yaml": "mode: ENFORCE\n", "wrong.yaml": `mode: LOUD\n${POLICY}` });
  const rows = { none: /^There are no tests in none.yaml/, wrong: /^wrong.yaml:1:7: error/, missing: /no such file/ };
  for (const [name, message] of Object.entries(rows)) {
    const { code, stdout, stderr } = await folder.run(`test ${name}.yaml`);
    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, message);
  }
});

Deno.test("test does not pass a script whose tests it cannot all run", async () => {
  const tests = 'tests: [{ name: "a", call: { tool: "a" }, expect: { action: "ALLOW" } }]';
  const script = `import { Gate } from "@tollgate/tollgate";\nnew Gate({ ${tests} });\nnew Gate({ mode, ${tests} });`;
  using folder = project({ "agent.ts": script });
  const { code, stderr } = await folder.run("test agent.ts");
  assert.equal(code, 1);
  assert.match(stderr, /^agent.ts:3:18: error: These tests cannot run/);
});

Deno.test("test and check take --policy, as the other commands do", async () => {
  using folder = project({ "a.yaml": POLICY });
  const [test, check] = await Promise.all([folder.run("test --policy a.yaml"), folder.run("check --policy a.yaml")]);
  assert.match(test.stdout, /^a.yaml\n.*1 passed/s);
  assert.equal(check.stdout, "No problems in 1 file.\n");
});
