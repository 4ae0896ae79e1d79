// @ts-nocheck: tests are untyped
import "../support/empty-env.ts";
import assert from "node:assert/strict";
import { IMPORT, marked, open, service, TS, withCursor, YAML } from "./fixtures.ts";

const POLICY = "tools: ./tools.json\npolicies:\n  - type: ";

const HOVERS = [
  [YAML, `${POLICY}tool_¦blocklist`, /^\*\*tool\\_blocklist\*\*\n\n.+\n\nReason code: `TOOL_BLOCKED` · Risk: 80$/],
  [YAML, "cost_per¦_call: 1", /estimated cost.*\n\nDefault: `0.002`$/],
  [YAML, "mode: moni¦tor", /Default: `ENFORCE`\n\n`MONITOR`: Records/],
  [
    YAML,
    `${POLICY}prompt_injection_block\n    confidence_threshold: 0.¦95`,
    /instruction_override: `ignore_previous`\n[^]*encoding_evasion: none/,
  ],
  [YAML, `${POLICY}prompt_injection_block\n    confidence_threshold: hi¦gh`, /Default: `0.7`$/],
  [YAML, `${POLICY}tool_allowlist\n    allowed: ["re¦ad_*"]`, /^Matches 2 of 3 tools: `read_file`, `read_page`$/],
  [YAML, `${POLICY}tool_allowlist\n    allowed: [read¦_page]`, /See !\\\[x\\\]\(https\\:.*\n\nArguments: `url`$/],
  [
    YAML,
    `${POLICY}arg_validation\n    tool: sql_query\n    constraints: { qu¦ery: {} }`,
    /^`query`\n\nType: `string`\n\nThe SQL text\.$/,
  ],
  [YAML, `${POLICY}data_flow\n    trusted: { sql_query: [ma¦il] }`, /^`mail`\n\nType: `string`$/],
  [TS, `${IMPORT}GovernancePolicy.pii¦Block()`, /`PII_DETECTED:\{category\}` · Risk: 90$/],
  [TS, `${IMPORT}new Gate({ mode: unkn¦own })`, undefined],
  [YAML, "# no¦thing\nmode: ENFORCE", undefined],
];

for (const [name, text, expected] of HOVERS) {
  Deno.test(`hover: ${JSON.stringify(text.slice(-40))}`, async () => {
    const { document, position } = withCursor(name, text);
    const hover = await service.hover(document, position);
    if (expected) assert.match(hover.contents.value, expected);
    else assert.equal(hover, null);
  });
}

const TESTED = `\
mode: MONITOR
policies:
  - «»type: secret_detection
  - type: «tool_blocklist»
    blocked: [shell, rm]
tests:
  - «»name: no shell
    call: { tool: shell }
    expect: { action: DENY }
  - «»{ name: no search, call: { tool: search }, expect: { action: DENY } }
`;

Deno.test("outline: settings, policies by type and tests by name", async () => {
  const brief = (
    { name, detail, range, children = [] },
  ) => [name, detail, range.start.line, range.end.line, ...children.map(brief)];
  assert.deepEqual((await service.outline(marked(YAML, TESTED).document)).map(brief), [
    ["mode", "MONITOR", 0, 0],
    ["policies", "", 1, 4, ["secret_detection", "", 2, 2], ["tool_blocklist", "shell, rm", 3, 4]],
    ["tests", "", 5, 9, ["no shell", "shell", 6, 8], ["no search", "search", 9, 9]],
  ]);
});

Deno.test("CodeLens: each test's decision, and the policy that made it", async () => {
  const { document, ranges: [untested, policy, first, second] } = marked(YAML, TESTED);
  const title = "✓ DENY · TOOL_BLOCKED · by tool_blocklist, line 4";
  assert.deepEqual(await service.codeLenses(document), [
    { range: untested, command: { title: "No test exercises this entry", command: "" } },
    { range: first, command: { title, command: "tollgate.reveal", arguments: [{ uri: document.uri, range: policy }] } },
    { range: second, command: { title: "✗ ALLOW · POLICY_ALLOW", command: "" } },
  ]);
});

Deno.test("CodeLens: it says why a test did not run", async () => {
  const tests = 'tests: [{ name: "a", call: { tool: "a" }, expect: { action: "DENY" } }]';
  const titleIn = async (name, text) => (await service.codeLenses(open(name, text)))[0].command.title;
  assert.equal(await titleIn(YAML, `mode: 1\n${tests}`), "Not run: the policy has errors");
  assert.match(await titleIn(TS, `${IMPORT}new Gate({ policies, ${tests} })`), /known only when the script runs/);
  assert.match(
    await titleIn(TS, `${IMPORT}new Gate({ budget_limit: 0, ${tests} })`),
    /^✓ DENY .* by budget_limit, line 2$/,
  );
});

Deno.test("trying a call: it is decided as in ENFORCE, or refused with the reason", async () => {
  const { decision, summary } = await service.tryCall(marked(YAML, TESTED).document, { tool: "rm" });
  assert.equal(decision.allowed, false);
  assert.equal(summary, "DENY · TOOL_BLOCKED · by tool_blocklist, line 4");
  await assert.rejects(service.tryCall(open(YAML, "mode: 1"), { tool: "rm" }), /the policy has errors/);
  await assert.rejects(service.tryCall(open(TS, `${IMPORT}GovernancePolicy.piiBlock()`), { tool: "rm" }), /no policy/);
  await assert.rejects(service.tryCall(open("a.yaml", "{}"), { tool: "rm" }), /holds no policy/);
});

Deno.test("trying a call: the tools on offer come with their required arguments", async () => {
  const tools = await service.tools(open(YAML, "tools: ./tools.json"));
  assert.deepEqual(tools.at(-1), { name: "sql_query", description: "Runs a query.", args: { query: "", limit: 0 } });
  assert.deepEqual((await service.tools(marked(YAML, TESTED).document)).map(({ name }) => name), [
    "shell",
    "rm",
    "search",
  ]);
});

Deno.test("trying a call: it can name an agent and an earlier result, and errors come before any question", async () => {
  const document = open(
    YAML,
    "policies: [{ type: prerequisite, agents: [a], tools: [pay], after: [get], provided: result.ok }]",
  );
  const actionAfter = async (agent, ...before) =>
    (await service.tryCall(document, { tool: "pay", agent, before })).decision.action;
  assert.deepEqual([await actionAfter("b"), await actionAfter("a")], ["ALLOW", "DENY"]);
  assert.equal(await actionAfter("a", { tool: "get", result: { ok: true } }), "ALLOW");
  await assert.rejects(service.tools(open(YAML, "mode: 1")), /the policy has errors/);
});

Deno.test("a tried call that the gate cannot read says why", async () => {
  const { summary } = await service.tryCall(open(YAML, "policies: []"), { tool: "" });
  assert.match(summary, /^DENY · GATE_ERROR · "tool" must be/);
});

Deno.test("a script with a brace left open is still checked", async () => {
  const text = `${IMPORT}function f() {\nGovernancePolicy.piiBlock(["emial"]);\nreturn 1;\n`;
  assert.deepEqual((await service.diagnostics(open(TS, text))).map(({ code }) => code), [
    "unknown-value",
    "syntax-error",
  ]);
});
