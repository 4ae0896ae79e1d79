// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { readTime } from "../../../core/policy/mod.ts";
import { runPolicyTests, validatePolicy } from "../../../mod.ts";

const POLICY = {
  model_costs: { small: { input: 1e6, output: 0 } },
  policies: [
    { id: "daily", type: "budget", limit: 5, per: "user", period: "day" },
    { id: "billing", type: "tool_blocklist", blocked: ["refund"], servers: ["shop"], unless: "context.role == 'a'" },
  ],
};
const SPENT = { model: "small", input_tokens: 5, output_tokens: 0, user: "ana", at: "2030-01-01T09:00Z" };

const failuresOf = async (...tests) =>
  (await runPolicyTests({ ...POLICY, tests: tests.map((test) => ({ name: "test", ...test })) }))
    .map(({ mismatches }) => mismatches.map(({ message }) => message).join());

Deno.test("tests: a call takes user, server, context and at, after charges, each test from its own time", async () => {
  const failures = await failuresOf(
    { before: [SPENT], call: { tool: "t", user: "ana", at: "2030-01-02" }, expect: { action: "ALLOW" } },
    { before: [SPENT], call: { tool: "t", user: "ana" }, expect: { policy_id: "daily" } },
    { before: [SPENT], call: { tool: "t", user: "bo" }, expect: { action: "ALLOW" } },
    { call: { tool: "refund", server: "shop", context: { role: "a" } }, expect: { action: "ALLOW" } },
    { call: { tool: "refund", server: "shop" }, expect: { policy_id: "daily" } },
    { before: [{ ...SPENT, model: "large" }], call: { tool: "t" }, expect: { action: "ALLOW" } },
  );
  assert.deepEqual(failures.slice(0, 5), ["", "", "", "", 'Expected policy_id "daily", but got "billing".']);
  assert.match(failures[5], /A charge before the call was refused: .*large/);
});

Deno.test("tests: a time or a context that cannot be meant is refused", () => {
  const faultOf = (call, before = []) => {
    const [{ code, path, fix }] = validatePolicy({ tests: [{ name: "t", before, call, expect: { allowed: true } }] });
    return [code, path.at(-1), fix?.value];
  };
  assert.deepEqual(faultOf({ tool: "t", at: "2030-01-01T09:00" }), ["invalid-test", "at", "2030-01-01T09:00Z"]);
  assert.deepEqual(faultOf({ tool: "t", at: "2030-02-30" }), ["invalid-test", "at", undefined]);
  assert.deepEqual(faultOf({ tool: "t", at: "2029-01-01" }, [SPENT]), ["invalid-test", "at", undefined]);
  assert.deepEqual(faultOf({ tool: "t", context: { a: { b: 1 } } }), ["invalid-test", "context", undefined]);
});

Deno.test("tests: at is read as other programs write it", () => {
  const written = ["2030-01-01", "2030-01-01T01:00+01", "2030-01-01 05:30:00+0530", "2029-12-31t23:00:00.000000-01:00"];
  assert.deepEqual(written.map(readTime), written.map(() => Date.UTC(2030, 0, 1)));
});
