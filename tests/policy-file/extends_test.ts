// @ts-nocheck: tests are untyped
import "../support/empty-env.ts";
import assert from "node:assert/strict";
import { posix } from "node:path";
import { Gate, validatePolicy } from "../../mod.ts";
import { PRESETS } from "../../core/policy/mod.ts";
import { checkText } from "../../policy-file/check.ts";

/** Checks /team.yaml among other files, with no disk. */
async function check(team, others = {}) {
  const files = { "team.yaml": team, ...others };
  const read = (reference, from) => {
    const path = posix.resolve(posix.dirname(from), reference);
    const file = files[path.slice(1)];
    if (file === undefined) return { path, code: "unreadable-file", message: "There is no such file." };
    return { path, text: typeof file === "string" ? file : JSON.stringify(file) };
  };
  const { policies: [policy], problems } = await checkText(read("/team.yaml", "/").text, "/team.yaml", read);
  const faults = problems.map(({ code, origin }) => `${code} ${origin.diagnostic.path.join(".")}`);
  return { ...policy, faults, messages: problems.map(({ message }) => message).join("\n") };
}

const block = (tool, more = {}) => ({ type: "tool_blocklist", blocked: [tool], ...more });
const blockedBy = ({ document }) => document.policies.map(({ blocked }) => blocked[0]);

Deno.test("extends: a preset works in code, and each gate has its own copy", async () => {
  const gate = new Gate({ extends: ["tollgate:starter"], policies: [block("shell")] });
  assert.equal(await gate.run({ tool: "find" }, () => "SSN 123-45-6789"), "SSN [REDACTED:ssn]");
  assert.equal((await gate.check({ tool: "shell" })).allowed, false);
  assert.notEqual(gate.rulebook.document.policies[0], PRESETS["tollgate:starter"].document.policies[0]);
  assert.throws(() => new Gate({ extends: ["./company.yaml"] }), /loadPolicy/);
  for (const name of ["starter", "tollgate:startr"]) {
    assert.deepEqual(validatePolicy({ extends: [name] })[0].fix, { action: "replace", value: "tollgate:starter" });
  }
});

Deno.test("extends: every preset is a valid document", () => {
  for (const { document } of Object.values(PRESETS)) assert.deepEqual(validatePolicy(document), []);
  assert.deepEqual(validatePolicy({ extends: Object.keys(PRESETS) }), []);
});

Deno.test("extends: parents come first, a namesake takes its parent's place, and a shared ancestor counts once", async () => {
  const checked = await check(
    { extends: ["sub/a.yaml", "b.yaml"], policies: [block("own"), block("y2", { id: "y" })] },
    {
      "base.yaml": { policies: [block("x", { id: "x" }), block("y", { id: "y" }), block("z")] },
      "sub/a.yaml": { extends: ["../base.yaml"], policies: [block("x2", { id: "x" })] },
      "b.yaml": { extends: ["./base.yaml"], policies: [block("b")] },
    },
  );
  assert.deepEqual(checked.faults, []);
  assert.deepEqual(blockedBy(checked), ["x2", "y2", "z", "b", "own"]);
  assert.deepEqual(checked.origins.map(({ source, index }) => `${source} ${index}`), [
    "/sub/a.yaml 0",
    "/team.yaml 1",
    "/base.yaml 2",
    "/b.yaml 0",
    "/team.yaml 0",
  ]);
  assert.equal("extends" in checked.document, false);
});

Deno.test("extends: settings are inherited, and maps are merged with the child's keys first", async () => {
  const { document } = await check({ extends: ["base.yaml"], budget_limit: 5, tool_costs: { "a*": 2 } }, {
    "base.yaml": { mode: "monitor", budget_limit: 9, tool_costs: { "*": 1 }, tools: "./tools.json" },
  });
  assert.equal(
    JSON.stringify(document),
    '{"budget_limit":5,"tool_costs":{"a*":2,"*":1},"mode":"MONITOR"}',
  );
});

Deno.test("extends: what cannot be flattened is refused at the item that leads to it", async () => {
  const one = { policies: [block("one", { id: "x" })] };
  const cases = [
    [{ extends: ["gone.yaml"] }, {}, "unreadable-parent extends.0", /gone\.yaml: There is no such file/],
    [{ extends: ["https://example.com/p.yaml"] }, {}, "unreadable-parent extends.0", /Only files and presets/],
    [
      { extends: ["a.yaml"] },
      { "a.yaml": "policies:\r\n  - type: nope" },
      "unreadable-parent extends.0",
      /a\.yaml:2:11/,
    ],
    [{ extends: ["a.yaml"] }, { "a.yaml": "" }, "unreadable-parent extends.0", /Expected an object/],
    [{ extends: ["team.yaml"] }, {}, "extends-cycle extends.0", /team\.yaml extends \/team\.yaml/],
    [
      { extends: ["tollgate:starter", "a.yaml"] },
      { "a.yaml": { extends: ["b.yaml"] }, "b.yaml": { extends: ["a.yaml"] } },
      "extends-cycle extends.1",
      /a\.yaml extends \/b\.yaml extends \/a\.yaml/,
    ],
    [{ policies: [block("a", { id: "x" }), block("b", { id: "x" })] }, {}, "duplicate-id policies.1.id", /"x"/],
    [
      { extends: ["a.yaml", "b.yaml"] },
      { "a.yaml": one, "b.yaml": { policies: [block("two", { id: "x" })] } },
      "duplicate-id extends.1",
      /In \/b\.yaml.*\/a\.yaml has another entry/,
    ],
  ];
  for (const [team, others, fault, message] of cases) {
    const checked = await check(team, others);
    assert.deepEqual([checked.faults, checked.document], [[fault], undefined]);
    assert.match(checked.messages, message);
  }
  const chain = Object.fromEntries(Array.from({ length: 99 }, (_, n) => [`${n}.yaml`, { extends: [`${n + 1}.yaml`] }]));
  assert.match((await check({ extends: ["0.yaml"] }, chain)).messages, /64 documents/);
});

const COMPANY = {
  cost_per_call: 1,
  tool_costs: { "gpu_*": 9, "read_*": 0.5, mail: 3 },
  limits: { max_bytes: 1000 },
  model_costs: { "big-*": { input: 5, output: 20 } },
  mcp_servers: { prod: { url: "https://example.com/mcp" } },
  policies: [
    block("shell", { id: "no-shell", locked: true }),
    { type: "cost_limit", max_per_session: 20, locked: true },
    { type: "require_approval", tools: ["pay"], servers: ["prod"], locked: true },
  ],
};

Deno.test("extends: nothing outside a locked entry can loosen it", async () => {
  const cases = [
    [{ policies: [block("other", { id: "no-shell" })] }, "policies.0.id"],
    [{ policies: [block("shell", { id: "no-shell", locked: false })] }, "policies.0.id"],
    [{ mode: "MONITOR" }, "mode"],
    [{ mode: "observe" }, "mode"],
    [{ cost_per_call: 0 }, "cost_per_call"],
    [{ tool_costs: { gpu_big: 8 } }, "tool_costs.gpu_big"],
    [{ tool_costs: { "gpu_*": 8 } }, "tool_costs.gpu_*"],
    [{ tool_costs: { "*": 2 } }, "tool_costs.*"],
    [{ tool_costs: { "new_*": 0.5 } }, "tool_costs.new_*"],
    [{ tool_costs: { mail: 2 } }, "tool_costs.mail"],
    [{ model_costs: { "big-1": { input: 5, output: 19 } } }, "model_costs.big-1.output"],
    [{ mcp_servers: { mine: { url: "https://EXAMPLE.com:443/mcp/?a" } } }, "mcp_servers.mine"],
    [{ limits: { max_bytes: 2000 } }, "limits.max_bytes"],
    [{ session_idle_seconds: 1 }, "session_idle_seconds"],
    [{ approval_ttl_seconds: 86_400 }, "approval_ttl_seconds"],
  ];
  for (const [lax, path] of cases) {
    const files = { "company.yaml": COMPANY, "lax.yaml": lax, "middle.yaml": { ...lax, extends: ["company.yaml"] } };
    assert.deepEqual((await check({ ...lax, extends: ["company.yaml"] }, files)).faults, [`locked-entry ${path}`]);
    assert.deepEqual((await check({ extends: ["middle.yaml"] }, files)).faults, ["locked-entry extends.0"]);
    assert.deepEqual((await check({ extends: ["company.yaml", "lax.yaml"] }, files)).faults, [
      "locked-entry extends.1",
    ]);
  }
});

Deno.test("extends: a policy can be stricter than its locks, and is free where nothing locked is concerned", async () => {
  const strict = { cost_per_call: 2, tool_costs: { "read_big*": 0.6, mail: 4 }, approval_ttl_seconds: 60 };
  assert.deepEqual((await check({ ...strict, extends: ["company.yaml"] }, { "company.yaml": COMPANY })).faults, []);
  const company = { ...COMPANY, policies: COMPANY.policies.slice(0, 1) };
  const cheap = { cost_per_call: 0, session_idle_seconds: 1, extends: ["company.yaml"] };
  assert.deepEqual((await check(cheap, { "company.yaml": company })).faults, []);
});

Deno.test("extends: a parent's tests run against the whole policy, unless a test of the same name replaces one", async () => {
  const test = (action) => ({ name: "shell", call: { tool: "shell" }, expect: { action } });
  const files = { "base.yaml": { policies: [block("shell", { id: "x" })], tests: [test("DENY")] } };
  const team = { extends: ["base.yaml"], policies: [block("other", { id: "x" })] };
  const broken = await check(team, files);
  assert.deepEqual([broken.faults, broken.tests.length, broken.allTests.length], [
    ["failed-test extends.0"],
    0,
    1,
  ]);
  const mended = await check({ ...team, tests: [test("ALLOW")] }, files);
  assert.deepEqual([mended.faults, mended.tests.length, mended.allTests.length], [[], 1, 1]);
});

Deno.test("extends: lints see what is inherited, and speak only of the policy's own entries", async () => {
  const { faults } = await check(
    { extends: ["base.yaml"], policies: [{ type: "require_approval", tools: ["shell"] }] },
    {
      "base.yaml": { policies: [block("shell"), block("shell")] },
    },
  );
  assert.deepEqual(faults, ["tool-never-runs policies.0.tools.0"]);
});

Deno.test("extends: a shell rule's examples are tests, which fail where they are written", async () => {
  const rule = {
    id: "no_publish",
    command: "npm publish",
    examples: { stops: ["npm publish", "npm test"] },
  };
  const policies = [{ type: "shell", rules: [rule] }];
  const own = await check({ extends: ["tollgate:starter"], policies });
  assert.deepEqual([own.faults, own.allTests.length], [["failed-test policies.0.rules.0.examples.stops.1"], 2]);
  assert.deepEqual((await check({ extends: ["a.yaml"] }, { "a.yaml": { policies } })).faults, [
    "failed-test extends.0",
  ]);
});
