// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { KINDS } from "../../../core/policy/kinds/index.ts";
import { describeFinding, describeReason } from "../../../edge/console/reasons.ts";
import { visible, visibleJson } from "../../../edge/console/visible.ts";

Deno.test("describeReason has words for the codes of every policy kind", () => {
  const codes = Object.values(KINDS).flatMap(({ reasonCode }) => reasonCode.match(/[A-Z][A-Z_]+/g) ?? []);
  assert(codes.length >= 12);
  assert.deepEqual(codes.filter((code) => describeReason(code) === code), []);
});

Deno.test("describeReason reads a code's detail, and lets an unknown code stand", () => {
  for (
    const [code, words] of [
      ["PII_DETECTED:credit_card", "The arguments hold a card number"],
      ["ARG_VALIDATION:xml:lang:max_length", "Argument “xml:lang” is too long"],
      ["PROMPT_INJECTION:role_manipulation/dan_jailbreak", "Prompt injection: role manipulation"],
      ["DATA_FLOW:*", "The call follows untrusted content"],
      ["constructor", "constructor"],
    ]
  ) assert.equal(describeReason(code), words);
});

Deno.test("describeFinding names the policy, the place and the taint", () => {
  assert.equal(describeFinding({ policy: "kill_switch" }), "kill_switch");
  assert.equal(
    describeFinding({ policy: "data_flow", policy_index: 0, path: "to", tainted_by: "read_page" }),
    "data_flow (policies[0]): in “to” after untrusted output from read_page",
  );
  assert.equal(
    describeFinding({
      policy: "data_flow",
      policy_index: 0,
      policy_id: "mail",
      tainted_by: "first",
      source_tool: "read",
    }),
    "data_flow (mail): from the result of read",
  );
});

Deno.test("visible spells out what could hide or move text, and leaves other scripts alone", () => {
  assert.equal(visible("a\u202eb\u200b\x1b[2J\n\u{e0041}"), "a\\u{202e}b\\u{200b}\\u{1b}[2J\\u{a}\\u{e0041}");
  assert.equal(visible("café 語 שלום 😀"), "café 語 שלום 😀");
  assert.equal(visibleJson({ to: "a\n\u009b" }), '{\n  "to": "a\\n\\u{9b}"\n}');
});
