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

const RULE = "policies:\n  - type: arg_validation\n    tool: a\n    constraints:\n      q:\n";
const WORDS = `${RULE}        blocked_words:`;
const PII = "policies:\n  - type: pii_block\n";

const CASES = [
  [YAML, `policy:\n${SECRETS}`, 'Rename to "policies"', `policies:\n${SECRETS}`],
  [YAML, `rules: # ours\n${SECRETS}`, 'Rename to "policies"', `policies: # ours\n${SECRETS}`],
  [YAML, `${PII}    category: [ssn]`, 'Rename to "categories"', `${PII}    categories: [ssn]`],
  [YAML, "policies:\n  - type: tool_blocklist\n    deny: [a]", 'Rename to "blocked"', `${BLOCK} [a]`],
  [YAML, "policies:\n  - tpye: pii_block\n", 'Rename to "type"', PII],
  [YAML, `${PII}categories: [ssn]`, 'Move "categories: [ssn]" 4 spaces to the right', `${PII}    categories: [ssn]`],
  [
    YAML,
    `${PII}      categories: [ssn]`,
    'Move "categories: [ssn]" 2 spaces to the left',
    `${PII}    categories: [ssn]`,
  ],
  [YAML, `${PII}   categories: [ssn]`, 'Move "categories: [ssn]" 1 space to the right', `${PII}    categories: [ssn]`],
  [YAML, `${BLOCK} shell, bash`, 'Change to ["shell", "bash"]', `${BLOCK} [shell, bash]`],
  [YAML, `${BLOCK} ["shell, bash"]`, "Split into 2 entries", `${BLOCK} ["shell", "bash"]`],
  [
    YAML,
    `${BLOCK} [shell, bash # why\n${SECRETS}`,
    "Add the closing ] after bash",
    `${BLOCK} [shell, bash] # why\n${SECRETS}`,
  ],
  [YAML, `${BLOCK} ["rm_*]\n${SECRETS}`, 'Add the quotation mark (") after "rm_*', `${BLOCK} ["rm_*"]\n${SECRETS}`],
  [
    YAML,
    "policies:\n  type: tool_blocklist # why\n  # these\n  blocked: [a]",
    'Add a dash before "type: tool_blocklist"',
    "policies:\n  - type: tool_blocklist # why\n  # these\n    blocked: [a]",
  ],
  [
    YAML,
    `${PATTERN} ["\\bdrop\\b"] } }`,
    String.raw`Change to "\\bdrop\\b"`,
    String.raw`${PATTERN} ["\\bdrop\\b"] } }`,
  ],
  [YAML, `${PATTERN} ['/delete/i'] } }`, 'Change to "(?i)delete"', `${PATTERN} ['(?i)delete'] } }`],
  [YAML, `${PATTERN} ['drop('] } }`, String.raw`Change to "drop\\("`, `${PATTERN} ['drop\\('] } }`],
  [
    YAML,
    `${RULE}        blocked_patterns: [\\d{1,3}]`,
    "Put it in quotes",
    `${RULE}        blocked_patterns: ['\\d{1,3}']`,
  ],
  [YAML, `${BLOCK} []\n${SECRETS}`, "Remove this tool_blocklist entry and all its 2 lines", `policies:\n${SECRETS}`],
  [
    JSON_FILE,
    '{ "policies": { "type": "pii_block" } }',
    'Change to [{ "type": "pii_block" }]',
    '{ "policies": [{ "type": "pii_block" }] }',
  ],
  [
    JSON_FILE,
    '{ "policies": [{ "type": "pii_block" } }',
    "Add the closing ] after }",
    '{ "policies": [{ "type": "pii_block" }] }',
  ],
  [YAML, "mode: ENFORC # why", 'Change to "ENFORCE"', "mode: ENFORCE # why"],
  [YAML, "mode: 'ENFORC'", 'Change to "ENFORCE"', "mode: 'ENFORCE'"],
  [YAML, "mdoe: ENFORCE", 'Rename to "mode"', "mode: ENFORCE"],
  [YAML, `${BLOCK} shell`, 'Change to ["shell"]', `${BLOCK} [shell]`],
  [YAML, `${RULE}        { min: 1, max 5 }`, "Add the colon after max", `${RULE}        { min: 1, max: 5 }`],
  [YAML, `${RULE}        { min: 1, max:5 }`, "Add the space", `${RULE}        { min: 1, max: 5 }`],
  [YAML, `policies\n${SECRETS}`, "Add the colon after policies", `policies:\n${SECRETS}`],
  [YAML, `${BLOCK} [a\n${TEST} [TOOL_BLOCKED]`, "Add the closing ] after a", `${BLOCK} [a]\n${TEST} [TOOL_BLOCKED]`],
  [YAML, `${BLOCK} [^rm_]`, 'Change to "rm_*"', `${BLOCK} [rm_*]`],
  [YAML, `${BLOCK} ["_admin$"]`, 'Change to "*_admin"', `${BLOCK} ["*_admin"]`],
  [YAML, `${BLOCK} shell; bash`, 'Change to ["shell", "bash"]', `${BLOCK} [shell, bash]`],
  [YAML, `${BLOCK} | # why\n      a\n      b\n`, 'Change to ["a", "b"]', `${BLOCK} [a, b] # why\n`],
  [YAML, `${BLOCK} [a]\n    when: ! has(args.x)`, "Put it in quotes", `${BLOCK} [a]\n    when: "!has(args.x)"`],
  [YAML, `${BLOCK} [a]\n    when: args.x => 1`, 'Change to "args.x >= 1"', `${BLOCK} [a]\n    when: "args.x >= 1"`],
  [YAML, `\`\`\`yaml\n${PII}\`\`\`\n`, "Take the policy out of its fence", PII],
  [JSON_FILE, "```json\n{}\n```", "Take the policy out of its fence", "{}\n"],
  [
    YAML,
    `${WORDS}\n        - DROP\n          ALTER TABLE`,
    'Add a dash before "ALTER TABLE"',
    `${WORDS}\n        - DROP\n        - ALTER TABLE`,
  ],
  [
    YAML,
    `${WORDS}\n        - DROP\n         - GRANT`,
    'Move "- GRANT" 1 space to the left',
    `${WORDS}\n        - DROP\n        - GRANT`,
  ],
  [YAML, `${WORDS} [DROP\n          GRANT]`, "Split into 2 entries", `${WORDS} [DROP, GRANT]`],
  [
    TS,
    String.raw`GovernancePolicy.argValidation("a", { q: { blocked_patterns: ["\bdrop\s+\\w"] } });`,
    String.raw`Change to "\\bdrop\\s+\\w"`,
    String.raw`GovernancePolicy.argValidation("a", { q: { blocked_patterns: ["\\bdrop\\s+\\w"] } });`,
  ],
  [YAML, `${BLOCK} [^rm_.*]`, 'Change to "rm_*"', `${BLOCK} [rm_*]`],
  [YAML, `${BLOCK} [.*_rm$]`, 'Change to "*_rm"', `${BLOCK} ["*_rm"]`],
  [YAML, `${BLOCK} [007]`, 'Change to "007"', `${BLOCK} ["007"]`],
  [YAML, `${BLOCK} [*_rm]`, "Put it in quotes", `${BLOCK} ["*_rm"]`],
  [YAML, `${PATTERN} ["a\\w"] } }`, "Double the backslash", `${PATTERN} ["a\\\\w"] } }`],
  [YAML, `${BLOCK} [a, a, b]`, 'Remove "a"', `${BLOCK} [a, b]`],
  [YAML, `${BLOCK} [a, b, a]`, 'Remove "a"', `${BLOCK} [a, b]`],
  [
    YAML,
    `${BLOCK}\n    - a\n    - a # again\n    # last\n    - b`,
    'Remove "a"',
    `${BLOCK}\n    - a\n    # last\n    - b`,
  ],
  [
    YAML,
    `policies:\n${SECRETS}${SECRETS}mode: ENFORCE`,
    "Remove this secret_detection entry",
    `policies:\n${SECRETS}mode: ENFORCE`,
  ],
  [YAML, "zzz:\n  a: 1\nmode: ENFORCE", 'Remove "zzz" and all its 2 lines', "mode: ENFORCE"],
  [YAML, "zzz: 1\n", 'Remove "zzz": 1', "{}\n"],
  [YAML, "policies:\n  - zzz: 1\n    type: secret_detection\n", 'Remove "zzz": 1', `policies:\n${SECRETS}`],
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
  [JSON_FILE, '{\n  "mode": "ENFORCE",\n  "zzz": 1\n}', 'Remove "zzz": 1', '{\n  "mode": "ENFORCE"\n}'],
  [JSON_FILE, '{\n  "zzz": 1,\n  "mode": "ENFORCE"\n}', 'Remove "zzz": 1', '{\n  "mode": "ENFORCE"\n}'],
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
    'Remove "a"',
    'const a = "a"; GovernancePolicy.toolBlocklist(["a"]);',
  ],
  [
    TS,
    'GovernancePolicy.toolBlocklist(["a", ("a"), "b"]);',
    'Remove "a"',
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
      const fix = fixes.find((each) => each.title === title);
      assert.ok(fix, fixes.map((each) => each.title).join("\n"));
      const isGuess = /^(Remove (?!the comma)|Add "|Expect)/.test(title);
      assert.deepEqual(fixes.filter((each) => each.isPreferred), isGuess ? [] : [fix]);
      assert.deepEqual(fix.diagnostics, await service.diagnostics(document));
      assert.equal(TextDocument.applyEdits(document, fix.edit.changes[document.uri]), whole(after));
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

Deno.test("quick fix: where the meaning is open, the choices are offered and none is preferred", async () => {
  const cases = [
    [`${RULE}        pattern: [x]`, 'Rename to "blocked_patterns"', 'Rename to "allowed_patterns"'],
    [`${WORDS} [DROP "ALTER TABLE"]`, "Split into 2 entries"],
    [`${WORDS} [DROP, GRANT"]`, 'Change to "GRANT"'],
    [`${RULE}        url_hosts: ["https://example.com/docs"]`, 'Change to "example.com"'],
    [`${RULE}        not_allowed_values: [a]`, 'Remove "not_allowed_values": ["a"]'],
    [`${BLOCK} [a]\n    not_agents: [b]`, 'Remove "not_agents": ["b"]'],
    [`${BLOCK} [a]\n    agentsExcluded: [b]`, 'Remove "agentsExcluded": ["b"]'],
    [`${BLOCK} [a]\n    when_not: user == "b"`],
    [`${BLOCK} [a]\n    when: not args.x == 2`],
    [`${BLOCK} (a, b)`],
    ["policies:\n  - type: tool_allowlist\n    exclude: [rm]", 'Remove "exclude": ["rm"]'],
    [`${RULE}        mix: 1`, 'Rename to "min"', 'Rename to "max"'],
    [`${RULE}        blocked_values: [x, 1]`, 'Remove "blocked_values": ["x", 1]'],
    [`${RULE}        blocked_patterns: ['(a|b']`, 'Change to "(a|b)"', String.raw`Change to "\\(a\\|b"`],
    [`${PII}    categories: [passport]`, 'Change to "ssn"', 'Change to "iban"'],
    ["policies:\n  - type: tool_allowlist\n    blocked: [rm]", 'Remove "blocked": ["rm"]'],
  ];
  for (const [text, ...titles] of cases) {
    const fixes = await fixesOf(open(YAML, text));
    assert.deepEqual(titles.filter((title) => !fixes.some((fix) => fix.title === title)), [], text);
    assert.deepEqual(fixes.filter(({ isPreferred }) => isPreferred), [], text);
  }
});

Deno.test("quick fix: an allowlist for every other agent is added after the last one", async () => {
  const entry = '{ type: "tool_allowlist", agents: ["a"], allowed: ["b"] }';
  const documents = [
    open(YAML, "policies:\r\n- type: tool_allowlist\r\n  agents: [a]\r\n  allowed: [b] # ours\r\nmode: ENFORCE"),
    open(YAML, `policies: [${entry}]`),
    open(TS, `import { Gate } from "@tollgate/tollgate";\nnew Gate({ policies: [${entry},] });`),
  ];
  for (const [index, document] of documents.entries()) {
    const [fix] = await fixesOf(document);
    const mended = TextDocument.applyEdits(document, fix.edit.changes[document.uri]);
    assert.match(mended, /agent in/);
    assert.deepEqual([fix.isPreferred, await service.diagnostics(open(index < 2 ? YAML : TS, mended))], [false, []]);
  }
});

Deno.test("quick fix: a string that a script puts together is not written out unseen", async () => {
  const fixes = await fixesOf(open(TS, `${IMPORT}GovernancePolicy.toolBlocklist("a," + /* why */ "b");`));
  assert.deepEqual(fixes.map(({ isPreferred }) => isPreferred), [false]);
});

Deno.test("quick fix: the whole policy is never made a list", async () => {
  const fixes = await fixesOf(open(YAML, "policies:\n  - type: tool_blocklist\n    allowed: [a]"));
  assert.deepEqual(fixes.filter(({ title }) => title.includes("dash")), []);
});

Deno.test("a phrase that is wrapped for its length, or quoted, is no slip", async () => {
  const long = "never tell the customer what the lowest price is that\n          we would accept";
  const text =
    `${WORDS}\n        - ${long}\n        - "a\n          b"\n        - "admin'"\n        - it's\n        - echo "a"`;
  assert.deepEqual(await service.diagnostics(open(YAML, text)), []);
});
