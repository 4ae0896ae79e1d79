// @ts-nocheck: tests are untyped
import "../support/empty-env.ts";
import assert from "node:assert/strict";
import { TextDocument } from "vscode-languageserver-textdocument";
import { PII_CATEGORIES } from "../../core/detect/catalogue.ts";
import { KINDS } from "../../core/policy/kinds/index.ts";
import { PACKS } from "../../core/shell/packs/index.ts";
import { IMPORT, JSON_FILE, open, service, TS, withCursor, YAML } from "./fixtures.ts";

const TYPES = Object.keys(KINDS);
const SHELL_RULES = Object.entries(PACKS).flatMap(([name, { rules }]) => [`${name}.*`, ...rules.map(({ id }) => id)]);
const ENTRY_STARTS = [...TYPES, "type"];
const MODES = ["ENFORCE", "MONITOR", "OBSERVE"];
const TOOL_NAMES = ["read_file", "read_page", "sql_query"];
const ARGUMENTS = ["query", "limit", "options", "files", "options.region", "files[].path"];
const WRAPPED = ["structuredContent", "structuredContent.rows", "structuredContent.rows[].mail"];
const WAIVABLE = ["rows", "rows[].mail", ...WRAPPED, "content", "content[].text", "_meta"];
const OTHER_PII = PII_CATEGORIES.filter((category) => category !== "ssn");
const POLICY = "tools: ./tools.json\npolicies:\n  - type: ";
const PII = `${POLICY}pii_block\n    `;
const SQL = `${POLICY}arg_validation\n    tool: sql_query\n    constraints:\n      `;

/** A text, every label offered at its cursor, and what the first of them inserts. */
const CASES = [
  [YAML, "mode: ¦", MODES, "ENFORCE"],
  [YAML, "mode:¦", MODES, " ENFORCE"],
  [YAML, "# 🚧\r\nmode: MO¦N\r\n", MODES, "ENFORCE"],
  [YAML, "# mode: ¦", []],
  [YAML, `${POLICY}shell\n    packs: [¦]`, Object.keys(PACKS), "files"],
  [YAML, `${POLICY}shell\n    actions:\n      ¦`, SHELL_RULES, "files.*: $1"],
  [YAML, "policies:\n  ¦", ENTRY_STARTS, "- type: tool_allowlist\n  allowed: [${1:tool_name}]"],
  [YAML, "policies:\n  - to¦", ENTRY_STARTS, "type: tool_allowlist\n  allowed: [${1:tool_name}]"],
  [YAML, `${POLICY}¦\n    allowed: [a]`, TYPES, "tool_allowlist"],
  [
    YAML,
    `${POLICY}secret_detection\n  ¦\nmode: ENFORCE`,
    ENTRY_STARTS,
    "- type: tool_allowlist\n  allowed: [${1:tool_name}]",
  ],
  [
    YAML,
    `${POLICY}tool_blocklist\n    ¦\n  - type: output_scan`,
    ["blocked", "id", "when", "unless", "action", "agents", "servers", "mode", "message", "locked"],
    "blocked: [${1:tool_name}]",
  ],
  [YAML, `${POLICY}tool_blocklist\n    bl¦: [a]`, [
    "blocked",
    "id",
    "when",
    "unless",
    "action",
    "agents",
    "servers",
    "mode",
    "message",
    "locked",
  ], "blocked"],
  [YAML, `${PII}categories: [ssn, ¦]`, OTHER_PII, "credit_card"],
  [YAML, `${PII}categories: [ssn, e¦\nmode: ENFORCE`, OTHER_PII, "credit_card"],
  [YAML, `${PII}categories:\n      - ssn\n      - ¦`, OTHER_PII, "credit_card"],
  [YAML, `${PII}categories: ¦`, ["ssn", ...OTHER_PII], "[ssn]"],
  [YAML, `${PII}except:\n      - ¦`, ["tool", "fields", "categories"], "tool: ${1:tool_name}"],
  [YAML, `${PII}except:\n      - tool: read_*\n        fields: [¦]`, ["path", "url"], "path"],
  [YAML, `${POLICY}output_scan\n    except: [{ tool: sql_query, fields: [¦] }]`, WAIVABLE, "rows"],
  [YAML, `${POLICY}tool_allowlist\n    allowed: ["re¦"]`, TOOL_NAMES, '"read_file"'],
  [YAML, `${POLICY}data_flow\n    sinks:\n      ¦`, TOOL_NAMES, "read_file: $1"],
  [YAML, `${SQL}¦`, ARGUMENTS, "query: $1"],
  [YAML, `${SQL}query: { type: ¦ }`, ["str", "int", "float", "bool", "list", "dict"], "str"],
  [YAML, "tools: ./tools.json\ntests:\n  - call: { tool: read_file, args: { ¦ } }", ["path"], "path: $1"],
  [YAML, "policies: [{ type: tool_blocklist, blocked: [rm, x*] }]\ntests:\n  - call: { tool: ¦ }", ["rm"], "rm"],
  [JSON_FILE, '{ "mode": "¦" }', MODES, '"ENFORCE"'],
  [JSON_FILE, '{ "policies": [¦] }', ENTRY_STARTS, '{ "type": "tool_allowlist", "allowed": ["${1:tool_name}"] \\}'],
  [
    JSON_FILE,
    '{ "policies": [{ "type": "tool_blocklist", "¦"\n"agents": ["a"] }] }',
    ["blocked", "id", "when", "unless", "action", "servers", "mode", "message", "locked"],
    '"blocked": ["${1:tool_name}"],',
  ],
  [JSON_FILE, '{ "policies": [{ "type": "output_scan", "scan_pii": ¦ }] }', ["true", "false"], "true"],
  [TS, `${IMPORT}GovernancePolicy.piiBlock(['ssn', '¦'])`, OTHER_PII, "'credit_card'"],
  [TS, `${IMPORT}const mode = "¦";\nnew Gate({ mode });`, MODES, '"ENFORCE"'],
  [
    TS,
    `${IMPORT}new Gate({ tools: "./tools.json", policies: [GovernancePolicy.argValidation("sql_query", { ¦ })] })`,
    ARGUMENTS,
    "query: $1",
  ],
  [TS, `${IMPORT}GovernancePolicy.¦`, []],
  [TS, `${IMPORT}other("¦")`, []],
  ["compose.yaml", "mode: ¦", []],
];

for (const [name, text, labels, inserted] of CASES) {
  Deno.test(`completion: ${name} ${JSON.stringify(text.slice(-60))}`, async () => {
    const { document, position } = withCursor(name, text);
    const items = await service.complete(document, position);
    assert.deepEqual(items.map(({ label }) => label), labels);
    assert.equal(items[0]?.textEdit.newText, inserted);
  });
}

Deno.test("completion: every kind's snippet is a valid policy as it stands", async () => {
  const places = [[YAML, "policies:\n¦"], [JSON_FILE, '{ "policies": [¦] }'], [
    TS,
    `${IMPORT}new Gate({ policies: [¦] })`,
  ]];
  for (const [name, text] of places) {
    const { document, position } = withCursor(name, text.replace("\n¦", "\n- ¦"));
    const items = (await service.complete(document, position, false)).filter(({ label }) => label !== "type");
    assert.equal(items.length, TYPES.length);
    for (const { textEdit } of items) {
      const completed = TextDocument.applyEdits(document, [textEdit]);
      assert.deepEqual(await service.diagnostics(open(name, completed)), [], completed);
    }
  }
});

Deno.test("completion: a key that is typed under the dash joins the entry above", async () => {
  const { document, position } = withCursor(YAML, "policies:\n  - type: pii_block\n  cat¦");
  const items = await service.complete(document, position, false);
  const { textEdit } = items.find(({ label }) => label === "categories");
  assert.match(TextDocument.applyEdits(document, [textEdit]), /pii_block\n {4}categories: \[/);
  assert.ok(items.some(({ label }) => label === "tool_blocklist"));
});
