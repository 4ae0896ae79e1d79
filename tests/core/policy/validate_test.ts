// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { formatPath } from "../../../core/policy/diagnostic.ts";
import { Gate, GovernancePolicy as P, PolicyError, runPolicyTests, validatePolicy } from "../../../mod.ts";

const summaryOf = (document: unknown) =>
  validatePolicy(document).map(({ code, path }) => `${code} ${formatPath(path)}`.trim());
const spec = (a: unknown) => ({ type: "arg_validation", tool: "t", constraints: { a } });

const FAULTY_POLICIES: [unknown, string][] = [
  ["tool_allowlist", "wrong-type"],
  [{}, "missing-key"],
  [{ type: "tool_alowlist" }, "unknown-policy-type .type"],
  [{ type: "constructor" }, "unknown-policy-type .type"],
  [{ type: "tool_allowlist" }, "missing-key"],
  [{ type: "tool_allowlist", alowed: ["a"] }, "unknown-key .alowed"],
  [{ type: "tool_allowlist", allowed: "a" }, "wrong-type .allowed"],
  ...["\u00a0rm", "rm ", "r\u200bm", "“rm”", "lo\u0308schen"].map((
    name,
  ): [unknown, string] => [{ type: "tool_blocklist", blocked: [name] }, "stray-character .blocked[0]"]),
  [{ type: "tool_blocklist", blocked: [] }, "empty-value .blocked"],
  [{ type: "tool_blocklist", blocked: ["a"], agents: [] }, "empty-value .agents"],
  [{ ...spec({ min: 1 }), tool: "" }, "empty-value .tool"],
  [{ type: "arg_validation", tool: "t", constraints: {} }, "empty-value .constraints"],
  [{ type: "arg_validation", tool: "t", constraints: { "a[0]": { min: 1 } } }, "invalid-path .constraints.a[0]"],
  [spec({}), "empty-value .constraints.a"],
  [spec([]), "wrong-type .constraints.a"],
  [spec({ maxlen: 1 }), "unknown-key .constraints.a.maxlen"],
  [spec({ type: "string" }), "unknown-value .constraints.a.type"],
  [spec({ max_length: -1 }), "out-of-range .constraints.a.max_length"],
  [spec({ max_length: 1.5 }), "wrong-type .constraints.a.max_length"],
  [spec({ min_length: true }), "wrong-type .constraints.a.min_length"],
  [spec({ min_length: 2, max_length: 1 }), "contradictory-bounds .constraints.a.max_length"],
  [spec({ min: 2, max: 1 }), "contradictory-bounds .constraints.a.max"],
  [spec({ blocked_terms: [] }), "empty-value .constraints.a.blocked_terms"],
  [spec({ blocked_terms: [""] }), "empty-value .constraints.a.blocked_terms[0]"],
  [spec({ allowed_values: [] }), "empty-value .constraints.a.allowed_values"],
  [spec({ allowed_values: [NaN] }), "wrong-type .constraints.a.allowed_values[0]"],
  [spec({ blocked_patterns: ["[a"] }), "invalid-regex .constraints.a.blocked_patterns[0]"],
  [spec({ blocked_patterns: [/a/] }), "wrong-type .constraints.a.blocked_patterns[0]"],
  [spec({ blocked_patterns: ["(?<!a)b"] }), "unsupported-regex .constraints.a.blocked_patterns[0]"],
  [spec({ allowed_patterns: ["(a)\\1"] }), "unsupported-regex .constraints.a.allowed_patterns[0]"],
  [spec({ url_hosts: ["https://a.example/"] }), "invalid-host .constraints.a.url_hosts[0]"],
  [{ type: "pii_block", categories: ["passport"] }, "unknown-value .categories[0]"],
  [{ type: "pii_block", except: [{ tool: "t", categories: ["secret"] }] }, "unknown-value .except[0].categories[0]"],
  [{ type: "output_scan", categories: [] }, "empty-value .categories"],
  [{ type: "output_scan", pii_action: "MASK" }, "unknown-value .pii_action"],
  [{ type: "output_scan", scan_pii: false, scan_secrets: false }, "scans-nothing .scan_secrets"],
  [{ type: "prompt_injection_block", techniques: [] }, "empty-value .techniques"],
  [{ type: "prompt_injection_block", confidence_threshold: 1.1 }, "out-of-range .confidence_threshold"],
  ...[-2, NaN, Infinity, 1e-12].map((
    max_per_session,
  ): [unknown, string] => [{ type: "cost_limit", max_per_session }, "out-of-range .max_per_session"]),
  [{ type: "rate_limit", max_calls: 0, window_seconds: 1 }, "out-of-range .max_calls"],
  [{ type: "data_flow", trusted: { a: ["*"] } }, "missing-key"],
];

Deno.test("validatePolicy: each fault is one error, and construction refuses it", () => {
  for (const [policy, expected] of FAULTY_POLICIES) {
    const [code, path = ""] = expected.split(" ");
    assert.deepEqual(summaryOf({ policies: [policy] }), [`${code} policies[0]${path}`]);
    assert.throws(() => new Gate({ policies: [policy as never] }), PolicyError);
  }
});

Deno.test("validatePolicy: reports every fault at once, with what is allowed and what was meant", () => {
  const [key, mode, category] = validatePolicy({
    budget: 1,
    mode: "ENFROCE",
    policies: [{ type: "pii_block", categories: ["creditcard"] }],
  });
  assert.deepEqual(mode, {
    code: "unknown-value",
    severity: "error",
    path: ["mode"],
    message: 'Unknown value "ENFROCE". Did you mean "ENFORCE"? Allowed: ENFORCE, MONITOR, OBSERVE.',
    allowed: ["ENFORCE", "MONITOR", "OBSERVE"],
    suggestion: "ENFORCE",
    fix: { action: "replace", value: "ENFORCE" },
  });
  assert.deepEqual([key.suggestion, key.on_key, category.suggestion], ["budget_limit", true, "credit_card"]);
});

Deno.test("validatePolicy: never throws", () => {
  const cycle: unknown[] = [];
  cycle.push(cycle, cycle);
  const documents = [
    null,
    [],
    1n,
    {
      get mode() {
        throw new Error();
      },
    },
    { policies: cycle },
    { policies: [spec({ allowed_values: cycle })] },
  ];
  for (const document of documents) assert.equal(validatePolicy(document)[0].severity, "error");
});

Deno.test("choices in another letter case give the same gate", async () => {
  const digestOf = async (document: unknown) => (await new Gate(document as never).state()).policy_digest;
  assert.equal(
    await digestOf({ mode: "monitor", policies: [{ type: "Output_Scan", categories: ["SSN"], pii_action: "block" }] }),
    await digestOf({ mode: "MONITOR", policies: [P.outputScan({ pii_action: "BLOCK", categories: ["ssn"] })] }),
  );
});

const constrain = (tool: string) => P.argValidation(tool, { a: { min: 1 } });
const WARNINGS: [unknown[], string[]][] = [
  [[P.toolAllowlist(["read_file", "read_x*", "ls"]), P.toolBlocklist(["read_*"])], [
    "allowed-but-blocked policies[0].allowed[0]",
    "allowed-but-blocked policies[0].allowed[1]",
  ]],
  [[P.toolAllowlist(["read_*"]), P.toolBlocklist(["read_secrets"])], []],
  [[P.toolAllowlist(["a"]), P.toolBlocklist(["a"], { agents: ["intern"] })], []],
  [[P.toolBlocklist(["a", "a"])], ["duplicate-entry policies[0].blocked[1]"]],
  [[P.secretDetection(), P.secretDetection()], ["duplicate-entry policies[1]"]],
  [[P.toolBlocklist(["ab", "a*"])], ["shadowed-entry policies[0].blocked[0]"]],
  [[P.toolAllowlist([])], ["allows-nothing policies[0].allowed"]],
  [[P.toolAllowlist(["*"])], ["allows-everything policies[0].allowed[0]"]],
  [[P.costLimit({ max_per_session: 11 }), P.costLimit({ max_per_session: 9 })], [
    "unreachable-cost-limit policies[0].max_per_session",
  ]],
  [[P.promptInjectionBlock({ techniques: ["multi_turn_assembly"], confidence_threshold: 0.9 })], [
    "technique-without-pattern policies[0].confidence_threshold",
  ]],
  [[P.toolAllowlist(["sql_*"]), constrain("sql_query"), constrain("*_query"), constrain("fs_*"), constrain("ls")], [
    "tool-never-runs policies[3].tool",
    "tool-never-runs policies[4].tool",
  ]],
  [[P.toolBlocklist(["rm"]), P.requireApproval(["rm"])], ["tool-never-runs policies[1].tools[0]"]],
  [
    [P.toolBlocklist(["read_.*", "^rm$", "a|b", "github.*"])],
    [0, 1, 2].map((index) => `regex-as-glob policies[0].blocked[${index}]`),
  ],
];

Deno.test("validatePolicy: warns of rules that cannot do what they say", () => {
  for (const [policies, expected] of WARNINGS) {
    const document = { budget_limit: 10, policies };
    assert.deepEqual(summaryOf(document), expected);
    assert.ok(validatePolicy(document).every(({ severity }) => severity === "warning"));
  }
});

Deno.test("constructors give what a file would hold, or throw every error", () => {
  assert.deepEqual([P.piiBlock(), P.toolAllowlist(["a"], { agents: ["b"] })], [{ type: "pii_block" }, {
    type: "tool_allowlist",
    allowed: ["a"],
    agents: ["b"],
  }]);
  assert.throws(
    () => P.argValidation("", {}),
    ({ diagnostics }: PolicyError) => diagnostics.map(({ path }) => path).join() === "tool,constraints",
  );
  assert.throws(() => P.costLimit(5 as never), PolicyError);
});

Deno.test("runPolicyTests: each test starts clean, in ENFORCE, and says what differs", async () => {
  const call = { tool: "t" };
  const results = await runPolicyTests({
    mode: "OBSERVE",
    policies: [P.rateLimit({ max_calls: 1, window_seconds: 1 }), P.outputScan()],
    tests: [
      { name: "second", before: [call], call, expect: { action: "DENY", reason_codes: ["RATE_LIMIT_EXCEEDED"] } },
      { name: "redacted", call, result: ["123-45-6789"], expect: { action: "ALLOW", result: ["[REDACTED:ssn]"] } },
      { name: "wrong", call, expect: { action: "DENY", result: 1 } },
    ],
  });
  assert.deepEqual(results.map(({ mismatches }) => mismatches.map(({ message }) => message)), [[], [], [
    'Expected action "DENY", but got "ALLOW".',
    "Expected result 1, but got none.",
  ]]);
});

Deno.test("validatePolicy: offers the value that a wrong type was meant to be", () => {
  const scan = { type: "output_scan" };
  const slips: [document: unknown, meant: unknown][] = [
    [{ policies: ["output_scan"] }, scan],
    [{ policies: scan }, [scan]],
    [{ budget_limit: "$10" }, 10],
  ];
  for (const [document, value] of slips) {
    assert.deepEqual(validatePolicy(document)[0].fix, { action: "replace", value });
  }
});
