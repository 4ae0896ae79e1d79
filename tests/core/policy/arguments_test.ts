// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { type Constraint, Gate, GovernancePolicy as P } from "../../../mod.ts";

async function codeOf(constraints: Record<string, Constraint>, args: unknown) {
  const { reason_codes } = await new Gate({ policies: [P.argValidation("t*", constraints)] }).check({
    tool: "tool",
    args,
  });
  return reason_codes[0].replace("ARG_VALIDATION:", "");
}

const CHECKS: [Constraint, passes: unknown[], fails: unknown[]][] = [
  [{ required: true }, [0, "", false], [undefined, null]],
  [{ type: "str" }, ["", undefined], [1, null]],
  [{ type: "int" }, [1, 2n ** 70n], [1.5, true, "1"]],
  [{ type: "float" }, [1, 1.5], [true, "1"]],
  [{ type: "bool" }, [false], [0]],
  [{ type: "list" }, [[]], [{}]],
  [{ type: "dict" }, [{}], [[], null]],
  [{ allowed_values: ["eu", 1, { a: 1, b: [2] }, null] }, ["eu", 1, { b: [2], a: 1 }, null], ["EU", true, "1", {
    a: 1,
  }]],
  [{ max_length: 3 }, ["abc", "😀😀😀", 123, [1]], ["abcd", 1234, [12]]],
  [{ min_length: 2 }, ["ab", []], ["a", "😀", 1]],
  [{ min: 0 }, [0, 5n, null], [-0.1, "5", NaN]],
  [{ max: 10 }, [10], [10.1, 11n, "5", [1]]],
  [{ blocked_terms: ["DROP", "a\nb", "select"] }, ["keep"], [
    "dropdown",
    { deep: ["DrOp"] },
    { drop: 1 },
    ["a\nb"],
    "ſelect",
  ]],
  [{ blocked_words: ["DROP", "rm -rf", ";--"] }, ["SELECT label FROM dropdown_items", "x_drop"], ["drop/**/table t", [
    "rm \t-rf /",
  ], "a;--b"]],
  [{ blocked_patterns: ["(?i)^admin", "\\.\\.[\\\\/]", "(?P<n>\\d{4})"] }, ["an admin", "a.b"], ["ADMIN", [
    "x",
    "..\\y",
  ], 1234]],
  [{ allowed_patterns: ["[a-z]+", "\\d+"] }, ["abc", ["a", "1"], 12, null], ["abc!", "abc\n", ["a", "!"], {}]],
  [
    { path_within: ["/srv/data"] },
    ["/srv/data", "/srv/data/a/../b", "/srv/data/./100%.txt", "/srv/data/sub\\f", "/srv/../srv/data/f", [
      "/srv/data/a",
    ]],
    [
      "/srv/data/../x",
      "/srv/database",
      "/srv/data\\x",
      "\\srv\\data\\a\\b/../../etc/passwd",
      "/srv/data/%2e%2e/x",
      "/srv/data/%252e%252e%252fx",
      "/srv/data/..\\x",
      "data/f",
      "/etc/%2e%2e/srv/data/f",
      "/etc/..\\srv/data/f",
      "/srv/data/a\\b/../../x",
      "/srv/data/f\0",
      "file:///srv/data/f",
      5,
    ],
  ],
  [{ path_within: ["."] }, ["a/b", "a/.."], [
    "..",
    "a/../../b",
    "a\\b\\c/../../etc",
    "/etc",
    "~/.ssh",
    "C:\\x",
    "\\\\host\\share",
  ]],
  [{ path_within: ["C:\\work"] }, ["c:/work/a", "C:\\work\\a\\..\\b"], ["C:\\work\\..\\b", "D:\\work"]],
  [
    { url_hosts: ["good.example", "*.cdn.example", "bücher.example", "[::1]"] },
    [
      "https://good.example/a b",
      "HTTP://GOOD.example.:8080",
      new URL("https://good.example"),
      "https://a.cdn.example",
      "https://xn--bcher-kva.example",
      "http://[::1]/",
    ],
    [
      "https://good.example@evil.example",
      "https://good.example.evil.example",
      "https://good.example\\@evil.example",
      "good.example",
      "https://evil.example/good.example",
      "https://cdn.example",
      new URL("https://evil.example"),
      "javascript://good.example/%0aalert(1)",
      "https://good.exa\nmple",
    ],
  ],
];

for (const [constraint, passes, fails] of CHECKS) {
  Deno.test(`arg_validation: ${JSON.stringify(constraint)}`, async () => {
    for (const a of passes) {
      assert.equal(await codeOf({ a: constraint }, { a, other: "DROP" }), "POLICY_ALLOW", Deno.inspect(a));
    }
    for (const a of fails) {
      assert.equal(await codeOf({ a: constraint }, { a }), `a:${Object.keys(constraint)[0]}`, Deno.inspect(a));
    }
  });
}

Deno.test("arg_validation: checks run in their fixed order, whatever the author's", async () => {
  const a: Constraint = { blocked_terms: ["x"], max_length: 1, allowed_values: ["xx", "x"], type: "str" };
  const codes = await Promise.all([1, "y", "xx", "x"].map((value) => codeOf({ a }, { a: value })));
  assert.deepEqual(codes, ["a:type", "a:allowed_values", "a:max_length", "a:blocked_terms"]);
});

Deno.test("arg_validation: paths reach into objects and lists, whatever shape the model chose", async () => {
  const constraints: Record<string, Constraint> = { "files[].path": { required: true, path_within: ["/ok"] } };
  const cases: [unknown, string][] = [
    [{ files: [{ path: "/ok/a" }, { path: "/ok/b" }] }, "POLICY_ALLOW"],
    [{ files: [] }, "POLICY_ALLOW"],
    [{ files: [{ path: "/ok/a" }, {}] }, "files[].path:required"],
    [{}, "files[].path:required"],
    [{ files: [{ path: "/ok/a" }, { path: "/etc" }] }, "files[].path:path_within"],
    [{ files: { path: "/etc" } }, "files[].path:path_within"],
    [{ files: [{ path: "/ok/a", Path: "/etc" }] }, "files[].path:path_within"],
    [{ files: ["/ok/a"] }, "files[].path:required"],
  ];
  for (const [args, code] of cases) assert.equal(await codeOf(constraints, args), code);
  assert.equal(
    await codeOf({ "o.region": { allowed_values: ["eu"] } }, { "o.region": "us" }),
    "o.region:allowed_values",
  );
  assert.equal(await codeOf({ constructor: { type: "str" } as Constraint }, {}), "POLICY_ALLOW");
  assert.equal(
    await codeOf(JSON.parse('{"__proto__":{"type":"str"}}'), JSON.parse('{"__proto__":1}')),
    "__proto__:type",
  );
});

Deno.test("arg_validation: no other shape gets round a constraint", async () => {
  const required = { "options.region": { required: true } };
  for (const args of [{ options: [] }, { "options.region": "eu", options: {} }]) {
    assert.equal(await codeOf(required, args), "options.region:required");
  }
  const shapes = [{ o: '{"region":"cn"}' }, { O: { region: "cn" } }, JSON.parse('{"__proto__":{"o":{"region":"cn"}}}')];
  for (const args of shapes) {
    assert.equal(await codeOf({ "o.region": { allowed_values: ["eu"] } }, args), "o.region:allowed_values");
  }
  assert.equal(await codeOf({ p: { path_within: ["/ok"] } }, ["/etc/passwd"]), "*:path_within");
  assert.equal(await codeOf({ "*": { blocked_terms: ["drop"] } }, { any: "DROP" }), "*:blocked_terms");
});

Deno.test("arg_validation: terms and patterns run over arguments that are not an object", async () => {
  assert.equal(await codeOf({ q: { max_length: 1, blocked_terms: ["drop"] } }, "DROP it"), "*:blocked_terms");
  assert.equal(await codeOf({ q: { blocked_patterns: ["\\d"] } }, ["a", "1"]), "*:blocked_patterns");
  assert.equal(await codeOf({ q: { max_length: 1 } }, "long"), "POLICY_ALLOW");
});

Deno.test("arg_validation: a pattern that backtracks elsewhere ends here", async () => {
  assert.equal(await codeOf({ a: { blocked_patterns: ["(a+)+$"] } }, { a: "a".repeat(256_000) + "!" }), "POLICY_ALLOW");
});
