// @ts-nocheck: tests are untyped
import "../support/empty-env.ts";
import assert from "node:assert/strict";
import { IMPORT, JSON_FILE, marked, open, service, TS, YAML } from "./fixtures.ts";

const SEVERITIES = { error: 1, warning: 2 };
const POLICY = "policies:\n  - type: ";
const TOOLS = "tools: ./tools.json\n";
const SQL = `${TOOLS}${POLICY}arg_validation\n    tool: sql_query\n    constraints:\n      `;
const EMPTY_LIST = "error empty-value: This list needs at least one entry.";
const NOT_A_NUMBER = "error wrong-type: Expected a number, but found a string.";
const BAD_MODE =
  'error unknown-value: Unknown value "ENFORC". Did you mean "ENFORCE"? Allowed: ENFORCE, MONITOR, OBSERVE.';

/** Each case is a text with its ranges marked, then `severity code: message` for each of them. */
function table(name, cases: Record<string, string[]>, prefix = "") {
  for (const [title, [text, ...expected]] of Object.entries(cases)) {
    Deno.test(`diagnostics in ${name}: ${title}`, async () => {
      for (const lineBreak of ["\n", "\r\n"]) {
        const { document, ranges } = marked(name, (prefix + text).replaceAll("\n", lineBreak));
        assert.equal(ranges.length, expected.length);
        const whole = expected.map((line, index) => {
          const [, severity, code, message] = line.match(/^(\w+) (\S+): (.*)$/);
          const codeDescription = { href: `file:///manual.md#${code}` };
          return {
            range: ranges[index],
            severity: SEVERITIES[severity],
            code,
            codeDescription,
            source: "tollgate",
            message,
          };
        });
        assert.deepEqual(await service.diagnostics(document), whole);
      }
    });
  }
}

table(YAML, {
  "a sound policy has none": [`${POLICY}tool_blocklist\n    blocked: [shell]\n`],
  "the value is underlined": [`${POLICY}tool_blocklist\n    blocked: «[]» # none\n`, EMPTY_LIST],
  "every fault is given": ["mode: «ENFORC»\nbudget_limit: «'ten'»\n", BAD_MODE, NOT_A_NUMBER],
  "columns count UTF-16 units": [
    `# 🚧\n${POLICY}tool_blocklist\n    blocked: ["🔥é", «"🔥é"»]`,
    'warning duplicate-entry: "🔥é" is already in this list.',
  ],
  "a key stands for its missing value": [
    "«budget_limit»:\n",
    "error wrong-type: Expected a number, but found nothing.",
  ],
  "a key stands for its block": ["«budget_limit»:\n  - 1\n", "error wrong-type: Expected a number, but found a list."],
  "a policy's type stands for it": [
    "policies:\n  - agents: [a]\n    «type: cost_limit»\n",
    'error missing-key: Missing the key "max_per_session".',
  ],
  "a block scalar ends at its text": ["budget_limit: «|\n  ten»\n\nmode: ENFORCE", NOT_A_NUMBER],
  "an anchor's fault is given once": [
    `${POLICY}tool_blocklist\n    blocked: &none «[]»\n  - { type: require_approval, tools: *none }`,
    EMPTY_LIST,
  ],
  "merged keys count": ["policies:\n  - &a { type: cost_limit, max_per_session: 1 }\n  - { <<: *a, agents: [b] }"],
  "a key given twice": ["mode: ENFORCE\n«mode»: MONITOR", 'error duplicate-key: The key "mode" is given twice.'],
  "a glob that reads as an alias": [
    `${POLICY}tool_blocklist\n    blocked: [«*_admin»]`,
    "error syntax-error: YAML reads *_admin as an alias, and no anchor has that name. Put a glob in quotes.",
  ],
  "a half-typed line leaves the rest checked": [
    `mode: «ENFORC»\n${POLICY}cost_limit\n    «max_per»\n  - type: tool_blocklist\n    blocked: «[]»`,
    BAD_MODE,
    "error syntax-error: Expected `key: value`. Check for a missing colon, or a missing space after it.",
    EMPTY_LIST,
  ],
  "a bracket that is left open, and a fault further on": [
    `${POLICY}tool_blocklist\n    blocked: [a, «b»\n\n  # more\n  - type: tool_blocklist\n    blocked: «[]»`,
    "error syntax-error: The closing ] is missing after b.",
    EMPTY_LIST,
  ],
  "a string that is left open": [
    `${POLICY}tool_blocklist\n    blocked: [«"a*»]\n  - type: pii_block\n  - type: tool_blocklist\n    blocked: ["b"]\nmode: «ENFORC»`,
    `error syntax-error: The quotation mark (") is missing after "a*.`,
    BAD_MODE,
  ],
  "a line that is too deep": [
    `${POLICY}tool_blocklist\n      «blocked: [a]» # why\nmode: «ENFORC»`,
    "error syntax-error: This line is indented 2 spaces too far.",
    BAD_MODE,
  ],
  "a number that would be rounded": [
    `${SQL}limit: { allowed_values: [9007199254740992, «9007199254740993»] }`,
    "error too-large: This number has too many digits to be kept exactly. If it is an id, put it in quotes.",
  ],
  "an empty file": ["«»", "error wrong-type: Expected an object, but found nothing."],
  "a warning about the whole policy": [
    `${POLICY}tool_allowlist\n    allowed: [a, «rm»]\n  - type: tool_blocklist\n    blocked: ["r*"]`,
    'warning allowed-but-blocked: "rm" is allowed here, but the blocklist entry "r*" always denies it.',
  ],
  "a missing catalogue": [
    "tools: «./gone.json»",
    "warning unreadable-catalogue: Cannot read the tool catalogue. There is no such file.",
  ],
  "names that match no tool": [
    `${TOOLS}${POLICY}tool_blocklist\n    blocked: [«sql_qeury», «"raed_*"», "read_*"]\ntool_costs: { «"x*"»: 1 }`,
    'warning unknown-tool: The catalogue has no tool "sql_qeury". Did you mean "sql_query"?',
    'warning unknown-tool: "raed_*" matches no tool in the catalogue. Did you mean "read_*"?',
    'warning unknown-tool: "x*" matches no tool in the catalogue.',
  ],
  "an argument that the tool lacks": [
    `${SQL}«options.regoin»: { type: str }\n      files[].path: { type: str }`,
    'warning unknown-argument: "sql_query" has no argument "options.regoin". Did you mean "options.region"?',
  ],
  "a type that contradicts the tool's": [
    `${SQL}limit: { type: «str» }`,
    'warning type-mismatch: The catalogue gives "limit" the type integer, so this check denies every call that passes it. Did you mean "int"?',
  ],
  "a waiver's and a sink's fields": [
    `${TOOLS}${POLICY}pii_block\n    except: [{ tool: read_file, fields: [«to»] }]\n  - type: data_flow\n    sinks: { "read_*": [url, «pth»] }`,
    'warning unknown-argument: "read_file" has no argument "to". Known: path.',
    'warning unknown-argument: No tool that "read_*" matches has the argument "pth". Did you mean "path"?',
  ],
  "a failed expectation, for a tool outside the catalogue": [
    `${TOOLS}tests:\n  - { name: a, call: { tool: shell }, expect: { action: «DENY», allowed: true } }`,
    'warning failed-test: Expected action "DENY", but got "ALLOW".',
  ],
});

table(JSON_FILE, {
  "tabs and escapes": ['{\n\t"\\u006dode": «"ENFORC"»\n}', BAD_MODE],
  "a trailing comma": [
    '{ "mode": «"ENFORC"»,\n"policies": []«,» }',
    BAD_MODE,
    "error syntax-error: JSON has no comma after the last entry.",
  ],
  "a BOM that the editor passes on": ['\ufeff{ "mode": «"ENFORC"» }', BAD_MODE],
  "a comment": [
    '{\n«// why»\n"policies": [] }',
    "error syntax-error: JSON has no comments. A YAML policy can have them.",
  ],
  "YAML": ["«mode»: ENFORCE", "error syntax-error: This is not JSON. Strings and keys go in double quotes."],
  "a missing comma": [
    '{ "policies": [{ "type": "pii_block" «}» { "type": "output_scan" }] }',
    "error syntax-error: The comma is missing after }.",
  ],
});

table("compose.yaml", { "it is left alone": ["mode: [\n"] });
table("nottollgate.json", { "it is left alone": ['{ "mode": 1 }'] });

table(TS, {
  "a constructor's argument": ["/* 🚧 */ GovernancePolicy.toolBlocklist(«[]»);", EMPTY_LIST],
  "a gate's document, each fault once": [
    'new Gate({ mode: «"ENFORC"», policies: [GovernancePolicy.toolBlocklist(«[]»)] });',
    BAD_MODE,
    EMPTY_LIST,
  ],
  "a missing argument": ["«GovernancePolicy.costLimit()»;", 'error missing-key: Missing the key "max_per_session".'],
  "options that are no object": [
    "GovernancePolicy.costLimit(«5»);",
    "error wrong-type: Expected an object of options.",
  ],
  "constants, where they are written": [
    'const settings = Object.freeze({ mode: «`ENF${"ORC"}`» as const });\nconst { mode } = settings;\nnew Gate({ mode });',
    BAD_MODE,
  ],
  "enums and arithmetic": [
    "new Gate({ mode: GovernanceMode.MONITOR, session_idle_seconds: 60 * 60, budget_limit: «GovernanceMode.ENFORCE» });",
    NOT_A_NUMBER,
  ],
  "a spread of a known list": [
    'const base = ["a"];\nGovernancePolicy.toolBlocklist([...base, «"a"»]);',
    'warning duplicate-entry: "a" is already in this list.',
  ],
  "a warning across constructors": [
    "new Gate({ budget_limit: 1, policies: [GovernancePolicy.costLimit({ max_per_session: «5» })] });",
    "warning unreachable-cost-limit: This limit never denies a call: budget_limit (1) stops all sessions first.",
  ],
  "known faults beside unknown values": ['new Gate({ ...base, budget_limit: limit(), mode: «"ENFORC"» });', BAD_MODE],
  "a half-typed line leaves the rest checked": [
    "GovernancePolicy.toolBlocklist(«[]»);\nconst next = «;»\n",
    EMPTY_LIST,
    "error syntax-error: Unexpected token.",
  ],
  "a branch that never runs": [
    "const list = [];\nnew Gate({ policies: list.length ? [GovernancePolicy.toolBlocklist(list)] : [] });\n" +
    "if (list.length > 0) GovernancePolicy.toolBlocklist(list);\nlist.length && GovernancePolicy.toolBlocklist(list);\n" +
    "function f() { if (!list.length) return; GovernancePolicy.toolBlocklist(list); }",
  ],
  "a branch that may run": ["if (isLive) GovernancePolicy.toolBlocklist(«[]»);", EMPTY_LIST],
  "a constructor that does not exist": [
    'GovernancePolicy.«toolAllowList»(["a"]);',
    'error unknown-policy-type: GovernancePolicy has no "toolAllowList". Did you mean "toolAllowlist"?',
  ],
  "a constructor that is not called": [
    "new Gate({ policies: [«GovernancePolicy.secretDetection»] });",
    "error wrong-type: Expected an object with a `type`, but found a function.",
  ],
  "unknown values": ["GovernancePolicy.argValidation(tool, { q: { allowed_values: [{ a: b }], max_length: n } });"],
  "unknown spreads": ["GovernancePolicy.costLimit({ ...limits });\nGovernancePolicy.toolBlocklist([...names]);"],
  "unknown options": ["GovernancePolicy.rateLimit(options);\nGovernancePolicy.argValidation(...all);"],
  "a value that a spread may replace": ['new Gate({ mode: "ENFORC", ...overrides });'],
  "a key that a spread may add": ["GovernancePolicy.outputScan({ ...more, scan_pii: false, scan_secrets: false });"],
  "an allowlist with unknown entries": [
    'new Gate({ policies: [GovernancePolicy.toolAllowlist([x, "a"]), GovernancePolicy.requireApproval(["b"])] });',
  ],
  "a list that is filled later": ['const names = [];\nnames.push("a");\nGovernancePolicy.toolBlocklist(names);'],
  "a list that is handed to other code": [
    "const a = [];\nconst b = { a };\nfill(b);\nGovernancePolicy.toolBlocklist(a);",
  ],
  "an object that is assigned to": ["const o = {};\no.max_per_session = 1;\nGovernancePolicy.costLimit(o);"],
  "a value that is replaced": ['const o = { mode: "ENFORC" };\no.mode = m;\nnew Gate(o);'],
  "an object whose parts are only read": ['const o = { mode: «"ENFORC"» };\nlog(o.mode);\nnew Gate(o);', BAD_MODE],
  "a variable": ['let mode = "ENFORC";\nnew Gate({ mode });'],
  "a parameter that hides a constant": ["const a = [];\nconst make = ({ a }) => GovernancePolicy.toolBlocklist(a);"],
  "a name that hides the import": ["function f(GovernancePolicy) { GovernancePolicy.toolBlocklist([]); }"],
  "constants in a circle": ["const a = [b], b = [a], c = c;\nnew Gate({ mode: c, tests: [] });"],
}, IMPORT);

table("agent.jsx", {
  "a renamed import": [
    'import { GovernancePolicy as P } from "npm:@tollgate/tollgate@0";\n<a b={P.toolBlocklist(«[]»)} />',
    EMPTY_LIST,
  ],
  "a namespace import": ['import * as t from "../tollgate/mod.ts";\nnew t.Gate({ mode: «"ENFORC"» });', BAD_MODE],
  "require": [
    'const { GovernancePolicy: { toolBlocklist } } = require("@tollgate/tollgate");\ntoolBlocklist(«[]»);',
    EMPTY_LIST,
  ],
  "a dynamic import": [
    'const { Gate } = await import("@tollgate/tollgate");\nnew Gate({ mode: «"ENFORC"» });',
    BAD_MODE,
  ],
  "another library's Gate": ['import { Gate } from "./mod.ts"; // not tollgate\nnew Gate({ mode: 1 });'],
  "a broken file that never mentions the library": ["const = ;"],
});

Deno.test("a file past a limit gets one diagnostic", async () => {
  const levels = Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`);
  const texts = [
    [YAML, `a0: &a0 [x]\n${levels.join("\n")}`],
    [YAML, `# ${"x".repeat(2 ** 20)}`],
    [YAML, "[".repeat(5000)],
    [TS, `${IMPORT}// ${"x".repeat(2 ** 20)}`],
  ];
  for (const [name, text] of texts) {
    assert.deepEqual((await service.diagnostics(open(name, text))).map(({ code }) => code), ["too-large"]);
  }
});

Deno.test("constants that double with every line are left unknown", async () => {
  const lines = Array.from({ length: 60 }, (_, n) => `const a${n + 1} = [a${n}, a${n}], s${n + 1} = s${n} + s${n};`);
  const use = 'GovernancePolicy.argValidation("t", { q: { allowed_values: a60, blocked_terms: [s60] } });';
  assert.deepEqual(
    await service.diagnostics(open(TS, `${IMPORT}const a0 = [1], s0 = "x";${lines.join("\n")}${use}`)),
    [],
  );
});
