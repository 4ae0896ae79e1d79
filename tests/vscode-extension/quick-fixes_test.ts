// @ts-nocheck: tests are untyped
import "../support/empty-env.ts";
import assert from "node:assert/strict";
import { TextDocument } from "vscode-languageserver-textdocument";
import { IMPORT, JSON_FILE, open, service, TS, YAML } from "./fixtures.ts";

const BLOCK = "policies:\n  - type: tool_blocklist\n    blocked:";
const SECRETS = "  - type: secret_detection\n";
const TEST = "tests:\n- name: a\n  call: { tool: a }\n  expect:\n    reason_codes:";
const PATTERN = "policies:\n  - type: arg_validation\n    tool: a\n    constraints: { q: { blocked_patterns:";
const WAIVER = "tools: ./tools.json\npolicies:\n  - type: output_scan\n    except: [{ tool: sql_query, fields:";

const CASES = [
  [YAML, "mode: ENFORC # why", 'Change to "ENFORCE"', "mode: ENFORCE # why"],
  [YAML, "mode: 'ENFORC'", 'Change to "ENFORCE"', "mode: 'ENFORCE'"],
  [YAML, "mdoe: ENFORCE", 'Rename to "mode"', "mode: ENFORCE"],
  [YAML, `${BLOCK} shell`, 'Change to ["shell"]', `${BLOCK} [shell]`],
  [YAML, `${BLOCK} [^rm_.*]`, 'Change to "rm_*"', `${BLOCK} [rm_*]`],
  [YAML, `${BLOCK} [.*_rm$]`, 'Change to "*_rm"', `${BLOCK} ["*_rm"]`],
  [YAML, `${BLOCK} [007]`, 'Change to "007"', `${BLOCK} ["007"]`],
  [YAML, `${BLOCK} [*_rm]`, "Put it in quotes", `${BLOCK} ["*_rm"]`],
  [YAML, `${PATTERN} ["a\\w"] } }`, "Double the backslash", `${PATTERN} ["a\\\\w"] } }`],
  [YAML, `${BLOCK} [a, a, b]`, "Remove this entry", `${BLOCK} [a, b]`],
  [YAML, `${BLOCK} [a, b, a]`, "Remove this entry", `${BLOCK} [a, b]`],
  [
    YAML,
    `${BLOCK}\n    - a\n    - a # again\n    # last\n    - b`,
    "Remove this entry",
    `${BLOCK}\n    - a\n    # last\n    - b`,
  ],
  [YAML, `policies:\n${SECRETS}${SECRETS}mode: ENFORCE`, "Remove this entry", `policies:\n${SECRETS}mode: ENFORCE`],
  [YAML, "zzz:\n  a: 1\nmode: ENFORCE", 'Remove "zzz"', "mode: ENFORCE"],
  [YAML, "zzz: 1\n", 'Remove "zzz"', "{}\n"],
  [YAML, "policies:\n  - zzz: 1\n    type: secret_detection\n", 'Remove "zzz"', `policies:\n${SECRETS}`],
  [
    YAML,
    `policies:\n  - type: tool_blocklist # why\n${SECRETS}`,
    'Add "blocked"',
    `policies:\n  - type: tool_blocklist # why\n    blocked: [tool_name]\n${SECRETS}`,
  ],
  [YAML, `${TEST}\n    - A\n    - B\n`, 'Expect ["POLICY_ALLOW"]', `${TEST} [POLICY_ALLOW]\n`],
  [
    YAML,
    "tools: ./tools.json\ntool_costs: { read_fiel: 1 }",
    'Rename to "read_file"',
    "tools: ./tools.json\ntool_costs: { read_file: 1 }",
  ],
  [YAML, `${WAIVER} [mial] }]`, 'Change to "rows[].mail"', `${WAIVER} ["rows[].mail"] }]`],
  [JSON_FILE, '{ "mdoe": "ENFORCE" }', 'Rename to "mode"', '{ "mode": "ENFORCE" }'],
  [JSON_FILE, '{ "mode": "ENFORCE", }', "Remove the comma", '{ "mode": "ENFORCE" }'],
  [JSON_FILE, '{\n  "mode": "ENFORCE",\n  "zzz": 1\n}', 'Remove "zzz"', '{\n  "mode": "ENFORCE"\n}'],
  [JSON_FILE, '{\n  "zzz": 1,\n  "mode": "ENFORCE"\n}', 'Remove "zzz"', '{\n  "mode": "ENFORCE"\n}'],
  [
    JSON_FILE,
    '{ "policies": [{\n\t"type": "tool_blocklist"\n}] }',
    'Add "blocked"',
    '{ "policies": [{\n\t"type": "tool_blocklist",\n\t"blocked": ["tool_name"]\n}] }',
  ],
  [
    TS,
    "const m = 'ENFORC'; new Gate({ mode: m });",
    'Change to "ENFORCE"',
    "const m = 'ENFORCE'; new Gate({ mode: m });",
  ],
  [TS, "new Gate({ mdoe });", 'Rename to "mode"', "new Gate({ mode: mdoe });"],
  [
    TS,
    'const a = "a"; GovernancePolicy.toolBlocklist(["a", a]);',
    "Remove this entry",
    'const a = "a"; GovernancePolicy.toolBlocklist(["a"]);',
  ],
  [
    TS,
    'GovernancePolicy.toolBlocklist(["a", ("a"), "b"]);',
    "Remove this entry",
    'GovernancePolicy.toolBlocklist(["a", "b"]);',
  ],
  [
    TS,
    "GovernancePolicy.rateLimit({ max_calls: 5 });",
    'Add "window_seconds"',
    "GovernancePolicy.rateLimit({ max_calls: 5, window_seconds: 60 });",
  ],
];

async function fixesOf(document) {
  return await service.quickFixes(document, { start: document.positionAt(0), end: document.positionAt(Infinity) });
}

for (const [name, before, title, after] of CASES) {
  Deno.test(`quick fix: ${JSON.stringify(before)}`, async () => {
    for (const lineBreak of ["\n", "\r\n"]) {
      const whole = (text) => ((name === TS ? IMPORT : "") + text).replaceAll("\n", lineBreak);
      const document = open(name, whole(before));
      const fixes = await fixesOf(document);
      assert.deepEqual(fixes.map((fix) => fix.title), [title]);
      assert.deepEqual(fixes[0].diagnostics, await service.diagnostics(document));
      assert.equal(TextDocument.applyEdits(document, fixes[0].edit.changes[document.uri]), whole(after));
      assert.deepEqual(await service.diagnostics(open(name, whole(after))), []);
    }
  });
}

Deno.test("quick fix: an entry is not removed from a list that others share", async () => {
  const document = open(TS, `${IMPORT}const shared = ["a"];\nGovernancePolicy.toolBlocklist(["a", ...shared]);`);
  assert.equal((await service.diagnostics(document)).length, 1);
  assert.deepEqual(await fixesOf(document), []);
});

Deno.test("quick fix: a key is not renamed to one that is there already", async () => {
  const document = open(YAML, "tools: ./tools.json\ntool_costs: { read_file: 1, read_fiel: 2 }");
  assert.equal((await service.diagnostics(document)).length, 1);
  assert.deepEqual(await fixesOf(document), []);
});
