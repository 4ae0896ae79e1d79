// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { runPolicyTests } from "../../core/policy/run-tests.ts";
import { Gate, validatePolicy } from "../../mod.ts";
import { loadPolicyText } from "../../policy-file/load.ts";
import { STARTER_POLICY } from "../../policy-file/starter.ts";

Deno.test("the starter policy is the one in examples/", () => {
  const example = Deno.readTextFileSync(new URL("../../examples/starter.tollgate.yaml", import.meta.url));
  assert.equal(example.replaceAll("\r\n", "\n"), STARTER_POLICY);
});

Deno.test("the starter policy has no warning and passes its tests", async () => {
  const document = loadPolicyText(STARTER_POLICY, "tollgate.yaml");
  assert.deepEqual(validatePolicy(document), []);
  const results = await runPolicyTests(document);
  assert.ok(results.length >= 6);
  assert.deepEqual(results.flatMap(({ mismatches }) => mismatches), []);
});

Deno.test("the starter policy's commented rules are valid", () => {
  const document = loadPolicyText(STARTER_POLICY.replace(/^ {2}# (?=- | {2})/gm, "  "), "tollgate.yaml");
  assert.equal(document.policies!.length, 7);
  assert.deepEqual(validatePolicy(document), []);
});

Deno.test("the starter policy's entries are those of the preset", () => {
  const { policies } = new Gate({ extends: ["tollgate:starter"] }).rulebook.document;
  assert.deepEqual(loadPolicyText(STARTER_POLICY, "tollgate.yaml").policies, policies);
});
